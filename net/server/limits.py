"""How much one address or player may ask for. Moves are never counted."""

import logging
import resource
import shutil
import time
from collections import Counter
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network

from net.protocol.errors import Reason, Refused
from net.server.settings import Settings

log = logging.getLogger("inarow")

LOOPBACK = "loopback"
SPARE_CONNECTIONS = 64
"""Beyond the limit, kept for telling clients that the server is full."""
_OTHER_DESCRIPTORS = 64
_FEWEST_KEYS_TO_PRUNE = 1024
_SECONDS_BETWEEN_WARNINGS = 60
_SECONDS_BETWEEN_DISK_CHECKS = 0.1


@lru_cache(maxsize=1024)
def origin_of(host: str) -> str:
    """What counts as one address: an IPv6 customer holds a whole /64."""
    ip = ip_address(host)
    if ip.is_loopback:
        return LOOPBACK
    return str(ip_network((int(ip), 64), strict=False) if isinstance(ip, IPv6Address) else ip)


class Allowance:
    """Each key may spend `burst` at once, and gets it back evenly over `seconds`."""

    def __init__(self, burst: int, seconds: float, what: str, *, free: str | None = None) -> None:
        self._seconds = seconds
        self._seconds_each = seconds / burst
        self._what = what
        self._free = free
        self._repaid_at: dict[str, float] = {}
        self._prune_at_size = _FEWEST_KEYS_TO_PRUNE
        self._warned_at = float("-inf")

    def check(self, key: str) -> None:
        """Raises `Refused` if the key has nothing left."""
        now = time.monotonic()
        wait = self._repaid_at.get(key, now) - now + self._seconds_each - self._seconds
        if wait > 0:
            if now - self._warned_at > _SECONDS_BETWEEN_WARNINGS:
                self._warned_at = now
                log.warning("too many %s from %s", self._what, key)
            message = f"Too many {self._what}. Try again in {int(wait) + 1} s."
            raise Refused(Reason.RATE_LIMITED, message, retry_after=round(wait + 0.001, 3))

    def spend(self, key: str) -> None:
        """Like `check`, and takes one."""
        if key == self._free:
            return
        self.check(key)
        now = time.monotonic()
        self._repaid_at[key] = max(now, self._repaid_at.get(key, now)) + self._seconds_each
        if len(self._repaid_at) > self._prune_at_size:
            self._repaid_at = {key: at for key, at in self._repaid_at.items() if at > now}
            self._prune_at_size = max(_FEWEST_KEYS_TO_PRUNE, 2 * len(self._repaid_at))


class Limits:
    def __init__(self, settings: Settings) -> None:
        self.max_connections = _fit_file_limit(settings.max_connections)
        self.guesses = Allowance(settings.max_guesses, 600, "wrong codes or passwords")
        self.new_games = Allowance(settings.max_new_games, 60, "new games", free=LOOPBACK)
        self.new_players = Allowance(settings.max_new_games, 60, "new players", free=LOOPBACK)
        self.chatter = Allowance(settings.max_chat_rate, 60, "messages")
        self.connections = 0
        self._connections_from: Counter[str] = Counter()
        self._settings = settings
        self._disk_is_good_until = 0.0
        self._warned_at = float("-inf")

    def count_connection(self, origin: str) -> None:
        """Raises `Refused`, and counts nothing, if there is no room for it."""
        most = self._settings.max_connections_per_address
        if self.connections >= self.max_connections:
            raise self._full("The server is full.", origin)
        if origin != LOOPBACK and self._connections_from[origin] >= most:
            raise self._full(f"Your address has {most} connections, which is the limit.", origin)
        self.connections += 1
        self._connections_from[origin] += 1

    def uncount_connection(self, origin: str) -> None:
        self.connections -= 1
        self._connections_from[origin] -= 1
        if not self._connections_from[origin]:
            del self._connections_from[origin]

    def check_disk(self) -> None:
        """Keep what space is left for the games under way."""
        folder, floor_megabytes = self._settings.data, self._settings.min_free_disk
        if folder is None or (now := time.monotonic()) < self._disk_is_good_until:
            return
        if shutil.disk_usage(folder).free < floor_megabytes * 10**6:
            self._warn(f"less than {floor_megabytes} MB of disk is free, so nothing new may start")
            raise Refused(Reason.DISK_LOW, "The server's disk is nearly full: no new games.")
        self._disk_is_good_until = now + _SECONDS_BETWEEN_DISK_CHECKS

    def _full(self, message: str, origin: str) -> Refused:
        self._warn(f"turned {origin} away: {message}")
        return Refused(Reason.SERVER_FULL, f"{message} Try again later.")

    def _warn(self, text: str) -> None:
        if (now := time.monotonic()) - self._warned_at > _SECONDS_BETWEEN_WARNINGS:
            self._warned_at = now
            log.warning("%s", text)


def _fit_file_limit(wanted: int) -> int:
    """Raise the limit on open files as far as it goes, and return how many connections fit."""
    reserved = SPARE_CONNECTIONS + _OTHER_DESCRIPTORS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    target = 2 * (wanted + reserved) if hard == resource.RLIM_INFINITY else hard
    while target > soft:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (target, hard))
            soft = target
        except (ValueError, OSError):
            # macOS has a ceiling below the hard limit, and does not say where.
            target = target * 9 // 10
    fitting = max(1, soft - reserved)
    if fitting < wanted:
        log.warning("the limit of %d open files leaves room for %d connections", soft, fitting)
    return min(wanted, fitting)

"""Checking secrets, within each address's allowance of wrong guesses."""

import asyncio
import hashlib
import hmac
import secrets
from weakref import WeakValueDictionary

from net import passwords
from net.protocol.errors import Reason, Refused
from net.server.limits import Allowance
from net.workers import Workers

_MOST_REMEMBERED = 4096


def new_token(player_id: str) -> str:
    """With the id in front, new tokens are stored side by side and not all over their table."""
    return f"{player_id}-{secrets.token_hex(16)}"


def claimed_owner(token: str) -> str:
    return token.partition("-")[0]


def hash_token(token: str) -> str:
    # A token is random and long, so a fast hash is as safe as a slow one.
    return hashlib.sha256(token.encode()).hexdigest()


class Keyring:
    def __init__(self, guesses: Allowance, server_password: str | None) -> None:
        self._guesses = guesses
        self._workers = Workers(1)
        self._key = secrets.token_bytes()
        self._server_digest = None if server_password is None else self._digest(server_password)
        # A class that types one room's password should not wait for a hundred scrypts.
        self._right_digests: dict[str, bytes] = {}
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def hash(self, password: str, origin: str) -> str:
        async with self._queue_of(origin):
            stored = await self._workers.run(passwords.hash_password, password)
        self._remember(stored, password)
        return stored

    async def check(self, password: str, stored: str | None, origin: str, wrong: str) -> None:
        """Raises `Refused`, saying `wrong`, unless the password has that hash."""
        if stored is None or stored in self._right_digests:
            self._check_remembered(password, stored, origin, wrong)
            return
        async with self._queue_of(origin):
            self._guesses.check(origin)
            is_unknown = stored not in self._right_digests
            if is_unknown and await self._workers.run(passwords.matches, password, stored):
                self._remember(stored, password)
            else:
                self._check_remembered(password, stored, origin, wrong)

    def check_server_password(self, password: str | None, guesser: str) -> None:
        if self._server_digest is None:
            return
        if password is None:
            raise needs_server_password()
        self._guesses.check(guesser)
        if not hmac.compare_digest(self._digest(password), self._server_digest):
            self._guesses.spend(guesser)
            raise Refused(Reason.WRONG_SERVER_PASSWORD, "That is not this server's password.")

    async def close(self) -> None:
        await self._workers.close()

    def _queue_of(self, origin: str) -> asyncio.Lock:
        """One hash at a time per address, so that a crowd from one delays another by only one."""
        return self._queues.setdefault(origin, asyncio.Lock())

    def _check_remembered(self, password: str, stored: str | None, origin: str, wrong: str) -> None:
        self._guesses.check(origin)
        right = self._right_digests.get(stored or "", b"")
        if not hmac.compare_digest(self._digest(password), right):
            self._guesses.spend(origin)
            raise Refused(Reason.WRONG_PASSWORD, wrong)

    def _remember(self, stored: str, password: str) -> None:
        if len(self._right_digests) >= _MOST_REMEMBERED:
            del self._right_digests[next(iter(self._right_digests))]
        self._right_digests[stored] = self._digest(password)

    def _digest(self, password: str) -> bytes:
        return hmac.digest(self._key, passwords.as_bytes(password), "sha256")


def needs_server_password() -> Refused:
    return Refused(
        Reason.WRONG_SERVER_PASSWORD, "This server has a password: give it in `server_password`."
    )

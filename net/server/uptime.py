"""The time that players are charged for: it passes only while the server can take their moves."""

import asyncio
import time

_TICK_SECONDS = 0.5
_LONGEST_TICK_MS = 1500
_CHARGED_COMMIT_MS = 100


class Uptime:
    """Leaves out a suspended or frozen host, and any time when storage is failing or slow."""

    def __init__(self) -> None:
        self.is_paused = False
        self._pauses: set[str] = set()
        self.lately_ms = 0
        """The last reading, which is never more than a tick old."""
        self._read_at_ms = _real_ms()
        self._stalls_at_ms: int | None = None
        self._tick()

    @property
    def stalled_ms(self) -> int:
        """For how long the commit under way has been holding time still."""
        return 0 if self._stalls_at_ms is None else max(0, _real_ms() - self._stalls_at_ms)

    def now_ms(self) -> int:
        real_ms = _real_ms()
        charged_to_ms = real_ms if self._stalls_at_ms is None else min(real_ms, self._stalls_at_ms)
        passed_ms = charged_to_ms - self._read_at_ms
        self._read_at_ms = real_ms
        if 0 < passed_ms <= _LONGEST_TICK_MS and not self.is_paused:
            self.lately_ms += passed_ms
        return self.lately_ms

    def set_committing(self, is_committing: bool) -> None:
        """Nobody can answer a move that they have not heard of, so a slow commit stops time."""
        self.now_ms()
        self._stalls_at_ms = self._read_at_ms + _CHARGED_COMMIT_MS if is_committing else None

    def set_paused(self, cause: str, is_paused: bool) -> None:
        """Time passes only while there is no cause to pause it."""
        self.now_ms()
        (self._pauses.add if is_paused else self._pauses.discard)(cause)
        self.is_paused = bool(self._pauses)

    def stop(self) -> None:
        self._ticker.cancel()

    def _tick(self) -> None:
        # Reading the time regularly is what makes a long gap between readings mean a stall.
        self.now_ms()
        self._ticker = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)


def _real_ms() -> int:
    return time.monotonic_ns() // 1_000_000

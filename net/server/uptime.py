"""The time that players are charged for: it passes only while the server can take their moves."""

import asyncio
import time

_TICK_SECONDS = 0.5
_LONGEST_TICK_MS = 1500


class Uptime:
    """Leaves out a suspended or frozen host, and any time during which storage is failing."""

    def __init__(self) -> None:
        self.is_paused = False
        self._now_ms = 0
        self._read_at_ms = time.monotonic_ns() // 1_000_000
        self._tick()

    def now_ms(self) -> int:
        real_ms = time.monotonic_ns() // 1_000_000
        passed_ms = real_ms - self._read_at_ms
        self._read_at_ms = real_ms
        if passed_ms <= _LONGEST_TICK_MS and not self.is_paused:
            self._now_ms += passed_ms
        return self._now_ms

    def set_paused(self, is_paused: bool) -> None:
        self.now_ms()
        self.is_paused = is_paused

    def stop(self) -> None:
        self._ticker.cancel()

    def _tick(self) -> None:
        # Reading the time regularly is what makes a long gap between readings mean a stall.
        self.now_ms()
        self._ticker = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

"""Thinking is rationed by work done, not by time, so a seed gives one move on every machine."""

from collections.abc import Callable

_POLL_EVERY = 10_000


class OutOfWork(Exception):
    """Unwinds a search whose budget is spent, or that was told to stop."""


class Budget:
    """An allowance of work. One unit is about the cost of looking at one line of the board."""

    def __init__(self, work: int, should_stop: Callable[[], bool]) -> None:
        self._work = work
        self._should_stop = should_stop
        self._spent = 0
        self._limit = work
        self._next_check = 0

    def allow(self, share: float) -> None:
        """Let the next step use that share of what is left. What it does not use is kept."""
        self._limit = self._spent + int((self._work - self._spent) * share)
        self._next_check = 0

    def spend(self, work: int) -> None:
        self._spent += work
        if self._spent < self._next_check:
            return
        if self._should_stop():
            self._work = self._limit = 0
        if self._spent >= self._limit:
            raise OutOfWork
        self._next_check = min(self._spent + _POLL_EVERY, self._limit)

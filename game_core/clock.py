"""A chess clock with increment. It never reads the time: callers hand it `now_ms`."""

from msgspec import Struct

from game_core.outcome import Mark

MAX_INITIAL_SECONDS = 24 * 60 * 60
MAX_INCREMENT_SECONDS = 60 * 60


class TimeControl(Struct, frozen=True, gc=False):
    """Each side's starting time, and what each move adds to it, in seconds."""

    initial: float
    increment: float = 0.0


class Clock(Struct, frozen=True, gc=False):
    """Both sides' time. `x_ms` and `o_ms` are what they had at `since_ms`."""

    x_ms: int
    o_ms: int
    increment_ms: int
    running: Mark | None = None
    since_ms: int = 0

    @staticmethod
    def new(control: TimeControl) -> "Clock":
        """A stopped clock with both sides' time full."""
        initial_ms = round(control.initial * 1000)
        return Clock(initial_ms, initial_ms, round(control.increment * 1000))

    @property
    def deadline_ms(self) -> int | None:
        """When the running side's time ends."""
        if self.running is None:
            return None
        return self.since_ms + self.remaining_ms(self.running, now_ms=self.since_ms)

    def remaining_ms(self, mark: Mark, *, now_ms: int) -> int:
        banked_ms = self.x_ms if mark == "X" else self.o_ms
        if mark != self.running:
            return banked_ms
        return max(0, banked_ms - (now_ms - self.since_ms))

    def expired(self, *, now_ms: int) -> bool:
        return self.running is not None and self.remaining_ms(self.running, now_ms=now_ms) == 0

    def run(self, mark: Mark | None, *, now_ms: int) -> "Clock":
        """Charge the running side, then run `mark`'s time, or nobody's."""
        return self._switch(mark, 0, now_ms)

    def press(self, next_turn: Mark | None, *, now_ms: int) -> "Clock":
        """The running side has moved: like `run`, and it gains the increment."""
        return self._switch(next_turn, self.increment_ms, now_ms)

    def _switch(self, mark: Mark | None, bonus_ms: int, now_ms: int) -> "Clock":
        x_ms, o_ms = self.x_ms, self.o_ms
        if self.running is not None:
            left_ms = self.remaining_ms(self.running, now_ms=now_ms) + bonus_ms
            x_ms, o_ms = (left_ms, o_ms) if self.running == "X" else (x_ms, left_ms)
        return Clock(x_ms, o_ms, self.increment_ms, mark, now_ms)

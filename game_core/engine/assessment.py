"""What a search concludes about a position."""

from enum import StrEnum

from msgspec import Struct


class Verdict(StrEnum):
    """The outlook for the side to move. `WIN`, `DRAW` and `LOSS` hold against any play."""

    WIN = "win"
    LIKELY_WIN = "likely_win"
    UNCLEAR = "unclear"
    DRAW = "draw"
    LIKELY_LOSS = "likely_loss"
    LOSS = "loss"

    @property
    def is_proven(self) -> bool:
        return self in (Verdict.WIN, Verdict.DRAW, Verdict.LOSS)


class Assessment(Struct, frozen=True):
    """The best cell that was found, and the outlook for the side that plays it."""

    cell: int
    verdict: Verdict

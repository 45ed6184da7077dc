"""The two sides, and the ways a game between them ends."""

from enum import StrEnum

from msgspec import Struct


class Mark(StrEnum):
    """A side. X moves first."""

    X = "X"
    O = "O"  # noqa: E741

    @property
    def opponent(self) -> "Mark":
        return O if self == "X" else X


X, O = Mark  # noqa: E741
"""The same as `Mark.X` and `Mark.O`, which are slow to look up before Python 3.12."""


class Ending(StrEnum):
    """Why a game is over."""

    LINE = "line"
    FULL_BOARD = "full_board"
    RESIGNATION = "resignation"
    TIMEOUT = "timeout"
    ABANDONED = "abandoned"
    AGREEMENT = "agreement"
    EXPIRED = "expired"


class Outcome(Struct, frozen=True):
    """How a game ended. There is no `winner` on a draw, or where nobody is to blame."""

    ending: Ending
    winner: Mark | None = None
    line: tuple[int, ...] = ()
    """The winning cells in ascending order: all of them, if the move made several lines."""

    @property
    def is_draw(self) -> bool:
        return self.ending in (Ending.FULL_BOARD, Ending.AGREEMENT)

    def points_for(self, mark: Mark) -> float:
        """1 for a win and a half for a draw."""
        return 0.5 if self.is_draw else float(self.winner == mark)

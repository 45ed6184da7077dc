"""What the rules refuse. Each message is fit to show to a player."""

from typing import ClassVar


class InvalidRules(ValueError):
    """No such game can be played."""


class IllegalMove(ValueError):
    """A refused move. `reason` names the kind, and is the same word on the wire."""

    reason: ClassVar[str]


class InvalidCell(IllegalMove):
    """The cell or column is not on the board."""

    reason = "invalid_cell"


class GameFinished(IllegalMove):
    reason = "game_finished"


class NotYourTurn(IllegalMove):
    reason = "not_your_turn"


class CellOccupied(IllegalMove):
    reason = "cell_occupied"


class ColumnFull(IllegalMove):
    reason = "column_full"


class CellUnsupported(IllegalMove):
    """The board has gravity, and the cell below is empty."""

    reason = "cell_unsupported"

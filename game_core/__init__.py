"""The rules of tic-tac-toe, Connect Four, gomoku and every board like them.

Everything here is an immutable value. Nothing does I/O or reads a clock.

>>> game = Game.new(CONNECT4).drop(4).drop(4)
>>> game.turn, game.moves
(<Mark.X: 'X'>, (39, 32))
"""

from game_core.clock import Clock, TimeControl
from game_core.errors import (
    CellOccupied,
    CellUnsupported,
    ColumnFull,
    GameFinished,
    IllegalMove,
    InvalidCell,
    InvalidRules,
    NotYourTurn,
)
from game_core.game import EMPTY, Game
from game_core.outcome import Ending, Mark, O, Outcome, X
from game_core.rules import CONNECT4, GOMOKU, MAX_SIDE, PRESETS, TICTACTOE, Rules

__all__ = [
    "CONNECT4",
    "EMPTY",
    "GOMOKU",
    "MAX_SIDE",
    "PRESETS",
    "TICTACTOE",
    "CellOccupied",
    "CellUnsupported",
    "Clock",
    "ColumnFull",
    "Ending",
    "Game",
    "GameFinished",
    "IllegalMove",
    "InvalidCell",
    "InvalidRules",
    "Mark",
    "NotYourTurn",
    "O",
    "Outcome",
    "Rules",
    "TimeControl",
    "X",
]

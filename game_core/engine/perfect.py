"""Perfect play: tic-tac-toe by minimax, and Connect Four by the book and the solver.

The solver needs numba, so it is imported only when a Connect Four position asks for it.
"""

from functools import cache
from random import Random
from typing import TYPE_CHECKING

from game_core.engine.book import Book
from game_core.errors import GameFinished, InvalidRules
from game_core.game import Game
from game_core.rules import CONNECT4, TICTACTOE

if TYPE_CHECKING:
    from game_core.engine.solver import Solver

SOLVED_RULES = (TICTACTOE, CONNECT4)

_tictactoe_scores: dict[str, int] = {}


def choose_move(game: Game, *, book: Book, seed: int) -> int:
    """A cell that keeps the position's value; `seed` picks among equally good ones.

    Raises `InvalidRules` for any rules but `SOLVED_RULES`, and `GameFinished`.
    """
    if game.rules not in SOLVED_RULES:
        raise InvalidRules("Only tic-tac-toe and Connect Four can be played perfectly.")
    if game.outcome is not None:
        raise GameFinished("The game is over.")
    if game.rules == TICTACTOE:
        best = _tictactoe_score(game)
        cells = [cell for cell in game.legal_moves if -_tictactoe_score(game.play(cell)) == best]
    else:
        advice = book.advice(game) or shared_solver().advice(game)
        cells = [game.landing_cell(column) for column in advice.columns]
    return Random(seed).choice(cells)


def value(game: Game, *, book: Book, max_nodes: int | None = None) -> int | None:
    """1, 0 or -1 as the side to move wins, draws or loses.

    None if the game is over, its rules are not solved, or the search would pass `max_nodes`.
    """
    if game.rules not in SOLVED_RULES or game.outcome is not None:
        return None
    if game.rules == TICTACTOE:
        return max(-1, min(1, _tictactoe_score(game)))
    if advice := book.advice(game):
        return advice.value
    return shared_solver().value(game, max_nodes=max_nodes)


@cache
def shared_solver() -> "Solver":
    """One solver for the process, so that its memory is bounded and each move helps the next."""
    from game_core.engine.solver import Solver

    return Solver()


def _tictactoe_score(game: Game) -> int:
    """For the side to move: 0 for a draw, and further from 0 the sooner the game is won."""
    if game.outcome is not None:
        return 0 if game.outcome.is_draw else game.ply - TICTACTOE.cells - 1
    if game.board not in _tictactoe_scores:
        replies = (_tictactoe_score(game.play(cell)) for cell in game.legal_moves)
        _tictactoe_scores[game.board] = -min(replies)
    return _tictactoe_scores[game.board]

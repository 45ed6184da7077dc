"""Perfect play as worker processes call it: the engine, with its book read from the package."""

from functools import cache
from importlib.resources import files
from importlib.util import find_spec

from game_core import CONNECT4, Game, Rules
from game_core.engine import perfect
from game_core.engine.book import Book
from game_core.notation import rules_title

BOOK_FILE = files("net") / "connect4_book.txt"

_NODES_IN_A_SECOND = 6_000_000


def why_not_perfect(rules: Rules) -> str | None:
    """None if perfect play is on offer; otherwise the reason, and what to do. Loads no solver."""
    if rules not in perfect.SOLVED_RULES:
        return (
            f"Perfect play is on offer for tic-tac-toe and Connect Four, not {rules_title(rules)}."
            " Choose the level hard."
        )
    if rules == CONNECT4 and find_spec("numba") is None:
        return (
            "Perfect Connect Four needs the solver extra, which is not installed."
            ' Run `pip install ".[solver]"` in a clone of inarow.'
        )
    return None


def perfect_move(game: Game, seed: int) -> int:
    """A cell that keeps the value of an unfinished game, for rules that are on offer."""
    return perfect.choose_move(game, book=_book(), seed=seed)


def exact_value(game: Game) -> int | None:
    """1, 0 or -1 as the side to move wins, draws or loses.

    None if the game is over, perfect play is not on offer, or it would take over about a second.
    """
    if why_not_perfect(game.rules):
        return None
    return perfect.value(game, book=_book(), max_nodes=_NODES_IN_A_SECOND)


def warm_up() -> None:
    """Compile the solver, if it is installed, or load it from its cache, ahead of a first move."""
    if not why_not_perfect(CONNECT4):
        _book()
        perfect.shared_solver()


@cache
def _book() -> Book:
    return Book.parse(BOOK_FILE.read_text("utf-8"))

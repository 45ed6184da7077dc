import subprocess
import sys
from random import Random

import pytest

from game_core import CONNECT4, GOMOKU, TICTACTOE, Game, Mark
from game_core.engine.book import Book
from game_core.engine.columns import parse_columns, write_columns
from game_core.engine.perfect import shared_solver
from net.perfect_play import BOOK_FILE, exact_value, perfect_move, why_not_perfect

LAST_BOOK_PLY = 9


@pytest.fixture(scope="module")
def book():
    return Book.parse(BOOK_FILE.read_text("utf-8"))


def test_a_refusal_says_why_and_what_to_do(monkeypatch):
    assert why_not_perfect(CONNECT4) is None
    assert "not Gomoku. Choose the level hard" in why_not_perfect(GOMOKU)
    monkeypatch.setitem(sys.modules, "numba", None)
    assert 'pip install ".[solver]"' in why_not_perfect(CONNECT4)
    assert why_not_perfect(TICTACTOE) is None
    assert exact_value(Game.new(CONNECT4)) is None


def test_numba_is_not_imported_until_a_search_needs_it():
    program = (
        "import sys; from game_core import *; from net.perfect_play import *;"
        "why_not_perfect(CONNECT4); perfect_move(Game.new(TICTACTOE), 0);"
        "print(perfect_move(Game.new(CONNECT4), 0), {'numba', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "39 set()\n"


def test_the_known_values_of_the_first_move():
    assert exact_value(Game.new(CONNECT4)) == 1
    assert [exact_value(parse_columns(column)) for column in "1234567"] == [1, 1, 0, -1, 0, 1, 1]


@pytest.mark.parametrize("mark", Mark)
def test_no_opponent_leaves_the_book_early_or_lowers_its_value(book, mark):
    floors = [(Game.new(CONNECT4), -1)]
    for _ in range(LAST_BOOK_PLY + 1):
        following = {}
        for game, floor in floors:
            columns = game.legal_columns
            if game.turn == mark:
                advice = book.advice(game)
                assert advice is not None, write_columns(game)
                assert advice.value >= floor, write_columns(game)
                floor, columns = advice
            for after in map(game.drop, columns):
                following[after.board, floor] = after, floor
        floors = following.values()


@pytest.mark.parametrize("mark", Mark)
def test_whole_games_against_random_moves_never_lose_value(mark):
    random = Random(1)
    for seed in range(3):
        game = Game.new(CONNECT4)
        while game.outcome is None:
            if game.turn != mark:
                game = game.play(random.choice(game.legal_moves))
                continue
            before, game = exact_value(game), game.play(perfect_move(game, seed))
            if game.outcome is None and game.ply > 7:
                assert shared_solver().value(game) == -before, write_columns(game)
        assert game.outcome.winner == mark

import pytest

from game_core import GOMOKU, TICTACTOE, Game, GameFinished, InvalidRules, Mark
from game_core.engine.book import Advice, Book
from game_core.engine.columns import parse_columns
from game_core.engine.perfect import choose_move, value


def choices(game):
    return {choose_move(game, book=Book(), seed=seed) for seed in range(12)}


@pytest.mark.parametrize("mark", Mark)
def test_no_opponent_beats_it_at_tictactoe(mark):
    games, winners = [Game.new(TICTACTOE)], set()
    while games:
        winners |= {game.outcome.winner for game in games if game.outcome}
        after = (
            game.play(cell)
            for game in games
            for cell in (choices(game) if game.turn == mark else game.legal_moves)
        )
        games = list({game.board: game for game in after}.values())
    assert winners == {mark, None}


def test_it_wins_now_when_it_could_also_win_later():
    assert choices(Game.new(TICTACTOE, [1, 4, 5, 2])) == {9}


def test_it_blocks_even_when_lost():
    assert choices(Game.new(TICTACTOE, [1, 2, 5])) == {9}


def test_it_varies_its_opening():
    assert len(choices(Game.new(TICTACTOE))) > 4


@pytest.mark.parametrize(
    ("moves", "expected"), [([], 0), ([1, 2], 1), ([1, 2, 5], -1), ([1, 4, 2, 5, 3], None)]
)
def test_tictactoe_values(moves, expected):
    assert value(Game.new(TICTACTOE, moves), book=Book()) == expected


def test_unsolved_and_finished_games_are_refused():
    assert value(Game.new(GOMOKU), book=Book()) is None
    with pytest.raises(InvalidRules):
        choices(Game.new(GOMOKU))
    with pytest.raises(GameFinished):
        choices(Game.new(TICTACTOE, [1, 4, 2, 5, 3]))


def test_a_book_entry_serves_transpositions_and_mirror_images():
    text = "- 1 4\n4 -1 3\n123 0 2\n"
    book = Book.parse(text)
    assert book.advice(parse_columns("")) == Advice(1, (4,))
    assert book.advice(parse_columns("4")) == Advice(-1, (3, 5))
    assert book.advice(parse_columns("321")) == Advice(0, (2,))
    assert book.advice(parse_columns("765")) == Advice(0, (6,))
    assert book.advice(parse_columns("213")) is None
    assert "".join(book.lines()) == text

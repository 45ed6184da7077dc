from itertools import islice

import pytest

from game_core import CONNECT4, GOMOKU, TICTACTOE, Rules
from net.bots.openings import NoOpening, openings, usual_length


@pytest.mark.parametrize("rules", [TICTACTOE, CONNECT4, GOMOKU])
def test_openings_differ_and_follow_the_seed(rules):
    def drawn(seed):
        return list(islice(openings(rules, usual_length(rules), seed), 40))

    assert len({game.board for game in drawn("a")}) == 40
    assert drawn("a") == drawn("a") != drawn("b")


def test_no_opening_is_won_by_its_next_move():
    for game in islice(openings(TICTACTOE, 4, "a"), 100):
        assert game.ply == 4
        assert not any(game.play(cell).outcome for cell in game.legal_moves)


@pytest.mark.parametrize(
    "rules", [Rules(2, 1, 2, False), Rules(1, 4, 4, True), Rules(5, 5, 3, True)]
)
def test_every_board_has_its_usual_openings(rules):
    assert all(game.turn for game in islice(openings(rules, usual_length(rules), "a"), 5))


def test_an_opening_that_fills_the_board_is_refused():
    with pytest.raises(NoOpening):
        next(openings(TICTACTOE, 9, "a"))

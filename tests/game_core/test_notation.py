import pytest

from game_core import CONNECT4, GOMOKU, TICTACTOE, Game, InvalidCell, Rules, TimeControl
from game_core.notation import move_name, parse_clock, parse_move, parse_rules, rules_name


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("Tic-Tac-Toe", TICTACTOE),
        (" connect FOUR\r\n", CONNECT4),
        ("9 X 7 x 5 G", Rules(9, 7, 5, True)),
        ("7x6x4g", CONNECT4),
    ],
)
def test_rules_as_people_type_them(text, rules):
    assert parse_rules(text) == parse_rules(rules_name(rules)) == rules


@pytest.mark.parametrize("rules", [TICTACTOE, CONNECT4, GOMOKU, Rules(32, 32, 5, False)])
def test_every_move_reads_back_from_its_name(rules):
    game = Game.new(rules)
    assert [parse_move(game, move_name(rules, c)) for c in game.legal_moves] == game.legal_moves


def test_gomoku_cells_count_from_the_bottom_left():
    assert [parse_move(Game.new(GOMOKU), text) for text in (" H 8", "a1", "o15")] == [113, 211, 15]


@pytest.mark.parametrize("text", ["", "h", "p1", "h16", "h0", "zz1", "226", "-1"])
def test_a_move_off_the_board_is_refused(text):
    with pytest.raises(InvalidCell):
        parse_move(Game.new(GOMOKU), text)


def test_clocks_are_minutes_plus_seconds():
    assert parse_clock(" 3 + 2 ") == TimeControl(180, 2)
    assert parse_clock(".5") == TimeControl(30, 0)


@pytest.mark.parametrize("text", ["", "0+2", "3+", "fast", "9999+0", "nan"])
def test_a_bad_clock_is_refused(text):
    with pytest.raises(ValueError, match="clock"):
        parse_clock(text)

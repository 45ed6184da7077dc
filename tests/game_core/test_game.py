import doctest
import pickle
import random
from collections import Counter
from functools import cache

import pyspiel
import pytest

import game_core
from game_core import (
    CONNECT4,
    GOMOKU,
    TICTACTOE,
    CellOccupied,
    CellUnsupported,
    ColumnFull,
    Ending,
    Game,
    GameFinished,
    InvalidCell,
    InvalidRules,
    Mark,
    NotYourTurn,
    Outcome,
    Rules,
)


def positions_by_ply(rules):
    level = [Game.new(rules)]
    while level:
        yield len(level)
        children = (game.play(cell) for game in level for cell in game.legal_moves)
        level = list({child.board: child for child in children}.values())


def test_tictactoe_has_5478_positions():
    assert sum(positions_by_ply(TICTACTOE)) == 5478


def test_tictactoe_has_255168_games():
    games = {}

    @cache
    def winners(board):
        game = games[board]
        if game.outcome:
            return Counter([game.outcome.winner])
        children = [game.play(cell) for cell in game.legal_moves]
        games.update((child.board, child) for child in children)
        return sum((winners(child.board) for child in children), Counter())

    games["........."] = Game.new(TICTACTOE)
    assert winners(".........") == {Mark.X: 131184, Mark.O: 77904, None: 46080}


def test_connect_four_positions_by_ply():
    known = [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275]
    assert [n for _, n in zip(known, positions_by_ply(CONNECT4), strict=False)] == known


def boards_and_referees():
    yield GOMOKU, "gomoku(size=15,connect=5)"
    yield CONNECT4, "connect_four"
    yield TICTACTOE, "tic_tac_toe"
    dice = random.Random(1)
    for _ in range(30):
        columns, rows = dice.randint(1, 12), dice.randint(2, 12)
        connect = dice.randint(2, min(6, max(columns, rows)))
        yield Rules(columns, rows, connect, False), f"mnk(m={columns},n={rows},k={connect})"
        name = f"connect_four(rows={rows},columns={columns},x_in_row={connect})"
        yield Rules(columns, rows, connect, True), name
    yield Rules(32, 32, 6, False), "mnk(m=32,n=32,k=6)"


@pytest.mark.parametrize(("rules", "referee"), list(boards_and_referees()), ids=str)
def test_random_games_agree_with_openspiel(rules, referee):
    dice = random.Random(referee)
    for _ in range(10 if rules.cells < 300 else 1):
        game, state = Game.new(rules), pyspiel.load_game(referee).new_initial_state()
        while not state.is_terminal():
            legal = game.legal_columns if rules.gravity else game.legal_moves
            assert legal == [action + 1 for action in state.legal_actions()]
            assert game.turn == "XO"[state.current_player()]
            move = dice.choice(legal)
            game = game.drop(move) if rules.gravity else game.play(move)
            state.apply_action(move - 1)
        assert game.outcome.winner == {1: Mark.X, -1: Mark.O, 0: None}[state.returns()[0]]
        assert game.legal_moves == []


@pytest.mark.parametrize(
    ("rules", "moves", "line"),
    [
        (TICTACTOE, [3, 1, 5, 2, 7], (3, 5, 7)),
        (TICTACTOE, [2, 5, 3, 6, 4, 8, 7, 9, 1], (1, 2, 3, 4, 7)),
        (GOMOKU, [1, 31, 2, 33, 3, 35, 5, 37, 6, 39, 4], (1, 2, 3, 4, 5, 6)),
    ],
)
def test_the_outcome_names_every_winning_cell(rules, moves, line):
    assert Game.new(rules, moves).outcome == Outcome(Ending.LINE, Mark.X, line)


def test_a_line_does_not_wrap_round_the_edge():
    assert Game.new(GOMOKU, [13, 100, 14, 102, 15, 104, 16, 106, 17]).outcome is None


@pytest.mark.parametrize(
    ("move", "error"),
    [
        (lambda: Game.new(TICTACTOE).play(0), InvalidCell),
        (lambda: Game.new(TICTACTOE).play(10), InvalidCell),
        (lambda: Game.new(TICTACTOE).drop(1), InvalidCell),
        (lambda: Game.new(CONNECT4).drop(8), InvalidCell),
        (lambda: Game.new(TICTACTOE).play(1, Mark.O), NotYourTurn),
        (lambda: Game.new(TICTACTOE, [1]).play(1), CellOccupied),
        (lambda: Game.new(CONNECT4).play(1), CellUnsupported),
        (lambda: Game.new(CONNECT4, [36, 29, 22, 15, 8, 1]).drop(1), ColumnFull),
        (lambda: Game.new(TICTACTOE, [1, 4, 2, 5, 3]).play(9), GameFinished),
        (lambda: Game.new(TICTACTOE).end(Outcome(Ending.AGREEMENT)).play(1), GameFinished),
    ],
)
def test_each_refusal_has_its_own_error(move, error):
    with pytest.raises(error):
        move()


@pytest.mark.parametrize("shape", [(0, 3, 3), (33, 3, 3), (3, 33, 3), (3, 3, 1), (3, 4, 5)])
def test_impossible_rules_are_refused(shape):
    with pytest.raises(InvalidRules):
        Rules(*shape, gravity=False)


def test_a_game_is_a_value():
    before = Game.new(TICTACTOE, [5])
    after = before.play(1)
    assert (before.board, after.board) == ("....X....", "O...X....")
    assert after.at(1) == before
    assert {pickle.loads(pickle.dumps(after))} == {after}
    with pytest.raises(AttributeError):
        after.board = "........."


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(game_core) == (0, 2)

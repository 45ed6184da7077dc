from functools import cache
from random import Random

import pytest

from game_core import CONNECT4, GOMOKU, Game, GameFinished, InvalidRules
from game_core.engine.book import Book
from game_core.engine.columns import parse_columns, write_columns
from game_core.engine.perfect import choose_move, shared_solver

_known = {}


@pytest.fixture
def solver():
    return shared_solver()


def minimax(game):
    """The score by its definition, with nothing but the rules."""
    if game.outcome is not None:
        return 0 if game.outcome.is_draw else (game.ply + 1) // 2 - 22
    if game.board not in _known:
        replies = [game.play(cell) for cell in game.legal_moves]
        endings = [reply for reply in replies if reply.outcome]
        _known[game.board] = max(-minimax(reply) for reply in endings or replies)
    return _known[game.board]


@cache
def positions(ply, count):
    """Random games in which nobody leaves a win in one, so that the ending is still open."""
    random, found = Random(ply), []
    while len(found) < count:
        game = Game.new(CONNECT4)
        while game and game.ply < ply:
            cells = random.sample(game.legal_moves, len(game.legal_moves))
            game = next(filter(is_quiet, map(game.play, cells)), None)
        if game:
            found.append(game)
    return found


def is_quiet(game):
    return not any(game.play(cell).outcome for cell in game.legal_moves)


def sign(number):
    return (number > 0) - (number < 0)


@pytest.mark.parametrize("ply", [30, 31, 32, 33, 35, 38, 39, 40])
def test_scores_and_values_are_those_of_plain_minimax(solver, ply):
    for game in positions(ply, 25):
        assert solver.value(game) == sign(minimax(game)), write_columns(game)
        assert solver.score(game) == minimax(game), write_columns(game)


@pytest.mark.parametrize("ply", [16, 19])
def test_a_score_is_the_best_of_the_replies_and_the_same_in_a_mirror(solver, ply):
    for game in positions(ply, 15):
        score = solver.score(game)
        assert score == max(-solver.score(game.play(cell)) for cell in game.legal_moves)
        mirrored = write_columns(game).translate(str.maketrans("1234567", "7654321"))
        assert solver.score(parse_columns(mirrored)) == score


@pytest.mark.parametrize(("columns", "score"), [("112233", 18), ("4455", 18), ("44553", -18)])
def test_the_quickest_wins_score_highest(solver, columns, score):
    assert solver.score(parse_columns(columns)) == score


def test_giving_up_keeps_to_the_budget_and_spoils_no_later_answer(solver):
    before = solver.nodes
    assert solver.score(Game.new(CONNECT4), max_nodes=1000) is None
    assert solver.value(Game.new(CONNECT4), max_nodes=1000) is None
    assert solver.nodes - before == 2000

    solver.forget()
    for game in positions(30, 25):
        solver.score(game, max_nodes=10)
        assert solver.score(game) == minimax(game)


@pytest.mark.parametrize("ply", [30, 31])
def test_advice_is_every_fastest_win_or_slowest_loss(solver, ply):
    for game in positions(ply, 25):
        best = {c for c in game.legal_columns if -minimax(game.drop(c)) == minimax(game)}
        advice = solver.advice(game)
        assert (advice.value, set(advice.columns)) == (sign(minimax(game)), best)


@pytest.mark.parametrize("ply", [30, 31])
def test_advice_keeps_the_value_with_no_nodes_for_finesse(solver, ply):
    for game in positions(ply, 25):
        advice = solver.advice(game, finesse_nodes=0)
        kept = {-sign(minimax(game.drop(column))) for column in advice.columns}
        assert kept == {advice.value} == {sign(minimax(game))}


def test_the_player_varies_between_equal_wins():
    game = parse_columns("4455")
    chosen = {choose_move(game, book=Book(), seed=seed) for seed in range(20)}
    assert chosen == {game.landing_cell(3), game.landing_cell(6)}


def test_other_games_and_finished_ones_are_refused(solver):
    with pytest.raises(InvalidRules):
        solver.score(Game.new(GOMOKU))
    with pytest.raises(GameFinished):
        solver.score(parse_columns("1212121"))

from functools import cache
from itertools import count
from random import Random

import pytest

from game_core import CONNECT4, GOMOKU, TICTACTOE, Game, GameFinished, Mark, Rules
from game_core.engine import LEVELS, Verdict, assess, choose_move
from game_core.notation import move_name, parse_move, parse_rules

SEARCHING = ["medium", "hard"]


def played(rules, moves):
    game = Game.new(rules)
    for move in moves.split():
        game = game.play(parse_move(game, move))
    return game


def choice(game, level, seed=0, **options):
    return move_name(game.rules, choose_move(game, level, seed=seed, **options))


def after_polls(polls):
    asked = count()
    return lambda: next(asked) >= polls


def random_game(rules, plies, chance):
    """An unfinished game of that length, or as near to it as chance allows."""
    game = Game.new(rules)
    while game.ply < plies:
        cells = game.legal_moves
        chance.shuffle(cells)
        following = next((after for after in map(game.play, cells) if after.turn), None)
        if following is None:
            break
        game = following
    return game


@cache
def value(game):
    """1, 0 or -1 for the side to move, by trying everything."""
    if game.outcome is not None:
        return -1 if game.outcome.winner else 0
    best = -1
    for cell in game.legal_moves:
        best = max(best, -value(game.play(cell)))
        if best == 1:
            break
    return best


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("stopped", [False, True])
@pytest.mark.parametrize(
    ("rules", "moves", "expected"),
    [
        pytest.param(TICTACTOE, "1 4 2 5", "3", id="wins rather than blocks"),
        pytest.param(TICTACTOE, "1 5 2", "3", id="blocks"),
        pytest.param(CONNECT4, "1 7 1 7 1 7", "1", id="wins a column"),
        pytest.param(CONNECT4, "1 1 2 2 4", "3", id="blocks a gap"),
        pytest.param(GOMOKU, "a1 o15 b2 o14 d4 o13 e5 o12", "c3", id="wins a diagonal"),
        pytest.param(GOMOKU, "o15 a1 n15 a3 m15 a5 l15", "k15", id="blocks at the edge"),
    ],
)
def test_a_win_in_one_is_taken_or_blocked(level, stopped, rules, moves, expected):
    assert choice(played(rules, moves), level, should_stop=lambda: stopped) == expected


@pytest.mark.parametrize("level", SEARCHING)
def test_a_double_threat_is_headed_off(level):
    assert choice(played(CONNECT4, "3 3 4"), level) in {"2", "5"}
    assert choice(played(GOMOKU, "g8 a1 h8 a15 i8"), level) in {"f8", "j8"}


def test_easy_overlooks_an_open_three():
    game = played(GOMOKU, "g8 a1 h8 a15 i8")
    assert sum(choice(game, "easy", seed) in {"f8", "j8"} for seed in range(20)) < 10


@pytest.mark.parametrize("level", SEARCHING)
def test_no_piece_is_dropped_under_the_opponents_winning_cell(level):
    game = played(CONNECT4, "2 1 1 3 2 7 3")
    assert choice(game, level, should_stop=lambda: True) != "4"


def test_hard_avoids_a_natural_move_that_allows_a_forcing_win():
    game = played(GOMOKU, "i9 h8 h9 g9 i7 i8 j8")
    assert assess(game.play(parse_move(game, "g8"))).verdict == Verdict.WIN
    assert assess(game.play(choose_move(game, "hard", seed=0))).verdict != Verdict.WIN


@pytest.mark.parametrize("seed", range(3))
def test_a_proven_gomoku_win_is_carried_out(seed):
    game = played(GOMOKU, "h8 a1 i8 a15 h9 o1")
    assert assess(game).verdict == Verdict.WIN
    while game.turn and game.ply < 30:
        game = game.play(choose_move(game, "hard" if game.turn == "X" else "medium", seed=seed))
    assert game.outcome.winner == Mark.X


@pytest.mark.parametrize(
    ("board", "plies"), [("3x3x3", 2), ("4x4x3", 7), ("5x4x4", 12), ("4x4x3g", 5), ("7x6x4g", 32)]
)
def test_assessments_of_endings_agree_with_trying_everything(board, plies):
    chance = Random(board)
    verdicts = {1: Verdict.WIN, 0: Verdict.DRAW, -1: Verdict.LOSS}
    for _ in range(15):
        game = random_game(parse_rules(board), plies, chance)
        found = assess(game)
        assert found.verdict == verdicts[value(game)], game
        assert -value(game.play(found.cell)) == value(game), game


def test_an_open_position_is_not_called_proven():
    assert assess(Game.new(CONNECT4), should_stop=after_polls(20)).verdict == Verdict.UNCLEAR
    assert not assess(played(GOMOKU, "h8 h9"), should_stop=lambda: True).verdict.is_proven


@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize(
    "shape", [(1, 2, 2), (32, 1, 3), (1, 32, 4), (2, 9, 5), (9, 9, 2), (32, 32, 5), (32, 32, 32)]
)
def test_moves_are_legal_on_odd_boards_whenever_the_search_is_stopped(shape, gravity):
    rules = Rules(*shape, gravity)
    for plies in (0, 1, rules.cells // 4, rules.cells - 1):
        game = random_game(rules, plies, Random(plies))
        for level in LEVELS:
            for polls in (0, 5):
                cell = choose_move(game, level, seed=plies, should_stop=after_polls(polls))
                assert cell in game.legal_moves


@pytest.mark.parametrize("rules", [CONNECT4, GOMOKU])
def test_hard_ends_by_itself_and_repeats_its_move_for_a_seed(rules):
    game = random_game(rules, 2, Random(1))
    assert choice(game, "hard", seed=7) == choice(game, "hard", seed=7)


@pytest.mark.parametrize("rules", [CONNECT4, GOMOKU])
def test_a_search_ends_at_the_first_stop_signal(rules):
    answers = iter([False] * 3 + [True] * 3)
    choose_move(random_game(rules, 2, Random(1)), "hard", seed=0, should_stop=answers.__next__)
    assert False not in list(answers)


@pytest.mark.parametrize("level", LEVELS)
def test_play_varies_with_the_seed(level):
    game = played(GOMOKU, "h8")
    assert len({choice(game, level, seed, should_stop=after_polls(5)) for seed in range(8)}) > 1


@pytest.mark.parametrize("rules", [CONNECT4, GOMOKU])
def test_medium_beats_easy(rules):
    wins = 0
    for seed in range(12):
        side = Mark.O if seed % 2 else Mark.X
        game = Game.new(rules)
        while game.turn:
            game = game.play(
                choose_move(game, "medium" if game.turn == side else "easy", seed=seed)
            )
        wins += game.outcome.winner == side
    assert wins >= 9


def test_a_finished_game_is_refused():
    game = played(TICTACTOE, "1 4 2 5 3")
    with pytest.raises(GameFinished):
        choose_move(game, "easy", seed=0)
    with pytest.raises(GameFinished):
        assess(game)

import math
import random
from itertools import combinations

import pytest

from net.bots.elo import AVERAGE_RATING, Pair, difference, ratings


def pairs(*points):
    return [Pair(each, 2, number) for number, each in enumerate(points)]


def chance(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def simulated_pair(dice, lead, number, *, lockstep):
    """In lockstep, whoever wins one game of the pair wins the other."""
    first, second = (dice.random() < chance(lead) for _ in range(2))
    return Pair(2 * first if lockstep else first + second, 2, number)


def test_three_points_in_four_is_191_elo():
    found = difference(pairs(*[2, 1] * 50))
    assert found.elo == pytest.approx(190.85, abs=0.01)
    assert 130 < found.low < found.elo < found.high < 250
    assert (found.sign, difference(pairs(*[0, 1] * 50)).sign) == (1, -1)


def test_a_clean_sweep_is_finite_and_has_no_ceiling():
    found = difference(pairs(*[2] * 100))
    assert 500 < found.low < found.elo < 1100
    assert found.high is None


def test_a_few_wins_or_one_win_repeated_prove_nothing():
    assert difference(pairs(2, 2, 2)).sign == 0
    assert difference([Pair(2, 2, "same")] * 500) == difference(pairs(2))
    assert ratings(2, {(0, 1): [Pair(2, 2, "same")] * 50})[0] == pytest.approx(
        ratings(2, {(0, 1): pairs(2)})[0]
    )


def test_openings_that_decide_the_game_cancel_out():
    split, scattered = difference(pairs(*[1] * 100)), difference(pairs(*[0, 2] * 50))
    assert 0 < split.high < scattered.high / 3


@pytest.mark.parametrize("lockstep", [False, True])
@pytest.mark.parametrize(("lead", "count"), [(0, 10), (0, 100), (150, 30), (600, 50)])
def test_a_match_interval_holds_the_truth(lead, count, lockstep):
    dice, hits = random.Random(1), 0
    for _ in range(400):
        _, low, high = difference(
            [simulated_pair(dice, lead, n, lockstep=lockstep) for n in range(count)]
        )
        hits += (low is None or low <= lead) and (high is None or lead <= high)
    assert hits >= 0.92 * 400


@pytest.mark.parametrize("lockstep", [False, True])
def test_rating_intervals_hold_the_truth(lockstep):
    dice, truths, hits = random.Random(2), range(-275, 300, 50), []
    for _ in range(40):
        played = {
            (i, j): [simulated_pair(dice, a - b, 0, lockstep=lockstep)]
            for (i, a), (j, b) in combinations(enumerate(truths), 2)
        }
        for truth, rating in zip(truths, ratings(len(truths), played), strict=True):
            hits.append(abs(rating.elo - AVERAGE_RATING - truth) <= rating.margin)
    assert 0.92 <= sum(hits) / len(hits) <= 0.99


def test_a_strict_pecking_order_and_a_bot_with_no_games_get_finite_ratings():
    found = ratings(21, {bots: pairs(2, 2) for bots in combinations(range(20), 2)})
    assert all(math.isfinite(value) for rating in found for value in rating)
    assert found[:20] == sorted(found[:20], reverse=True)
    assert found[20].margin > found[10].margin

"""Elo from games, with 95% intervals.

The unit of evidence is a pair: the two games from one opening, which are not independent. A pair
that repeats another move for move counts towards the score, and adds no certainty.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

AVERAGE_RATING = 1500

_Z = NormalDist().inv_cdf(0.975)
_ELO_PER_LOGIT = 400 / math.log(10)
_MOST_NEWTON_STEPS = 100


class Pair(NamedTuple):
    """What two bots made of one opening. `points` are the first bot's."""

    points: float
    games: int
    course: Hashable
    """Equal for pairs that went the same way, move for move."""


class Difference(NamedTuple):
    """An end of the interval is None where the games set no limit."""

    elo: float
    low: float | None
    high: float | None

    @property
    def sign(self) -> int:
        """1 if the first bot is surely better, -1 if it is surely worse, and otherwise 0."""
        return (self.low is not None and self.low > 0) - (self.high is not None and self.high < 0)


class Rating(NamedTuple):
    elo: float
    margin: float


def distinct(pairs: Sequence[Pair]) -> int:
    return len({pair.course for pair in pairs})


def difference(pairs: Sequence[Pair]) -> Difference:
    """How much stronger the first bot is, from one pair or more.

    The interval is Agresti and Coull's, with the pairs' own variance: about two imagined pairs won
    and two lost keep it honest when the real ones are few, or all alike.
    """
    scores = [pair.points / pair.games for pair in pairs]
    count = distinct(pairs)
    padded = count + _Z**2
    mean = (count * fmean(scores) + _Z**2 / 2) / padded
    mean_square = (count * fmean(score**2 for score in scores) + _Z**2 / 2) / padded
    margin = _Z * math.sqrt((mean_square - mean**2) / padded)
    # A clean sweep is rated as if one game had been drawn.
    one_draw = 1 / (4 * count)
    return Difference(
        _elo(min(max(fmean(scores), one_draw), 1 - one_draw)),
        _elo(mean - margin) if mean - margin > 0 else None,
        _elo(mean + margin) if mean + margin < 1 else None,
    )


def ratings(count: int, pairings: Mapping[tuple[int, int], Sequence[Pair]]) -> list[Rating]:
    """The Bradley-Terry ratings of bots 0 to `count - 1`, each against the field's average.

    Every bot gets one imagined draw with an average bot, so that the unbeaten stay finite.
    """
    evidence = [
        (first, second, pair, weight)
        for (first, second), pairs in pairings.items()
        for weight in [distinct(pairs) / len(pairs)]
        for pair in pairs
    ]
    strengths = [0.0] * count
    for _ in range(_MOST_NEWTON_STEPS):
        slope = [0.5 - _expected(strength) for strength in strengths]
        information: list[defaultdict[int, float]] = [
            defaultdict(float, {bot: _variance(strength)}) for bot, strength in enumerate(strengths)
        ]
        seen_spread = expected_spread = 0.0
        for first, second, pair, weight in evidence:
            lead = strengths[first] - strengths[second]
            surprise = pair.points - pair.games * _expected(lead)
            spread = weight * pair.games * _variance(lead)
            for bot, other, side in (first, second, 1), (second, first, -1):
                slope[bot] += side * weight * surprise
                information[bot][bot] += spread
                information[bot][other] -= spread
            seen_spread += weight * surprise**2
            expected_spread += spread
        covariance = _inverse([[row[bot] for bot in range(count)] for row in information])
        steps = [sum(a * b for a, b in zip(row, slope, strict=True)) for row in covariance]
        longest = max(map(abs, steps))
        if longest < 1e-4:
            break
        strengths = [at + step / max(1, longest) for at, step in zip(strengths, steps, strict=True)]

    # Where pairs vary more than independent games would, the intervals widen to match.
    samples = sum(weight for *_, weight in evidence)
    spare = samples - (count - 1)
    excess = max(1, seen_spread / expected_spread * samples / spare) if spare >= 1 else 2
    average, shared = fmean(strengths), fmean(map(fmean, covariance))
    return [
        Rating(
            AVERAGE_RATING + _ELO_PER_LOGIT * (strength - average),
            _Z * _ELO_PER_LOGIT * math.sqrt(excess * max(0, row[bot] - 2 * fmean(row) + shared)),
        )
        for bot, (strength, row) in enumerate(zip(strengths, covariance, strict=True))
    ]


def _elo(score: float) -> float:
    return _ELO_PER_LOGIT * math.log(score / (1 - score))


def _expected(lead: float) -> float:
    return 1 / (1 + math.exp(-lead))


def _variance(lead: float) -> float:
    return _expected(lead) * _expected(-lead)


def _inverse(matrix: list[list[float]]) -> list[list[float]]:
    """Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting."""
    for index, row in enumerate(matrix):
        pivot, row[index] = row[index], 1.0
        row[:] = [value / pivot for value in row]
        for other in matrix:
            if other is not row:
                factor, other[index] = other[index], 0.0
                other[:] = [a - factor * b for a, b in zip(other, row, strict=True)]
    return matrix

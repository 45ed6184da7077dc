"""Who plays whom, from which opening, and in what order."""

from collections.abc import Sequence
from itertools import combinations

from net.bots.arena import MOST_IDLE_BOTS
from net.bots.contest import Contest
from net.bots.openings import openings
from net.bots.refereeing import Contender, Fixture, both_ways

_GROUP_SIZE = MOST_IDLE_BOTS // 2 - 2


def round_robin(contenders: Sequence[Contender], rounds: int, contest: Contest) -> list[Fixture]:
    """A pairing's openings depend on its two names, so other bots can come and go.

    The bots meet a small group against a group, so that their processes can stay running, and
    games that are next to each other have different bots.
    """
    ordered = sorted(contenders, key=lambda contender: contender.entrant.name)
    placed = []
    for (i, first), (j, second) in combinations(enumerate(ordered), 2):
        seed = f"{contest.seed}/{first.entrant.name}/{second.entrant.name}"
        positions = openings(contest.rules, contest.opening, seed)
        for number in range(1, rounds + 1):
            for leg, fixture in enumerate(both_ways(number, next(positions), first, second, seed)):
                place = i // _GROUP_SIZE, j // _GROUP_SIZE, number, (i + j) % _GROUP_SIZE, leg
                placed.append((place, fixture))
    return [fixture for _, fixture in sorted(placed, key=lambda each: each[0])]

"""Seeded random openings, without which two deterministic bots would play one game for ever."""

import random
from collections.abc import Iterator

from game_core import Game, Rules

_MOST_USUAL_MOVES = 4
_TRIES = 200
_REACH_FROM_CENTRE = 2.5


class NoOpening(ValueError):
    """Random play of that length leaves nothing to play for."""


def usual_length(rules: Rules) -> int:
    """Enough moves for variety, and too few for either side to hold a threat."""
    return min(_MOST_USUAL_MOVES, 2 * (rules.connect - 2), rules.cells // 4)


def openings(rules: Rules, length: int, seed: str) -> Iterator[Game]:
    """Positions after `length` moves, which repeat only when new ones are hard to find.

    None is over, or won by the next move. Raises `NoOpening`.
    """
    chance = random.Random(seed)
    used: set[str] = set()
    while True:
        found = None
        for _ in range(_TRIES if length else 1):
            game = _random_play(rules, length, chance)
            if game.outcome is None and not any(game.play(c).outcome for c in game.legal_moves):
                found = game
                if game.board not in used:
                    break
        else:
            used.clear()
        if found is None and length:
            raise NoOpening(f"{length} random moves leave nothing to play for. Ask for fewer.")
        found = found or Game.new(rules)
        used.add(found.board)
        yield found


def _random_play(rules: Rules, length: int, chance: random.Random) -> Game:
    game = Game.new(rules)
    while game.ply < length and game.outcome is None:
        moves = game.legal_moves
        central = [] if rules.gravity else [cell for cell in moves if _is_central(rules, cell)]
        game = game.play(chance.choice(central or moves))
    return game


def _is_central(rules: Rules, cell: int) -> bool:
    across = abs(rules.column_of(cell) - (rules.columns + 1) / 2)
    down = abs(rules.row_of(cell) - (rules.rows + 1) / 2)
    return max(across, down) <= _REACH_FROM_CENTRE

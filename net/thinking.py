"""The engine with a real clock, as worker processes call it."""

import time
from typing import Literal

from game_core import Game


def think(game: Game, level: Literal["easy", "medium", "hard"], seed: int, seconds: float) -> int:
    from game_core.engine import choose_move

    deadline = time.monotonic() + seconds
    return choose_move(game, level, seed=seed, should_stop=lambda: time.monotonic() >= deadline)

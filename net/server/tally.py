"""Running totals, for the metrics. Plain numbers, so that counting costs a move nothing."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(slots=True)
class Tally:
    moves: int = 0
    commits: int = 0
    commit_seconds: float = 0
    endings: Counter[str] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)

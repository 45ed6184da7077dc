"""The table of results, and its form for spreadsheets."""

import csv
import io
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from game_core import Mark
from net.bots.elo import ratings
from net.bots.records import Record, pairs_of


@dataclass
class Standing:
    name: str
    rank: int = 0
    points: float = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0
    rating: int = 0
    margin: int = 0
    against: dict[str, list[float]] = field(default_factory=dict)
    """The points from each game, by opponent."""


def standings(names: Sequence[str], records: Sequence[Record]) -> list[Standing]:
    """Best first. Bots with equal points share a rank."""
    rows = {name: Standing(name) for name in names}
    numbers = {name: number for number, name in enumerate(names)}
    pairings: defaultdict[tuple[int, int], list[Record]] = defaultdict(list)
    for record in records:
        first, second = sorted(numbers[record.name(mark)] for mark in Mark)
        pairings[first, second].append(record)
        for mark in Mark:
            row, points = rows[record.name(mark)], record.points(mark)
            row.points += points
            row.wins += points == 1
            row.draws += points == 0.5
            row.losses += points == 0
            row.forfeits += points == 0 and record.forfeit is not None
            row.against.setdefault(record.name(mark.opponent), []).append(points)
    evidence = {bots: pairs_of(names[bots[0]], games) for bots, games in pairings.items()}
    for row, rating in zip(rows.values(), ratings(len(names), evidence), strict=True):
        row.rating, row.margin = round(rating.elo), round(rating.margin)
        row.rank = 1 + sum(other.points > row.points for other in rows.values())
    return sorted(rows.values(), key=lambda row: (row.rank, -row.rating, row.name.casefold()))


def as_csv(rows: Sequence[Standing]) -> bytes:
    columns = ("points", "wins", "draws", "losses", "forfeits", "rating")
    text = io.StringIO()
    csv.writer(text).writerow(["rank", "name", *columns, "rating_low", "rating_high"])
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [
            row.rank,
            _defused(row.name),
            *(getattr(row, column) for column in columns),
            row.rating - row.margin,
            row.rating + row.margin,
        ]
        for row in rows
    )
    # Excel misreads accents without a byte-order mark.
    return text.getvalue().encode("utf-8-sig")


def _defused(name: str) -> str:
    """An apostrophe stops a spreadsheet from running a name as a formula."""
    is_formula = unicodedata.normalize("NFKC", name).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{name}" if is_formula else name

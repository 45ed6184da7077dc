"""The results page: one file, which fetches nothing."""

import math
import secrets
from collections.abc import Sequence

from game_core import Mark, Rules
from game_core.notation import move_name, rules_title
from net.bots.elo import AVERAGE_RATING
from net.bots.records import Record
from net.bots.tournament.standings import Standing

_MOST_TICKS = 6
_TICK_STEPS = (25, 50, 100, 200, 250, 500, 1000)


def as_page(
    rows: Sequence[Standing],
    records: Sequence[Record],
    *,
    rules: Rules,
    opening: int,
    timing: str,
    missing: int,
) -> bytes:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("net.bots", "tournament"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["points"] = _points
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    numbers = {row.name: number for number, row in enumerate(rows, 1)}
    ticks = _ticks(rows)
    page = templates.get_template("page.html").render(
        title=f"{rules_title(rules)} tournament",
        facts=[f"{len(rows)} bots", f"{len(records):,} games", timing],
        missing=missing,
        standings=rows,
        average=AVERAGE_RATING,
        ticks=ticks,
        place=lambda rating: round(100 * (rating - ticks[0]) / (ticks[-1] - ticks[0]), 1),
        nonce=secrets.token_hex(16),
        data={
            "names": list(numbers),
            "columns": rules.columns,
            "rows": rules.rows,
            "gravity": rules.gravity,
            "opening": opening,
            "moveNames": [move_name(rules, cell) for cell in range(1, rules.cells + 1)],
            "games": [
                {
                    "x": numbers[record.name(Mark.X)],
                    "o": numbers[record.name(Mark.O)],
                    "moves": [move.cell for move in record.moves],
                    "line": record.line,
                    "points": record.points(Mark.X),
                    "forfeit": record.forfeit is not None,
                    "result": _result(record),
                }
                for record in records
            ],
        },
    )
    return page.encode()


def _result(record: Record) -> str:
    if record.winner is None:
        return "Drawn."
    won = f"{record.name(record.winner)} won."
    if record.forfeit is None:
        return won
    return f"{won} {record.name(record.winner.opponent)} forfeited: {record.forfeit}"


def _points(points: float) -> str:
    whole, half = divmod(round(2 * points), 2)
    return f"{whole or ''}½" if half else str(whole)


def _ticks(rows: Sequence[Standing]) -> range:
    """Round ratings that span every interval."""
    low = min(row.rating - row.margin for row in rows) - 1
    high = max(row.rating + row.margin for row in rows) + 1
    step = next((s for s in _TICK_STEPS if high - low <= s * _MOST_TICKS), _TICK_STEPS[-1])
    return range(low // step * step, math.ceil(high / step) * step + 1, step)

"""A game's record as a row of `games`, and back."""

from typing import Any

from game_core import Clock, Ending, Game, Mark, Outcome, TimeControl
from game_core.notation import parse_rules, rules_name
from net.storage.database import Row, StorageError
from net.storage.records import GameRecord, Seat

_COLUMNS = (
    *("id", "moves", "x_ms", "o_ms"),
    *("code", "public", "password_hash", "rules", "initial", "increment", "created_at"),
    *("x_id", "x_name", "x_can_return", "x_registered", "x_bot"),
    *("o_id", "o_name", "o_can_return", "o_registered", "o_bot"),
    *("computer", "waits_for"),
    *("quick_match", "rematch_id", "rematch_of", "reserved_for", "x_score", "o_score"),
    *("ending", "winner", "ended_at"),
)
SELECT = f"SELECT {', '.join(_COLUMNS)} FROM games"
UPSERT = (
    f"INSERT INTO games ({', '.join(_COLUMNS)}) "
    f"VALUES ({', '.join(f'${number}' for number in range(1, len(_COLUMNS) + 1))}) "
    f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in _COLUMNS[1:])}"
)
UPDATE_MOVES = "UPDATE games SET moves = $2, x_ms = $3, o_ms = $4 WHERE id = $1"


def moves_row(record: GameRecord) -> Row:
    """The part that an ordinary move changes."""
    if (clock := record.clock) is None:
        return record.id, record.game.trail, None, None
    return record.id, record.game.trail, clock.x_ms, clock.o_ms


def whole_row(record: GameRecord) -> Row:
    control, outcome = record.control, record.game.outcome
    return (
        *moves_row(record),
        record.code,
        record.public,
        record.password_hash,
        rules_name(record.game.rules),
        *((control.initial, control.increment) if control else (None, None)),
        record.created_at,
        *_seat_columns(record.x),
        *_seat_columns(record.o),
        record.computer,
        record.waits_for,
        record.is_quick_match,
        record.rematch_id,
        record.rematch_of,
        record.reserved_for,
        *record.earlier_score,
        outcome.ending.value if outcome else None,
        outcome.winner.value if outcome and outcome.winner else None,
        record.ended_at,
    )


def record_of(row: Row) -> GameRecord:
    """The game, replayed through the rules, with its clock stopped."""
    column = dict(zip(_COLUMNS, row, strict=True))
    try:
        game = Game.new(parse_rules(column["rules"]), map(ord, column["moves"]))
        if column["ending"] is not None and game.outcome is None:
            winner = Mark(column["winner"]) if column["winner"] else None
            game = game.end(Outcome(Ending(column["ending"]), winner))
    except (ValueError, TypeError) as error:
        raise StorageError(f"game {column['id']} is damaged: {error}") from error
    control = clock = None
    if column["initial"] is not None:
        control = TimeControl(column["initial"], column["increment"])
        clock = Clock(column["x_ms"], column["o_ms"], Clock.new(control).increment_ms)
    return GameRecord(
        id=column["id"],
        code=column["code"],
        public=bool(column["public"]),
        password_hash=column["password_hash"],
        computer=column["computer"],
        game=game,
        control=control,
        clock=clock,
        x=_seat_of(column, "x"),
        o=_seat_of(column, "o"),
        created_at=column["created_at"],
        ended_at=column["ended_at"],
        is_quick_match=bool(column["quick_match"]),
        rematch_id=column["rematch_id"],
        rematch_of=column["rematch_of"],
        reserved_for=column["reserved_for"],
        earlier_score=(column["x_score"], column["o_score"]),
    )


def _seat_columns(seat: Seat | None) -> Row:
    if seat is None:
        return None, None, None, None, None
    return seat.player_id, seat.name, seat.can_return, seat.is_registered, seat.is_bot


def _seat_of(column: dict[str, Any], side: str) -> Seat | None:
    if column[f"{side}_id"] is None:
        return None
    flags = (bool(column[f"{side}_{flag}"]) for flag in ("can_return", "registered", "bot"))
    return Seat(column[f"{side}_id"], column[f"{side}_name"], *flags)

"""A player's past games, read from two indexes so that the table's size does not matter."""

from game_core import Ending, Mark, TimeControl
from game_core.notation import parse_rules
from net.protocol.messages import PastGame
from net.storage.database import Database

_AS_ONE_SIDE = """SELECT * FROM (
    SELECT id, '{mark}' AS mark, {other}_name, rules, initial, increment,
        length(moves), ending, winner, ended_at
    FROM games WHERE {side}_id = $1 AND id < $2
        AND {side}_can_return AND {other}_id IS NOT NULL AND ending IS NOT NULL
    ORDER BY id DESC LIMIT $3
) AS as_{side}"""
_PAGE = (
    _AS_ONE_SIDE.format(mark="X", side="x", other="o")
    + " UNION ALL "
    + _AS_ONE_SIDE.format(mark="O", side="o", other="x")
    + " ORDER BY id DESC LIMIT $3"
)
_AFTER_EVERY_ID = "z"


async def past_games(
    database: Database, player_id: str, before_id: str | None, limit: int
) -> list[PastGame]:
    """Finished games, newest first."""
    rows = await database.fetch(_PAGE, player_id, before_id or _AFTER_EVERY_ID, limit)
    return [
        PastGame(
            game_id=game_id,
            you=Mark(mark),
            opponent=other,
            rules=parse_rules(rules),
            clock=None if initial is None else TimeControl(initial, increment),
            ply=ply,
            ending=Ending(ending),
            winner=Mark(winner) if winner else None,
            ended_at=ended_at,
        )
        for game_id, mark, other, rules, initial, increment, ply, ending, winner, ended_at in rows
    ]

"""Changes other than to games, as statements that ride in the next commit."""

from net.storage.database import Statement
from net.storage.records import PlayerRecord


def put_player(player: PlayerRecord) -> Statement:
    sql = "INSERT INTO players VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET name = excluded.name"
    return sql, (player.id, player.name)


def add_token(token_hash: str, player: PlayerRecord) -> Statement:
    return "INSERT INTO tokens VALUES ($1, $2)", (token_hash, player.id)


def probe() -> Statement:
    """A write whose only purpose is to learn whether writing works."""
    return "UPDATE server SET probes = probes + 1", ()

"""Changes other than to games, as statements that ride in the next commit."""

from collections.abc import Iterable

from net.storage.database import Statement
from net.storage.records import PlayerRecord


def put_player(player: PlayerRecord) -> Statement:
    sql = "INSERT INTO players (id, name) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET name = $2"
    return sql, (player.id, player.name)


def add_token(token_hash: str, player: PlayerRecord) -> Statement:
    return "INSERT INTO tokens VALUES ($1, $2)", (player.id, token_hash)


def register(
    player: PlayerRecord, name_keys: Iterable[str], password_hash: str, token_hash: str
) -> list[Statement]:
    """A new password also signs out every other machine."""
    return [
        put_player(player),
        ("UPDATE players SET password_hash = $2 WHERE id = $1", (player.id, password_hash)),
        *(
            ("INSERT INTO name_keys VALUES ($1, $2) ON CONFLICT DO NOTHING", (key, player.id))
            for key in name_keys
        ),
        ("DELETE FROM tokens WHERE player_id = $1", (player.id,)),
        add_token(token_hash, player),
    ]


def add_ban(target: str, label: str) -> Statement:
    return "INSERT INTO bans VALUES ($1, $2) ON CONFLICT DO NOTHING", (target, label)


def remove_ban(target: str) -> Statement:
    return "DELETE FROM bans WHERE target = $1", (target,)


def probe() -> Statement:
    """A write whose only purpose is to learn whether writing works."""
    return "UPDATE server SET probes = probes + 1", ()

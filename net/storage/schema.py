"""The tables, as the steps that build them. A released step is never edited: add another."""

from net.storage.database import StorageError, Transaction
from net.storage.records import new_id

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE players (
            id TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            password_hash TEXT
        ) WITHOUT ROWID""",
        """CREATE TABLE name_keys (
            key TEXT PRIMARY KEY,
            player_id TEXT NOT NULL
        ) WITHOUT ROWID""",
        """CREATE TABLE bans (
            target TEXT PRIMARY KEY,
            label TEXT NOT NULL
        ) WITHOUT ROWID""",
        """CREATE TABLE tokens (
            player_id TEXT NOT NULL,
            hash TEXT NOT NULL,
            PRIMARY KEY (player_id, hash)
        ) WITHOUT ROWID""",
        """CREATE TABLE games (
            id TEXT PRIMARY KEY,
            code TEXT NOT NULL,
            public BOOLEAN NOT NULL,
            password_hash TEXT,
            rules TEXT NOT NULL,
            initial DOUBLE PRECISION,
            increment DOUBLE PRECISION,
            created_at DOUBLE PRECISION NOT NULL,
            x_id TEXT, x_name TEXT, x_can_return BOOLEAN, x_registered BOOLEAN, x_bot BOOLEAN,
            o_id TEXT, o_name TEXT, o_can_return BOOLEAN, o_registered BOOLEAN, o_bot BOOLEAN,
            computer TEXT,
            waits_for TEXT,
            quick_match BOOLEAN NOT NULL,
            rematch_id TEXT,
            rematch_of TEXT,
            reserved_for TEXT,
            x_score DOUBLE PRECISION NOT NULL,
            o_score DOUBLE PRECISION NOT NULL,
            moves TEXT NOT NULL,
            x_ms BIGINT,
            o_ms BIGINT,
            ending TEXT,
            winner TEXT,
            ended_at DOUBLE PRECISION
        ) WITHOUT ROWID""",
        "CREATE INDEX unfinished_games ON games (waits_for, id) WHERE ending IS NULL",
        """CREATE INDEX history_as_x ON games (x_id, id)
            WHERE x_can_return AND o_id IS NOT NULL AND ending IS NOT NULL""",
        """CREATE INDEX history_as_o ON games (o_id, id)
            WHERE o_can_return AND x_id IS NOT NULL AND ending IS NOT NULL""",
        "CREATE TABLE changes (number INTEGER PRIMARY KEY, games BYTEA NOT NULL)",
        """CREATE TABLE ratings (
            rules TEXT NOT NULL,
            player_id TEXT NOT NULL,
            mu DOUBLE PRECISION NOT NULL,
            sigma DOUBLE PRECISION NOT NULL,
            rating BIGINT NOT NULL,
            wins BIGINT NOT NULL,
            draws BIGINT NOT NULL,
            losses BIGINT NOT NULL,
            PRIMARY KEY (rules, player_id)
        ) WITHOUT ROWID""",
        "CREATE INDEX leaderboard ON ratings (rules, rating DESC, player_id)",
    ),
)

_SERVER_TABLE = """CREATE TABLE IF NOT EXISTS server (
    id TEXT NOT NULL,
    schema_version BIGINT NOT NULL,
    probes BIGINT NOT NULL
)"""


def check_version(version: int) -> None:
    if version > len(MIGRATIONS):
        raise StorageError(
            f"it has format {version}, from a newer inarow; this one reads up to {len(MIGRATIONS)}"
        )


async def migrate(transaction: Transaction) -> str:
    """Bring the tables up to date, and return the server's permanent id."""
    await transaction.fetch(_SERVER_TABLE)
    rows = await transaction.fetch("SELECT id, schema_version FROM server")
    server_id, version = rows[0] if rows else (new_id(), 0)
    check_version(version)
    if not rows:
        await transaction.fetch("INSERT INTO server VALUES ($1, 0, 0)", server_id)
    for number, step in enumerate(MIGRATIONS[version:], version + 1):
        for statement in step:
            await transaction.fetch(statement)
        await transaction.fetch("UPDATE server SET schema_version = $1", number)
    return str(server_id)

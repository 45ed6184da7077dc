"""Setting a database up for a cluster: the game tables, the lease, and the shared certificates."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from net.cluster.postgres import Postgres
from net.server.certificate import make_certificate
from net.storage.database import Transaction
from net.storage.schema import migrate

_SET_UP_LOCK = int.from_bytes(b"irow")
_TABLES = (
    """CREATE TABLE IF NOT EXISTS lease (
        epoch BIGINT NOT NULL,
        link TEXT NOT NULL,
        expires_at TIMESTAMPTZ NOT NULL
    )""",
    "INSERT INTO lease SELECT 0, '', '-infinity' WHERE NOT EXISTS (SELECT 1 FROM lease)",
    "CREATE TABLE IF NOT EXISTS certificates (purpose TEXT PRIMARY KEY, pem BYTEA NOT NULL)",
)

Purpose = Literal["clients", "links"]


@asynccontextmanager
async def setting_up(database: Postgres) -> AsyncIterator[Transaction]:
    """A transaction in which the tables are up to date, and no other node is setting them up."""
    async with database.transaction() as transaction:
        await transaction.fetch("SELECT pg_advisory_xact_lock($1)", _SET_UP_LOCK)
        await migrate(transaction)
        for statement in _TABLES:
            await transaction.fetch(statement)
        yield transaction


async def certificate_for(transaction: Transaction, purpose: Purpose) -> bytes:
    """The certificate and key that all nodes share, made by the first that needs them."""
    rows = await transaction.fetch("SELECT pem FROM certificates WHERE purpose = $1", purpose)
    if rows:
        return bytes(rows[0][0])
    await put_certificate(transaction, purpose, pem := make_certificate())
    return pem


async def put_certificate(transaction: Transaction, purpose: Purpose, pem: bytes) -> None:
    await transaction.fetch(
        "INSERT INTO certificates VALUES ($1, $2) ON CONFLICT (purpose) DO UPDATE SET pem = $2",
        *(purpose, pem),
    )

"""Who leads. One row in PostgreSQL decides it, by PostgreSQL's clock.

The lease's time only says when another node may try. Safety comes from its `epoch`, which each
takeover raises and each commit checks under a lock.
"""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from net.cluster.postgres import Postgres
from net.protocol.address import Address
from net.storage.database import Row, StorageError, Transaction

_RENEWED_EXPIRY = "clock_timestamp() + interval '2.5 seconds'"


@dataclass(frozen=True)
class Term:
    """One node's time as the lead."""

    epoch: int
    link: Address


async def current_term(database: Postgres) -> Term | None:
    rows = await database.fetch(
        "SELECT epoch, link FROM lease WHERE expires_at > clock_timestamp()"
    )
    return Term(rows[0][0], Address.parse(rows[0][1])) if rows else None


async def claim(database: Postgres, link: Address) -> Term | None:
    """Take the lease, if it has run out."""
    rows = await database.fetch(
        f"""UPDATE lease SET epoch = epoch + 1, link = $1, expires_at = {_RENEWED_EXPIRY}
        WHERE expires_at <= clock_timestamp() RETURNING epoch""",
        str(link),
    )
    return Term(rows[0][0], link) if rows else None


async def renew(database: Postgres, term: Term) -> bool:
    """False if another node has taken over. A lease that ran out untaken is still good."""
    sql = f"UPDATE lease SET expires_at = {_RENEWED_EXPIRY} WHERE epoch = $1 RETURNING epoch"
    return bool(await database.fetch(sql, term.epoch))


async def release(database: Postgres, term: Term) -> None:
    await database.fetch("UPDATE lease SET expires_at = '-infinity' WHERE epoch = $1", term.epoch)


class Fenced:
    """The database as one term may use it: its commits fail once the term is over."""

    def __init__(self, database: Postgres, term: Term, on_stale: Callable[[], None]) -> None:
        self._database = database
        self._term = term
        self._on_stale = on_stale
        self._doubtful_id: str | None = None

    async def fetch(self, sql: str, *parameters: object) -> Sequence[Row]:
        return await self._database.fetch(sql, *parameters)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._database.transaction() as transaction:
            await self._settle_doubt(transaction)
            # The lock makes a takeover wait for this commit, so the successor loads what it wrote.
            rows = await transaction.fetch(
                "SELECT pg_current_xact_id()::text FROM lease WHERE epoch = $1 FOR SHARE",
                self._term.epoch,
            )
            if not rows:
                self._on_stale()
                raise StorageError("another node has taken over")
            yield transaction
            self._doubtful_id = rows[0][0]
        self._doubtful_id = None

    async def close(self) -> None:
        """The connections belong to the node, and outlast a term."""

    async def _settle_doubt(self, transaction: Transaction) -> None:
        """If the link broke during COMMIT, memory was rolled back but perhaps not the disk."""
        if self._doubtful_id is None:
            return
        # After a crash, an id that never reached the disk is unknown, or belongs to another.
        [(status,)] = await transaction.fetch(
            """SELECT CASE WHEN $1::text::xid8 < pg_current_xact_id()
                THEN pg_xact_status($1::text::xid8) ELSE 'aborted' END""",
            self._doubtful_id,
        )
        if status != "aborted":
            self._on_stale()
            raise StorageError("a commit that seemed to fail may have been stored")
        self._doubtful_id = None

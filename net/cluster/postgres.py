"""PostgreSQL behind the `Database` interface."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Any

import asyncpg

from net.storage.database import Row, StorageError

_PATIENCE_SECONDS = 5
_FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)
_SESSION_SETTINGS = {
    "synchronous_commit": "on",
    # A node frozen in mid-commit holds the lease's row, and must lose it before the lease ends.
    "idle_in_transaction_session_timeout": "2s",
}


class Postgres:
    def __init__(self, pool: asyncpg.Pool) -> None:
        self._pool = pool

    @staticmethod
    async def connect(
        url: str, *, patience_seconds: float | None = _PATIENCE_SECONDS
    ) -> "Postgres":
        """Raises `StorageError`, whose text never holds the URL: it may have a password in it."""
        try:
            pool = await asyncpg.create_pool(
                url,
                # With a floor, the pool logs a traceback for each try while the database is away.
                min_size=0,
                max_size=4,
                timeout=_PATIENCE_SECONDS,
                command_timeout=patience_seconds,
                server_settings=_SESSION_SETTINGS,
                # No session state is ever set, so a connection needs no round trip to be cleaned.
                reset=_leave_as_it_is,
            )
            # The URL is not read until the first connection is made.
            await pool.execute("SELECT 1")
        except (ValueError, OverflowError):
            raise StorageError("write it like postgresql://USER:PASSWORD@HOST/DATABASE") from None
        except _FAILURES as error:
            raise _as_storage_error(error) from None
        return Postgres(pool)

    async def fetch(self, sql: str, *parameters: object) -> Sequence[Row]:
        async with self.session() as session:
            return await session.fetch(sql, *parameters)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator["_Session"]:
        async with self.session() as session:
            await session.connection.execute("BEGIN")
            yield session
            await session.connection.execute("COMMIT")

    @asynccontextmanager
    async def session(self) -> AsyncIterator["_Session"]:
        # A request's handler has no task until its first wait, and asyncpg's time-outs need one.
        if asyncio.current_task() is None:
            await asyncio.sleep(0)
        try:
            async with self._pool.acquire(timeout=_PATIENCE_SECONDS) as connection:
                try:
                    yield _Session(connection)
                except BaseException:
                    # This rolls back too, with no wait for a database that may not be answering.
                    with suppress(asyncpg.InterfaceError):
                        connection.terminate()
                    raise
        except _FAILURES as error:
            raise _as_storage_error(error) from error

    async def close(self) -> None:
        self._pool.terminate()


class _Session:
    def __init__(self, connection: Any) -> None:
        self.connection = connection

    async def fetch(self, sql: str, *parameters: object) -> Sequence[Row]:
        rows: list[Row] = await self.connection.fetch(_in_dialect(sql), *parameters)
        return rows

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        await self.connection.executemany(sql, rows)


async def _leave_as_it_is(connection: object) -> None:
    pass


def _as_storage_error(error: Exception) -> StorageError:
    return StorageError(str(error).partition("\n")[0] or "PostgreSQL did not answer in time")


@cache
def _in_dialect(sql: str) -> str:
    if not sql.startswith("CREATE TABLE"):
        return sql
    # Ids must sort by their bytes, whatever the database's language.
    sql = sql.replace(" TEXT", ' TEXT COLLATE "C"')
    # SQLite's INTEGER key is its 64-bit row number.
    return sql.replace(" WITHOUT ROWID", "").replace(" INTEGER", " BIGINT")

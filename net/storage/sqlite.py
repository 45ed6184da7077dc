"""SQLite behind the `Database` interface.

It runs on the event loop, as Redis does its syncs: a thread would cost more per commit than it
frees, and nobody may be answered before the commit ends anyway.
"""

import sqlite3
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, closing
from functools import cache
from pathlib import Path

from net.private_files import open_private
from net.storage.database import Row, StorageError
from net.storage.schema import check_version

_APPLICATION_ID = int.from_bytes(b"irow")
_SMALLEST_PAGE_BYTES = 512
_LARGEST_CHECKED_BYTES = 64 * 1024 * 1024
_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    -- On macOS a plain fsync stops at the drive's cache.
    PRAGMA fullfsync = ON;
    PRAGMA checkpoint_fullfsync = ON;
    -- Waiting for another program's lock would stall every room.
    PRAGMA busy_timeout = 20;
"""


class Sqlite:
    def __init__(self, path: Path | None) -> None:
        """Open or create the file, or with no path a database in memory."""
        try:
            if path is not None:
                if not path.exists():
                    _create(path)
                _inspect(path)
            self._connection = sqlite3.connect(path or ":memory:", isolation_level=None)
            self._connection.executescript(_PRAGMAS)
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    async def fetch(self, sql: str, *parameters: object) -> Sequence[Row]:
        try:
            return self._connection.execute(_in_dialect(sql), parameters).fetchall()
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        self._connection.executemany(_in_dialect(sql), rows)

    def all_rows(self, table: str, at_a_time: int) -> Iterator[Sequence[Row]]:
        try:
            cursor = self._connection.execute(f"SELECT * FROM {table}")
            yield from iter(lambda: cursor.fetchmany(at_a_time), [])
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator["Sqlite"]:
        try:
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield self
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    async def close(self) -> None:
        self._connection.close()


def copy_database(source: Path, destination: Path) -> None:
    """Copy one moment of a database that a server may be writing to."""
    open_private(destination, "xb").close()
    try:
        with _read_only(source) as original, closing(sqlite3.connect(destination)) as copy:
            original.backup(copy)
    except sqlite3.Error as error:
        raise StorageError(str(error)) from error


def _read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True))


def _create(path: Path) -> None:
    """The file appears already marked as ours, so an empty one can only have been cut short."""
    draft = path.with_name(path.name + ".new")
    open_private(draft, "wb").close()
    with closing(sqlite3.connect(draft)) as database:
        database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    draft.replace(path)


def _inspect(path: Path) -> None:
    """Refuse a file that is not ours, is damaged or is too new, before writing to it."""
    size = path.stat().st_size
    if not size or size % _SMALLEST_PAGE_BYTES:
        raise StorageError("it is cut short, or is no database")
    with _read_only(path) as database:
        if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise StorageError("it is another program's database")
        if not database.execute("SELECT 1 FROM sqlite_master").fetchall():
            return
        match database.execute("SELECT schema_version FROM server").fetchall():
            case [(int(version),)]:
                check_version(version)
            case _:
                raise StorageError("it is damaged")
        # The check reads every page, which would hold up the restart of a large server.
        is_small = size <= _LARGEST_CHECKED_BYTES
        if is_small and database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise StorageError("it is damaged")


@cache
def _in_dialect(sql: str) -> str:
    # SQLite takes `$1` for a name, and would bind it by order of appearance.
    return sql.replace("$", "?")

"""The operator's commands for a cluster. Whoever can use its database is its operator."""

import asyncio
from pathlib import Path

from net.cluster import lease, tables
from net.cluster.frames import AnyFrame, Command, Report
from net.cluster.link import Link, link_context, open_link
from net.cluster.postgres import Postgres
from net.server.control import Answer, ControlError, Order
from net.server.folder import CERTIFICATE_NAME, DATABASE_NAME, take_folder
from net.storage import StorageError, Store
from net.storage.database import Transaction
from net.storage.sqlite import Sqlite

_ROWS_AT_A_TIME = 5000


async def ask_lead(url: str, order: Order) -> Answer:
    """Raises `ControlError` or `StorageError`."""
    database = await Postgres.connect(url)
    try:
        async with tables.setting_up(database) as transaction:
            pem = await tables.certificate_for(transaction, "links")
        term = await lease.current_term(database)
    finally:
        await database.close()
    if term is None:
        raise ControlError("No server is running on that database.")
    frames: asyncio.Queue[AnyFrame | None] = asyncio.Queue()
    link = Link(frames.put_nowait, lambda: frames.put_nowait(None))
    try:
        await open_link(term.link, link_context(pem, is_lead=False), link)
    except OSError:
        raise ControlError(f"Cannot reach the leading node at {term.link}.") from None
    link.send(Command(order))
    report = await frames.get()
    link.abort()
    if not isinstance(report, Report):
        raise ControlError("The leading node hung up without an answer. Try again.")
    return report.answer


async def copy_folder(folder: Path, url: str) -> dict[str, int]:
    """Copy a stopped server's data into an empty database, all or nothing. Returns row counts."""
    path = folder / DATABASE_NAME
    if not path.exists():
        raise StorageError(f"there is no {path}")
    with take_folder(folder):
        source = Sqlite(path)
        store = await Store.of(source)
        target = await Postgres.connect(url, patience_seconds=None)
        try:
            async with tables.setting_up(target) as transaction:
                await _check_unused(transaction)
                names = await source.fetch("SELECT name FROM sqlite_master WHERE type = 'table'")
                await transaction.fetch("DELETE FROM server")
                counts = {name: await _copy_table(source, name, transaction) for (name,) in names}
                if (certificate := folder / CERTIFICATE_NAME).exists():
                    await tables.put_certificate(transaction, "clients", certificate.read_bytes())
                await transaction.fetch("ANALYZE games, players, tokens, ratings")
            return counts
        finally:
            await store.close()
            await target.close()


async def _check_unused(transaction: Transaction) -> None:
    if await transaction.fetch("SELECT 1 FROM lease WHERE expires_at > now()"):
        raise StorageError("a server is running on that database")
    await transaction.fetch("LOCK TABLE lease")
    if await transaction.fetch("SELECT 1 FROM games UNION ALL SELECT 1 FROM players LIMIT 1"):
        raise StorageError("that database already has games or players")


async def _copy_table(source: Sqlite, table: str, target: Transaction) -> int:
    columns = await source.fetch("SELECT type FROM pragma_table_info($1)", table)
    is_boolean = [kind == "BOOLEAN" for (kind,) in columns]
    insert = f"INSERT INTO {table} VALUES ({', '.join(f'${n + 1}' for n in range(len(columns)))})"
    count = 0
    for rows in source.all_rows(table, _ROWS_AT_A_TIME):
        # SQLite has no booleans of its own.
        typed = [
            [
                bool(v) if flag and v is not None else v
                for v, flag in zip(row, is_boolean, strict=True)
            ]
            for row in rows
        ]
        await target.execute_many(insert, typed)
        count += len(rows)
    return count

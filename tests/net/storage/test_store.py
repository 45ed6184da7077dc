import sqlite3
from contextlib import closing

import pytest

from net.storage import StorageError, Store, schema
from net.storage.sqlite import Sqlite


async def test_commits_are_really_synced(tmp_path):
    database = Sqlite(tmp_path / "games")
    settings = [
        await database.fetch(f"PRAGMA {p}") for p in ("journal_mode", "synchronous", "fullfsync")
    ]
    await database.close()
    assert settings == [[("wal",)], [(2,)], [(1,)]]


async def test_a_new_migration_runs_once_and_a_failing_one_changes_nothing(tmp_path, monkeypatch):
    path = tmp_path / "games"
    first = await Store.open(path)
    await first.close()
    released, step = schema.MIGRATIONS, "ALTER TABLE players ADD COLUMN motto TEXT"
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, (step, "NONSENSE")))
    with pytest.raises(StorageError):
        await Store.open(path)
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, (step,)))
    for _ in range(2):
        store = await Store.open(path)
        await store.close()
        assert store.server_id == first.server_id
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT motto FROM players").fetchall() == []

import os
import sqlite3
from contextlib import closing

import pytest

from net.server import StartupError
from tests.harness import Table


def running(sql):
    def spoil(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(sql)

    return spoil


def cut_to(size):
    return lambda path: os.truncate(path, size(path.stat().st_size))


def overwrite_a_page(path):
    with path.open("r+b") as file:
        file.seek(-4096, os.SEEK_END)
        file.write(b"\xff" * 4096)


def replace_with_anothers(path):
    path.unlink()
    running("CREATE TABLE recipes (name TEXT)")(path)


SPOILERS = {
    "a page overwritten": (overwrite_a_page, "damaged|malformed"),
    "a page missing": (cut_to(lambda size: size - 4096), "damaged|malformed"),
    "a byte missing": (cut_to(lambda size: size - 1), "cut short"),
    "one byte left": (cut_to(lambda size: 1), "cut short"),
    "emptied": (cut_to(lambda size: 0), "cut short"),
    "text": (lambda path: path.write_text("note" * 1024), "not a database"),
    "foreign": (replace_with_anothers, "another program's"),
    "newer": (running("UPDATE server SET schema_version = 999"), "format 999, from a newer"),
    "no version": (running("DELETE FROM server"), "damaged"),
    "illegal moves": (running("UPDATE games SET moves = char(5, 5)"), r"game \w+ is damaged"),
    "a garbled log": (running("INSERT INTO changes VALUES (9, x'ff00')"), "log of changes"),
}


@pytest.mark.parametrize(("spoil", "cause"), SPOILERS.values(), ids=SPOILERS)
async def test_it_is_refused_by_name_and_left_untouched(start_server, connect, spoil, cause):
    server = await start_server()
    table = await Table.start(connect, server)
    await table.play(5)
    table.x.drop()
    table.o.drop()
    await server.stop()
    await (await start_server()).stop()
    path = server.settings.data / "games.sqlite3"
    spoil(path)
    spoiled = path.read_bytes()
    with pytest.raises(StartupError, match=cause) as refusal:
        await start_server()
    assert str(path) in str(refusal.value)
    assert path.read_bytes() == spoiled

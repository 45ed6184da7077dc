"""A busy server, where a mover's reply may wait for the opponent's move to share its write."""

import pytest

from net.server.outbox import Outbox
from tests.harness import Table


@pytest.fixture
async def tables(server, connect, monkeypatch):
    """Twenty games in which X has just moved. Some reply must be postponed in the test."""
    counts = []
    send = Outbox.send

    def counting_send(outbox, *arguments):
        send(outbox, *arguments)
        counts.append(len(outbox.postponed))

    monkeypatch.setattr(Outbox, "send", counting_send)
    tables = [await Table.start(connect, server) for _ in range(20)]
    for table in tables:
        table.x.send("move", game_id=table.id, cell=1)
    for table in tables:
        await table.x.expect("moved", ply=1)
        await table.o.expect("moved", ply=1)
    yield tables
    assert any(counts)


async def test_a_reply_comes_although_the_opponent_is_silent(tables):
    for table in tables:
        table.o.send("move", game_id=table.id, cell=2, id="mine")
    for table in tables:
        assert (await table.o.expect_reply("mine"))["ply"] == 2


async def test_a_reply_comes_before_whatever_followed_it(tables):
    for table in tables:
        table.o.send("move", game_id=table.id, cell=2)
    for table in tables:
        await table.x.expect("moved", ply=2)
        table.x.send("move", game_id=table.id, cell=3)
        table.o.send("chat", game_id=table.id, text="well played")
    for table in tables:
        first, *others = [await table.o.read() for _ in range(3)]
        assert first["ply"] == 2
        assert {message["type"] for message in others} == {"moved", "chat"}


async def test_a_reply_reaches_a_client_that_has_stopped_sending(tables):
    for table in tables:
        table.o.send("move", game_id=table.id, cell=2)
    for table in tables[::2]:
        table.o.writer.write_eof()
    for table in tables:
        assert (await table.o.read())["ply"] == 2
    for table in tables[::2]:
        assert await table.o.read() is None

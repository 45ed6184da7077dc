"""What was stored and never told reaches each client once, under the next lead."""

import pytest

from net.cluster.node import Node
from net.server import Settings
from tests.harness import Table, eventually


@pytest.fixture
async def nodes(database):
    started = [await Node.start(Settings(data=None, port=0, database=database)) for _ in range(2)]
    yield started
    for node in started:
        await node.stop()


@pytest.fixture
def store_in_silence(nodes):
    """The lead hears a request and stores its effect, and goes before anything is told."""

    async def run(peer, kind, **fields):
        hub = nodes[0].hub
        commits = hub.tally.commits
        for branch in nodes[0]._lead._branches:
            branch.link.send = lambda frame: None
        peer.send(kind, id="asked", **fields)
        await eventually(lambda: hub.tally.commits > commits)
        await nodes[0].stop()
        return await peer.expect_reply("asked")

    return run


async def test_a_move(nodes, connect, store_in_silence):
    table = await Table.start(connect, nodes[1])
    eve = await connect(nodes[1])
    await eve.do("watch", code=table.code)
    await table.play(1, 4, 2, 5)
    await eve.events()
    reply = await store_in_silence(table.x, "move", game_id=table.id, cell=3)
    assert reply["winner"] == "X"
    for peer in (table.o, eve):
        assert await peer.events() == [reply]


async def test_a_create(nodes, connect, store_in_silence):
    guest = await connect(nodes[1])
    await guest.do("ping")
    assert (await store_in_silence(guest, "create", code=7))["code"] == "7"
    assert len(nodes[1].hub.rooms.unfinished) == 1


async def test_a_join(nodes, connect, store_in_silence):
    ada, bob = await connect(nodes[1], name="ada"), await connect(nodes[1], name="bob")
    await ada.do("create", code=7)
    assert (await store_in_silence(bob, "join", code=7))["you"] == "O"
    assert [event["turn"] for event in await ada.events() if event["type"] == "game"] == ["X"]


async def test_a_resignation(nodes, connect, store_in_silence):
    table = await Table.start(connect, nodes[1])
    assert (await store_in_silence(table.o, "resign", game_id=table.id))["winner"] == "X"
    assert (await table.x.expect("game"))["ending"] == "resignation"

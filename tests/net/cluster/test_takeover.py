"""What was stored and never told reaches each client once, under the next lead."""

import asyncio

import pytest

from net.cluster import postgres as driver
from net.cluster.frames import Output
from net.cluster.node import Node
from net.server import Settings
from net.server.control import Control, Order
from tests.harness import Relay, Table, eventually


@pytest.fixture
async def start_node(database, caplog):
    started = []

    async def start(**settings):
        settings = {"data": None, "port": 0, "database": database} | settings
        started.append(await Node.start(Settings(**settings)))
        return started[-1]

    yield start
    for node in reversed(started):
        await node.stop()
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture
async def nodes(start_node):
    """The first one leads."""
    return [await start_node() for _ in range(2)]


def silence(lead):
    for branch in lead._lead._branches:
        branch.link.send = lambda frame: None


def unlink(node):
    """Breaks the node's link to the lead, and keeps it broken until the result is called."""
    may_link, follow = asyncio.Event(), node._follow

    async def follow_later(term):
        if may_link.is_set():
            await follow(term)

    node._follow = follow_later
    node._relay.link.abort()
    return may_link.set


@pytest.fixture
def store_in_silence(nodes):
    """The lead hears a request and stores its effect, and goes before anything is told."""

    async def run(peer, kind, **fields):
        hub = nodes[0].hub
        commits = hub.tally.commits
        silence(nodes[0])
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


async def test_pipelined_requests_each_get_their_own_answer(nodes, connect):
    ada, bob = await connect(nodes[1], name="ada"), await connect(nodes[1], name="bob")
    game_id = (await ada.do("create", mark="O"))["game_id"]
    silence(nodes[0])
    bob.send("create", rules={"columns": 3, "rows": 3, "connect": 9}, id="refused")
    bob.send("join", game_id=game_id, id="joined")
    bob.send("move", game_id=game_id, cell=5, id="moved")
    await eventually(lambda: nodes[0].hub.tally.moves)
    await nodes[0].stop()
    assert (await bob.expect_reply("refused"))["type"] == "error"
    assert (await bob.expect_reply("joined"))["you"] == "X"
    assert (await bob.expect_reply("moved"))["cell"] == 5


async def test_a_seat_does_not_go_to_a_hello_that_was_never_answered(nodes, connect):
    ada, bob = await connect(nodes[1], name="ada"), await connect(nodes[1])
    await ada.do("create", code=7)
    await bob.do("ping")
    silence(nodes[0])
    bob.send("hello", name="bob")
    bob.send("join", code=7, id="joined")
    hub = nodes[0].hub
    await eventually(lambda: "bob" in [session.player.name for session in hub.sessions])
    await nodes[0].stop()
    assert (await bob.expect_reply("joined"))["you"] == "O"


async def test_a_move_is_not_made_again_in_a_second_takeover(nodes, connect):
    table = await Table.start(connect, nodes[1], rules="connect4")
    relay, receive = nodes[1]._relay, nodes[1]._relay.receive

    def receive_but_for_the_answer(frame):
        if isinstance(frame, Output) and frame.answered:
            events = [line for line in frame.lines.splitlines(True) if b'"asked"' not in line]
            frame = Output(frame.client, b"".join(events), 0, frame.badge, False)
        receive(frame)

    silence(nodes[0])
    table.x.send("move", game_id=table.id, column=4, id="asked")
    await eventually(lambda: nodes[0].hub.tally.moves)
    relay.receive = receive_but_for_the_answer
    await nodes[0].stop()
    await table.x.expect("moved", ply=1)
    await table.o.expect("moved", ply=1)
    table.o.send("move", game_id=table.id, column=1, ply=2)
    await table.x.expect("moved", ply=2)
    relay.receive = receive
    nodes[1]._lead.cut_off()
    assert (await table.x.expect_reply("asked"))["ply"] == 1


async def test_a_guest_who_goes_with_the_lead_does_not_lose(start_node, connect):
    lead, other = [await start_node(grace=0.1) for _ in range(2)]
    guest, bob = await connect(lead), await connect(other, name="bob")
    await guest.do("create", code=7)
    await bob.do("join", code=7)
    await lead.stop()
    assert "winner" not in await bob.expect("game", ending="abandoned")


async def test_a_broken_link_costs_no_game_no_place_and_no_time(nodes, connect):
    guest, ada = await connect(nodes[1]), await connect(nodes[1], name="ada")
    bob = await connect(nodes[0], name="bob")
    game_id = (await guest.do("create", clock={"initial": 600}))["game_id"]
    await bob.do("join", game_id=game_id)
    queued = await ada.do("quick_match")
    mend = unlink(nodes[1])
    time_left = (await bob.expect("presence"))["time_left"]
    assert (await bob.do("get", game_id=game_id))["time_left"] == time_left
    mend()
    await guest.do("move", game_id=game_id, cell=5)
    await ada.do("ping")
    assert (await bob.do("quick_match"))["game_id"] == queued["game_id"]
    guest.drop()
    assert (await bob.expect("game", game_id=game_id))["winner"] == "O"


async def test_a_ban_reaches_a_node_that_was_cut_off(nodes, connect):
    eve = await connect(nodes[1], name="eve")
    await eve.do("register", password="secret")
    mend = unlink(nodes[1])
    await eventually(lambda: not nodes[0].hub.sessions)
    assert (await Control(nodes[0].hub).obey(Order("ban", "eve"))).is_done
    mend()
    assert await eve.expect("bye", reason="banned")


async def test_a_server_password_still_holds_after_a_takeover(start_node, connect):
    lead, other = [await start_node(password="sesame") for _ in range(2)]
    ada, eve = await connect(other, server_password="sesame"), await connect(other)
    await eve.do("ping")
    await lead.stop()
    await ada.do("create")
    assert await eve.refusal("create") == "wrong_server_password"


async def test_a_watcher_of_sleeping_games_goes_on_watching(nodes, connect):
    ada, eve = await connect(nodes[0], name="ada"), await connect(nodes[1])
    games = [(await ada.do("create", computer="easy"))["game_id"] for _ in range(2)]
    for game_id in games:
        await eve.do("watch", game_id=game_id)
    await nodes[0].stop()
    await eve.do("ping")
    ada = await connect(nodes[1], token=ada.token)
    for game_id in games:
        await ada.do("resign", game_id=game_id)
    assert [event["game_id"] for event in await eve.events() if "ending" in event] == games


async def test_a_database_that_hangs_in_a_commit_is_given_up_on(
    start_node, database, postgres, connect, monkeypatch
):
    monkeypatch.setitem(driver.Postgres.connect.__kwdefaults__, "patience_seconds", 1)
    async with Relay(postgres.port) as relay:
        url = database.replace(str(postgres.port), str(relay.port)) + "&sslmode=disable"
        node = await start_node(database=url)
        table = await Table.start(connect, node)
        relay.hang_after = table.id.encode()
        assert await table.x.refusal("move", game_id=table.id, cell=5) == "storage_failed"
        relay.cut()
        await eventually(lambda: node.hub and not node.trouble)
        await table.play(5)
        await node.stop()

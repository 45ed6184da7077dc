"""Three real nodes and a real PostgreSQL, with games under way while each of them fails."""

import asyncio
import random
import signal

import pytest

from game_core import Rules
from net.client import Address, Client
from tests.harness import Peer, Relay, Table, eventually

# Nobody can make a line this long by chance, so the games outlast any fault.
ENDLESS = {"columns": 32, "rows": 32, "connect": 32}


@pytest.fixture
def nodes(server_process, database):
    """The first one leads."""
    return [server_process("--database", database) for _ in range(3)]


class SimpleBots:
    """Two guests who never reconnect or number a move. Every line that they get is checked."""

    def __init__(self, x_node, o_node):
        self.moves = []
        self.refusals = set()
        self._nodes = x_node, o_node
        self._cells = random.Random(x_node.port).sample(range(1, 1025), 1024)

    async def start(self):
        self._peers = x, o = [await Peer.open(node.port) for node in self._nodes]
        self.id = (await x.do("create", rules=ENDLESS, clock={"initial": 3600}))["game_id"]
        await o.do("join", game_id=self.id)
        await x.expect("game")
        self.playing = asyncio.create_task(self._play())
        return self

    def stop(self):
        self.playing.cancel()
        for peer in self._peers:
            peer.drop()

    async def _play(self):
        for ply, cell in enumerate(self._cells, 1):
            mover, other = self._peers if ply % 2 else reversed(self._peers)
            while (moved := await mover.ask("move", game_id=self.id, cell=cell))["type"] == "error":
                self.refusals.add(moved["reason"])
                # A commit whose answer was lost with the database may turn out to have been stored.
                view = await mover.ask("get", game_id=self.id)
                if view.get("ply") == ply:
                    moved = view
                    break
                await asyncio.sleep(0.05)
            assert moved["ply"] == ply
            while (heard := await other.expect("moved"))["ply"] < ply:
                assert heard["mark"] != "XO"[(ply - 1) % 2], "an opponent's move came twice"
            assert (heard["ply"], heard["cell"]) == (ply, cell)
            self.moves.append(cell)
            await asyncio.sleep(0.01)


@pytest.fixture
async def bots(nodes):
    games = [await SimpleBots(nodes[1], nodes[2]).start() for _ in range(8)]
    await play_on(games)
    yield games
    for game in games:
        game.stop()


async def play_on(games):
    goals = [len(game.moves) + 10 for game in games]
    for game, goal in zip(games, goals, strict=True):
        await eventually(lambda g=game, goal=goal: len(g.moves) >= goal or g.playing.done())
        assert not game.playing.done(), game.playing.result()


async def check_stored(games, node):
    reader = await Peer.open(node.port)
    for game in games:
        acknowledged = list(game.moves)
        view = await reader.do("get", game_id=game.id)
        assert [move["cell"] for move in view["moves"]][: len(acknowledged)] == acknowledged
        assert not view["is_finished"]
    reader.drop()


async def test_games_outlive_a_killed_lead_without_a_reconnect(nodes, bots, connect):
    ada = await connect(nodes[0], name="ada")
    game_id = (await ada.do("create", clock={"initial": 60}))["game_id"]
    bob = await connect(nodes[1])
    await bob.do("join", game_id=game_id)
    nodes[0].kill()
    back = await connect(nodes[2], token=ada.token)
    view = await back.expect("game", game_id=game_id)
    assert view["time_left"]["X"] > 58, "the gap, which is two seconds at least, was charged"
    await back.do("move", game_id=game_id, cell=5)
    await bob.expect("moved", cell=5)
    await play_on(bots)
    await check_stored(bots, nodes[1])
    assert set().union(*(game.refusals for game in bots)) == set()


async def test_a_frozen_lead_cannot_write_over_its_successor(nodes, bots, connect):
    table = await Table.start(connect, nodes[0])
    nodes[0].process.send_signal(signal.SIGSTOP)
    table.x.send("move", game_id=table.id, cell=1)
    ada = await connect(nodes[1], token=table.x.token)
    await ada.do("move", game_id=table.id, cell=9)
    await play_on(bots)
    nodes[0].process.send_signal(signal.SIGCONT)
    assert (await table.x.expect("bye"))["reason"] == "replaced"
    assert (await table.o.expect("moved"))["cell"] == 9
    await play_on(bots)
    await check_stored(bots, nodes[0])
    for node in nodes:
        node.kill()
    nodes[0].start()
    assert (await (await connect(nodes[0])).do("get", game_id=table.id))["board"] == "........X"


async def test_play_resumes_by_itself_after_the_database_crashes(nodes, bots, postgres):
    await asyncio.to_thread(postgres.crash)
    try:
        await eventually(lambda: all("storage_failed" in game.refusals for game in bots))
        await asyncio.sleep(3)
    finally:
        await asyncio.to_thread(postgres.start)
    await play_on(bots)
    await check_stored(bots, nodes[2])


async def test_a_rolling_restart_forfeits_no_game(nodes):
    async def play(game):
        async for position in game.turns():
            await game.play(position.legal_moves[-1 if position.ply % 3 else 0])
            await asyncio.sleep(0.02)

    async with (
        Client(Address(port=nodes[0].port)) as ada,
        Client(Address(port=nodes[1].port)) as bob,
    ):
        hosted = await ada.create(Rules(32, 32, 32, False))
        joined = await bob.join(hosted.code)
        playing = asyncio.gather(play(hosted), play(joined))
        for node in nodes:
            assert await asyncio.to_thread(node.stop) == 0
            node.kill()
            await asyncio.to_thread(node.start)
            goal = hosted.game.ply + 4
            await eventually(lambda goal=goal: hosted.game.ply >= goal)
        await hosted.resign()
        await asyncio.gather(playing, return_exceptions=True)
        assert await joined.finished() == hosted.outcome
    assert (hosted.outcome.ending, hosted.game) == ("resignation", joined.game)


async def test_a_commit_whose_answer_is_lost_is_found_out(
    server_process, database, postgres, connect
):
    async with Relay(postgres.port) as relay:
        url = database.replace(str(postgres.port), str(relay.port)) + "&sslmode=disable"
        node = await asyncio.to_thread(server_process, "--database", url)
        table = await Table.start(connect, node)
        relay.hang_up_after = b"COMMIT"
        assert await table.x.refusal("move", game_id=table.id, cell=5) == "storage_failed"
        for peer in (table.x, table.o):
            assert (await peer.expect("moved"))["cell"] == 5
        await table.o.do("move", game_id=table.id, cell=1)

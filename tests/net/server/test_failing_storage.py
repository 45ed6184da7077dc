import asyncio
import resource

import pytest

from net.storage import StorageError
from tests.harness import Table, eventually


class Disk:
    """Stands before a server's commits, and can make them wait or fail."""

    def __init__(self, server):
        self.is_full = self.is_waited_for = False
        self.is_quick = asyncio.Event()
        self.is_quick.set()
        self._commit, server.hub.store.commit = server.hub.store.commit, self.commit

    async def commit(self, **changes):
        self.is_waited_for = True
        await self.is_quick.wait()
        self.is_waited_for = False
        if self.is_full:
            raise StorageError("database or disk is full")
        await self._commit(**changes)

    async def hang_on(self, peer, kind, **fields):
        self.is_quick.clear()
        peer.send(kind, **fields)
        await eventually(lambda: self.is_waited_for)

    def fail(self):
        self.is_full = True
        self.is_quick.set()


@pytest.fixture
async def server(start_server):
    return await start_server(metrics_port=0)


@pytest.fixture
async def disk(server):
    yield (disk := Disk(server))
    disk.is_quick.set()


async def health(url):
    host, port = url.removeprefix("http://").split(":")
    reader, writer = await asyncio.open_connection(host, port)
    writer.write(b"GET /health HTTP/1.0\r\n\r\n")
    page = await reader.read()
    writer.close()
    return int(page.split()[1])


async def until_health_is(url, status):
    async with asyncio.timeout(20):
        while await health(url) != status:
            await asyncio.sleep(0.02)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_full_disk_pauses_play_until_there_is_room(server_process, connect):
    server = server_process("--metrics-port", 0)
    metrics = server.banner.split("metrics on ")[1].split("/metrics")[0]
    table = await Table.start(connect, server, clock={"initial": 60})
    await table.play(5)
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    full = (server.data / "games.sqlite3-wal").stat().st_size, unlimited[1]
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, full)

    assert await table.o.refusal("move", game_id=table.id, cell=1) == "storage_failed"
    assert await table.x.events() == []
    assert await health(metrics) == 503
    paused = await table.x.do("get", game_id=table.id)
    assert await table.x.refusal("resign", game_id=table.id) == "storage_failed"
    assert await table.x.refusal("create") == "storage_failed"
    await asyncio.sleep(0.1)
    assert await table.x.do("get", game_id=table.id) == paused

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    await until_health_is(metrics, 200)
    await table.o.do("move", game_id=table.id, cell=9)
    server.kill()
    server.start()
    assert (await (await connect(server)).do("get", game_id=table.id))["board"] == "....X...O"


async def test_a_slow_commit_tells_nobody_early_and_stops_the_clocks(server, disk, connect):
    table = await Table.start(connect, server, clock={"initial": 60})
    await disk.hang_on(table.x, "move", game_id=table.id, cell=5)
    heard = [asyncio.create_task(peer.read()) for peer in (table.x, table.o)]
    await until_health_is(server.metrics_url, 503)
    assert not any(task.done() for task in heard)
    table.o.send("get", game_id=table.id)
    await eventually(lambda: len(server.hub.journal._batch.lines) == 1)
    disk.is_quick.set()
    assert [(await task)["cell"] for task in heard] == [5, 5]
    assert (await table.o.read())["time_left"]["O"] > 59.5
    assert await health(server.metrics_url) == 200


async def test_what_was_built_on_a_failed_commit_falls_with_it(server, disk, connect):
    table = await Table.start(connect, server, code="7")
    await table.play(1, 4, 2)
    await disk.hang_on(table.o, "move", game_id=table.id, cell=5, id="first")
    table.x.send("move", game_id=table.id, cell=3, id="win")
    table.x.send("ping", id="ping")
    table.x.send("create", code="7", id="same code")
    await eventually(lambda: len(server.hub.rooms.by_id) == 2)
    disk.fail()
    replies = [await table.x.read() for _ in range(3)] + [await table.o.read()]
    assert [(reply["id"], reply.get("reason")) for reply in replies] == [
        ("win", "storage_failed"),
        ("ping", None),
        ("same code", "storage_failed"),
        ("first", "storage_failed"),
    ]
    assert await table.x.events() == await table.o.events() == []
    assert (await table.x.do("join", code="7"))["board"] == "XX.O....."
    disk.is_full = False
    assert (await table.play(5, 3))["winner"] == "X"


async def test_a_refused_watch_watches_nothing(server, disk, connect):
    table, watcher = await Table.start(connect, server), await connect(server)
    await disk.hang_on(table.x, "move", game_id=table.id, cell=5)
    watcher.send("watch", game_id=table.id)
    await eventually(lambda: server.hub.rooms.by_id[table.id].watchers)
    disk.fail()
    assert (await watcher.read())["reason"] == "storage_failed"
    disk.is_full = False
    await table.play(5)
    assert await watcher.events() == []


async def test_a_watcher_whose_join_is_refused_still_watches(server, disk, connect):
    host, watcher = await connect(server), await connect(server)
    game_id = (await host.do("create"))["game_id"]
    await watcher.do("watch", game_id=game_id)
    disk.fail()
    assert await watcher.refusal("join", game_id=game_id) == "storage_failed"
    disk.is_full = False
    await host.do("resign", game_id=game_id)
    assert [event["ending"] for event in await watcher.events()] == ["resignation"]


async def test_a_returning_player_hears_of_exactly_the_stored_games(server, disk, connect):
    table = await Table.start(connect, server)
    await disk.hang_on(table.x, "resign", game_id=table.id)
    table.x.send("create")
    await eventually(lambda: len(server.hub.rooms.by_id) == 2)
    ada = await connect(server)
    ada.send("hello", token=table.x.token)
    await eventually(lambda: len(server.hub.sessions) == 3 > len(server.hub.audience.online))
    disk.fail()
    assert (await ada.read())["type"] == "welcome"
    assert [(view["game_id"], view["turn"]) for view in await ada.events()] == [(table.id, "X")]


async def test_replies_do_not_pile_up_behind_a_slow_commit(server, disk, connect):
    table = await Table.start(connect, server)
    await disk.hang_on(table.x, "move", game_id=table.id, cell=5)
    table.x.writer.write(b'{"type":"ping"}\n' * 5000)
    journal = server.hub.journal
    await eventually(lambda: len(journal._batch.lines) > 4000)
    await asyncio.sleep(0.1)
    assert len(journal._batch.lines) < 4200
    disk.is_quick.set()
    assert len(await table.x.events()) == 5001


async def test_hanging_up_on_a_request_frees_no_place_until_it_ends(server, disk, connect):
    peer = await connect(server)
    await disk.hang_on(peer, "hello")
    peer.reset()
    await eventually(lambda: not server.hub.audience.online)
    assert server.hub.limits.connections == 1
    disk.is_quick.set()
    await eventually(lambda: not server.hub.limits.connections and not server.hub.sessions)

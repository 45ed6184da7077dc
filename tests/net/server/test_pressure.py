import asyncio
import gc
import re
import resource
import ssl
import sys
from pathlib import Path

import pytest

from net.server.room import Room
from net.server.session import Session
from tests.harness import Peer, Table, eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture(autouse=True)
def many_files():
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (before[1], before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


@pytest.mark.parametrize("uses_tls", [False, True], ids=["plain", "tls"])
async def test_a_room_plays_on_among_bad_neighbours(server_process, monkeypatch, uses_tls):
    server = server_process("--handshake-timeout", 90, *["--tls"] * uses_tls)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    monkeypatch.setattr("asyncio.sslproto.SSLProtocol.max_size", 16384)
    peers = []

    async def connect(server, *, shakes_hands=uses_tls, **hello):
        peers.append(peer := await Peer.open(server.port, ssl=context if shakes_hands else None))
        if hello:
            await peer.hello(**hello)
        return peer

    async def stall(number):
        """In mid-line, in mid-handshake, or before the first byte."""
        peer = await connect(server, shakes_hands=uses_tls and number % 3 == 0)
        peer.writer.write([b'{"type":"' + b"x" * 8000, b"\x16" * uses_tls, b""][number % 3])

    table = await Table.start(connect, server)
    before = peak_megabytes(server.process)
    try:
        await asyncio.gather(*map(stall, range(1000)))
        deaf, flooder = await connect(server), await connect(server)
        deaf.writer.transport.pause_reading()
        deaf.writer.write(b'{"type":"help"}\n' * 1_000_000)
        flooder.writer.write(b'{"type":"ping"}\n' * 5_000_000)
        for cell in (1, 4, 2, 5, 3):
            await flooder.reader.readexactly(200_000)
            moved = await table.play(cell)
        assert moved["winner"] == "X"
        # Unchecked, the flood would take 80 MB, and the replies that nobody reads far more.
        assert peak_megabytes(server.process) - before < 60
    finally:
        for peer in peers:
            peer.drop()


async def test_a_watcher_that_never_reads_is_dropped(start_server, connect):
    server = await start_server(max_output=1, max_chat_rate=10**6, max_chat_length=16_000)
    table, deaf = await Table.start(connect, server), await connect(server)
    await deaf.do("watch", game_id=table.id)
    deaf.writer.transport.pause_reading()
    while server.hub.limits.connections == 3:
        await table.x.do("chat", game_id=table.id, text="x" * 16_000)
        await table.o.expect("chat")
    assert (await table.play(1, 4, 2, 5, 3))["winner"] == "X"


async def test_a_thousand_dropped_rooms_leave_nothing_behind(start_server):
    server = await start_server(grace=0, wait=0.2)
    hub = server.hub

    def census():
        gc.collect()
        return {
            "objects": sum(type(thing) in (Room, Session) for thing in gc.get_objects()),
            "indexes": len(hub.rooms.by_id | hub.rooms._by_code | hub.rooms._by_player),
            "connections": hub.limits.connections,
            "tasks": len(asyncio.all_tasks()),
            "timers": sum(not timer.cancelled() for timer in asyncio.get_running_loop()._scheduled),
            "descriptors": len(list(Path("/proc/self/fd").iterdir())),
        }

    async def open_and_drop(number):
        host, other = await Peer.open(server.port), await Peer.open(server.port)
        if number % 2:
            await host.hello()
        game_id = (await host.do("create", clock={"initial": 60}))["game_id"]
        await other.ask("join" if number % 3 else "watch", game_id=game_id)
        for peer in (host, other):
            peer.reset() if number % 5 else peer.drop()

    before = census()
    for start in range(0, 1000, 100):
        await asyncio.gather(*map(open_and_drop, range(start, start + 100)))
    await eventually(lambda: not (hub.sessions or hub.rooms.by_id))
    await hub.journal.settled()
    await eventually(lambda: all(count <= before[what] for what, count in census().items()))
    assert hub.tally.endings.total() == 1000

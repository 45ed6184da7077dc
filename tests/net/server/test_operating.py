import dataclasses
import os
import re
import subprocess
import urllib.request

from net.server import Settings
from tests.harness import ROOT, Table, command


def operate(server, *arguments):
    return subprocess.run(
        [command("inarow-server"), "--data", server.data, *map(str, arguments)],
        capture_output=True,
        text=True,
    )


async def test_status_shows_players_and_no_room(server_process, connect):
    server = server_process(env=os.environ | {"INAROW_MAX_CONNECTIONS": "77"})
    table = await Table.start(connect, server, code="123456789012")
    status = operate(server, "status").stdout
    assert "connections: 2 of 77\ngames: 1 playing, 0 waiting" in status
    assert "from 127.0.0.1: ada" in status
    assert table.id not in status
    assert table.code not in status + server.log
    server.kill()
    assert "No server is running" in operate(server, "status").stderr


async def test_kick_and_ban_a_player(server_process, connect):
    server = server_process()
    table = await Table.start(connect, server)
    assert operate(server, "kick", "nobody").returncode == 1
    assert operate(server, "kick", "BOB").stdout == "Kicked bob (127.0.0.1).\n"
    assert (await table.o.expect("bye"))["reason"] == "kicked"
    await connect(server, token=table.o.token)
    operate(server, "ban", "bob")
    server.kill()
    server.start()
    bob = await connect(server)
    assert await bob.refusal("hello", token=table.o.token) == "banned"
    operate(server, "unban", "bob")
    await bob.do("hello", token=table.o.token)


async def test_ban_a_network(server_process, connect):
    server = server_process()
    ada = await connect(server, name="ada")
    operate(server, "ban", "127.0.0.0/8")
    assert (
        (await ada.read())["reason"] == (await (await connect(server)).read())["reason"] == "banned"
    )
    operate(server, "unban", "127.0.0.0/8")
    await connect(server, name="ada")


async def test_a_backup_is_a_data_folder(server_process, start_server, connect, tmp_path):
    server = server_process("--tls", "--local-port", 0)
    server.port = int(re.search(r"tcp://127.0.0.1:(\d+)", server.banner)[1])
    table = await Table.start(connect, server)
    await table.play(5)
    assert operate(server, "backup", tmp_path / "copy").returncode == 0
    assert "File exists" in operate(server, "backup", tmp_path / "copy").stderr
    await table.play(1)
    restored = await start_server(data=tmp_path / "copy", tls=True)
    assert restored.fingerprint in server.banner
    assert (await restored.hub.store.games_with_id(table.id))[0].game.moves == (5,)


async def test_metrics_and_health(server_process, connect):
    server = server_process("--metrics-port", 0)
    await (await Table.start(connect, server)).play(1, 4, 2, 5, 3)
    url = re.search(r"metrics on (http://127.0.0.1:\d+)", server.banner)[1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert direct.open(f"{url}/health").read() == b"ok\n"
    metrics = direct.open(f"{url}/metrics").read().decode().splitlines()
    expected = ["inarow_moves_total 5.0", 'inarow_endings_total{ending="line"} 1.0']
    assert {*expected, "inarow_connections 2.0"} <= set(metrics)


def test_every_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    flags = [f"--{f.name.replace('_', '-')}" for f in dataclasses.fields(Settings) if f.metadata]
    assert [flag for flag in flags if not re.search(f"{flag}[` ]", manual)] == []

import asyncio
import re
import ssl
import subprocess
import sys

import pytest

from net.client import Address, Client
from tests.harness import Table, command


def run(*arguments):
    return subprocess.run(
        [command("inarow-server"), *map(str, arguments)], capture_output=True, text=True
    )


async def test_one_invite_is_good_for_every_node(server_process, database):
    first, second = (server_process("--database", database, "--tls") for _ in range(2))
    async with Client(Address.parse(first.url)) as ada:
        game = await ada.create()
        elsewhere = Address.parse(first.url.replace(str(first.port), str(second.port)))
        async with Client(elsewhere) as bob:
            assert (await bob.join(game.invite)).has_started


async def test_a_ban_holds_on_every_node(server_process, database, connect):
    first, second = (server_process("--database", database) for _ in range(2))
    eve = await connect(second, name="eve")
    status = run("status", "--database", database).stdout
    assert ": eve" in status
    assert "connections: 1\n" in status
    assert run("ban", "eve", "--database", database).returncode == 0
    assert (await eve.read())["reason"] == "banned"
    assert await (await connect(first)).refusal("hello", token=eve.token) == "banned"


async def test_the_link_refuses_whoever_lacks_the_certificate(server_process, database):
    node = server_process("--database", database)
    port = int(re.search(r"the lead at 127.0.0.1:(\d+)", node.log)[1])
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE

    async def first_bytes():
        reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=context)
        try:
            return await reader.readexactly(1)
        finally:
            writer.transport.abort()

    with pytest.raises((OSError, EOFError)):
        await first_bytes()


async def test_a_folder_is_copied_whole(server_process, database, connect):
    single = server_process("--tls", "--local-port", 0)
    fingerprint = single.url.partition("@")[0]
    single.port = int(re.search(r"tcp://127.0.0.1:(\d+)", single.banner)[1])
    done = await Table.start(connect, single)
    for player in (done.x, done.o):
        await player.do("register", password="secret")
    await done.play(1, 4, 2, 5, 3)
    live = (await done.x.do("create", rules="gomoku", password="sesame"))["game_id"]
    questions = [("ping", {}), ("history", {}), ("leaderboard", {}), ("get", {"game_id": live})]
    before = [await done.x.do(kind, **fields) for kind, fields in questions]

    copy = ("copy", "--data", single.data, "--database", database)
    assert "Another server is using" in run(*copy).stderr
    single.kill()
    assert run(*copy).stdout == "Copied 2 games, 2 players and 2 ratings.\n"
    assert "already has games" in run(*copy).stderr
    node = server_process("--database", database, "--tls", "--local-port", 0)
    assert node.url.startswith(fingerprint)
    node.port = int(re.search(r"tcp://127.0.0.1:(\d+)", node.banner)[1])
    ada, bob = await connect(node, token=done.x.token), await connect(node)
    assert [await ada.do(kind, **fields) for kind, fields in questions] == before
    await bob.do("sign_in", name="bob", password="secret")
    await bob.do("join", game_id=live, password="sesame")


def test_a_database_that_cannot_be_used_is_one_line_without_its_password(postgres):
    place = f"127.0.0.1:{postgres.port}/missing"
    for url in (f"postgresql://inarow:hunter2@{place}", f"postgresql://inarow:hunter2/x@{place}"):
        [line] = run("-p", 0, "--database", url).stderr.splitlines()
        assert "Cannot use the --database" in line
        assert "hunter2" not in line


def test_a_single_server_imports_nothing_of_the_cluster():
    code = "import sys, net.server.cli; print({'asyncpg', 'net.cluster'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

import asyncio
import resource

import pytest

from net.server.limits import origin_of
from tests.harness import Table, eventually


@pytest.fixture
def seen_as_remote(monkeypatch):
    """Loopback is all that a test may use, so it is counted like any other address."""
    monkeypatch.setattr("net.server.session.origin_of", lambda host: "a router")


def test_an_ipv6_customer_is_one_address():
    assert origin_of("2001:db8::1") == origin_of("2001:db8::ffff:1") != origin_of("2001:db8:0:1::1")
    assert origin_of("192.0.2.1") != origin_of("192.0.2.2")
    assert origin_of("127.0.0.9") == origin_of("::1")


@pytest.mark.parametrize("limit", ["max_connections", "max_connections_per_address"])
async def test_a_full_server_says_so_and_recovers(start_server, connect, seen_as_remote, limit):
    server = await start_server(**{limit: 2})
    table = await Table.start(connect, server)
    third = await connect(server)
    assert [(await third.read())["reason"] for _ in range(2)] == ["server_full"] * 2
    assert await third.read() is None
    table.o.drop()
    await table.x.expect("presence")
    await eventually(lambda: server.hub.limits.connections == 1)
    await connect(server, name="eve")


async def test_connections_are_kept_under_the_file_limit(server_process, connect):
    server = server_process(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 150))
    )
    assert "150 open files leaves room for 22 connections" in server.log
    peers = [await connect(server) for _ in range(200)]
    await peers[21].do("ping")
    assert (await peers[22].read())["reason"] == "server_full"


async def test_new_games_are_limited_per_remote_address(start_server, connect, seen_as_remote):
    server = await start_server(max_new_games=2)
    for _ in range(2):
        await (await connect(server, name="ada")).do("create")
    eve = await connect(server)
    error = await eve.ask("create")
    assert (error["code"], error["reason"]) == ("RESOURCE_EXHAUSTED", "rate_limited")
    assert 0 < error["retry_after"] <= 30.01
    assert await eve.refusal("hello") == "rate_limited"


async def test_loopback_is_not_counted(start_server, connect):
    server = await start_server(max_new_games=1, max_connections_per_address=1)
    for _ in range(3):
        assert (await (await connect(server, name="ada")).do("create"))["you"] == "X"


async def test_a_class_behind_one_router_meets_no_limit(server, connect, seen_as_remote):
    async def lesson():
        table = await Table.start(connect, server)
        assert await table.o.refusal("join", code="1") == "no_such_game"
        await table.x.do("chat", game_id=table.id, text="hello")
        return (await table.play(1, 4, 2, 5, 3))["winner"]

    assert await asyncio.gather(*(lesson() for _ in range(50))) == ["X"] * 50


async def test_games_per_player(start_server, connect):
    server = await start_server(max_games=1, max_watched=1)
    ada, bob, eve = [await connect(server) for _ in range(3)]
    first, second = await ada.do("create"), await bob.do("create")
    assert await ada.refusal("create") == "too_many_games"
    assert await ada.refusal("join", code=second["code"]) == "too_many_games"
    await eve.do("watch", code=first["code"])
    assert await eve.refusal("watch", code=second["code"]) == "too_many_games"
    await ada.do("resign", game_id=first["game_id"])
    await ada.do("join", code=second["code"])


async def test_chat_is_limited_and_moves_are_not(start_server, connect):
    table = await Table.start(connect, await start_server(max_chat_rate=2))
    replies = [await table.x.ask("chat", game_id=table.id, text="hi") for _ in range(3)]
    assert [reply.get("reason") for reply in replies] == [None, None, "rate_limited"]
    assert (await table.play(1, 4, 2, 5, 3))["winner"] == "X"


@pytest.mark.parametrize(
    ("kind", "fields", "reason"),
    [
        ("join", {"code": "999"}, "no_such_game"),
        ("create", {"code": "1"}, "code_in_use"),
        ("join", {"code": "2", "password": "guess"}, "wrong_password"),
        ("sign_in", {"name": "nobody", "password": "guess"}, "wrong_password"),
    ],
)
async def test_guessing_stops_but_invites_and_tokens_work(server, connect, kind, fields, reason):
    host = await connect(server, name="ada")
    room = await host.do("create", code="1")
    await host.do("create", code="2", password="sesame")
    eve = await connect(server)
    reasons = [await eve.refusal(kind, **fields) for _ in range(110)]
    assert (reasons[:100], reasons[-1]) == ([reason] * 100, "rate_limited")
    friend = await connect(server)
    assert await friend.refusal("join", code="1") == "rate_limited"
    await friend.do("join", game_id=room["game_id"])
    await connect(server, token=host.token)


async def test_guessing_the_server_password_locks_no_member_out(start_server, connect):
    server = await start_server(password="open up", max_guesses=1)
    ada = await connect(server, server_password="open up")
    eve = await connect(server)
    assert await eve.refusal("hello", server_password="guess") == "wrong_server_password"
    assert await eve.refusal("hello", server_password="open up") == "rate_limited"
    await connect(server, token=ada.token, server_password="open up")


async def test_a_nearly_full_disk_refuses_new_games(start_server, connect):
    first = await start_server()
    table = await Table.start(connect, first)
    await first.stop()
    ada = await connect(await start_server(min_free_disk=10**12), token=table.x.token)
    assert await ada.refusal("create") == "disk_low"
    await ada.do("move", game_id=table.id, cell=5)


async def test_only_a_first_valid_request_is_hurried(start_server, connect):
    server = await start_server(first_request_timeout=1)
    quiet_player, mumbler = await connect(server), await connect(server)
    await quiet_player.do("create")
    mumbler.writer.write(b"mumble\n")
    assert (await mumbler.expect("bye"))["reason"] == "timed_out"
    assert await quiet_player.events() == []

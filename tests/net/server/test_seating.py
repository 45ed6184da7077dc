import asyncio

import pytest

from tests.harness import Table


async def test_a_new_room_waits_with_no_turn(server, connect):
    view = await (await connect(server, name=" ada ")).do("create")
    assert len(view.pop("code")) == 6
    assert len(view.pop("game_id")) > 12
    assert view == {
        "type": "game",
        "you": "X",
        "rules": {"columns": 3, "rows": 3, "connect": 3, "gravity": False},
        "players": {"X": {"name": "ada", "connected": True}},
        "moves": [],
        "ply": 0,
        "board": ".........",
        "is_finished": False,
    }


async def test_joining_starts_the_game_for_everyone(server, connect):
    host, guest, watcher = [await connect(server) for _ in range(3)]
    room = await host.do("create", mark="o", code="007", rules="Connect4")
    await watcher.do("watch", code="007")
    joined = await guest.do("join", game_id=room["game_id"].upper(), mark="X")
    assert (joined["you"], joined["turn"], joined["code"]) == ("X", "X", "007")
    assert await host.events() == [joined | {"you": "O"}]
    del joined["you"], joined["code"]
    assert await watcher.events() == [joined]


async def test_a_random_mark_is_sometimes_each(server, connect):
    host = await connect(server)
    assert {(await host.do("create", mark="random"))["you"] for _ in range(50)} == {"X", "O"}


async def test_joining_or_watching_your_own_room_returns_your_seat(server, connect):
    table = await Table.start(connect, server)
    assert (await table.x.do("join", code=table.code))["you"] == "X"
    assert (await table.o.do("watch", code=table.code))["you"] == "O"
    await table.play(5)
    assert await table.o.events() == []


async def test_twenty_clients_race_for_one_seat(server, connect):
    await (await connect(server)).do("create", code=1)
    rivals = [await connect(server) for _ in range(20)]
    replies = await asyncio.gather(*(rival.ask("join", code=1) for rival in rivals))
    assert sorted(r.get("you") or r["reason"] for r in replies) == ["O"] + ["game_full"] * 19


async def test_a_code_is_free_again_when_the_game_ends(server, connect):
    host = await connect(server)
    room = await host.do("create", code="42")
    assert await host.refusal("create", code=42) == "code_in_use"
    cancelled = await host.do("resign", game_id=room["game_id"])
    assert (cancelled["ending"], cancelled.get("winner")) == ("resignation", None)
    assert (await host.do("create", code=42))["game_id"] != room["game_id"]
    assert await (await connect(server)).refusal("join", game_id=room["game_id"]) == "game_finished"


@pytest.mark.parametrize(
    ("kind", "fields", "code", "reason"),
    [
        ("hello", {"name": " "}, "INVALID_ARGUMENT", "invalid_name"),
        ("hello", {"token": "made up"}, "UNAUTHENTICATED", "bad_token"),
        ("create", {"rules": "chess"}, "INVALID_ARGUMENT", "invalid_rules"),
        ("create", {"rules": dict(columns=33, rows=3, connect=3)}, None, "invalid_rules"),
        ("create", {"rules": dict(columns=10**30, rows=3, connect=3)}, None, "invalid_rules"),
        ("create", {"code": "12a"}, "INVALID_ARGUMENT", "bad_request"),
        ("create", {"clock": {"initial": 0}}, None, "bad_request"),
        ("create", {"clock": {"initial": 9, "incremnt": 1}}, None, "bad_request"),
        ("create", {"code": "1"}, "ALREADY_EXISTS", "code_in_use"),
        ("join", {}, None, "bad_request"),
        ("join", {"code": "01"}, "NOT_FOUND", "no_such_game"),
        ("join", {"code": "1", "mark": "X"}, "FAILED_PRECONDITION", "mark_taken"),
        ("watch", {"game_id": "x\0'"}, None, "no_such_game"),
        ("get", {"game_id": "0" * 24}, None, "no_such_game"),
    ],
)
async def test_refusals(server, connect, kind, fields, code, reason):
    await (await connect(server)).do("create", code="1")
    error = await (await connect(server)).ask(kind, **fields)
    assert (error["code"], error["reason"]) == (code or error["code"], reason)


async def test_get_does_not_subscribe_and_unwatch_unsubscribes(server, connect):
    table = await Table.start(connect, server)
    reader, watcher = await connect(server), await connect(server)
    assert "code" not in await reader.do("get", game_id=table.id)
    await watcher.do("watch", game_id=table.id)
    moved = await table.play(5)
    await watcher.do("unwatch", game_id=table.id)
    await table.play(1)
    assert (await reader.events(), await watcher.events()) == ([], [moved])


async def test_chat_reaches_the_room_even_after_the_game(server, connect):
    table = await Table.start(connect, server)
    watcher, stranger = await connect(server, name="eve"), await connect(server)
    await watcher.do("watch", code=table.code)
    await table.play(1, 4, 2, 5, 3)
    said = await table.o.do("chat", game_id=table.id, text="well\x1b played\n")
    assert (said["name"], said["text"], said["mark"]) == ("bob", "well played", "O")
    assert await table.x.expect("chat") == await watcher.expect("chat") == said
    await watcher.do("chat", game_id=table.id, text="gg")
    assert (await table.x.expect("chat"))["name"] == "eve"
    assert await stranger.refusal("chat", game_id=table.id, text="hi") == "not_a_player"
    for text in ("", "x" * 501):
        assert await table.x.refusal("chat", game_id=table.id, text=text) == "bad_request"


async def test_a_watcher_keeps_only_the_latest_finished_games_in_memory(server, connect):
    host, watcher = await connect(server), await connect(server)
    for _ in range(20):
        game_id = (await host.do("create"))["game_id"]
        await watcher.do("watch", game_id=game_id)
        await host.do("resign", game_id=game_id)
    assert len(server.hub.rooms.by_id) == 4

import asyncio

from tests.harness import Table, eventually


async def test_a_dropped_player_gets_the_seat_back(server, connect):
    table = await Table.start(connect, server)
    await table.play(5)
    table.o.drop()
    away = (await table.x.expect("presence"))["players"]["O"]
    assert not away["connected"]
    assert 100 < away["grace_left"] <= 120
    bob = await connect(server, token=table.o.token)
    [view] = await bob.events()
    assert (view["you"], view["turn"], view["board"]) == ("O", "O", "....X....")
    [back] = await table.x.events()
    assert back["players"]["O"] == {"name": "bob", "connected": True}


async def test_only_a_whole_token_is_anybodys(server, connect):
    ada, bob = await connect(server, name="ada"), await connect(server, name="bob")
    (adas_id, adas_secret), (_, bobs_secret) = ada.token.split("-"), bob.token.split("-")
    for token in (adas_id, adas_secret, f"{adas_id}-", f"{adas_id}-{bobs_secret}", "\0-é", "é-\0"):
        assert await (await connect(server)).refusal("hello", token=token) == "bad_token"


async def test_a_token_replaces_the_older_connection(server, connect):
    table = await Table.start(connect, server)
    ada = await connect(server, token=table.x.token)
    assert (await table.x.expect("bye"))["reason"] == "replaced"
    assert await table.x.read() is None
    assert (await ada.do("move", game_id=table.id, cell=1))["mark"] == "X"
    assert (await table.o.do("get", game_id=table.id))["players"]["X"]["connected"]


async def test_a_second_hello_only_renames(server, connect):
    table = await Table.start(connect, server)
    welcome = await table.x.do("hello", name="Ada L", token=table.o.token)
    assert (welcome["name"], welcome["token"]) == ("Ada L", table.x.token)
    assert await table.x.events() == []
    assert (await table.o.expect("presence"))["players"]["X"]["name"] == "Ada L"


async def test_a_guest_who_says_hello_keeps_the_game_and_can_return(server, connect):
    guest = await connect(server)
    room = await guest.do("create")
    await guest.hello(name="ada")
    guest.drop()
    await eventually(lambda: not server.hub.sessions)
    [view] = await (await connect(server, token=guest.token)).events()
    assert view["game_id"] == room["game_id"]


async def test_staying_away_forfeits(start_server, connect):
    table = await Table.start(connect, await start_server(grace=0.1))
    table.x.drop()
    ended = await table.o.expect("game")
    assert (ended["ending"], ended["winner"]) == ("abandoned", "O")


async def test_nobody_loses_while_both_are_away(start_server, connect):
    server = await start_server(grace=1)
    table = await Table.start(connect, server, clock={"initial": 2})
    table.x.drop()
    table.o.drop()
    await asyncio.sleep(2.2)
    ada = await connect(server, token=table.x.token)
    assert (await ada.expect("game"))["turn"] == "X"
    ended = await ada.expect("game")
    assert ended["is_finished"]


async def test_a_game_without_moves_is_abandoned_with_nobody_to_blame(start_server, connect):
    server = await start_server(idle=1)
    table = await Table.start(connect, server)
    watcher = await connect(server)
    table.x.drop()
    table.o.drop()
    await watcher.do("watch", game_id=table.id)
    ended = await watcher.expect("game")
    assert (ended["ending"], ended.get("winner")) == ("abandoned", None)


async def test_a_room_that_nobody_joins_expires(start_server, connect):
    host = await connect(await start_server(wait=0.05))
    await host.do("create")
    assert (await host.expect("game"))["ending"] == "expired"


async def test_a_guest_who_closes_loses_everything_at_once(server, connect):
    guest, bob = await connect(server), await connect(server)
    waiting, playing = await guest.do("create"), await guest.do("create")
    await bob.do("join", code=playing["code"])
    guest.drop()
    ended = await bob.expect("game")
    assert (ended["ending"], ended["winner"]) == ("abandoned", "O")
    assert (await bob.do("get", game_id=waiting["game_id"]))["ending"] == "expired"

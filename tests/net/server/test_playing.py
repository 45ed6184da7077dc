from tests.harness import Table


async def test_a_winning_move_says_so_and_is_the_only_line(server, connect):
    table = await Table.start(connect, server)
    assert await table.play(1, 4, 2, 5, 3) == {
        "type": "moved",
        "game_id": table.id,
        "mark": "X",
        "cell": 3,
        "ply": 5,
        "board": "XXXOO....",
        "is_finished": True,
        "ending": "line",
        "winner": "X",
        "line": [1, 2, 3],
    }
    assert await table.x.events() == await table.o.events() == []
    assert not server.hub.rooms.by_id
    stored = await table.o.do("get", game_id=table.id)
    assert (stored["you"], stored["line"], stored["ply"]) == ("O", [1, 2, 3], 5)


async def test_a_full_board_is_a_draw(server, connect):
    moved = await (await Table.start(connect, server)).play(1, 2, 3, 5, 4, 6, 8, 7, 9)
    assert (moved["ending"], moved.get("winner")) == ("full_board", None)


async def test_a_move_is_checked_in_the_documented_order(server, connect):
    table = await Table.start(connect, server)
    stranger = await connect(server)
    await table.play(5)

    async def reason(peer, **fields):
        return await peer.refusal("move", **{"game_id": table.id} | fields)

    assert await reason(stranger, game_id="none", cell=0) == "no_such_game"
    assert await reason(stranger, cell=0) == "not_a_player"
    assert await reason(table.x, cell=0, mark="O") == "not_a_player"
    assert await reason(table.x, cell=10**30, ply=9) == "invalid_cell"
    assert await reason(table.x, column=1) == "invalid_cell"
    assert await reason(table.x, cell=5, ply=9) == "stale_ply"
    assert await reason(table.x, cell=5) == "not_your_turn"
    assert await reason(table.o, cell=5) == "cell_occupied"
    assert await reason(table.o) == await reason(table.o, cell=1, column=1) == "bad_request"
    await table.o.do("resign", game_id=table.id)
    assert await reason(table.x, cell=5) == "game_finished"
    waiting = (await table.x.do("create"))["game_id"]
    assert await reason(table.x, game_id=waiting, cell=0) == "invalid_cell"
    assert await reason(table.x, game_id=waiting, cell=1) == "not_started"


async def test_gravity(server, connect):
    table = await Table.start(connect, server, rules="connect4")
    assert (await table.play(1, 1, 1, 1, 1, 1, by="column"))["cell"] == 1
    assert await table.x.refusal("move", game_id=table.id, column=1) == "column_full"
    assert await table.x.refusal("move", game_id=table.id, cell=2) == "cell_unsupported"
    assert (await table.play(37))["board"][35:] == "XX....."


async def test_a_retry_is_answered_again_to_the_sender_alone(server, connect):
    table = await Table.start(connect, server)
    first = await table.play(1)
    last = await table.play(4, 2, 5, 3)
    assert await table.x.do("move", game_id=table.id, cell=1, ply=1) == first
    assert await table.x.do("move", game_id=table.id, cell=3, ply=5) == last
    assert await table.x.refusal("move", game_id=table.id, cell=9, ply=5) == "stale_ply"
    assert await table.o.refusal("move", game_id=table.id, cell=3, ply=5) == "stale_ply"
    assert await table.o.events() == []


async def test_resigning_gives_the_game_to_the_opponent(server, connect):
    table = await Table.start(connect, server)
    await table.x.do("resign", game_id=table.id)
    ended = await table.o.expect("game")
    assert (ended["ending"], ended["winner"], ended.get("turn")) == ("resignation", "O", None)
    assert await table.o.refusal("resign", game_id=table.id) == "game_finished"


async def test_the_clock_adds_its_increment(server, connect):
    table = await Table.start(connect, server, clock={"initial": 600, "increment": 100})
    time_left = (await table.play(5))["time_left"]
    assert 600 < time_left["X"] <= 700
    assert 590 < time_left["O"] <= 600


async def test_the_server_ends_a_game_on_time(server, connect):
    table = await Table.start(connect, server, clock={"initial": 0.1})
    ended = await table.o.expect("game", is_finished=True)
    assert (ended["ending"], ended["winner"]) == ("timeout", "O")
    assert ended["time_left"] == {"X": 0, "O": 0.1}
    assert (await table.x.do("get", game_id=table.id))["time_left"] == ended["time_left"]


async def test_one_connection_plays_many_games(server, connect):
    x, o = await connect(server), await connect(server)
    ids = [(await x.do("create"))["game_id"] for _ in range(9)]
    for cell, game_id in enumerate(ids, 1):
        await o.do("join", game_id=game_id)
        await x.do("move", game_id=game_id, cell=cell)
    assert [(m["game_id"], m["cell"] - 1) for m in await o.events()] == list(
        zip(ids, range(9), strict=True)
    )

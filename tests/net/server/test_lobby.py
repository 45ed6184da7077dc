import asyncio

from tests.harness import Table


async def listed(peer, **fields):
    return [room["game_id"] for room in (await peer.do("lobby", **fields))["rooms"]]


async def test_only_public_rooms_are_listed_and_never_their_codes(server, connect):
    ada, bob = await connect(server, name="ada", bot=True), await connect(server)
    await ada.do("create")
    room = await ada.do("create", public=True, password="sesame")
    assert (await bob.do("lobby"))["rooms"] == [
        {
            "game_id": room["game_id"],
            "rules": room["rules"],
            "players": {"X": {"name": "ada", "connected": True, "bot": True}},
            "watchers": 0,
            "has_password": True,
        }
    ]
    await bob.do("join", game_id=room["game_id"], password="sesame")
    assert (await listed(bob), await listed(bob, state="playing")) == ([], [room["game_id"]])
    await bob.do("resign", game_id=room["game_id"])
    assert await listed(bob, state="playing") == []


async def test_pages_cover_the_lobby_once(server, connect):
    ada = await connect(server)
    opened = [(await ada.do("create", public=True))["game_id"] for _ in range(25)]
    seen, before = [], None
    for size in (10, 10, 5):
        page = await ada.do("lobby", limit=10, before=before)
        assert (len(page["rooms"]), page["total"]) == (size, 25)
        seen += [room["game_id"] for room in page["rooms"]]
        before = page.get("next")
    assert (seen, before) == (sorted(opened, reverse=True), None)


async def test_a_change_is_announced_once_and_an_absent_host_is_not_listed(server, connect):
    ada, bob = await connect(server, name="ada"), await connect(server)
    await bob.do("lobby", notify=True)
    for _ in range(3):
        await ada.do("create", public=True)
    await bob.expect("lobby_changed")
    assert await bob.events() == []
    await bob.do("lobby", notify=True)
    ada.drop()
    await bob.expect("lobby_changed")
    assert await listed(bob) == []
    await connect(server, token=ada.token)
    assert len(await listed(bob)) == 3


async def test_quick_match_pairs_by_game_and_clock_and_never_with_oneself(server, connect):
    ada, bob = await connect(server), await connect(server)
    blitz = {"rules": "connect4", "clock": {"initial": 180, "increment": 2}}
    first, second = [await ada.do("quick_match", **blitz) for _ in range(2)]
    for other in ({"rules": "connect4"}, blitz | {"rules": "gomoku"}):
        assert "turn" not in await bob.do("quick_match", **other)
    for waiting in (first, second):
        matched = await bob.do("quick_match", **blitz)
        assert (matched["game_id"], matched["turn"]) == (waiting["game_id"], "X")
        assert (await ada.expect("game"))["game_id"] == waiting["game_id"]


async def test_a_crowd_is_paired_off(server, connect):
    crowd = [await connect(server) for _ in range(20)]
    games = await asyncio.gather(*(peer.do("quick_match") for peer in crowd))
    assert len({(game["game_id"], game["you"]) for game in games}) == 20
    assert len({game["game_id"] for game in games}) == 10


async def test_a_queue_entry_goes_when_its_owner_does(server, connect):
    ada, bob = await connect(server, name="ada"), await connect(server)
    entry = await ada.do("quick_match")
    await bob.do("watch", game_id=entry["game_id"])
    ada.drop()
    assert (await bob.expect("game"))["ending"] == "expired"
    assert "turn" not in await bob.do("quick_match")


async def test_watchers_chat_reaches_players_only_after_the_game(server, connect):
    table = await Table.start(connect, server)
    eve, sam = await connect(server), await connect(server)
    for watcher in (eve, sam):
        await watcher.do("watch", game_id=table.id)
    await eve.do("chat", game_id=table.id, text="play the centre")
    assert (await sam.expect("chat"))["text"] == "play the centre"
    assert await table.x.events() == []

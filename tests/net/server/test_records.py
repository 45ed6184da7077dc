"""History, ratings and the leaderboard."""

from tests.harness import Table


async def game_between(x, o, *, loser, **create):
    game_id = (await x.do("create", **create))["game_id"]
    await o.do("join", game_id=game_id)
    await loser.do("resign", game_id=game_id)
    return game_id


async def test_history_is_ones_own_played_games_newest_first(server, connect):
    ada, bob, eve = [await connect(server, name=name) for name in ("ada", "bob", "eve")]
    played = [await game_between(*pair, loser=bob) for pair in [(ada, bob), (bob, ada)] * 3]
    await game_between(bob, eve, loser=eve)
    await ada.do("resign", game_id=(await ada.do("create"))["game_id"])
    first = await ada.do("history", limit=4)
    rest = await ada.do("history", before=first["next"])
    games = first["games"] + rest["games"]
    assert [game["game_id"] for game in games] == sorted(played, reverse=True)
    assert "next" not in rest
    assert all(game["winner"] == game["you"] and game["opponent"] == "bob" for game in games)


async def test_only_games_between_registered_players_are_rated_and_once(server, connect):
    table = await Table.start(connect, server)
    ada, bob, guest = table.x, table.o, await connect(server, name="eve")
    for player in (ada, bob):
        await player.do("register", password="secret")
    await table.play(1, 4, 2, 5, 3)
    await ada.do("rematch", game_id=table.id)
    rematch = await bob.do("rematch", game_id=table.id)
    assert rematch["rated"]
    for player in (ada, bob):
        await player.do("draw", game_id=rematch["game_id"])
    await game_between(ada, guest, loser=ada)
    await game_between(ada, bob, loser=ada, rules="gomoku")

    page = await bob.do("leaderboard", limit=1)
    [leader], you = page["players"], page["you"]
    assert leader.pop("rating") > you.pop("rating")
    assert leader == {"name": "ada", "wins": 1, "draws": 1, "losses": 0}
    assert you == {"name": "bob", "wins": 0, "draws": 1, "losses": 1}
    assert (await bob.do("leaderboard", offset=page["next"]))["players"][0]["name"] == "bob"
    assert (await guest.do("leaderboard", rules="gomoku"))["players"][0]["name"] == "bob"

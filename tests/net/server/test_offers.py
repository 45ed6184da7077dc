import asyncio

from game_core import Mark
from net.client import Client
from tests.harness import Table


async def test_a_draw_needs_both(server, connect):
    table = await Table.start(connect, server)
    for _ in range(2):
        assert (await table.x.do("draw", game_id=table.id))["draw_offer"] == "X"
    assert await table.o.events() == [
        {"type": "offer", "game_id": table.id, "kind": "draw", "state": "open", "mark": "X"}
    ]
    await table.play(5)
    assert (await table.o.do("draw", game_id=table.id))["ending"] == "agreement"
    assert "winner" not in await table.x.expect("game", is_finished=True)
    assert await table.x.refusal("draw", game_id=table.id) == "game_finished"


async def test_moving_or_declining_ends_a_draw_offer(server, connect):
    table = await Table.start(connect, server)
    await table.o.do("draw", game_id=table.id)
    await table.play(5)
    assert (await table.x.do("draw", game_id=table.id))["draw_offer"] == "X"
    await table.o.do("decline", game_id=table.id)
    await table.x.expect("offer", state="closed")
    assert "draw_offer" not in await table.x.do("get", game_id=table.id)


async def test_rematches_swap_sides_and_keep_the_score(server):
    async with Client(server.address) as ada, Client(server.address) as bob:
        mine = await ada.create(password="sesame")
        his = await bob.join(mine.id, password="sesame")
        await his.resign()
        offered = await mine.rematch()
        await his.wait_until(lambda: his.rematch_offer == Mark.X)
        his, mine = await his.rematch(), offered
        await mine.draw()
        await his.wait_until(lambda: his.draw_offer)
        await his.draw()
        assert (mine.you, his.score(Mark.O), his.score(Mark.X)) == (Mark.O, 1.5, 0.5)
        mine, his = await asyncio.gather(mine.rematch(), his.rematch())
        assert (mine.id, mine.you, mine.score(Mark.X), mine.has_password) == (
            his.id,
            "X",
            1.5,
            True,
        )


async def test_a_rematch_is_for_the_opponent_alone_and_can_be_declined(server, connect):
    table = await Table.start(connect, server, public=True)
    assert await table.x.refusal("rematch", game_id=table.id) == "not_finished"
    await table.play(1, 4, 2, 5, 3)
    offered = await table.x.do("rematch", game_id=table.id)
    eve = await connect(server)
    assert await eve.refusal("join", code=offered["code"]) == "game_full"
    assert await eve.refusal("rematch", game_id=table.id) == "not_a_player"
    assert (await eve.do("lobby"))["rooms"] == []
    assert (await table.o.do("get", game_id=table.id))["rematch_offer"] == "X"
    await table.o.do("decline", game_id=table.id)
    await table.x.expect("offer", game_id=table.id, state="closed")
    again = await table.o.do("rematch", game_id=table.id)
    assert again["game_id"] != offered["game_id"]
    await table.x.expect("offer", state="open")
    table.o.drop()
    await table.x.expect("offer", state="closed")
    assert await table.x.refusal("rematch", game_id=table.id) == "offer_declined"


async def test_the_computer_takes_a_rematch_and_no_draw(server, connect):
    ada = await connect(server)
    game_id = (await ada.do("create", computer="easy"))["game_id"]
    assert await ada.refusal("draw", game_id=game_id) == "offer_declined"
    await ada.do("resign", game_id=game_id)
    again = await ada.do("rematch", game_id=game_id)
    assert (again["you"], again["earlier_score"]) == ("O", {"X": 1, "O": 0})
    assert (await ada.expect("moved"))["game_id"] == again["game_id"]

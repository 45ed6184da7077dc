"""Sessions and their tables, against real servers."""

import asyncio

import pytest

from game_core import CONNECT4, GOMOKU, TICTACTOE, Ending, Game, Mark, Rules
from net.client import Client
from net.workers import Workers
from tests.harness import eventually
from tui_client import table as table_module
from tui_client import wording
from tui_client.admission import Declined
from tui_client.intents import Computer, Host, Join, Options, Quick, Room, TwoPlayers, Watch
from tui_client.offline import OFFLINE
from tui_client.review import Review
from tui_client.session import Session


@pytest.fixture
async def session():
    opened = []

    def claim(name, port=None):
        opened.append(Session.claim(Options(port=port, name=name), None))
        return opened[-1]

    yield claim
    for each in opened:
        await each.close()


async def play(tables, *cells):
    for cell in cells:
        await eventually(lambda: any(table.mover for table in tables))
        mover = next(table for table in tables if table.mover)
        await mover.play(cell)
        await eventually(lambda m=mover: all(table.game == m.game for table in tables))


async def test_steps_offers_and_a_rematch_as_players_and_a_watcher_see_them(
    session, server, monkeypatch
):
    ada = await session("ada", server.port).open(Host(TICTACTOE, "1"), None)
    bob = await session("bob", server.port).open(Join(Room("1")), None)
    cyd = await session("cyd", server.port).open(Watch(Room("1")), None)
    tables = (ada, bob, cyd)
    await play(tables, 1, 2)
    assert not ada.take_bell()
    cyd.step(-1)
    monkeypatch.setattr(table_module, "_WAIT_WORTH_A_BELL_SECONDS", 0)
    await play(tables, 3)
    assert (cyd.shown.ply, cyd.game.ply) == (1, 3)
    assert [bob.take_bell(), bob.take_bell(), ada.take_bell()] == [True, False, False]

    await ada.say("a draw?")
    await ada.draw()
    await eventually(lambda: wording.offer(bob) == "ada offers a draw.")
    await bob.draw()
    await eventually(lambda: ada.can_rematch)
    await ada.rematch()
    assert wording.offer(ada) == "You offer a rematch."
    await eventually(lambda: bob.can_decline)
    await bob.decline()
    await eventually(lambda: not ada.can_decline)
    await ada.rematch()
    await bob.rematch()
    await eventually(lambda: all(table.remote.rematch_of for table in tables))
    assert (ada.remote.you, bob.remote.you, cyd.is_stepped_back) == (Mark.O, Mark.X, False)
    assert wording.score(cyd) == "bob 0.5, ada 0.5"
    assert [chat.text for chat in cyd.chat] == ["a draw?"]
    await play(tables, 5)
    assert cyd.shown.moves == (5,)


async def test_a_quick_match_is_asked_for_again_after_a_restart(session, start_server):
    server = await start_server()
    ada = await session("ada", server.port).open(Quick(CONNECT4), None)
    first_id = ada.remote.id
    await server.stop()
    await start_server(port=server.port)
    await eventually(lambda: ada.remote.id != first_id)
    assert wording.status(ada).text == "Looking for an opponent"
    bob = await session("bob", server.port).open(Quick(CONNECT4), None)
    await eventually(lambda: ada.remote.has_started)
    assert (ada.remote.id, ada.is_queued) == (bob.remote.id, False)


async def test_the_lobby_is_live_and_paged(session, server):
    ada = session("ada", server.port)
    lobby = await ada.lobby(None)
    await session("bob", server.port).open(Host(GOMOKU), None)
    await session("cyd", server.port).open(Host(CONNECT4, listed=True), None)
    await eventually(lambda: lobby.rows)
    assert [row.cells for row in lobby.rows] == [("Join", "Connect Four", "cyd", "")]
    await ada.open(lobby.rows[0].intent, None)
    await eventually(lambda: lobby.rows[0].cells[:3] == ("Watch", "Connect Four", "cyd vs ada"))
    async with Client(server.local_address) as many:
        await asyncio.gather(*(many.create(public=True) for _ in range(60)))
        await eventually(lambda: lobby.note == "60 waiting, 1 playing.")
        assert (len(lobby.rows), lobby.has_more) == (51, True)
        await lobby.more()
        await eventually(lambda: (len(lobby.rows), lobby.has_more) == (61, False))


async def test_quitting_warns_of_other_peoples_games(session, free_port):
    ada = session("ada", free_port)
    await ada.open(Host(TICTACTOE), None)
    assert ada.quit_warning == ""
    await session("bob", free_port).open(Host(TICTACTOE), None)
    assert "1 game of other people" in ada.quit_warning


async def test_two_windows_play_offline_at_once_and_each_gets_its_game_back(session):
    ada, bob = session("ada"), session("bob")
    against = await ada.open(Computer(CONNECT4, "easy"), None)
    together = await bob.open(TwoPlayers(), None)
    for cell in (1, 4, 2):
        await together.play(cell)
    with pytest.raises(Declined, match="against the computer"):
        await bob.hint(together)
    assert ada.quit_warning == bob.quit_warning == ""
    await ada.close()
    await bob.close()

    again = await session("bob").open(TwoPlayers(), None)
    assert (again.game.moves, again.mover) == ((1, 4, 2), Mark.O)
    await again.resign()
    assert (again.game.outcome.ending, again.game.outcome.winner) == (Ending.RESIGNATION, Mark.X)
    ada = session("ada")
    assert ada.servers_to_resume == [OFFLINE]
    assert (await ada.resume(OFFLINE, None)).remote.id == against.remote.id


@pytest.mark.parametrize(
    ("game", "summary", "texts"),
    [
        (
            Game.new(TICTACTOE, [5, 2, 8, 1, 9, 3]),
            "3 mistakes (exact).",
            ["Move 2: O's 2 threw away a draw", "Move 3: X's 8 threw away a win", "Move 5: X's 9"],
        ),
        (
            Game.new(Rules(3, 3, 3, gravity=True), [7, 4, 8, 5, 1, 9, 6, 2, 3]),
            "(an estimate).",
            ["Move 2: O's 1 loses; 3 was better (an estimate)", "Move 5: X's 1 threw away a win"],
        ),
    ],
)
async def test_a_review_names_each_mistake(game, summary, texts):
    review, workers = Review(game), Workers(1)
    try:
        await review.run(workers, lambda: None)
    finally:
        await workers.close()
    assert review.summary.endswith(summary)
    for mistake, start in zip(review.mistakes.values(), texts, strict=True):
        assert mistake.text.startswith(start)


async def test_a_new_name_reaches_the_opponent_on_a_server_with_a_password(
    session, start_server, monkeypatch
):
    server = await start_server(password="sesame")
    monkeypatch.setenv("INAROW_SERVER_PASSWORD", "sesame")
    ada = session("ada", server.port)
    await ada.open(Host(TICTACTOE, "1"), None)
    bob = await session("bob", server.port).open(Join(Room("1")), None)
    await ada.rename("Ada L")
    await eventually(lambda: bob.remote.players[Mark.X].name == "Ada L")

import asyncio
import random
import socket

import pytest

from game_core import CONNECT4, Ending, Mark, Outcome, Rules, TimeControl
from net.client import (
    Address,
    Client,
    ConnectionLost,
    Identity,
    NetworkError,
    NobodyListening,
    Refused,
    Status,
)
from net.protocol.messages import Chat
from tests.harness import Relay, eventually


def client_of(server, **options):
    return Client(Address(port=server.port), **options)


async def play_at_random(game, seed):
    dice = random.Random(seed)
    async for position in game.turns():
        await game.play(dice.choice(position.legal_moves))


async def test_two_clients_play_while_a_third_watches(server):
    heard = []
    async with (
        client_of(server, name="ada") as ada,
        client_of(server) as bob,
        client_of(server, on_event=heard.append) as eve,
    ):
        hosted = await ada.create(CONNECT4, clock=TimeControl(60, 1), code="482913")
        watched = await eve.watch(hosted.id)
        joined = await bob.join("482 913")
        await hosted.say("good luck")
        await asyncio.gather(play_at_random(hosted, 1), play_at_random(joined, 2))
        await watched.finished()
        assert hosted.game == joined.game == watched.game == (await eve.get(hosted.id)).game
        assert (hosted.you, joined.you, watched.you) == (Mark.X, Mark.O, None)
        assert Chat(hosted.id, "ada", "good luck", Mark.X) in heard
        assert ada.games == eve.games == {}


async def test_a_refusal_carries_its_reason(server):
    async with client_of(server) as ada:
        with pytest.raises(Refused, match="second player") as refused:
            await (await ada.create()).play(5)
    assert refused.value.reason == "not_started"


@pytest.mark.parametrize("lost", ["forwards_requests", "forwards_replies"])
async def test_a_move_is_made_exactly_once_over_a_link_gone_silent(server, connect, lost):
    async with Relay(server.port) as relay:

        def mend_when_noticed(event):
            if event is Status.RECONNECTING:
                relay.cut()

        async with client_of(relay, heartbeat_seconds=0.5, on_event=mend_when_noticed) as ada:
            game = await ada.create()
            bob = await connect(server)
            await bob.do("join", game_id=game.id)
            await game.wait_until(lambda: game.is_my_turn)
            setattr(relay, lost, False)
            await game.play(5)
            assert game.game.moves == (5,)
            assert [e["cell"] for e in await bob.events() if e["type"] == "moved"] == [5]


async def test_it_learns_of_an_ending_that_it_missed(server, connect):
    async with Relay(server.port) as relay, client_of(relay) as ada, client_of(relay) as eve:
        game = await ada.create()
        watched = await eve.watch(game.id)
        bob = await connect(server)
        await bob.do("join", game_id=game.id)
        relay.forwards_replies = False
        await bob.do("resign", game_id=game.id)
        relay.cut()
        assert await game.finished() == Outcome(Ending.RESIGNATION, Mark.X)
        assert await watched.finished() == game.outcome


async def test_games_go_on_through_kill_9_and_a_clean_restart(server_process):
    server = server_process()
    async with client_of(server) as ada, client_of(server) as bob:
        hosted = await ada.create(Rules(20, 20, 20, False))
        joined = await bob.join(hosted.id)
        play = asyncio.gather(play_at_random(hosted, 1), play_at_random(joined, 2))
        for ply, stop in ((10, server.kill), (50, server.stop)):
            await hosted.wait_until(lambda ply=ply: hosted.game.ply >= ply)
            await asyncio.to_thread(stop)
            server.kill()
            server.start()
        await play
    assert hosted.game == joined.game
    assert hosted.game.ply == 400


async def test_a_replaced_client_does_not_fight_back(server):
    identity = Identity()
    async with client_of(server, identity=identity) as older:
        game = await older.create()
        async with client_of(server, identity=identity) as newer:
            with pytest.raises(ConnectionLost, match="somewhere else"):
                await game.finished()
            assert [resumed.id for resumed in newer.resumed] == [game.id]
            assert (older.status, newer.status) == (Status.CLOSED, Status.CONNECTED)


async def test_it_gives_up_when_patience_runs_out(server):
    async with client_of(server, patience_seconds=0.2) as ada:
        game = await ada.create()
        await server.stop()
        with pytest.raises(NetworkError):
            await game.finished()


async def test_nobody_listening_is_its_own_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(NobodyListening, match="refused"):
            await Client(Address("localhost", unused.getsockname()[1])).connect()


async def test_the_next_start_gets_the_game_back_even_if_it_has_ended(server, connect):
    idle, playing = Identity.claim(), Identity.claim()
    async with client_of(server, identity=playing) as ada:
        game = await ada.create()
        bob = await connect(server)
        await bob.do("join", game_id=game.id)
    idle.release()
    playing.release()
    await bob.do("resign", game_id=game.id)
    again = Identity.claim()
    assert again.servers_with_live_games == [server.address]
    async with client_of(server, identity=again) as ada:
        assert [(g.id, g.outcome.winner) for g in ada.resumed] == [(game.id, Mark.X)]
    assert again.servers_with_live_games == []
    again.release()


async def test_a_token_goes_to_no_other_server(start_server, tmp_path):
    first = await start_server()
    async with client_of(first) as ada:
        game = await ada.create()
        await first.stop()
        second = await start_server(port=first.port, data=tmp_path / "other")
        offered = []
        find_player = second.hub.store.player_with_token
        second.hub.store.player_with_token = lambda *token: (
            offered.append(token) or find_player(*token)
        )
        with pytest.raises(Refused, match="no game with that id"):
            await game.finished()
        await eventually(lambda: ada.status is Status.CONNECTED)
    assert offered == []


@pytest.mark.parametrize(
    ("text", "host", "port"),
    [
        (" Example.org ", "example.org", 7654),
        ("192.0.2.1:99", "192.0.2.1", 99),
        ("::1", "::1", 7654),
        ("[::1]:99", "::1", 99),
    ],
)
def test_addresses(text, host, port):
    assert Address.parse(text) == Address(host, port)


@pytest.mark.parametrize("text", ["", "a b", "host:port", "host:99999", "a..b", "[::1"])
def test_bad_addresses(text):
    with pytest.raises(ValueError, match="no address"):
        Address.parse(text)

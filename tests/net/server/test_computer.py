import os
import random
import signal
import subprocess

import pytest

from game_core import CONNECT4, GOMOKU, TICTACTOE, Rules
from net.client import Client
from tests.harness import eventually


def children_of(pid):
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True).splitlines()
    return [int(child) for child, parent in map(str.split, table) if int(parent) == pid]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize(
    ("rules", "level", "mark"),
    [
        (TICTACTOE, "perfect", "X"),
        (CONNECT4, "perfect", "O"),
        (GOMOKU, "medium", "O"),
        (Rules(9, 7, 5, True), "medium", "X"),
    ],
)
async def test_random_play_does_not_beat_the_computer(server, rules, level, mark):
    dice = random.Random(1)
    async with Client(server.address) as ada:
        game = await ada.create(rules, computer=level, mark=mark)
        async for position in game.turns():
            await game.play(dice.choice(position.legal_moves))
    assert game.outcome.winner != mark
    assert game.players[game.you.opponent].name == f"computer ({level})"


async def test_perfect_is_refused_where_it_cannot_be_kept(server, connect):
    error = await (await connect(server)).ask("create", rules="gomoku", computer="perfect")
    assert error["reason"] == "level_unavailable"
    assert "hard" in error["message"]


async def test_a_dead_worker_is_replaced_and_none_outlives_the_server(server_process, connect):
    server = server_process()
    ada = await connect(server, name="ada")
    assert children_of(server.process.pid) == []
    game_id = (await ada.do("create", rules="connect4", computer="hard", mark="O"))["game_id"]
    await eventually(lambda: children_of(server.process.pid))
    os.kill(children_of(server.process.pid)[0], signal.SIGKILL)
    await ada.expect("moved", ply=1)
    await ada.do("move", game_id=game_id, column=4)
    workers = children_of(server.process.pid)
    assert workers
    server.kill()
    await eventually(lambda: not any(map(is_running, workers)))

    server.start()
    ada = await connect(server, token=ada.token)
    view = await ada.expect("game")
    assert (view if view["ply"] == 3 else await ada.expect("moved"))["turn"] == "O"


async def test_an_untimed_game_leaves_memory_and_waits(start_server, connect):
    server = await start_server(grace=0, idle=0)
    ada = await connect(server, name="ada")
    game_id = (await ada.do("create", computer="easy", code=7))["game_id"]
    await ada.do("move", game_id=game_id, cell=5)
    ada.drop()
    await eventually(lambda: not server.hub.rooms.by_id)
    bob = await connect(server)
    assert (await bob.do("get", game_id=game_id))["ply"] == 2
    await eventually(lambda: not server.hub.rooms.by_id)
    bobs = await bob.do("create", code=7)
    view = await (await connect(server, token=ada.token)).expect("game")
    assert (view["game_id"], view["turn"]) == (game_id, "X")
    assert (await bob.do("watch", code=7))["game_id"] == bobs["game_id"]


async def test_a_timed_game_is_forfeited_like_any_other(start_server, connect):
    server = await start_server(grace=0.1)
    ada, eve = await connect(server, name="ada"), await connect(server)
    room = await ada.do("create", computer="easy", clock={"initial": 60})
    await eve.do("watch", code=room["code"])
    ada.drop()
    assert (await eve.expect("game"))["winner"] == "O"

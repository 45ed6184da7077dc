import asyncio
import random
import signal

from game_core import GOMOKU
from tests.harness import Table, eventually


async def test_every_acknowledged_move_survives_kill_9_under_load(server_process, connect):
    server = server_process()
    never_ending = {"columns": GOMOKU.columns, "rows": GOMOKU.rows, "connect": 15}
    tables = [await Table.start(connect, server, rules=never_ending) for _ in range(20)]
    acknowledged = {table.id: [] for table in tables}

    async def play(table):
        for ply, cell in enumerate(random.Random(table.code).sample(range(1, 226), 200)):
            await (table.o if ply % 2 else table.x).do("move", game_id=table.id, cell=cell)
            acknowledged[table.id].append(cell)

    load = asyncio.gather(*map(play, tables), return_exceptions=True)
    await eventually(lambda: min(map(len, acknowledged.values())) > 20)
    server.kill()
    await load
    server.start()
    for table in tables:
        players = {"X": table.x, "O": table.o}
        players = {mark: await connect(server, token=p.token) for mark, p in players.items()}
        view = await players["X"].expect("game")
        cells = [move["cell"] for move in view["moves"]]
        assert cells[: len(acknowledged[table.id])] == acknowledged[table.id]
        free = view["board"].index(".") + 1
        assert (await players[view["turn"]].do("move", game_id=table.id, cell=free))["cell"] == free


async def test_a_restart_keeps_results_codes_clocks_and_the_server_id(server_process, connect):
    server = server_process()
    finished = await Table.start(connect, server)
    await finished.x.do("resign", game_id=finished.id)
    timed = await Table.start(connect, server, clock={"initial": 100, "increment": 50})
    time_left = (await timed.play(5))["time_left"]
    guest = await connect(server)
    guests_room = await guest.do("create")
    pong = await guest.do("ping")
    server.kill()
    server.start()
    visitor = await connect(server)
    assert await visitor.do("ping") == pong
    assert (await visitor.do("get", game_id=finished.id))["winner"] == "O"
    assert (await visitor.do("watch", code=timed.code))["time_left"] == time_left | {"O": 100}
    assert await visitor.refusal("move", game_id=guests_room["game_id"], cell=1) == "not_a_player"
    view = await visitor.do("watch", game_id=guests_room["game_id"])
    assert (view if view["is_finished"] else await visitor.expect("game"))["ending"] == "expired"


async def test_a_sleeping_host_charges_no_clock(server_process, connect):
    server = server_process()
    table = await Table.start(connect, server, clock={"initial": 60})
    server.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(3)
    server.process.send_signal(signal.SIGCONT)
    assert (await table.play(5))["time_left"]["X"] > 57

"""Whatever players do, and whenever the server restarts, it agrees with a simple model."""

import asyncio
import tempfile
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from unittest.mock import patch

import uvloop
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from net.server import Server, Settings
from net.server.uptime import Uptime
from tests.harness import Peer, eventually

NAMES = ("ada", "bob", "eve")
WAIT, GRACE, INITIAL, INCREMENT = 70.5, 20.25, 40, 2
OTHER = {"X": "O", "O": "X"}
LINES = [{1, 2}, {2, 3}, {4, 5}, {5, 6}, {1, 4}, {2, 5}, {3, 6}, {1, 5}, {2, 4}, {2, 6}, {3, 5}]
RULES = {"columns": 3, "rows": 2, "connect": 2}

names, picks = st.sampled_from(NAMES), st.integers(0, 1)


@dataclass
class Model:
    id: str
    seats: dict
    time_left: dict | None
    cells: list = field(default_factory=list)
    result: tuple | None = None
    waited: int = 0
    alone: int = 0
    thought: int = 0

    @property
    def turn(self):
        return "XO"[len(self.cells) % 2] if len(self.seats) == 2 and not self.result else None

    def move(self, name, cell):
        """The reason for refusing it, or None."""
        for is_wrong, reason in (
            (name not in self.seats.values(), "not_a_player"),
            (self.result, "game_finished"),
            (not self.turn, "not_started"),
            (self.seats.get(self.turn) != name, "not_your_turn"),
            (cell in self.cells, "cell_occupied"),
        ):
            if is_wrong:
                return reason
        mark = self.turn
        self.cells.append(cell)
        self.thought = 0
        if self.time_left:
            self.time_left[mark] += INCREMENT
        if any(line <= set(self.cells[::-2]) for line in LINES):
            self.result = "line", mark
        elif len(self.cells) == 6:
            self.result = "full_board", None
        return None

    def pass_a_second(self, online):
        present = [mark for mark, name in self.seats.items() if name in online]
        if len(self.seats) == 1 and not self.result:
            self.waited += 1
            self.result = ("expired", None) if self.waited > WAIT else None
        elif self.turn and present:
            self.alone += len(present) == 1
            if self.time_left:
                self.time_left[self.turn] -= 1
                self.thought += 1
            if self.alone > GRACE:
                self.result = "abandoned", present[0]
            elif self.time_left and not self.time_left[self.turn]:
                self.result = "timeout", OTHER[self.turn]


def on_the_loop(step):
    @wraps(step)
    def run(self, **arguments):
        self.runner.run(step(self, **arguments))

    return run


class Play(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner = asyncio.Runner(loop_factory=uvloop.new_event_loop)
        self.folder = tempfile.TemporaryDirectory()
        self.games, self.online, self.tokens = [], {}, {}
        self.runner.run(self.start())

    @on_the_loop
    async def stop(self):
        stopping = asyncio.create_task(self.server.stop())
        for peer in (self.auditor, *self.online.values()):
            await peer.expect("bye")
            peer.drop()
        await stopping
        self.online.clear()

    def teardown(self):
        self.stop()
        self.runner.close()
        self.folder.cleanup()

    async def start(self):
        data = Path(self.folder.name)
        self.server = await Server.start(Settings(data=data, port=0, wait=WAIT, grace=GRACE))
        self.auditor = await Peer.open(self.server.port)
        await self.auditor.do("ping")

    async def peer(self, name):
        if name not in self.online:
            peer = self.online[name] = await Peer.open(self.server.port)
            await peer.hello(name=name, token=self.tokens.get(name))
            self.tokens[name] = peer.token
            told = {event["game_id"] for event in await peer.events()}
            assert told == {game.id for game in self.games_of(name)}
            self.restart_grace(name)
        return self.online[name]

    def games_of(self, name):
        return [game for game in self.games if name in game.seats.values() and not game.result]

    def restart_grace(self, name):
        for game in self.games_of(name):
            game.alone = 0

    def game(self, pick):
        return self.games[::-1][pick % len(self.games)]

    @initialize(is_timed=st.booleans())
    def begin(self, is_timed):
        self.create(name="ada", mark="X", is_timed=is_timed)
        self.join(name="bob", pick=0)

    @rule(name=names, mark=st.sampled_from("XO"), is_timed=st.booleans())
    @on_the_loop
    async def create(self, name, mark, is_timed):
        clock = {"initial": INITIAL, "increment": INCREMENT} if is_timed else None
        view = await (await self.peer(name)).do("create", rules=RULES, mark=mark, clock=clock)
        time_left = dict.fromkeys("XO", INITIAL) if is_timed else None
        self.games.append(Model(view["game_id"], {mark: name}, time_left))

    @rule(name=names, pick=picks)
    @on_the_loop
    async def join(self, name, pick):
        game, reason = self.game(pick), None
        reply = await (await self.peer(name)).ask("join", game_id=game.id)
        if name not in game.seats.values():
            if len(game.seats) == 2 or game.result:
                reason = "game_full" if len(game.seats) == 2 else "game_finished"
            else:
                game.seats["O" if "X" in game.seats else "X"] = name
        assert reply.get("reason") == reason

    @rule(name=st.none() | names, pick=picks, cells=st.lists(st.integers(1, 6), max_size=3))
    @on_the_loop
    async def move(self, name, pick, cells):
        game = self.game(pick)
        for cell in cells:
            mover = name or game.seats.get(game.turn, "ada")
            reply = await (await self.peer(mover)).ask("move", game_id=game.id, cell=cell)
            assert reply.get("reason") == game.move(mover, cell)

    @rule(name=names)
    @on_the_loop
    async def drop(self, name):
        (await self.peer(name)).reset()
        del self.online[name]
        await eventually(lambda: len(self.server.hub.sessions) == len(self.online) + 1)
        self.restart_grace(name)

    @rule()
    def restart(self):
        self.stop()
        self.runner.run(self.start())
        for game in self.games:
            if game.turn and game.time_left:
                game.time_left[game.turn] += game.thought
            game.waited = game.alone = game.thought = 0

    @rule(seconds=st.sampled_from([1, 7, 20, 21, 40]))
    @on_the_loop
    async def wait(self, seconds):
        hub = self.server.hub
        for _ in range(seconds):
            hub.uptime.lately_ms += 1000
            # The loop's own time has not moved, so the alarms that are due are rung by hand.
            for room in list(hub.rooms.unfinished):
                if room.alarm_ms <= hub.uptime.now_ms():
                    room.alarm.cancel()
                    hub.referee._ring(room)
            for game in self.games:
                game.pass_a_second(self.online)

    @invariant()
    @on_the_loop
    async def agrees(self):
        for game in self.games:
            view = await self.auditor.do("get", game_id=game.id)
            assert [move["cell"] for move in view["moves"]] == game.cells
            assert (view.get("ending"), view.get("winner")) == (game.result or (None, None))
            assert (view.get("turn"), view.get("time_left")) == (game.turn, game.time_left)
            assert {mark: (p["name"], p["connected"]) for mark, p in view["players"].items()} == {
                mark: (name, name in self.online) for mark, name in game.seats.items()
            }


def test_the_server_agrees_with_the_model():
    options = settings(
        max_examples=20,
        stateful_step_count=25,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    with patch.object(Uptime, "now_ms", lambda uptime: uptime.lately_ms):
        run_state_machine_as_test(seed(1)(Play), settings=options)

"""Bots play on while their links are cut and the server is killed. Is everything still there?

Run it from the top of the checkout: `python -m benchmarks.soak`.
"""

import asyncio
import random
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

import click

from game_core import CONNECT4, GOMOKU, TICTACTOE, Outcome, TimeControl
from net.client import Address, Client, ConnectionLost, RemoteGame, Status
from tests.harness import Relay, ServerProcess

_THINKING_SECONDS = 0.1
_RESIGNING_CHANCE = 0.005
_SECONDS_BETWEEN_DROPS = 0.3
_LAST_GAMES_SECONDS = 120


@dataclass
class Told:
    """What the server acknowledged of one game."""

    cells: dict[int, int] = field(default_factory=dict)
    outcomes: set[Outcome] = field(default_factory=set)


class Soak:
    def __init__(self, server: ServerProcess, seconds: float, seed: int) -> None:
        self.told: dict[str, Told] = {}
        self.counts: Counter[str] = Counter()
        self._server = server
        self._seconds = seconds
        self._random = random.Random(seed)
        self._ends_at = time.monotonic() + seconds

    async def run(self, tables: int, kills: int) -> None:
        async with AsyncExitStack() as stack:
            port = self._server.port
            relays = [await stack.enter_async_context(Relay(port)) for _ in range(2 * tables)]
            bots = [await stack.enter_async_context(Client(Address(port=r.port))) for r in relays]
            async with (
                asyncio.timeout(self._seconds + _LAST_GAMES_SECONDS),
                asyncio.TaskGroup() as tasks,
            ):
                tasks.create_task(self._kill(kills))
                tasks.create_task(self._drop(relays))
                for host, guest in zip(bots[::2], bots[1::2], strict=True):
                    tasks.create_task(self._play_games(host, guest))

    async def wrong_games(self) -> list[str]:
        """Those that the server does not hold exactly as it told them."""
        wrong = []
        async with Client(Address(port=self._server.port)) as auditor:
            for game_id, told in self.told.items():
                game = (await auditor.get(game_id)).game
                if (dict(enumerate(game.moves, 1)), {game.outcome}) != (told.cells, told.outcomes):
                    wrong.append(game_id)
        return wrong

    async def restart(self) -> None:
        self._server.kill()
        await asyncio.to_thread(self._server.start)

    async def _kill(self, kills: int) -> None:
        for number in range(kills):
            seconds_early = self._seconds * (kills - number - self._random.random()) / kills
            await asyncio.sleep(self._ends_at - seconds_early - time.monotonic())
            await self.restart()
            self.counts["kills"] += 1

    async def _drop(self, relays: list[Relay]) -> None:
        while time.monotonic() < self._ends_at:
            relay = self._random.choice(relays)
            # The link goes dead one way first, so that requests and replies are both lost.
            relay.forwards_requests = self._random.random() < 0.5
            relay.forwards_replies = not relay.forwards_requests
            await asyncio.sleep(self._random.uniform(0, 2 * _SECONDS_BETWEEN_DROPS))
            relay.cut()
            self.counts["drops"] += 1

    async def _play_games(self, host: Client, guest: Client) -> None:
        while time.monotonic() < self._ends_at:
            rules = self._random.choice([TICTACTOE, CONNECT4, GOMOKU])
            clock = self._random.choice([None, TimeControl(60, 1)])
            try:
                hosted = await host.create(rules, mark="random", clock=clock)
            except ConnectionLost:
                if host.status is Status.CLOSED:
                    raise
            else:
                joined = await guest.join(hosted.id)
                self.told[hosted.id] = Told()
                await asyncio.gather(self._play(hosted), self._play(joined))

    async def _play(self, remote: RemoteGame) -> None:
        told = self.told[remote.id]
        async for game in remote.turns():
            await asyncio.sleep(self._random.uniform(0, _THINKING_SECONDS))
            if self._random.random() < _RESIGNING_CHANCE:
                await remote.resign()
            else:
                cell = self._random.choice(game.legal_moves)
                await remote.play(cell)
                told.cells[game.ply + 1] = cell
                self.counts["moves"] += 1
        told.outcomes.add(await remote.finished())


async def _soak(server: ServerProcess, seconds: float, kills: int, tables: int, seed: int) -> bool:
    soak = Soak(server, seconds, seed)
    await soak.run(tables, kills)
    await soak.restart()
    wrong, tracebacks = await soak.wrong_games(), server.log.count("Traceback")
    endings = Counter(o.ending.value for told in soak.told.values() for o in told.outcomes)
    click.echo(f"{len(soak.told)} games: {dict(endings)}\n{dict(soak.counts)}")
    click.echo(f"{len(wrong)} games differ from what was acknowledged {' '.join(wrong)}")
    click.echo(f"{tracebacks} tracebacks in the server's log")
    return not (wrong or tracebacks)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--seconds", default=600.0)
@click.option("--kills", default=50)
@click.option("--tables", default=20)
@click.option("--seed", default=1)
def main(**options: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        server = ServerProcess(Path(folder), [])
        server.start()
        try:
            is_sound = asyncio.run(_soak(server, **options))
        finally:
            server.kill()
    raise SystemExit(not is_sound)


if __name__ == "__main__":
    main()

"""Playing many games side by side, with a server to referee them and the bots kept warm."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from pathlib import Path

from net.bots.entrants import Entrant
from net.bots.log import Log
from net.bots.outing import SERVER_PASSWORD_VARIABLE
from net.bots.records import Record
from net.bots.refereeing import Fixture, Offence, Player, patiently, referee
from net.bots.runner import Bot, Limits
from net.client import Address, Client, Reason, Refused
from net.protocol.text import MAX_NAME_LENGTH

MOST_IDLE_BOTS = 16
"""Each holds a process. Past this, the one that has waited longest is ended."""

_PROOFS_OF_SLOWNESS = 3
_PATIENCE_SECONDS = 60
_LONGEST_LOG_STEM_BYTES = 200

_Played = tuple[Record, Offence | None]


def log_of(entrant: Entrant, folder: Path) -> Path:
    stem = entrant.name.replace("/", "_").encode()[:_LONGEST_LOG_STEM_BYTES]
    return folder / f"{stem.decode(errors='ignore')}.log"


class Arena:
    """With no `address`, it starts a server of its own. On any other, the games are public."""

    def __init__(self, limits: Limits, logs: Path, jobs: int, address: Address | None) -> None:
        self._limits, self._logs, self._jobs = limits, logs, jobs
        self._address, self._is_public = address, address is not None
        self._idle: list[Player] = []
        self._late_alone: Counter[Entrant] = Counter()
        self._cleared: set[Entrant] = set()

    async def play(
        self, fixtures: Iterable[Fixture], on_result: Callable[[Record, Offence | None], None]
    ) -> None:
        """Raises `NetworkError` or `Refused`.

        A game lost on time while others were running is played again alone, and that result counts.
        """
        waiting = iter(fixtures)
        running: dict[asyncio.Task[_Played], Fixture] = {}
        doubted: list[tuple[Fixture, Entrant]] = []
        async with AsyncExitStack() as cleanup:
            if self._address is None:
                from net.server import Server, Settings

                server = await Server.start(Settings(data=None, port=0))
                cleanup.push_async_callback(server.stop)
                self._address = server.local_address
            cleanup.push_async_callback(self._dismiss_idle)
            cleanup.push_async_callback(_cancel, running)
            while True:
                while doubted and not running:
                    on_result(*await self._play_alone(*doubted.pop()))
                while not doubted and len(running) < self._jobs and (new := next(waiting, None)):
                    running[asyncio.create_task(self._play(new))] = new
                if not running:
                    return
                for task in (await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED))[0]:
                    fixture = running.pop(task)
                    record, offence = task.result()
                    if offence and self._may_be_our_fault(offence):
                        doubted.append((fixture, offence.entrant))
                    else:
                        on_result(record, offence)

    def _may_be_our_fault(self, offence: Offence) -> bool:
        # A bot that always hangs must not have the whole tournament played one game at a time.
        entrant = offence.entrant
        is_slow = self._late_alone[entrant] >= _PROOFS_OF_SLOWNESS and entrant not in self._cleared
        return offence.is_lateness and self._jobs > 1 and not is_slow

    async def _play_alone(self, fixture: Fixture, suspect: Entrant) -> _Played:
        note = "That forfeit does not count. The game is played again, with no other running."
        Log(log_of(suspect, self._logs), None).report(note)
        # An idle bot can have left a thread spinning.
        await self._dismiss_idle()
        record, offence = await self._play(fixture)
        if offence and offence.is_lateness and offence.entrant == suspect:
            self._late_alone[suspect] += 1
        else:
            self._cleared.add(suspect)
        return record, offence

    async def _play(self, fixture: Fixture) -> _Played:
        players = {}
        try:
            for mark, side in fixture.sides.items():
                players[mark] = await self._player_for(side.entrant)
            await self._dismiss_idle(keep=MOST_IDLE_BOTS)
            return await referee(fixture, players, public=self._is_public)
        finally:
            self._idle += players.values()

    async def _player_for(self, entrant: Entrant) -> Player:
        for player in reversed(self._idle):
            if player.bot.entrant == entrant:
                self._idle.remove(player)
                return player
        bot = Bot(entrant, self._limits, log_of(entrant, self._logs))
        return Player(bot, await self._connect(entrant.name))

    async def _connect(self, name: str) -> Client:
        password = os.environ.get(SERVER_PASSWORD_VARIABLE) if self._is_public else None
        client = Client(
            self._address,
            name=name[:MAX_NAME_LENGTH],
            server_password=password,
            is_bot=True,
            patience_seconds=_PATIENCE_SECONDS,
        )
        try:
            await patiently(client.connect)
        except Refused as refusal:
            if refusal.reason not in (Reason.NAME_TAKEN, Reason.INVALID_NAME):
                raise
            client.name = f"bot: {name}"[:MAX_NAME_LENGTH]
            await patiently(client.connect)
        return client

    async def _dismiss_idle(self, keep: int = 0) -> None:
        while len(self._idle) > keep:
            bot, client = self._idle.pop(0)
            try:
                await client.close()
            finally:
                await bot.close()


async def _cancel(tasks: Iterable[asyncio.Task[_Played]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)

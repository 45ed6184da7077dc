"""A bot as a player on a server: it holds any number of seats, each with a process of its own."""

import asyncio
import os
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from game_core import Mark, Rules
from net.bots.entrants import Entrant
from net.bots.log import usual_log_path
from net.bots.runner import Bot, Forfeit, Limits
from net.client import ConnectionLost, Identity, Reason, Refused, RemoteGame
from net.folders import user_folder
from net.protocol.text import MAX_NAME_LENGTH


def claim_identity(name: str, labels: Sequence[str]) -> Identity:
    """Bots have identities apart from their author's, so neither takes the other's seats."""
    return Identity.claim(user_folder("bots"), name=name, labels=labels)


class Player:
    def __init__(
        self, entrant: Entrant, limits: Limits, echo: Callable[[str], None] | None = None
    ) -> None:
        self.name = entrant.name[:MAX_NAME_LENGTH]
        self.log_path = usual_log_path(entrant.name)
        self._new_bot = partial(Bot, entrant, limits, self.log_path, echo=echo)
        self._idle: list[Bot] = []
        # More thinkers than cores would make each other late.
        self._cores = asyncio.Semaphore(os.cpu_count() or 1)

    async def load(self, rules: Rules) -> None:
        """See that it starts, before anyone sits down with it. Raises `Forfeit`."""
        self._idle.append(bot := self._new_bot())
        await bot.start_game(rules, Mark.X, 0)
        await bot.end_game()

    async def play(self, remote: RemoteGame) -> Forfeit | None:
        """Play to the end. A bot that forfeits says why in the room, and resigns."""
        bot = self._idle.pop() if self._idle else self._new_bot()
        moving = asyncio.create_task(self._make_moves(bot, remote))
        finishing = asyncio.create_task(remote.finished())
        try:
            await asyncio.wait([moving, finishing], return_when=asyncio.FIRST_COMPLETED)
            if moving.done():
                moving.result()
            else:
                finishing.result()
        except Forfeit as forfeit:
            with suppress(Refused, ConnectionLost):
                await remote.say(f"The bot {forfeit.reason}, and forfeits.")
            await remote.resign()
            return forfeit
        finally:
            await self._stop(bot, moving, finishing)
        return None

    async def close(self) -> None:
        await asyncio.gather(*(bot.close() for bot in self._idle))

    async def _stop(self, bot: Bot, *tasks: asyncio.Task[object]) -> None:
        try:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await bot.end_game()
        finally:
            self._idle.append(bot)

    async def _make_moves(self, bot: Bot, remote: RemoteGame) -> None:
        assert remote.you is not None
        async with self._cores:
            await bot.start_game(remote.game.rules, remote.you, secrets.randbits(32))
        async for game in remote.turns():
            async with self._cores:
                cell = await bot.choose(game, remote.time_left(remote.you))
            try:
                await remote.play(cell)
            except Refused as refusal:
                if refusal.reason != Reason.GAME_FINISHED:
                    raise
                await remote.finished()

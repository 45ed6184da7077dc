"""A bot that sits down opposite a person, for `inarow computer --bot`."""

import asyncio
from collections.abc import Callable

from game_core import Mark, Rules, TimeControl
from net.bots.entrants import Entrant
from net.bots.player import Player, claim_identity
from net.bots.runner import Forfeit, Limits
from net.client import Client, ConnectFailed, Event, NetworkError, Refused, RemoteGame


class Guest:
    """Like the computer, it takes every rematch and no draw."""

    def __init__(
        self,
        entrant: Entrant,
        person: Client,
        tell: Callable[[str, str], None],
        *,
        filed_as: str | None,
    ) -> None:
        """`tell` is given a game's id, and why the bot has stopped playing it."""
        self._player = Player(entrant, Limits())
        self._person, self._tell = person, tell
        self._label = f"guest {entrant.path} {filed_as or person.address}"
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._client = Client(
            person.address,
            name=self._player.name,
            identity=claim_identity(self._player.name, [self._label]),
            server_password=person.server_password,
            is_bot=True,
            on_event=self._hear,
            patience_seconds=None,
            filed_as=filed_as,
        )

    async def meet(self, rules: Rules, mark: Mark | None, clock: TimeControl | None) -> RemoteGame:
        """The person's game: such a one that the two left unfinished, or else a new one.

        Raises `NetworkError` or `Refused`.
        """
        try:
            await self._player.load(rules)
        except Forfeit as forfeit:
            raise ConnectFailed(self._explain(forfeit)) from None
        await self._client.connect()
        for remote in self._client.games.values():
            self._hear(remote)
        for game in self._person.games.values():
            is_alike = mark in (None, game.you) and clock in (None, game.clock)
            if game.id in self._tasks and game.game.rules == rules and is_alike:
                return game
        game = await self._person.create(
            rules, mark=None if mark is None else mark.value, clock=clock
        )
        self._hear(await self._client.join(game.id))
        await game.wait_until(lambda: game.has_started)
        return game

    async def aclose(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
        await self._player.close()
        await self._client.close()
        self._client.identity.release()

    def _hear(self, remote: Event) -> None:
        if not isinstance(remote, RemoteGame) or remote.id not in self._client.games:
            return
        if remote.has_started and remote.id not in self._tasks:
            self._client.identity.label(remote.id, [self._label])
            self._tasks[remote.id] = asyncio.create_task(self._keep_company(remote))

    async def _keep_company(self, remote: RemoteGame) -> None:
        try:
            forfeit, _ = await asyncio.gather(self._player.play(remote), _decline_draws(remote))
            if forfeit is not None:
                # The person must hear of the ending first, or it would wipe the explanation.
                await self._person.get(remote.id)
                self._tell(remote.id, self._explain(forfeit))
            await remote.wait_until(lambda: remote.rematch_offer)
            self._hear(await remote.rematch())
        except (Refused, NetworkError, OSError) as trouble:
            self._tell(remote.id, f"{self._player.name} has stopped: {trouble}")

    def _explain(self, forfeit: Forfeit) -> str:
        return f"{self._player.name} {forfeit.reason}. See {self._player.log_path}"


async def _decline_draws(remote: RemoteGame) -> None:
    while remote.outcome is None:
        await remote.wait_until(lambda: remote.draw_offer or remote.outcome)
        if remote.outcome is None:
            await remote.decline()

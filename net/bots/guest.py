"""A bot that sits down opposite a person, for `inarow computer --bot`."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from game_core import Rules
from net.bots.entrants import Entrant
from net.bots.player import Player, claim_identity
from net.bots.runner import Forfeit, Limits
from net.client import Client, ConnectFailed, Event, RemoteGame


class Guest:
    """Like the computer, it takes every rematch and no draw."""

    def __init__(
        self,
        entrant: Entrant,
        host: Client,
        start: Callable[[Coroutine[Any, Any, object]], object],
        *,
        filed_as: str | None,
    ) -> None:
        """`start` runs its work in the background, until just before `close`."""
        self._player = Player(entrant, Limits())
        self._start = start
        self._label = f"guest {entrant.path} {filed_as or host.address}"
        self._seen: set[str] = set()
        self.client = Client(
            host.address,
            name=self._player.name,
            identity=claim_identity(self._player.name, [self._label]),
            server_password=host.server_password,
            is_bot=True,
            on_event=self._hear,
            patience_seconds=None,
            filed_as=filed_as,
        )

    async def arrive(self, rules: Rules) -> None:
        """Load the bot, connect, and go on with any game that it left. Raises `NetworkError`."""
        try:
            await self._player.load(rules)
        except Forfeit as forfeit:
            where = f"See {self._player.log_path}"
            raise ConnectFailed(f"{self._player.name} {forfeit.reason}. {where}") from None
        await self.client.connect()
        for remote in self.client.games.values():
            self._hear(remote)

    async def close(self) -> None:
        await asyncio.gather(self._player.close(), self.client.close())
        self.client.identity.release()

    def _hear(self, remote: Event) -> None:
        if not isinstance(remote, RemoteGame) or remote.you is None:
            return
        if remote.has_started and remote.outcome is None and remote.id not in self._seen:
            self._seen.add(remote.id)
            self.client.identity.label(remote.id, [self._label])
            self._start(self._keep_company(remote))

    async def _keep_company(self, remote: RemoteGame) -> None:
        await asyncio.gather(self._player.play(remote), _answer_offers(remote))


async def _answer_offers(remote: RemoteGame) -> None:
    while remote.outcome is None:
        await remote.wait_until(lambda: remote.draw_offer or remote.outcome)
        if remote.outcome is None:
            await remote.decline()
    await remote.wait_until(lambda: remote.rematch_offer)
    await remote.rematch()

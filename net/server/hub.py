"""The parts of one server, wired together. Nothing is global, so one process can hold several."""

import asyncio
import logging
from typing import TYPE_CHECKING

from net.protocol.address import Address
from net.server.audience import Audience
from net.server.bans import Bans
from net.server.journal import Journal
from net.server.keyring import Keyring
from net.server.limits import Limits
from net.server.lobby import Lobby
from net.server.lookalikes import name_keys
from net.server.referee import Referee
from net.server.rooms import Rooms
from net.server.settings import Settings
from net.server.tally import Tally
from net.server.uptime import Uptime
from net.storage import Store

if TYPE_CHECKING:
    from net.server.session import Session

log = logging.getLogger("inarow")

_LAST_REQUEST_SECONDS = 2


class Hub:
    def __init__(self, settings: Settings, store: Store, address: Address, bans: Bans) -> None:
        self.settings = settings
        self.store = store
        self.address = address
        """Where invites send people."""
        self.bans = bans
        self.tally = Tally()
        self.limits = Limits(settings)
        self.keyring = Keyring(self.limits.guesses, settings.password)
        self.uptime = Uptime()
        self.journal = Journal(store, self.uptime, self.tally)
        self.rooms = Rooms(store, self.uptime)
        self.audience = Audience(self.rooms, self.journal, self.uptime, settings)
        self.lobby = Lobby(self.journal)
        self.referee = Referee(
            self.rooms, self.audience, self.lobby, self.journal, self.uptime, settings
        )
        self.sessions: set[Session] = set()
        self.registering = asyncio.Lock()
        """Held from finding a name free until it is stored."""
        self.is_stopping = False

    @staticmethod
    async def load(settings: Settings, store: Store, address: Address) -> "Hub":
        """A hub in charge of the store's unfinished games. Raises `StorageError`."""
        records, bans = store.take_unfinished_games(), Bans(await store.bans())
        # This reads the table of look-alikes, which the first `hello` should not wait for.
        name_keys("a")
        hub = Hub(settings, store, address, bans)
        for record in records:
            hub.referee.wake(record)
        log.info("started, with %d unfinished games", len(records))
        return hub

    @property
    def trouble(self) -> str | None:
        return "storage is failing" if self.journal.is_failing else None

    async def stop_changing(self) -> None:
        """Refuse new requests, and let those under way finish."""
        self.is_stopping = True
        await self.referee.stop()
        if pending := [session.pending for session in self.sessions if session.pending]:
            for late in (await asyncio.wait(pending, timeout=_LAST_REQUEST_SECONDS))[1]:
                late.cancel()

    async def close(self) -> None:
        await self.journal.stop()
        await self.keyring.close()
        self.uptime.stop()

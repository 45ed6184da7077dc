"""The parts of one server, wired together. Nothing is global, so one process can hold several."""

import asyncio
from typing import TYPE_CHECKING

from net.protocol.address import Address
from net.server.audience import Audience
from net.server.bans import Bans
from net.server.journal import Journal
from net.server.keyring import Keyring
from net.server.limits import Limits
from net.server.lobby import Lobby
from net.server.referee import Referee
from net.server.rooms import Rooms
from net.server.settings import Settings
from net.server.tally import Tally
from net.server.uptime import Uptime
from net.storage import Store

if TYPE_CHECKING:
    from net.server.session import Session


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

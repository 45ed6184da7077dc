"""The parts of one server, wired together. Nothing is global, so one process can hold several."""

from typing import TYPE_CHECKING

from net.server.audience import Audience
from net.server.journal import Journal
from net.server.referee import Referee
from net.server.rooms import Rooms
from net.server.settings import Settings
from net.server.uptime import Uptime
from net.storage import Store

if TYPE_CHECKING:
    from net.server.session import Session


class Hub:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self.uptime = Uptime()
        self.journal = Journal(store, self.uptime)
        self.rooms = Rooms(store, self.uptime)
        self.audience = Audience(self.journal, self.uptime, settings)
        self.referee = Referee(self.rooms, self.audience, self.journal, self.uptime, settings)
        self.sessions: set[Session] = set()
        self.is_stopping = False

"""A game in memory: its stored record, and what is true of it only while the server runs."""

import asyncio
from typing import TYPE_CHECKING

from game_core import Mark, O, X
from net.storage import GameRecord

if TYPE_CHECKING:
    from net.server.session import Session


class Room:
    __slots__ = (
        "active_ms",
        "alarm",
        "alarm_ms",
        "alone_since_ms",
        "draw_offer",
        "excused_until_ms",
        "exists",
        "pins",
        "record",
        "watchers",
    )

    def __init__(self, record: GameRecord, now_ms: int) -> None:
        self.record = record
        self.exists = True
        """False if the commit that opened the room has failed."""
        self.draw_offer: Mark | None = None
        self.watchers: dict[Session, None] = {}
        self.active_ms = now_ms
        """When the room was opened, joined or last moved in."""
        self.alone_since_ms: int | None = None
        """Since when exactly one of the two players has been connected."""
        self.excused_until_ms: int | None = None
        """Set while a player is away through no fault of their own, to when the wait ends."""
        self.pins = 0
        """How many tasks need the room to stay in memory while they wait."""
        self.alarm: asyncio.TimerHandle | None = None
        self.alarm_ms = 0

    def mark_of(self, player_id: str) -> Mark | None:
        record = self.record
        if record.x is not None and record.x.player_id == player_id:
            return X
        if record.o is not None and record.o.player_id == player_id:
            return O
        return None

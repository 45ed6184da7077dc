"""The public rooms, in order, and the quick-match queues. Both follow from the rooms' records."""

import asyncio
from bisect import bisect_left, insort
from typing import TYPE_CHECKING

from game_core import Rules, TimeControl
from net.protocol.codec import encode
from net.protocol.messages import LobbyChanged
from net.protocol.requests import RoomState
from net.server.journal import Journal
from net.server.room import Room

if TYPE_CHECKING:
    from net.server.session import Session

_SECONDS_BETWEEN_NOTICES = 0.3
_NOTICE = encode(LobbyChanged())


class Lobby:
    def __init__(self, journal: Journal) -> None:
        self.to_notify: set[Session] = set()
        """Each is told of the next change, once. Asking for a page again is up to them."""
        self._journal = journal
        self._listed: dict[str, tuple[RoomState, Room]] = {}
        self._ids: dict[RoomState, list[str]] = {"waiting": [], "playing": []}
        self._queues: dict[tuple[Rules, TimeControl | None], dict[Room, None]] = {}
        self._notice: asyncio.TimerHandle | None = None

    def update(self, room: Room, *, has_someone: bool) -> None:
        record = room.record
        state: RoomState | None = None
        if record.public and room.exists and record.game.outcome is None:
            if record.has_started:
                state = "playing" if has_someone or record.waits_for is None else None
            elif has_someone and record.reserved_for is None:
                state = "waiting"
        was = self._listed.get(record.id, (None,))[0]
        if state == was:
            return
        if was is not None:
            self._remove(room, was)
        if state is not None:
            self._add(room, state)
        if self.to_notify and self._notice is None:
            loop = asyncio.get_running_loop()
            self._notice = loop.call_later(_SECONDS_BETWEEN_NOTICES, self._notify)

    def count(self, state: RoomState) -> int:
        return len(self._ids[state])

    def page(self, state: RoomState, before_id: str | None, limit: int) -> list[Room]:
        """Newest first."""
        ids = self._ids[state]
        end = len(ids) if before_id is None else bisect_left(ids, before_id)
        return [self._listed[game_id][1] for game_id in reversed(ids[max(0, end - limit) : end])]

    def match_for(self, player_id: str, rules: Rules, control: TimeControl | None) -> Room | None:
        """The room of whoever else has waited longest for such a game."""
        queue = self._queues.get((rules, control), ())
        return next((room for room in queue if room.mark_of(player_id) is None), None)

    def stop(self) -> None:
        if self._notice is not None:
            self._notice.cancel()

    def _add(self, room: Room, state: RoomState) -> None:
        record = room.record
        self._listed[record.id] = state, room
        insort(self._ids[state], record.id)
        if record.is_quick_match and state == "waiting":
            self._queues.setdefault((record.game.rules, record.control), {})[room] = None

    def _remove(self, room: Room, state: RoomState) -> None:
        record = room.record
        del self._listed[record.id]
        del self._ids[state][bisect_left(self._ids[state], record.id)]
        if record.is_quick_match and state == "waiting":
            kind = record.game.rules, record.control
            del self._queues[kind][room]
            if not self._queues[kind]:
                del self._queues[kind]

    def _notify(self) -> None:
        self._notice = None
        while self.to_notify:
            self._journal.post(self.to_notify.pop().connection, _NOTICE)

"""Finding rooms. Memory holds unfinished games, and finished ones only while they are watched."""

import os
from collections.abc import Awaitable, Callable, Collection

from net.protocol.errors import Reason, Refused
from net.server.room import Room
from net.server.uptime import Uptime
from net.storage import GameRecord, Store

_CODE_DIGITS = 6
_TRIES_PER_CODE_LENGTH = 8


class Rooms:
    wake: Callable[[GameRecord], Room]
    """Brings an unfinished game that had left memory back into play."""

    def __init__(self, store: Store, uptime: Uptime) -> None:
        self.by_id: dict[str, Room] = {}
        self._by_code: dict[str, Room] = {}
        self._by_player: dict[str, list[Room]] = {}
        self._changed_during_reads: dict[object, set[str]] = {}
        self._store = store
        self._uptime = uptime

    @property
    def unfinished(self) -> Collection[Room]:
        return self._by_code.values()

    def of_player(self, player_id: str) -> list[Room]:
        """That player's unfinished games."""
        return list(self._by_player.get(player_id, ()))

    def with_code(self, code: str) -> Room | None:
        return self._by_code.get(code)

    async def with_id(self, game_id: str) -> Room:
        """Any game ever played. A finished one from the store is not kept. Raises `Refused`."""
        game_id = game_id.strip().lower()
        if game_id in self.by_id:
            return self.by_id[game_id]
        rooms = await self._load(self._store.games_with_id, game_id) if game_id.isalnum() else []
        if not rooms:
            raise Refused(Reason.NO_SUCH_GAME, "There is no game with that id here.")
        return rooms[0]

    async def wake_games_of(self, player_id: str) -> None:
        await self._load(self._store.games_waiting_for, player_id)

    def free_code(self) -> str:
        """Six random digits, or more on a server so full that those keep colliding."""
        attempt = 0
        while True:
            digits = _CODE_DIGITS + attempt // _TRIES_PER_CODE_LENGTH
            code = str(int.from_bytes(os.urandom(8)))[-digits:].zfill(digits)
            if code not in self._by_code:
                return code
            attempt += 1

    def index(self, room: Room) -> None:
        """Make the room findable by what its record now says."""
        record = room.record
        self.by_id[record.id] = room
        if record.game.outcome is None:
            self._by_code[record.code] = room
            for seat in (record.x, record.o):
                if seat is not None:
                    self._by_player.setdefault(seat.player_id, []).append(room)

    def unindex(self, room: Room) -> None:
        """Undo `index`. Call it before the record changes."""
        record = room.record
        for changed in self._changed_during_reads.values():
            changed.add(record.id)
        if self.by_id.get(record.id) is room:
            del self.by_id[record.id]
        if record.game.outcome is not None:
            return
        if self._by_code.get(record.code) is room:
            del self._by_code[record.code]
        for seat in (record.x, record.o):
            if seat is not None and room in (rooms := self._by_player.get(seat.player_id, [])):
                rooms.remove(room)
                if not rooms:
                    del self._by_player[seat.player_id]

    async def _load(
        self, read: Callable[[str], Awaitable[list[GameRecord]]], key: str
    ) -> list[Room]:
        # A room that changes and leaves memory during the read would come back as it was before.
        while True:
            reader = object()
            changed = self._changed_during_reads[reader] = set()
            try:
                records = await read(key)
            finally:
                del self._changed_during_reads[reader]
            if all(record.id in self.by_id or record.id not in changed for record in records):
                return [self.by_id.get(record.id) or self._room_for(record) for record in records]

    def _room_for(self, record: GameRecord) -> Room:
        if record.game.outcome is None:
            return self.wake(record)
        return Room(record, self._uptime.now_ms())

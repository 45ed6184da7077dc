"""The only code that changes a room. Each change is one step, with no `await` inside it."""

import asyncio
import logging
import time
from typing import TYPE_CHECKING

from msgspec.structs import replace

from game_core import Game, Mark, Outcome, X
from net.server.audience import Audience
from net.server.computer import Computer
from net.server.fate import fate_of
from net.server.journal import Journal
from net.server.lobby import Lobby
from net.server.room import Room
from net.server.rooms import Rooms
from net.server.settings import Settings
from net.server.uptime import Uptime
from net.storage import GameRecord, Seat

if TYPE_CHECKING:
    from net.server.session import Session

log = logging.getLogger("inarow")

_PAUSED_RECHECK_MS = 500
_EXCUSED_SECONDS = 5


class Referee:
    """Tells everyone in the room of each change, except the session `by`, which gets a reply."""

    def __init__(
        self,
        rooms: Rooms,
        audience: Audience,
        lobby: Lobby,
        journal: Journal,
        uptime: Uptime,
        settings: Settings,
    ) -> None:
        self._rooms = rooms
        self._audience = audience
        self._lobby = lobby
        self._journal = journal
        self._uptime = uptime
        self._settings = settings
        self._is_stopped = False
        self._computer = Computer(uptime, self._move_for_computer)
        journal.restore = self._install
        rooms.wake = self.wake

    def open(self, record: GameRecord) -> Room:
        room = Room(record, self._uptime.now_ms())
        self._journal.note_change(room, is_new=True)
        self._admit(room)
        log.debug("game %s is opening", record.id)
        return room

    def wake(self, record: GameRecord) -> Room:
        """Take charge of an unfinished game from the store."""
        if self._rooms.with_code(record.code) is not None:
            # Its code was given out again while it was out of memory.
            record = replace(record, code=self._rooms.free_code())
        room = Room(record, self._uptime.now_ms())
        self._admit(room)
        return room

    def seat(self, room: Room, mark: Mark, seat: Seat, *, by: "Session") -> None:
        """Fill the free seat, which starts the game."""
        room.active_ms = self._uptime.now_ms()
        self._change(room, _with_seat(room.record, mark, seat))
        self._audience.tell_game(room, but=by)
        log.debug("game %s is starting", room.record.id)

    def relabel(self, room: Room, seat: Seat) -> None:
        """Bring a seated player's details up to date."""
        mark = room.mark_of(seat.player_id)
        if mark is not None and room.record.seats[mark] != seat:
            self._change(room, _with_seat(room.record, mark, seat))

    def link_rematch(self, room: Room, rematch: Room) -> None:
        self._change(room, replace(room.record, rematch_id=rematch.record.id))
        self._journal.after(lambda _: self.release(room))

    def move(self, room: Room, game: Game, mark: Mark) -> bytes:
        """Make `game`, which is one legal move on, the room's. Returns the mover's line."""
        record = room.record
        if (clock := record.clock) is not None:
            clock = clock.press(game.turn, now_ms=self._uptime.now_ms())
        now_ms = room.active_ms = self._uptime.lately_ms
        after = replace(record, game=game, clock=clock)
        if room.draw_offer is not None and room.draw_offer != mark:
            room.draw_offer = None
        self._journal.note_move(room)
        if game.outcome is None:
            room.record = after
            if clock is not None and (flag_ms := clock.deadline_ms) is not None:
                self._set_alarm(room, flag_ms, now_ms)
            if after.computer is not None or room.excused_until_ms is not None:
                self._review(room)
        else:
            self._finish(room, after)
        return self._audience.tell_move(room, game, mark)

    def end(self, room: Room, outcome: Outcome, *, by: "Session | None" = None) -> None:
        """End the game off the board."""
        self._finish(room, replace(room.record, game=room.record.game.end(outcome)))
        self._audience.tell_game(room, but=by)
        self._audience.tell_rematch_is_off(room)

    def end_if_due(self, room: Room) -> bool:
        """End the game if its time has come, without waiting for the alarm."""
        if room.record.waits_for is not None:
            return False
        due_ms, outcome = fate_of(room, self._audience.present(room), self._settings)
        is_due = due_ms <= self._uptime.now_ms() and not self._uptime.is_paused
        if is_due:
            self.end(room, outcome)
        return is_due

    def note_presence(self, room: Room, *, by: "Session | None" = None) -> None:
        """A player of this unfinished game has come or gone."""
        if not self._is_stopped:
            self._review(room)
            if not self.end_if_due(room):
                self._audience.tell_presence(room, but=by)

    def excuse(self, room: Room) -> None:
        """The server has lost a player: their clock and place wait a little, and no guest loses."""
        seconds = min(_EXCUSED_SECONDS, self._settings.grace)
        room.excused_until_ms = self._uptime.now_ms() + round(seconds * 1000)

    def release(self, room: Room) -> None:
        """Forget a game that is over, or waits for an absent player, unless it is still needed."""
        record = room.record
        is_asleep = record.waits_for is not None and record.waits_for not in self._audience.online
        is_in_use = room.watchers or room.pins or record.is_computers_turn
        is_needed = is_in_use or not (record.game.outcome or is_asleep)
        if not is_needed and not self._journal.is_unstored(room):
            self._rooms.unindex(room)

    async def stop(self) -> None:
        """From now on nobody's time runs out, and nobody is blamed for leaving."""
        self._is_stopped = True
        for room in self._rooms.unfinished:
            _cancel_alarm(room)
        self._lobby.stop()
        await self._computer.stop()

    def _move_for_computer(self, room: Room, game: Game, mark: Mark) -> None:
        if not self.end_if_due(room):
            self.move(room, game, mark)

    def _admit(self, room: Room) -> None:
        self._rooms.index(room)
        self._review(room)

    def _finish(self, room: Room, record: GameRecord) -> None:
        """Every ending comes through here."""
        self._change(room, replace(record, ended_at=time.time()))
        outcome = record.game.outcome
        assert outcome is not None

        def when_settled(is_stored: bool) -> None:
            if is_stored:
                log.debug("game %s ended: %s, won by %s", record.id, outcome.ending, outcome.winner)
                for watcher in list(room.watchers):
                    watcher.linger_in(room)
                self.release(room)

        self._journal.after(when_settled)

    def _change(self, room: Room, record: GameRecord) -> None:
        self._journal.note_change(room)
        self._install(room, record)

    def _install(self, room: Room, record: GameRecord | None) -> None:
        self._rooms.unindex(room)
        if record is None:
            room.exists = False
            self._lobby.update(room, has_someone=False)
            _cancel_alarm(room)
        else:
            room.record = record
            self._admit(room)

    def _review(self, room: Room) -> None:
        """Set the clock, the grace period and the alarm by who is here now."""
        now_ms = self._uptime.now_ms()
        record = room.record
        present = self._audience.present(room)
        turn = record.turn
        self._lobby.update(room, has_someone=len(present) > (record.computer is not None))
        if turn is None or len(present) != 1 or record.waits_for is not None:
            room.alone_since_ms = None
        elif room.alone_since_ms is None:
            room.alone_since_ms = now_ms
        if room.excused_until_ms is not None and len(present) == len(record.seats):
            room.excused_until_ms = None
        excused_until_ms = room.excused_until_ms or 0
        is_excused = now_ms < excused_until_ms
        # While both are away nobody loses, on time or otherwise.
        running = turn if turn in present or (present and not is_excused) else None
        if record.clock is not None and record.clock.running != running:
            room.record = replace(record, clock=record.clock.run(running, now_ms=now_ms))
        if record.game.outcome is None and not record.waits_for:
            self._set_alarm(room, fate_of(room, present, self._settings)[0], now_ms)
            if is_excused:
                self._set_alarm(room, excused_until_ms, now_ms)
        else:
            _cancel_alarm(room)
        if record.computer is not None and not self._is_stopped:
            self._computer.consider(room)
            self._journal.after(lambda _: self.release(room))

    def _set_alarm(self, room: Room, due_ms: int, now_ms: int) -> None:
        # An alarm that rings early only sets another, so most moves leave the timer alone.
        if self._is_stopped or (room.alarm is not None and room.alarm_ms <= due_ms):
            return
        _cancel_alarm(room)
        wait_ms = max(due_ms - now_ms, _PAUSED_RECHECK_MS if self._uptime.is_paused else 1)
        room.alarm_ms = due_ms
        room.alarm = asyncio.get_running_loop().call_later(wait_ms / 1000, self._ring, room)

    def _ring(self, room: Room) -> None:
        room.alarm = None
        if not self.end_if_due(room):
            self._review(room)


def _with_seat(record: GameRecord, mark: Mark, seat: Seat) -> GameRecord:
    return replace(record, x=seat) if mark == X else replace(record, o=seat)


def _cancel_alarm(room: Room) -> None:
    if room.alarm is not None:
        room.alarm.cancel()
        room.alarm = None

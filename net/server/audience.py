"""Who is in a room, and telling them of it. An event is encoded once for all who see it alike."""

from itertools import cycle
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from game_core import Game, Mark, O, Outcome, X
from net.protocol.codec import encode
from net.protocol.messages import GameView, Listing, Moved, MoveView, Offer, PlayerView, Presence
from net.server.fate import forfeit_time
from net.server.journal import Journal
from net.server.outbox import Subject
from net.server.room import Room
from net.server.rooms import Rooms
from net.server.settings import Settings
from net.server.uptime import Uptime
from net.storage.records import COMPUTER_ID, Seat

if TYPE_CHECKING:
    from net.server.session import Session

_View = TypeVar("_View", GameView, Moved)


class Audience:
    def __init__(self, rooms: Rooms, journal: Journal, uptime: Uptime, settings: Settings) -> None:
        self.online: dict[str, Session] = {}
        """Each connected player's session, by player id."""
        self._rooms = rooms
        self._journal = journal
        self._uptime = uptime
        self._settings = settings

    def present(self, room: Room) -> list[Mark]:
        """The room's players who are connected. The computer always is."""
        x, o = room.record.x, room.record.o
        marks = [X] if x is not None and self._is_here(x) else []
        return [*marks, O] if o is not None and self._is_here(o) else marks

    def members(self, room: Room, *, but: "Session | None" = None) -> list["Session"]:
        record, members = room.record, []
        for seat in (record.x, record.o):
            session = None if seat is None else self.online.get(seat.player_id)
            if session is not None and session is not but:
                members.append(session)
        if room.watchers:
            members += [watcher for watcher in room.watchers if watcher is not but]
        return members

    def tell(self, room: Room, line: bytes, *, but: "Session | None", subject: Subject) -> None:
        for session in self.members(room, but=but):
            self._journal.post(session.connection, line, subject)

    def tell_move(self, room: Room, game: Game, mark: Mark) -> bytes:
        """Tell all but the mover, and return the line."""
        line = self.moved_line(room, game, mark)
        opponent = room.record.o if mark is X else room.record.x
        if opponent is not None and opponent.player_id in self.online:
            self._journal.post(self.online[opponent.player_id].connection, line, room)
        for watcher in room.watchers:
            self._journal.post(watcher.connection, line, room)
        return line

    def tell_game(self, room: Room, *, but: "Session | None" = None) -> None:
        lines: dict[Mark | None, bytes] = {}
        for session in self.members(room, but=but):
            mark = room.mark_of(session.player.id)
            if mark not in lines:
                lines[mark] = encode(self.game_view(room, mark))
            self._journal.post(session.connection, lines[mark], room)

    def tell_presence(self, room: Room, *, but: "Session | None" = None) -> None:
        def presence() -> bytes:
            return encode(Presence(room.record.id, self._players(room), self._time_left(room)))

        line = presence()
        for session in self.members(room, but=but):
            self._journal.post(session.connection, line, room, presence)

    def tell_offer(
        self, room: Room, offer: Offer, *, but: "Session | None", subject: Room | None = None
    ) -> None:
        self.tell(room, encode(offer), but=but, subject=subject or room)

    def tell_rematch_is_off(self, rematch: Room) -> None:
        """The first game may have left memory, so its players are found through the rematch."""
        record = rematch.record
        if record.rematch_of is not None and not record.has_started:
            line = encode(Offer(record.rematch_of, "rematch", "closed"))
            first = self._rooms.by_id.get(record.rematch_of)
            invited = self.online.get(record.reserved_for or "")
            for session in filter(
                None, {invited, *self.members(rematch), *(first.watchers if first else ())}
            ):
                self._journal.post(session.connection, line, rematch)

    def listing(self, room: Room) -> Listing:
        record = room.record
        return Listing(
            game_id=record.id,
            rules=record.game.rules,
            players=self._players(room),
            watchers=len(room.watchers),
            clock=record.control,
            has_password=record.password_hash is not None,
        )

    def game_view(self, room: Room, you: Mark | None) -> GameView:
        record = room.record
        game, outcome = record.game, record.game.outcome
        # What most games lack is added apart: past 15 keywords, a call takes twice as long.
        view = GameView(
            game_id=record.id,
            code=record.code if you else None,
            you=you,
            rules=game.rules,
            players=self._players(room),
            moves=list(map(MoveView, cycle((X, O)), game.moves)) if game.trail else [],
            ply=len(game.trail),
            board=game.board,
            turn=record.turn,
            is_finished=outcome is not None,
            public=record.public,
            computer=record.computer,
            rated=record.is_rated,
            draw_offer=None if outcome else room.draw_offer,
            has_password=record.password_hash is not None,
        )
        if record.clock is not None:
            view = replace(view, clock=record.control, time_left=self._time_left(room))
        if outcome is not None:
            view = replace(_with_outcome(view, outcome), rematch_offer=self._rematch_offer(room))
        if record.rematch_of is not None:
            score = dict(zip(Mark, record.earlier_score, strict=True))
            view = replace(view, rematch_of=record.rematch_of, earlier_score=score)
        return view

    def moved_line(self, room: Room, game: Game, mark: Mark) -> bytes:
        """The last move of `game`, which is the room's game now or earlier."""
        record, trail = room.record, game.trail
        time_left = None if record.clock is None else self._time_left(room)
        # By position: keywords take three times as long, and this is built for every move.
        cell, ply, turn = ord(trail[-1]), len(trail), game.turn
        moved = Moved(record.id, mark, cell, ply, game.board, turn is None, turn, time_left)
        return encode(moved if game.outcome is None else _with_outcome(moved, game.outcome))

    def _rematch_offer(self, room: Room) -> Mark | None:
        rematch = self._rooms.by_id.get(room.record.rematch_id or "")
        if rematch is None or rematch.record.has_started or rematch.record.game.outcome:
            return None
        return O if rematch.record.x else X

    def _is_here(self, seat: Seat) -> bool:
        return seat.player_id in self.online or seat.player_id == COMPUTER_ID

    def _players(self, room: Room) -> dict[Mark, PlayerView]:
        players = {}
        for mark, seat in room.record.seats.items():
            is_here = self._is_here(seat)
            grace_left = None if is_here else self._grace_left(room)
            players[mark] = PlayerView(
                seat.name, is_here, grace_left, seat.is_registered, seat.is_bot
            )
        return players

    def _grace_left(self, room: Room) -> float | None:
        if (forfeit_ms := forfeit_time(room, self._settings)) is None:
            return None
        return max(0, forfeit_ms - self._uptime.now_ms()) / 1000

    def _time_left(self, room: Room) -> dict[Mark, float] | None:
        if (clock := room.record.clock) is None:
            return None
        now_ms = self._uptime.now_ms()
        return {mark: clock.remaining_ms(mark, now_ms=now_ms) / 1000 for mark in (X, O)}


def _with_outcome(view: _View, outcome: Outcome) -> _View:
    return replace(view, ending=outcome.ending, winner=outcome.winner, line=outcome.line)

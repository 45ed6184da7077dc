"""Carrying a client's conversation on under a new lead.

The old lead may have stored changes that it never told of. So the client is first sent what it
missed, and its unanswered requests are then asked again, in a form that cannot act twice.
"""

from contextlib import suppress

from msgspec.structs import replace

from game_core import InvalidRules
from game_core.game import mark_of_ply
from net.cluster.frames import Badge, Progress
from net.protocol.codec import BadLine, decode_request, encode
from net.protocol.errors import Refused
from net.protocol.messages import Farewell, LobbyChanged
from net.protocol.requests import (
    Create,
    Draw,
    Get,
    Join,
    Move,
    QuickMatch,
    Rematch,
    Request,
    Resign,
)
from net.protocol.text import clean_code
from net.server.handlers.seating import rules_of
from net.server.room import Room
from net.server.session import Session
from net.storage import GameRecord, StorageError


async def carry_on(
    session: Session, badge: Badge, seen: dict[str, Progress], unanswered: list[bytes | None]
) -> list[bytes | None]:
    """Make the session that client's again, and return the lines to handle."""
    hub, requests = session.hub, [_request_in(line) for line in unanswered]
    loaded: dict[str, Room] = {}
    try:
        for game_id in {*seen, *badge.watching}:
            with suppress(Refused):
                room = loaded[game_id] = await hub.rooms.with_id(game_id)
                room.pins += 1
        # Every client arrives at once, so only those who may have a game they never saw ask.
        if badge.player.can_return and any(isinstance(r, Create | Rematch) for r in requests):
            await hub.rooms.wake_games_of(badge.player.id)
        if not _readmit(session, badge):
            return []
        rooms = {game_id: hub.rooms.by_id.get(game_id, room) for game_id, room in loaded.items()}
        for game_id in rooms.keys() & badge.watching:
            session.watch(rooms[game_id])
    except StorageError:
        session.dismiss(Farewell.SHUTTING_DOWN, "The server has lost its database. Try again.")
        return []
    finally:
        for room in loaded.values():
            room.pins -= 1
            hub.referee.release(room)

    playing = hub.rooms.of_player(badge.player.id)
    missed = _Missed(session, rooms, seen, [r for r in playing if r.record.id not in seen])
    lines = [
        line if request is None else encode(missed.as_repeat(request))
        for line, request in zip(unanswered, requests, strict=True)
    ]
    missed.tell()
    for room in playing:
        hub.referee.note_presence(room)
    return lines


def _request_in(line: bytes | None) -> Request | None:
    try:
        return None if line is None else decode_request(line)
    except BadLine:
        return None


def _readmit(session: Session, badge: Badge) -> bool:
    """While the client's node was cut off, its player may have been banned or come in elsewhere."""
    hub, player = session.hub, badge.player
    if hub.bans.covers_player(player.id):
        session.dismiss_as_banned()
    elif player.id in hub.audience.online:
        session.dismiss(Farewell.REPLACED, "You have connected from somewhere else.")
    if session.has_left:
        return False
    if badge.is_admitted:
        session.become(player, badge.token)
    if badge.wants_lobby_news:
        hub.journal.post(session.connection, encode(LobbyChanged()))
    return True


def _could_have_seated(request: Request, record: GameRecord) -> bool:
    """Whether the request is one that gives a seat in such a game."""
    with suppress(Refused, InvalidRules):
        match request:
            case Rematch():
                return request.game_id == record.rematch_of
            case Join(code=None):
                return request.game_id == record.id
            case Join(code=str() | int() as code):
                return clean_code(code) == record.code
            case QuickMatch():
                return record.is_quick_match and rules_of(request.rules) == record.game.rules
            case Create():
                return (
                    not (record.is_quick_match or record.rematch_of)
                    and rules_of(request.rules) == record.game.rules
                    and request.computer == record.computer
                    and (request.code is None or clean_code(request.code) == record.code)
                )
    return False


class _Missed:
    """What has happened in a client's games beyond what it has seen."""

    def __init__(
        self,
        session: Session,
        rooms: dict[str, Room],
        seen: dict[str, Progress],
        unseen: list[Room],
    ) -> None:
        self._session = session
        self._seen = {game_id: (rooms[game_id], seen[game_id]) for game_id in rooms.keys() & seen}
        self._unseen = unseen
        # For each game, the ply up to which no move can be that of an unanswered request.
        self._explained = {key: (room, told.ply) for key, (room, told) in self._seen.items()}

    def tell(self) -> None:
        session, audience = self._session, self._session.hub.audience
        for room in self._unseen:
            self._tell_game(room)
        for room, progress in self._seen.values():
            record = room.record
            game = record.game.at(progress.ply)
            if not progress.has_started and record.has_started:
                self._tell_game(room)
                continue
            for cell in record.game.moves[progress.ply :]:
                game = game.play(cell)
                line = audience.moved_line(room, game, mark_of_ply(game.ply))
                session.hub.journal.post(session.connection, line, room)
            if game.outcome != record.game.outcome:
                self._tell_game(room)

    def as_repeat(self, request: Request) -> Request:
        """A request that has already had its effect becomes one that only reports it."""
        match request:
            case Move(ply=None) if request.game_id in self._explained:
                return replace(request, ply=self._ply_that_was(request))
            case Resign() | Draw() if request.game_id in self._seen:
                if self._seen[request.game_id][0].record.game.outcome is not None:
                    return Get(request.game_id, id=request.id)
            case _:
                for room in self._unseen:
                    if _could_have_seated(request, room.record):
                        self._unseen.remove(room)
                        self._explained[room.record.id] = room, 0
                        return Get(room.record.id, id=request.id)
        return request

    def _ply_that_was(self, move: Move) -> int | None:
        room, explained = self._explained[move.game_id]
        game, mark = room.record.game, room.mark_of(self._session.player.id)
        for ply, cell in enumerate(game.moves[explained:], explained + 1):
            is_same = move.cell == cell or move.column == game.rules.column_of(cell)
            if is_same and mark_of_ply(ply) == mark:
                self._explained[move.game_id] = room, ply
                return ply
        return None

    def _tell_game(self, room: Room) -> None:
        session = self._session
        view = session.hub.audience.game_view(room, room.mark_of(session.player.id))
        session.hub.journal.post(session.connection, encode(view), room)

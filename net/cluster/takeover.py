"""Carrying a client's conversation on under a new lead.

The old lead may have stored changes that it never told of. So the client is first sent what it
missed, and its unanswered requests are then asked again, in a form that cannot act twice.
"""

from contextlib import suppress

from msgspec.structs import replace

from game_core.game import mark_of_ply
from net.cluster.frames import Badge, Progress
from net.protocol.codec import BadLine, decode_request, encode
from net.protocol.errors import Refused
from net.protocol.messages import Farewell, LobbyChanged
from net.protocol.requests import Create, Draw, Get, Join, Move, QuickMatch, Request, Resign
from net.server.room import Room
from net.server.session import Session
from net.storage import StorageError


async def carry_on(
    session: Session, badge: Badge, seen: dict[str, Progress], unanswered: list[bytes | None]
) -> list[bytes | None]:
    """Make the session that client's again, and return the lines to handle."""
    hub, player = session.hub, badge.player
    loaded: dict[str, Room] = {}
    try:
        for game_id in {*seen, *badge.watching}:
            with suppress(Refused):
                loaded[game_id] = await hub.rooms.with_id(game_id)
        await hub.rooms.wake_games_of(player.id)
    except StorageError:
        session.dismiss(Farewell.SHUTTING_DOWN, "The server has lost its database. Try again.")
    if player.id in hub.audience.online:
        # This client's node was cut off for a while, and its player has since come in elsewhere.
        session.dismiss(Farewell.REPLACED, "You have connected from somewhere else.")
    if session.has_left:
        return []

    if badge.is_admitted:
        session.become(player, badge.token)
    if badge.wants_lobby_news:
        hub.journal.post(session.connection, encode(LobbyChanged()))
    rooms = {game_id: hub.rooms.by_id.get(game_id, room) for game_id, room in loaded.items()}
    for game_id in rooms.keys() & badge.watching:
        session.watch(rooms[game_id])
    playing = hub.rooms.of_player(player.id)
    missed = _Missed(session, rooms, seen, [r for r in playing if r.record.id not in seen])
    lines = [line and missed.made_safe(line) for line in unanswered]
    missed.tell()
    for room in playing:
        hub.referee.note_presence(room)
    return lines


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
        self._explained_ply: dict[str, int] = {}

    def made_safe(self, line: bytes) -> bytes:
        try:
            request = decode_request(line)
        except BadLine:
            return line
        return encode(self._as_repeat(request))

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
                line = encode(audience.moved_view(room, game, mark_of_ply(game.ply)))
                session.hub.journal.post(session.connection, line, room)
            if game.outcome != record.game.outcome:
                self._tell_game(room)

    def _as_repeat(self, request: Request) -> Request:
        """A request that has already had its effect becomes one that only reports it."""
        match request:
            case Move(ply=None) if request.game_id in self._seen:
                return replace(request, ply=self._ply_that_was(request))
            case Resign() | Draw() if request.game_id in self._seen:
                if self._seen[request.game_id][0].record.game.outcome is not None:
                    return Get(request.game_id, id=request.id)
            case Create() | QuickMatch() | Join() if self._unseen:
                room = self._unseen[0]
                if not isinstance(request, Join) or request.game_id in (None, room.record.id):
                    return Get(self._unseen.pop(0).record.id, id=request.id)
        return request

    def _ply_that_was(self, move: Move) -> int | None:
        room, progress = self._seen[move.game_id]
        game, mark = room.record.game, room.mark_of(self._session.player.id)
        explained = self._explained_ply.get(move.game_id, progress.ply)
        for ply, cell in enumerate(game.moves[explained:], explained + 1):
            is_same = move.cell == cell or move.column == game.rules.column_of(cell)
            if is_same and mark_of_ply(ply) == mark:
                self._explained_ply[move.game_id] = ply
                return ply
        return None

    def _tell_game(self, room: Room) -> None:
        session = self._session
        view = session.hub.audience.game_view(room, room.mark_of(session.player.id))
        session.hub.journal.post(session.connection, encode(view), room)

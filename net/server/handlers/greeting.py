"""Requests about the connection itself: who is on it, and what is at the other end."""

import hashlib
import secrets
from functools import partial

from msgspec.structs import replace

from net.protocol import PROTOCOL_VERSION
from net.protocol.codec import encode
from net.protocol.errors import Reason, Refused
from net.protocol.messages import HelpText, Pong, Welcome
from net.protocol.requests import Hello, Help, Ping
from net.protocol.schema import help_text
from net.protocol.text import clean_name
from net.server.room import Room
from net.server.session import Session
from net.storage import PlayerRecord, Seat, writes

_HELP_LINE = encode(HelpText(help_text()))


def ping(session: Session, request: Ping) -> None:
    session.reply(request, Pong(session.hub.store.server_id))


def explain(session: Session, request: Help) -> None:
    session.reply_with_line(request, _HELP_LINE)


async def hello(session: Session, request: Hello) -> None:
    if request.server_password is not None:
        raise Refused(Reason.BAD_REQUEST, "This server takes no `server_password`.")
    name = None if request.name is None else clean_name(request.name)
    is_returning = session.token is None and request.token is not None
    known, token = session.player, session.token
    if is_returning and request.token is not None:
        token = request.token.strip()
        known = await _owner_of(session, token)

    player = replace(known, name=name or known.name, can_return=True)
    statements = [] if player == known else [writes.put_player(player)]
    if token is None:
        token = secrets.token_urlsafe(24)
        statements.append(writes.add_token(_hash(token), player))
    if statements:
        await session.hub.journal.write(*statements)

    session.reply(request, Welcome(PROTOCOL_VERSION, player.name, token))
    session.become(player, token)
    if is_returning or player != known:
        _take_seats(session, is_returning=is_returning)


async def _owner_of(session: Session, token: str) -> PlayerRecord:
    if session.hub.rooms.of_player(session.player.id):
        raise Refused(Reason.BAD_REQUEST, "Send your `token` before you start a game as a guest.")
    player = await session.hub.store.player_with_token(_hash(token))
    if player is None:
        raise Refused(Reason.BAD_TOKEN, "That token is not known here. Say hello without one.")
    return player


def _take_seats(session: Session, *, is_returning: bool) -> None:
    hub = session.hub

    def game_line(room: Room) -> bytes:
        return encode(hub.audience.game_view(room, room.mark_of(session.player.id)))

    for room in hub.rooms.of_player(session.player.id):
        session.unwatch(room)
        hub.referee.relabel(room, Seat.of(session.player))
        hub.referee.note_presence(room, by=session)
        if is_returning and room.record.game.outcome is None:
            hub.journal.post(session.connection, game_line(room), room, partial(game_line, room))


def _hash(token: str) -> str:
    # A token is random and long, so a fast hash is as safe as a slow one.
    return hashlib.sha256(token.encode()).hexdigest()

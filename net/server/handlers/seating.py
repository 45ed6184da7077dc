"""Requests that open a room, or find a place in one."""

import secrets
import time

from game_core import TICTACTOE, Clock, Game, GameFinished, Mark, Rules
from net.protocol.errors import Reason, Refused
from net.protocol.messages import Ok
from net.protocol.requests import BoardSpec, Create, Get, Join, Unwatch, Watch
from net.protocol.text import clean_code
from net.server.room import Room
from net.server.session import Session
from net.storage import GameRecord, Seat, new_id


def create(session: Session, request: Create) -> None:
    hub = session.hub
    _refuse_password(request.password)
    rules = rules_of(request.rules)
    if request.computer is not None:
        raise Refused(Reason.LEVEL_UNAVAILABLE, "This server has no computer player.")
    code = hub.rooms.free_code() if request.code is None else clean_code(request.code)
    if hub.rooms.with_code(code) is not None:
        raise Refused(Reason.CODE_IN_USE, "That code is in use. Choose another, or give none.")
    wanted = request.mark or "X"
    mark = secrets.choice(list(Mark)) if wanted == "random" else Mark(wanted.upper())
    control = request.clock.to_control() if request.clock else None
    seat = Seat.of(session.player)
    record = GameRecord(
        id=new_id(),
        code=code,
        public=bool(request.public),
        game=Game.new(rules),
        control=control,
        clock=Clock.new(control) if control else None,
        x=seat if mark == Mark.X else None,
        o=seat if mark == Mark.O else None,
        created_at=time.time(),
    )
    session.reply_with_game(request, hub.referee.open(record))


async def join(session: Session, request: Join) -> None:
    room = await _find(session, request)
    if room.mark_of(session.player.id) is None:
        record = room.record
        if record.has_started:
            raise Refused(Reason.GAME_FULL, "That game has two players. You can watch it.")
        if record.game.outcome is not None:
            raise GameFinished("That room has closed.")
        free = Mark.X if record.x is None else Mark.O
        if request.mark is not None and request.mark.upper() != free:
            raise Refused(Reason.MARK_TAKEN, f"{free.opponent} is taken. You can play {free}.")
        session.unwatch(room)
        session.hub.referee.seat(room, free, Seat.of(session.player), by=session)
    session.reply_with_game(request, room)


async def watch(session: Session, request: Watch) -> None:
    room = await _find(session, request)
    if room.mark_of(session.player.id) is None:
        session.watch(room)
    session.reply_with_game(request, room)


async def unwatch(session: Session, request: Unwatch) -> None:
    session.unwatch(await session.hub.rooms.with_id(request.game_id))
    session.reply(request, Ok())


async def get(session: Session, request: Get) -> None:
    _refuse_password(request.password)
    session.reply_with_game(request, await session.hub.rooms.with_id(request.game_id))


def rules_of(wanted: str | BoardSpec | None) -> Rules:
    if wanted is None:
        return TICTACTOE
    return Rules.named(wanted) if isinstance(wanted, str) else wanted.to_rules()


async def _find(session: Session, request: Join | Watch) -> Room:
    _refuse_password(request.password)
    if request.game_id is not None and request.code is None:
        return await session.hub.rooms.with_id(request.game_id)
    if request.code is None or request.game_id is not None:
        raise Refused(Reason.BAD_REQUEST, "Give either a `code` or a `game_id`.")
    room = session.hub.rooms.with_code(clean_code(request.code))
    if room is None:
        raise Refused(Reason.NO_SUCH_GAME, "There is no such room. Check the code with its host.")
    return room


def _refuse_password(password: str | None) -> None:
    if password is not None:
        raise Refused(Reason.BAD_REQUEST, "Rooms on this server take no `password`.")

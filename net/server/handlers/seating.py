"""Requests that open a room, or find a place in one."""

import secrets
import time

from msgspec.structs import replace

from game_core import TICTACTOE, Clock, Game, GameFinished, Mark, O, Rules, TimeControl, X
from net.protocol.errors import Reason, Refused
from net.protocol.messages import Ok
from net.protocol.requests import (
    BoardSpec,
    ClockSpec,
    Create,
    Get,
    Join,
    MarkName,
    QuickMatch,
    Unwatch,
    Watch,
)
from net.protocol.text import clean_code
from net.server.computer import check_level
from net.server.room import Room
from net.server.session import Session
from net.storage import GameRecord, Seat, new_id


async def create(session: Session, request: Create) -> None:
    rules = rules_of(request.rules)
    if request.computer is not None:
        check_level(request.computer, rules)
    check_may_open(session)
    password_hash = None
    if request.password is not None:
        password_hash = await session.hub.keyring.hash(request.password, session.origin)
    mark = _random_mark() if request.mark == "random" else O if request.mark in ("O", "o") else X
    record = new_record(session, rules, _control_of(request.clock), mark, request.computer)
    record = replace(record, public=bool(request.public), password_hash=password_hash)
    if request.code is not None:
        record = replace(record, code=_claim_code(session, request.code))
    session.reply_with_game(request, session.hub.referee.open(record))


def quick_match(session: Session, request: QuickMatch) -> None:
    rules, control = rules_of(request.rules), _control_of(request.clock)
    if room := session.hub.lobby.match_for(session.player.id, rules, control):
        take_free_seat(session, room)
    else:
        check_may_open(session)
        record = new_record(session, rules, control, _random_mark())
        room = session.hub.referee.open(replace(record, public=True, is_quick_match=True))
    session.reply_with_game(request, room)


async def join(session: Session, request: Join) -> None:
    room = await _find(session, request)
    if room.mark_of(session.player.id) is None:
        take_free_seat(session, room, request.mark)
    session.reply_with_game(request, room)


async def watch(session: Session, request: Watch) -> None:
    room = await _find(session, request)
    if room.mark_of(session.player.id) is None and room not in session.watching:
        most = session.hub.settings.max_watched
        if len(session.watching) >= most:
            raise Refused(Reason.TOO_MANY_GAMES, f"You can watch {most} games at once.")
        session.watch(room)
        session.hub.journal.on_rollback(room, lambda: session.unwatch(room))
    session.reply_with_game(request, room)


async def unwatch(session: Session, request: Unwatch) -> None:
    session.unwatch(await session.hub.rooms.with_id(request.game_id))
    session.reply(request, Ok())


async def get(session: Session, request: Get) -> None:
    room = await session.hub.rooms.with_id(request.game_id)
    session.reply_with_game(request, await _unlock(session, room, request.password))


def rules_of(wanted: str | BoardSpec | None) -> Rules:
    if wanted is None:
        return TICTACTOE
    return Rules.named(wanted) if isinstance(wanted, str) else wanted.to_rules()


def check_may_open(session: Session) -> None:
    _check_game_count(session)
    session.hub.limits.check_disk()
    session.hub.limits.new_games.spend(session.origin)


def new_record(
    session: Session,
    rules: Rules,
    control: TimeControl | None,
    mark: Mark,
    computer: str | None = None,
) -> GameRecord:
    """A private game, with this player seated and a code that is free now."""
    seat = Seat.of(session.player)
    opponent = Seat.of_computer(computer) if computer else None
    return GameRecord(
        id=new_id(),
        code=session.hub.rooms.free_code(),
        computer=computer,
        game=Game.new(rules),
        control=control,
        clock=Clock.new(control) if control else None,
        x=seat if mark == X else opponent,
        o=seat if mark == O else opponent,
        created_at=time.time(),
    )


def take_free_seat(session: Session, room: Room, wanted: MarkName | None = None) -> None:
    record = room.record
    if record.has_started or record.reserved_for not in (None, session.player.id):
        raise Refused(Reason.GAME_FULL, "That game has two players. You can watch it.")
    if record.game.outcome is not None:
        raise GameFinished("That room has closed.")
    free = X if record.x is None else O
    if wanted is not None and wanted.upper() != free:
        raise Refused(Reason.MARK_TAKEN, f"{free.opponent} is taken. You can play {free}.")
    _check_game_count(session)
    if room in session.watching:
        session.unwatch(room)
        session.hub.journal.on_rollback(room, lambda: session.watch(room))
    session.hub.referee.seat(room, free, Seat.of(session.player), by=session)


def _control_of(clock: ClockSpec | None) -> TimeControl | None:
    return clock.to_control() if clock else None


def _random_mark() -> Mark:
    return secrets.choice((X, O))


def _check_game_count(session: Session) -> None:
    most = session.hub.settings.max_games
    if len(session.hub.rooms.of_player(session.player.id)) >= most:
        raise Refused(Reason.TOO_MANY_GAMES, f"You have {most} unfinished games. End one first.")


def _claim_code(session: Session, wanted: str | int) -> str:
    code, guesses = clean_code(wanted), session.hub.limits.guesses
    # Hearing that a code is in use is as good as guessing it.
    guesses.check(session.origin)
    if session.hub.rooms.with_code(code) is not None:
        guesses.spend(session.origin)
        raise Refused(Reason.CODE_IN_USE, "That code is in use. Choose another, or give none.")
    return code


async def _find(session: Session, request: Join | Watch) -> Room:
    hub = session.hub
    if request.game_id is not None and request.code is None:
        return await _unlock(session, await hub.rooms.with_id(request.game_id), request.password)
    if request.code is None or request.game_id is not None:
        raise Refused(Reason.BAD_REQUEST, "Give either a `code` or a `game_id`.")
    code = clean_code(request.code)
    hub.limits.guesses.check(session.origin)
    if (room := hub.rooms.with_code(code)) is None:
        hub.limits.guesses.spend(session.origin)
        raise Refused(Reason.NO_SUCH_GAME, "There is no such room. Check the code with its host.")
    return await _unlock(session, room, request.password)


async def _unlock(session: Session, room: Room, password: str | None) -> Room:
    """The room as it stands once the password has been checked."""
    stored = room.record.password_hash
    if stored is None or room.mark_of(session.player.id) or room in session.watching:
        return room
    if password is None:
        raise Refused(Reason.WRONG_PASSWORD, "That room has a password. Ask its host for it.")
    await session.hub.keyring.check(password, stored, session.origin, "That password is wrong.")
    return await session.hub.rooms.with_id(room.record.id)

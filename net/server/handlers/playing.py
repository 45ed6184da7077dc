"""Requests that a seated player makes of a game."""

from collections.abc import Awaitable
from typing import NoReturn

from game_core import Ending, GameFinished, Mark, Outcome
from game_core.game import mark_of_ply
from net.protocol.errors import Reason, Refused
from net.protocol.requests import Move, Resign
from net.server.room import Room
from net.server.session import Session


def move(session: Session, request: Move, stored: Room | None = None) -> Awaitable[None] | None:
    """It is one flat function because this is the server's hottest path, where each call shows."""
    hub, cell, column = session.hub, request.cell, request.column
    if (cell is None) == (column is None):
        raise Refused(Reason.BAD_REQUEST, "Give either a `cell` or a `column`.")
    room = stored or hub.rooms.by_id.get(request.game_id)
    if room is None:
        return _move_in_stored_game(session, request)
    record = room.record
    game = record.game
    mark = room.mark_of(session.player.id) or _refuse_onlooker()
    if request.mark is not None and request.mark.upper() != mark:
        raise Refused(Reason.NOT_A_PLAYER, f"You play {mark} in that game.")
    if request.ply is not None and request.ply != game.ply + 1:
        _check_on_board(room, request)
        _repeat_move(session, request, request.ply, room, mark)
        return None
    if (record.x is None or record.o is None) and game.outcome is None:
        _check_on_board(room, request)
        raise Refused(Reason.NOT_STARTED, "The game starts when a second player joins.")
    after = game.drop(column, mark) if column is not None else game.play(cell or 0, mark)
    # A winning move that arrives late still loses on time.
    is_late = record.clock is not None and record.clock.expired(now_ms=hub.uptime.now_ms())
    if is_late and hub.referee.end_if_due(room):
        raise GameFinished("Your time has run out.")
    session.reply_with_line(request, hub.referee.move(room, after, mark), room)
    return None


async def resign(session: Session, request: Resign) -> None:
    room = await session.hub.rooms.with_id(request.game_id)
    mark = seat_of(session, room)
    winner = mark.opponent if room.record.has_started else None
    session.hub.referee.end(room, Outcome(Ending.RESIGNATION, winner), by=session)
    session.reply_with_game(request, room)


def seat_of(session: Session, room: Room) -> Mark:
    return room.mark_of(session.player.id) or _refuse_onlooker()


def _refuse_onlooker() -> NoReturn:
    raise Refused(Reason.NOT_A_PLAYER, "You have no seat in that game.")


async def _move_in_stored_game(session: Session, request: Move) -> None:
    move(session, request, await session.hub.rooms.with_id(request.game_id))


def _check_on_board(room: Room, request: Move) -> None:
    if request.column is not None:
        room.record.game.rules.check_column(request.column)
    elif request.cell is not None:
        room.record.game.rules.check_cell(request.cell)


def _repeat_move(session: Session, request: Move, ply: int, room: Room, mark: Mark) -> None:
    """Answer a retry as the first try was answered."""
    game = room.record.game
    if 1 <= ply <= game.ply and mark_of_ply(ply) == mark:
        cell = game.moves[ply - 1]
        if request.cell == cell or request.column == game.rules.column_of(cell):
            line = session.hub.audience.moved_line(room, game.at(ply), mark)
            session.reply_with_line(request, line, room)
            return
    raise Refused(Reason.STALE_PLY, f"The game has moved on: the next move is {game.ply + 1}.")

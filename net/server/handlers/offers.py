"""Requests that take both players: a draw, and a rematch.

A draw offer lasts until the opponent moves, and is not stored. A rematch offer is a waiting room
that is reserved for the opponent, so it is withdrawn, expires and starts as any room does.
"""

from msgspec.structs import replace

from game_core import Ending, GameFinished, Mark, Outcome
from net.protocol.errors import Reason, Refused
from net.protocol.messages import Offer, OfferState, Ok
from net.protocol.requests import Decline, Draw, Rematch
from net.server.handlers.playing import seat_of
from net.server.handlers.seating import check_may_open, new_record, take_free_seat
from net.server.room import Room
from net.server.session import Session


async def draw(session: Session, request: Draw) -> None:
    hub = session.hub
    room = await hub.rooms.with_id(request.game_id)
    mark = seat_of(session, room)
    if room.record.game.outcome is not None or hub.referee.end_if_due(room):
        raise GameFinished("The game is over.")
    if not room.record.has_started:
        raise Refused(Reason.NOT_STARTED, "The game starts when a second player joins.")
    if room.record.computer is not None:
        raise Refused(Reason.OFFER_DECLINED, "The computer plays on.")
    if room.draw_offer == mark.opponent:
        hub.referee.end(room, Outcome(Ending.AGREEMENT), by=session)
    elif room.draw_offer is None:
        hub.limits.chatter.spend(session.player.id)
        room.draw_offer = mark
        hub.audience.tell_offer(room, Offer(room.record.id, "draw", "open", mark), but=session)
    session.reply_with_game(request, room)


async def rematch(session: Session, request: Rematch) -> None:
    old, new = await _with_rematch(session, request.game_id)
    mark = seat_of(session, old)
    if old.record.game.outcome is None or not old.record.has_started:
        raise Refused(Reason.NOT_FINISHED, "A rematch follows a game that was played to its end.")
    if new is None:
        new = _offer_rematch(session, old, mark)
    elif new.mark_of(session.player.id) is None:
        take_free_seat(session, new)
    else:
        session.reply_with_game(request, new)
        return
    state: OfferState = "accepted" if new.record.has_started else "open"
    offer = Offer(old.record.id, "rematch", state, mark, new.record.id)
    session.reply_with_game(request, new)
    session.hub.audience.tell_offer(old, offer, but=session, subject=new)


async def decline(session: Session, request: Decline) -> None:
    hub = session.hub
    room, new = await _with_rematch(session, request.game_id)
    mark = seat_of(session, room)
    if room.draw_offer is not None and room.record.game.outcome is None:
        room.draw_offer = None
        hub.audience.tell_offer(room, Offer(room.record.id, "draw", "closed", mark), but=None)
    elif new is not None and not new.record.has_started:
        hub.referee.end(new, Outcome(Ending.EXPIRED))
    session.reply(request, Ok(), new)


async def _with_rematch(session: Session, game_id: str) -> tuple[Room, Room | None]:
    """A game, and its rematch if one is on offer or has begun, as they both stand now."""
    rooms, new = session.hub.rooms, None
    while True:
        old = await rooms.with_id(game_id)
        rematch_id = old.record.rematch_id
        if rematch_id is None:
            return old, None
        if new is not None and new.record.id == rematch_id:
            was_called_off = new.record.game.outcome is not None and not new.record.has_started
            return old, None if was_called_off else new
        new = await rooms.with_id(rematch_id)


def _offer_rematch(session: Session, old: Room, mark: Mark) -> Room:
    hub, before = session.hub, old.record
    if mark.opponent not in hub.audience.present(old):
        raise Refused(Reason.OFFER_DECLINED, "Your opponent has left.")
    check_may_open(session)
    record = new_record(session, before.game.rules, before.control, mark.opponent, before.computer)
    score = before.score
    new = hub.referee.open(
        replace(
            record,
            public=before.public,
            password_hash=before.password_hash,
            rematch_of=before.id,
            reserved_for=before.seats[mark.opponent].player_id,
            earlier_score=(score[Mark.O], score[Mark.X]),
        )
    )
    hub.referee.link_rematch(old, new)
    return new

"""How and when a game ends by itself if nothing more happens. Every such rule is here."""

from collections.abc import Collection
from operator import itemgetter

from game_core import Ending, Mark, O, Outcome, X
from net.server.room import Room
from net.server.settings import Settings
from net.storage import Seat

_EXPIRED = Outcome(Ending.EXPIRED)


def fate_of(room: Room, present: Collection[Mark], settings: Settings) -> tuple[int, Outcome]:
    """The time, and the outcome then, for an unfinished game with those players connected."""
    record = room.record
    has_lost_a_guest = _is_lost(record.x, X in present) or _is_lost(record.o, O in present)
    turn, excused_until_ms = record.turn, room.excused_until_ms
    if turn is None:
        # Whoever takes a quick match or a rematch expects to find their opponent there.
        is_hollow = not present and (record.is_quick_match or record.rematch_of is not None)
        if has_lost_a_guest or is_hollow:
            return excused_until_ms or 0, _EXPIRED
        return room.active_ms + round(settings.wait * 1000), _EXPIRED

    stayer = next(iter(present)) if len(present) == 1 else None
    if has_lost_a_guest:
        winner = stayer if excused_until_ms is None else None
        return excused_until_ms or 0, Outcome(Ending.ABANDONED, winner)

    waiter = turn.opponent if turn.opponent in present else None
    fates = [(room.active_ms + round(settings.idle * 1000), Outcome(Ending.ABANDONED, waiter))]
    if (forfeit_ms := forfeit_time(room, settings)) is not None:
        fates.append((forfeit_ms, Outcome(Ending.ABANDONED, stayer)))
    if record.clock is not None and (flag_ms := record.clock.deadline_ms) is not None:
        fates.append((flag_ms, Outcome(Ending.TIMEOUT, turn.opponent)))
    return min(fates, key=itemgetter(0))


def forfeit_time(room: Room, settings: Settings) -> int | None:
    """When the one absent player's grace runs out."""
    if room.alone_since_ms is None:
        return None
    return room.alone_since_ms + round(settings.grace * 1000)


def _is_lost(seat: Seat | None, is_present: bool) -> bool:
    return seat is not None and not (is_present or seat.can_return)

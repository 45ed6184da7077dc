"""How and when a game ends by itself if nothing more happens. Every such rule is here."""

from collections.abc import Collection

from game_core import Ending, Mark, Outcome
from net.server.room import Room
from net.server.settings import Settings


def fate_of(room: Room, present: Collection[Mark], settings: Settings) -> tuple[int, Outcome]:
    """The time, and the outcome then, for an unfinished game with those players connected."""
    record = room.record
    has_lost_a_guest = any(
        mark not in present and not seat.can_return for mark, seat in record.seats.items()
    )
    turn, excused_until_ms = record.turn, room.excused_until_ms
    if turn is None:
        # Whoever takes a quick match or a rematch expects to find their opponent there.
        is_hollow = not present and (record.is_quick_match or record.rematch_of is not None)
        if has_lost_a_guest or is_hollow:
            return excused_until_ms or 0, Outcome(Ending.EXPIRED)
        return room.active_ms + round(settings.wait * 1000), Outcome(Ending.EXPIRED)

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
    return min(fates, key=lambda fate: fate[0])


def forfeit_time(room: Room, settings: Settings) -> int | None:
    """When the one absent player's grace runs out."""
    if room.alone_since_ms is None:
        return None
    return room.alone_since_ms + round(settings.grace * 1000)

"""Sending stored lines in as few writes as possible: a write costs more than the rest of a move.

Each client gets one write per commit. A mover can do nothing in that game until the opponent
answers, so where that is expected in the very next commit, the mover's reply shares its write.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable

from net.protocol.requests import Move, Request
from net.server.connection import Wire
from net.server.room import Room

Subject = Room | str | None
"""What a line takes for granted: one room's state, `ANY_ROOM`'s, or nothing."""
Fallback = Request | Callable[[], bytes] | None
"""What goes out in a withdrawn line's place: a refusal of that request, a new line, or nothing."""
Letter = tuple[Wire, bytes, Subject, Fallback]


class Outbox:
    def __init__(self) -> None:
        self.postponed: defaultdict[Wire, list[bytes]] = defaultdict(list)
        """Replies that go with the next `send`, whatever it brings."""

    def send(self, letters: Iterable[Letter], quick_rooms: Container[Subject]) -> None:
        due, postponed = self.postponed, defaultdict[Wire, list[bytes]](list)
        for to, line, subject, fallback in letters:
            if type(fallback) is Move and subject in quick_rooms and to not in due:
                postponed[to].append(line)
            else:
                if to in postponed:
                    due[to] = postponed.pop(to)
                due[to].append(line)
        self.postponed = postponed
        for to, lines in due.items():
            to.send(b"".join(lines))

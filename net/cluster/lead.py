"""The lead's side of a term: the rooms, and a session for every client of every node."""

import asyncio
import sys
from collections import deque
from collections.abc import Iterable
from weakref import WeakSet

from net.cluster.frames import (
    AnyFrame,
    Arrive,
    Badge,
    Command,
    Depart,
    Line,
    Output,
    Report,
    Restate,
)
from net.cluster.link import Link
from net.cluster.takeover import carry_on
from net.server.connection import Backlog
from net.server.control import Control
from net.server.handlers import HANDLERS
from net.server.hub import Hub
from net.server.session import Session

_GATHERING_SECONDS = 1.5


class Lead:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.backlog = Backlog()
        self.is_serving = True
        # Its socket keeps a branch alive, and nothing is heard of one whose handshake fails.
        self._branches: WeakSet[Branch] = WeakSet()
        self._tasks: set[asyncio.Task[None]] = set()
        # Each node limits its own connections.
        hub.limits.max_connections = sys.maxsize
        # A request counts as answered once its commit is done, so its reply cannot be later.
        hub.journal.may_postpone_replies = False
        for room in hub.rooms.unfinished:
            hub.referee.excuse(room)
        # Until the other nodes have brought their clients over, nobody counts as absent.
        if hub.rooms.unfinished:
            hub.uptime.set_paused("takeover", True)
            loop = asyncio.get_running_loop()
            loop.call_later(_GATHERING_SECONDS, hub.uptime.set_paused, "takeover", False)

    def accept(self) -> Link:
        branch = Branch(self)
        self._branches.add(branch)
        return branch.link

    def keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def cut_off(self) -> None:
        """Say nothing more to anyone: what this lead knows may no longer be true."""
        self.is_serving = False
        for branch in list(self._branches):
            branch.link.abort()

    async def stop(self) -> None:
        """Answer what has been begun. What has not will be asked again of the next lead."""
        self.is_serving = False
        for task in self._tasks:
            task.cancel()
        await self.hub.stop_changing()
        await self.hub.close()
        for branch in list(self._branches):
            branch.report()
            branch.link.close()


class Branch:
    """One node's clients, as the lead sees them."""

    def __init__(self, lead: Lead) -> None:
        self.lead = lead
        self.link = Link(self._receive, self._lose_all)
        self._clients: dict[int, FarClient] = {}
        self._with_news: dict[FarClient, None] = {}

    def note_news(self, client: "FarClient") -> None:
        # Lines and the count of what they answer must travel together, so both wait a moment.
        if not self._with_news:
            asyncio.get_running_loop().call_soon(self.report)
        self._with_news[client] = None

    def report(self) -> None:
        clients, self._with_news = self._with_news, {}
        for client in clients:
            self.link.send(client.take_output())

    def _receive(self, frame: AnyFrame) -> None:
        if not self.lead.is_serving:
            return
        match frame:
            case Line(number, line) if number in self._clients:
                self._clients[number].take([line])
            case Arrive():
                client = self._clients[frame.client] = FarClient(self, frame.client, frame.host)
                client.arrive(frame)
            case Depart(number) if number in self._clients:
                self._clients.pop(number).depart()
            case Command():
                self.lead.keep(asyncio.create_task(self._obey(frame)))

    async def _obey(self, command: Command) -> None:
        self.link.send(Report(await Control(self.lead.hub).obey(command.order)))

    def _lose_all(self) -> None:
        if not self.lead.is_serving:
            return
        hub = self.lead.hub
        while self._clients:
            client = self._clients.popitem()[1]
            if not client.session.has_left:
                for room in hub.rooms.of_player(client.session.player.id):
                    hub.referee.excuse(room)
            client.depart()


class FarClient:
    """Stands where a `Connection` would, for a client whose socket is on some node."""

    def __init__(self, branch: Branch, number: int, host: str) -> None:
        self._branch = branch
        self._number = number
        self._journal = branch.lead.hub.journal
        self._waiting: deque[bytes | None] = deque()
        self._output: list[bytes] = []
        self._answered = 0
        self._badge: Badge | None = None
        self._is_held = self._is_queued = self._is_answering = False
        self._is_done_reading = self._is_closing = self._may_have_changed = False
        self.session = Session(branch.lead.hub, self, HANDLERS, host)

    def arrive(self, arrival: Arrive) -> None:
        if not self.session.enter():
            return
        if arrival.badge is None:
            self._may_have_changed = True
            self._branch.note_news(self)
            self.take(arrival.unanswered)
        else:
            self.hold()
            self._branch.lead.keep(asyncio.create_task(self._carry_on(arrival, arrival.badge)))

    def depart(self) -> None:
        self.stop_reading()
        self.session.on_closed()

    def take(self, lines: Iterable[bytes | None]) -> None:
        self._waiting += lines
        self._ask_for_turn()

    def take_turn(self) -> None:
        self._is_queued = False
        if self._is_held or self._is_done_reading or not self._branch.lead.is_serving:
            return
        line = self._waiting.popleft()
        if line is None:
            self.session.on_overlong_line()
        else:
            self.session.on_line(line)
        if self.session.pending is None:
            self._journal.after(self._count_answer)
        else:
            self._is_answering = True
        self._ask_for_turn()

    def take_output(self) -> Output:
        # A session that has been dismissed no longer knows whether it was admitted.
        badge = self._new_badge() if self._may_have_changed and not self.session.has_left else None
        output = Output(
            self._number, b"".join(self._output), self._answered, badge, self._is_closing
        )
        self._output, self._answered, self._may_have_changed = [], 0, False
        return output

    def send(self, data: bytes) -> None:
        self._output.append(data)
        # Only a lone move leaves the badge as it was for certain, and that is most output.
        if not data.startswith(b'{"type":"moved"') or data.count(b"\n") > 1:
            self._may_have_changed = True
        self._branch.note_news(self)

    def hold(self) -> None:
        self._is_held = True

    def release(self) -> None:
        self._is_held = False
        if self._is_answering:
            self._is_answering = False
            self._journal.after(self._count_answer)
        self._ask_for_turn()

    def stop_reading(self) -> None:
        self._is_done_reading = True

    def close(self) -> None:
        self._is_done_reading = self._is_closing = True
        self._branch.note_news(self)

    def _ask_for_turn(self) -> None:
        if self._waiting and not (self._is_queued or self._is_held):
            self._is_queued = True
            self._branch.lead.backlog.add(self)

    def _count_answer(self, is_stored: bool) -> None:
        self._answered += 1
        self._branch.note_news(self)

    def _new_badge(self) -> Badge | None:
        session = self.session
        badge = Badge(
            session.player,
            session.token,
            [room.record.id for room in session.watching],
            session.is_admitted,
            session in session.hub.lobby.to_notify,
        )
        is_new, self._badge = badge != self._badge, badge
        return badge if is_new else None

    async def _carry_on(self, arrival: Arrive, badge: Badge) -> None:
        lines = await carry_on(self.session, badge, arrival.seen, arrival.unanswered)
        if lines:
            self._branch.link.send(Restate(self._number, lines))
        self._waiting.extendleft(reversed(lines))
        self.release()

"""A node's own clients. It keeps for each what it takes to carry on under another lead."""

import itertools
from collections import deque

import msgspec

from net.cluster.frames import AnyFrame, Arrive, Badge, Depart, Line, Output, Progress, Restate
from net.cluster.link import Link
from net.protocol.codec import MAX_LINE_BYTES, BadLine, decode_request, encode
from net.protocol.errors import Refused
from net.protocol.messages import Bye, Error
from net.protocol.requests import Hello, Register, SignIn
from net.server.connection import Connection
from net.server.limits import Limits, origin_of

_MOST_UNANSWERED = 128
_MOST_UNANSWERED_BYTES = 2 * MAX_LINE_BYTES


class _Gist(msgspec.Struct, gc=False):
    """What a line says of a game's progress. Only `game` and `moved` have `is_finished`."""

    game_id: str = ""
    ply: int = 0
    turn: str | None = None
    you: object = None
    is_finished: bool | None = None


_decode_gists = msgspec.json.Decoder(_Gist).decode_lines


def _names_a_player(line: bytes | None) -> bool:
    try:
        return line is not None and isinstance(decode_request(line), Hello | Register | SignIn)
    except BadLine:
        return False


class Relay:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.clients: dict[int, RelayedClient] = {}
        self.link: Link | None = None
        self._numbers = itertools.count()

    def admit(self, connection: Connection, host: str) -> bool:
        client = connection.handler = RelayedClient(self, next(self._numbers), connection, host)
        try:
            self.limits.count_connection(client.origin)
        except Refused as refusal:
            connection.send(encode(Error.of(refusal)))
            client.dismiss(refusal.reason, str(refusal))
            return False
        self.clients[client.number] = client
        self.send(client.arrival())
        return True

    def attach(self, link: Link) -> None:
        self.link = link
        for client in self.clients.values():
            if not client.is_over:
                link.send(client.arrival())

    def send(self, frame: AnyFrame) -> None:
        if self.link is not None:
            self.link.send(frame)

    def receive(self, frame: AnyFrame) -> None:
        if isinstance(frame, Output) and (client := self.clients.get(frame.client)):
            client.receive(frame)
        elif isinstance(frame, Restate) and (client := self.clients.get(frame.client)):
            client.restate(frame.lines)

    def dismiss_all(self, reason: str, message: str) -> None:
        for client in list(self.clients.values()):
            client.dismiss(reason, message)


class RelayedClient:
    def __init__(self, relay: Relay, number: int, connection: Connection, host: str) -> None:
        self.number = number
        self.origin = origin_of(host)
        self.is_over = False
        self._relay = relay
        self._connection = connection
        self._host = host
        self._badge: Badge | None = None
        self._watching: frozenset[str] = frozenset()
        self._seen: dict[str, Progress] = {}
        self._unanswered: deque[bytes | None] = deque()
        self._has_ended = self._is_held = False

    def arrival(self) -> Arrive:
        return Arrive(
            self.number, self._host, self._badge, dict(self._seen), list(self._unanswered)
        )

    def receive(self, output: Output) -> None:
        if output.badge is not None:
            self._badge, self._watching = output.badge, frozenset(output.badge.watching)
            self._seen = {
                game_id: progress
                for game_id, progress in self._seen.items()
                if progress.is_playing or game_id in self._watching
            }
        if output.lines:
            self._note_progress(output.lines)
            self._connection.send(output.lines)
        for _ in range(output.answered):
            self._unanswered.popleft()
        if output.is_last or (self._has_ended and not self._unanswered):
            self._close()
        elif self._is_held and not self._must_wait():
            self._is_held = False
            self._connection.release()

    def restate(self, lines: list[bytes | None]) -> None:
        for index, line in enumerate(lines):
            self._unanswered[index] = line

    def dismiss(self, reason: str, message: str) -> None:
        self._connection.send(encode(Bye(reason, message)))
        self._close()

    def on_line(self, line: bytes | None) -> None:
        self._unanswered.append(line)
        self._relay.send(Line(self.number, line))
        if self._must_wait():
            self._is_held = True
            self._connection.hold()

    def on_overlong_line(self) -> None:
        self.on_line(None)
        self._connection.stop_reading()

    def on_end(self) -> None:
        self._has_ended = True
        if not self._unanswered:
            self._close()

    def on_closed(self) -> None:
        self._depart()
        if self._relay.clients.pop(self.number, None):
            self._relay.limits.uncount_connection(self.origin)

    def _must_wait(self) -> bool:
        lines = self._unanswered
        return bool(lines) and (
            # What a player did before this node learned who they are could not be carried on.
            _names_a_player(lines[-1])
            or len(lines) >= _MOST_UNANSWERED
            or sum(map(len, filter(None, lines))) >= _MOST_UNANSWERED_BYTES
        )

    def _close(self) -> None:
        self._depart()
        self._connection.close()

    def _depart(self) -> None:
        if not self.is_over:
            self.is_over = True
            self._relay.send(Depart(self.number))

    def _note_progress(self, lines: bytes) -> None:
        seen = self._seen
        for gist in _decode_gists(lines):
            if gist.is_finished:
                seen.pop(gist.game_id, None)
            elif gist.is_finished is not None:
                known = seen.get(gist.game_id)
                is_playing = gist.you is not None or (known is not None and known.is_playing)
                # The answer to a retry speaks of an earlier move.
                is_news = known is None or gist.ply >= known.ply
                if is_news and (is_playing or gist.game_id in self._watching):
                    seen[gist.game_id] = Progress(gist.ply, gist.turn is not None, is_playing)

"""One client's conversation: who they are, and exactly one reply to each request, in order."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from game_core import IllegalMove, InvalidRules
from net.protocol.codec import MAX_LINE_BYTES, BadLine, decode_request, encode, with_id
from net.protocol.errors import Reason, Refused
from net.protocol.messages import Bye, Error, Farewell, Message
from net.protocol.requests import Hello, Help, Ping, Request, RequestId
from net.server.connection import Wire
from net.server.eager import start_eagerly
from net.server.hub import Hub
from net.server.journal import ANY_ROOM, storage_failed
from net.server.keyring import needs_server_password
from net.server.limits import origin_of
from net.server.lookalikes import name_keys
from net.server.outbox import Subject
from net.server.room import Room
from net.storage import PlayerRecord, StorageError, new_id

log = logging.getLogger("inarow")

GUEST_NAME = "guest"
_FINISHED_ROOMS_KEPT = 4
_TOO_QUIET = "No valid request came in time. Connect again, and send one sooner."

Handler = Callable[["Session", Any], Awaitable[None] | None]
"""Replies to one kind of request, or raises. It is a plain function unless it has to wait."""


class Session:
    __slots__ = (
        "_first_request_timer",
        "_handlers",
        "_has_left",
        "_is_closed",
        "_is_counted",
        "_lingering",
        "connection",
        "host",
        "hub",
        "name_keys",
        "origin",
        "pending",
        "player",
        "token",
        "watching",
    )

    def __init__(
        self,
        hub: Hub,
        connection: Wire,
        handlers: Mapping[type[Request], Handler],
        host: str,
    ) -> None:
        self.hub = hub
        self.connection = connection
        self.player = PlayerRecord(new_id(), GUEST_NAME, can_return=False)
        self.name_keys: tuple[str, ...] = ()
        self.host = host
        self.origin = origin_of(host)
        self.token: str | None = None
        self.watching: dict[Room, None] = {}
        self.pending: asyncio.Task[None] | None = None
        self._handlers = handlers
        self._lingering: tuple[Room, ...] = ()
        self._has_left = self._is_counted = self._is_closed = False
        self._first_request_timer: asyncio.TimerHandle | None = None
        hub.sessions.add(self)

    @property
    def has_left(self) -> bool:
        return self._has_left

    @property
    def is_admitted(self) -> bool:
        """Whether the client has made its first request, with any password that takes."""
        return self._first_request_timer is None

    def enter(self) -> bool:
        """Let the client in, or turn it away."""
        hub = self.hub
        if hub.bans.covers_host(self.host):
            self.dismiss_as_banned()
            return False
        try:
            hub.limits.count_connection(self.origin)
        except Refused as refusal:
            self._close_with_error(refusal)
            return False
        self._is_counted = True
        hub.audience.online[self.player.id] = self
        self._first_request_timer = asyncio.get_running_loop().call_later(
            hub.settings.first_request_timeout, self.dismiss, Farewell.TIMED_OUT, _TOO_QUIET
        )
        return True

    def reply(self, request: Request, message: Message, subject: Subject = None) -> None:
        self.reply_with_line(request, encode(message), subject)

    def reply_with_line(self, request: Request, line: bytes, subject: Subject = None) -> None:
        if request.id is not None:
            line = with_id(line, request.id)
        self.hub.journal.post(self.connection, line, subject, request)

    def reply_with_game(self, request: Request, room: Room) -> None:
        self.reply(request, self.hub.audience.game_view(room, room.mark_of(self.player.id)), room)

    def become(self, player: PlayerRecord, token: str | None) -> None:
        """Be that player from now on, in place of any other connection that was."""
        if self._has_left:
            return
        online = self.hub.audience.online
        older = online.get(player.id)
        if online.get(self.player.id) is self:
            del online[self.player.id]
        self.player, self.token, self.name_keys = player, token, name_keys(player.name)
        self._stop_first_request_timer()
        online[player.id] = self
        if older is not None and older is not self:
            older.dismiss(Farewell.REPLACED, "You have connected from somewhere else.")

    def watch(self, room: Room) -> None:
        if self._has_left:
            return
        self.watching[room] = room.watchers[self] = None
        if room.record.game.outcome is not None:
            self.hub.rooms.index(room)
            self.linger_in(room)

    def linger_in(self, room: Room) -> None:
        """Stay for the talk after a watched game, but only in the latest few."""
        rooms = (room, *(other for other in self._lingering if other is not room))
        self._lingering = rooms[:_FINISHED_ROOMS_KEPT]
        for oldest in rooms[_FINISHED_ROOMS_KEPT:]:
            self.unwatch(oldest)

    def unwatch(self, room: Room) -> None:
        if room in self.watching:
            del self.watching[room], room.watchers[self]
            self.hub.referee.release(room)

    def dismiss(self, reason: str, message: str) -> None:
        """Say why, and close the connection."""
        if not self._has_left:
            self.hub.journal.post(self.connection, encode(Bye(reason, message)))
            self.on_end()

    def dismiss_as_banned(self) -> None:
        self.dismiss(Farewell.BANNED, "You are banned from this server.")

    def on_line(self, line: bytes) -> None:
        hub = self.hub
        try:
            request = decode_request(line)
            if self._first_request_timer is not None or hub.is_stopping:
                self._check_may_ask(request)
            waiting = self._handlers[type(request)](self, request)
        except BadLine as bad:
            if not line.isspace():
                self._send_error(bad, bad.request_id)
        except Exception as error:
            self._refuse(request, error)
        else:
            if waiting is not None:
                self.pending = start_eagerly(self._see_through(request, waiting))
        if self.pending is not None:
            self.connection.hold()
        elif hub.journal.is_crowded:
            self.connection.hold()
            hub.journal.after(lambda _: self.connection.release())

    def on_overlong_line(self) -> None:
        message = f"A line may have {MAX_LINE_BYTES} bytes at most."
        self._close_with_error(Refused(Reason.LINE_TOO_LONG, message))

    def on_end(self) -> None:
        if not self._has_left:
            self.connection.stop_reading()
            self._leave()
            self.hub.journal.close_after_lines(self.connection)

    def on_closed(self) -> None:
        self._is_closed = True
        if not self._has_left:
            self._leave()
        self._give_up_place()

    def _give_up_place(self) -> None:
        # Hanging up on a request frees no place, or requests could pile up without limit.
        if self._is_closed and self.pending is None:
            self.hub.sessions.discard(self)
            if self._is_counted:
                self.hub.limits.uncount_connection(self.origin)

    def _check_may_ask(self, request: Request) -> None:
        if self.hub.is_stopping:
            raise Refused(Reason.SHUTTING_DOWN, "The server is stopping. Try again shortly.")
        # On a server with a password, only a `hello` that succeeds gets the client further.
        if self.hub.settings.password is None:
            self._stop_first_request_timer()
        elif not isinstance(request, Hello | Ping | Help):
            raise needs_server_password()

    def _stop_first_request_timer(self) -> None:
        if self._first_request_timer is not None:
            self._first_request_timer.cancel()
            self._first_request_timer = None

    def _send_error(self, refusal: Refused, request_id: RequestId = None) -> None:
        self.hub.tally.refusals[refusal.reason] += 1
        self.hub.journal.post(self.connection, with_id(encode(Error.of(refusal)), request_id))

    def _close_with_error(self, refusal: Refused) -> None:
        self._send_error(refusal)
        self.dismiss(refusal.reason, str(refusal))

    async def _see_through(self, request: Request, waiting: Awaitable[None]) -> None:
        try:
            await waiting
        except Exception as error:
            self._refuse(request, error)
        finally:
            has_waited, self.pending = self.pending is not None, None
            self._give_up_place()
        if self._has_left:
            # The request may have taken a seat after the client had gone.
            self._leave()
        elif has_waited:
            self.connection.release()

    def _refuse(self, request: Request, error: Exception) -> None:
        match error:
            case Refused():
                refusal = error
            case IllegalMove():
                refusal = Refused(error.reason, str(error))
            case InvalidRules():
                refusal = Refused(Reason.INVALID_RULES, str(error))
            case StorageError():
                log.error("storage could not be read: %s", error)
                refusal = storage_failed()
            case _:
                log.error("a %s request failed", type(request).__name__, exc_info=error)
                refusal = Refused(Reason.SERVER_BUG, "The server went wrong, and has logged it.")
        self.hub.tally.refusals[refusal.reason] += 1
        self.reply(request, Error.of(refusal), ANY_ROOM)

    def _leave(self) -> None:
        self._has_left = True
        self._stop_first_request_timer()
        hub = self.hub
        hub.lobby.to_notify.discard(self)
        for room in list(self.watching):
            self.unwatch(room)
        if hub.audience.online.get(self.player.id) is self:
            del hub.audience.online[self.player.id]
        for room in hub.rooms.of_player(self.player.id):
            if self.player.id not in hub.audience.online:
                hub.referee.note_presence(room)

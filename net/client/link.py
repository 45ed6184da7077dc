"""One TCP connection to a server: replies matched to requests, and a heartbeat."""

import asyncio
import itertools
import time
from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from net.client.errors import ConnectionLost, NetworkError
from net.protocol.codec import MAX_LINE_BYTES, decode_message, encode
from net.protocol.errors import Reason, Refused
from net.protocol.messages import AnyMessage, Bye, Error
from net.protocol.requests import Ping, Request, RequestId
from net.protocol.text import clean

_MAX_MESSAGE_BYTES = 1024 * 1024
_PASSWORD_QUEUE_SECONDS = 60

Reply = TypeVar("Reply")


class Link(asyncio.Protocol):
    """Passes each message through `receive`, in order. A reply is what that makes of it."""

    def __init__(self, receive: Callable[[AnyMessage], object], heartbeat_seconds: float) -> None:
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[ConnectionLost] = self._loop.create_future()
        self._receive = receive
        self._heartbeat_seconds = heartbeat_seconds
        self._ids = itertools.count(1)
        self._waiting: dict[RequestId, asyncio.Future[object]] = {}
        self._partial_line = b""
        self._heard_at = time.monotonic()
        self._pinged_at = 0.0
        self._slow_requests: set[RequestId] = set()

    @property
    def certificate(self) -> bytes:
        return bytes(self._transport.get_extra_info("ssl_object").getpeercert(binary_form=True))

    async def ask(self, request: Request, reply_type: type[Reply]) -> Reply:
        """Raises `Refused` or `ConnectionLost`."""
        if self.closed.done():
            raise self.closed.result()
        request_id = next(self._ids)
        line = encode(replace(request, id=request_id))
        if len(line) > MAX_LINE_BYTES:
            raise Refused(Reason.LINE_TOO_LONG, "That is too long to send.")
        reply = self._waiting[request_id] = self._loop.create_future()
        if getattr(request, "password", None) is not None:
            self._slow_requests.add(request_id)
        self._transport.write(line)
        if not isinstance(answer := await reply, reply_type):
            raise NetworkError("The server gave an answer that does not fit the request.")
        return answer

    def close(self, why: str = "The connection was closed.", reason: str | None = None) -> None:
        if self.closed.done():
            return
        self.closed.set_result(ConnectionLost(why, reason))
        self._heartbeat.cancel()
        self._transport.abort()
        for reply in self._waiting.values():
            if not reply.done():
                reply.set_exception(ConnectionLost(why, reason))
        self._waiting.clear()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._transport = transport
        self._heartbeat = self._loop.call_later(self._heartbeat_seconds, self._check_pulse)

    def connection_lost(self, exc: Exception | None) -> None:
        self.close("The connection to the server was lost.")

    def eof_received(self) -> None:
        self.connection_lost(None)

    def data_received(self, data: bytes) -> None:
        self._heard_at = time.monotonic()
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        if len(self._partial_line) > _MAX_MESSAGE_BYTES:
            self.close("The server sent an endless line.")
        for line in lines:
            if self.closed.done():
                return
            try:
                message = decode_message(line)
            except ValueError:
                self.close("That is not an inarow server: it answers in another language.")
                return
            if message is not None:
                self._deliver(message)

    def _deliver(self, message: AnyMessage) -> None:
        reply = self._waiting.get(message.id)
        if isinstance(message, Error):
            text = clean(message.message)
            if reply is not None and not reply.done():
                reply.set_exception(Refused(message.reason, text, retry_after=message.retry_after))
        elif isinstance(message, Bye):
            self.close(clean(message.message), message.reason)
        else:
            answer = self._receive(message)
            if reply is not None and not reply.done():
                reply.set_result(answer)
        self._waiting.pop(message.id, None)
        self._slow_requests.discard(message.id)

    def _check_pulse(self) -> None:
        now = time.monotonic()
        # Passwords queue for their hashes, and a ping is not answered ahead of its turn.
        is_queueing = self._slow_requests and now - self._heard_at < _PASSWORD_QUEUE_SECONDS
        if self._pinged_at > self._heard_at and not is_queueing:
            self.close("The server stopped answering.")
            return
        if now - self._heard_at >= self._heartbeat_seconds / 2:
            self._pinged_at = now
            self._transport.write(encode(Ping()))
        self._heartbeat = self._loop.call_later(self._heartbeat_seconds, self._check_pulse)

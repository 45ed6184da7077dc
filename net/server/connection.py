"""Bytes to lines and lines to bytes for one client, with both directions bounded.

A client that sends faster than it is served, or faster than it reads, is slowed by not being read.
"""

import asyncio
import logging
from collections import deque
from time import monotonic
from typing import Protocol, cast

from net.protocol.codec import MAX_LINE_BYTES

log = logging.getLogger("inarow")

TLS_HANDSHAKE_START = b"\x16\x03"
_READ_AHEAD_BYTES = 2 * MAX_LINE_BYTES
_SECONDS_PER_TURN = 0.002
_COSTLY_LINE_SECONDS = 0.0002
_QUEUEING_SECONDS = 1
_LINGER_SECONDS = 2
_LAST_OUTPUT_SECONDS = 30
_NO_PROTOCOL = asyncio.Protocol()


class LineHandler(Protocol):
    def on_line(self, line: bytes) -> None: ...

    def on_overlong_line(self) -> None: ...

    def on_end(self) -> None:
        """There will be no more lines. It may be told more than once."""

    def on_closed(self) -> None: ...


class Wire(Protocol):
    """What a session asks of its client's connection."""

    def send(self, data: bytes) -> None: ...

    def hold(self) -> None: ...

    def release(self) -> None: ...

    def stop_reading(self) -> None: ...

    def close(self) -> None: ...


class Waiter(Protocol):
    def take_turn(self) -> None: ...


class Backlog:
    """Connections with work waiting. They share a short slice of each turn of the loop."""

    def __init__(self) -> None:
        self.connections: set[Connection] = set()
        """All that are open, waiting or not."""
        self._queue: deque[Waiter] = deque()
        self._is_scheduled = False

    def add(self, waiter: Waiter) -> None:
        self._queue.append(waiter)
        self._schedule()

    def _schedule(self) -> None:
        if self._queue and not self._is_scheduled:
            self._is_scheduled = True
            asyncio.get_running_loop().call_soon(self._serve)

    def _serve(self) -> None:
        deadline = monotonic() + _SECONDS_PER_TURN
        try:
            while self._queue and monotonic() < deadline:
                self._queue.popleft().take_turn()
        finally:
            self._is_scheduled = False
            self._schedule()


class Connection(asyncio.Protocol):
    """Takes over from the streams of `start_server`, where each line costs a task switch."""

    __slots__ = (
        "_at_eof",
        "_backlog",
        "_close_timer",
        "_is_congested",
        "_is_done_reading",
        "_is_held",
        "_is_idle",
        "_is_queued",
        "_max_output",
        "_queues_until",
        "_streams",
        "_unread",
        "handler",
        "transport",
    )
    handler: LineHandler

    def __init__(self, streams: asyncio.StreamWriter, backlog: Backlog, max_output: int) -> None:
        self.transport = cast(asyncio.Transport, streams.transport)
        # A StreamWriter closes its transport when it is collected, so it has to stay. Made anew,
        # it lets go of its reader and their protocol, which are a third of a client's memory.
        loop = asyncio.get_running_loop()
        asyncio.StreamWriter.__init__(streams, self.transport, _NO_PROTOCOL, None, loop)
        self._streams = streams
        backlog.connections.add(self)
        self._backlog = backlog
        self._max_output = max_output
        self._unread = bytearray()
        self._queues_until = 0.0
        self._close_timer: asyncio.TimerHandle | None = None
        self._at_eof = self._is_done_reading = False
        self._is_held = self._is_queued = self._is_congested = False
        self._is_idle = True
        """Whether nothing stands between the next line and the handler."""

    def send(self, data: bytes) -> None:
        transport = self.transport
        if transport.is_closing() or self._close_timer is not None:
            return
        if self._is_congested and transport.get_write_buffer_size() > self._max_output:
            log.warning("dropped a client that was not reading")
            transport.abort()
        else:
            transport.write(data)

    def hold(self) -> None:
        """Keep further lines back until `release`, so that replies stay in request order."""
        self._is_held, self._is_idle = True, False

    def release(self) -> None:
        self._is_held = False
        self._ask_for_turn()

    def stop_reading(self) -> None:
        """Hand over no more lines."""
        self._is_done_reading = True
        self.hold()
        self._unread.clear()

    def close(self) -> None:
        """Close once what was sent has gone out, or has had its chance."""
        self.stop_reading()
        transport = self.transport
        if transport.is_closing() or self._close_timer is not None:
            return
        if not self._at_eof or transport.get_write_buffer_size():
            seconds = _LAST_OUTPUT_SECONDS if self._at_eof else _LINGER_SECONDS
            self._close_timer = asyncio.get_running_loop().call_later(seconds, transport.abort)
        if self._at_eof:
            transport.close()
            return
        # Closing over unread input sends a reset, which could destroy our last lines. So
        # close our half only, and discard input until the client closes the other.
        try:
            transport.write_eof()
            transport.resume_reading()
        except OSError:
            transport.abort()

    def take_turn(self) -> None:
        """Hand over one waiting line."""
        self._is_queued = False
        if self._is_held or self._is_congested:
            return
        unread = self._unread
        end = unread.find(b"\n", 0, MAX_LINE_BYTES + 2) + 1
        if not end and len(unread) <= MAX_LINE_BYTES + 1:
            self._await_more_bytes()
            return
        line = bytes(unread[:end])
        del unread[:end]
        if not end or len(line.rstrip(b"\r\n")) > MAX_LINE_BYTES:
            self.handler.on_overlong_line()
        else:
            self._hand_over(line)
        self._ask_for_turn()

    def data_received(self, data: bytes) -> None:
        # Nearly every read is exactly one line.
        if self._is_idle and data.find(b"\n", 0, MAX_LINE_BYTES) == len(data) - 1:
            self._hand_over(data)
        elif not self._is_done_reading:
            if not self._unread and data.startswith(TLS_HANDSHAKE_START):
                # Answer at once, or a TLS client would wait here for its time-out.
                data += b"\n"
            self._unread += data
            self._is_idle = False
            if len(self._unread) > _READ_AHEAD_BYTES:
                self.transport.pause_reading()
            self._ask_for_turn()

    def eof_received(self) -> bool:
        self._at_eof = True
        if self._close_timer is not None:
            return False
        if self._unread:
            self._unread += b"\n"
        self._ask_for_turn()
        return True

    def pause_writing(self) -> None:
        self._is_congested, self._is_idle = True, False

    def resume_writing(self) -> None:
        self._is_congested = False
        self._ask_for_turn()

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop_reading()
        if self._close_timer is not None:
            self._close_timer.cancel()
        self._backlog.connections.discard(self)
        self.handler.on_closed()
        del self.handler

    def _hand_over(self, line: bytes) -> None:
        started = monotonic()
        self.handler.on_line(line)
        # After a costly request the next ones queue, so that others' moves get ahead of them.
        if monotonic() - started > _COSTLY_LINE_SECONDS:
            self._queues_until, self._is_idle = started + _QUEUEING_SECONDS, False

    def _ask_for_turn(self) -> None:
        if self._is_done_reading:
            self._is_held = True
        elif not (self._is_queued or self._is_held):
            if self._unread or self._at_eof:
                self._is_queued = True
                self._backlog.add(self)
            else:
                self._await_more_bytes()

    def _await_more_bytes(self) -> None:
        if self._at_eof:
            self.handler.on_end()
        elif not self.transport.is_closing():
            is_slowed = self._is_congested or monotonic() < self._queues_until
            self._is_idle = not (self._unread or is_slowed)
            self.transport.resume_reading()

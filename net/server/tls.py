"""TLS between a socket and its `Connection`.

The loop's own TLS would hide a client until its handshake ends, so stalled ones would escape every
limit. It also takes 256 KB a connection on the standard loop, and cannot tell a plain client why
it is being turned away.
"""

import asyncio
import ssl
from contextlib import suppress

from net.protocol.codec import encode
from net.protocol.messages import Bye, Farewell
from net.server.connection import TLS_HANDSHAKE_START, Backlog, Connection

# A memory buffer never shrinks, so nothing larger than one TLS record is put in it.
_RECORD_BYTES = 16 * 1024
_WANTS_TLS = encode(Bye(Farewell.TLS_REQUIRED, "That port wants TLS. Connect with tls://."))


class TlsLayer(asyncio.Protocol, asyncio.Transport):
    """The protocol of the socket's transport, and the transport of the connection."""

    connection: Connection

    def __init__(
        self,
        transport: asyncio.Transport,
        context: ssl.SSLContext,
        backlog: Backlog,
        timeout: float,
    ) -> None:
        self._transport = transport
        self._backlog = backlog
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._has_heard = self._is_ending = False
        self._early_output = b""
        self._handshake_timer: asyncio.TimerHandle | None = asyncio.get_running_loop().call_later(
            timeout, transport.abort
        )

    def data_received(self, data: bytes) -> None:
        if self._handshake_timer is None:
            self._decrypt(data)
        elif self._has_heard or data[0] == TLS_HANDSHAKE_START[0]:
            # A handshake is the costliest thing a stranger can ask for, so it waits its turn.
            self._has_heard = True
            self._incoming.write(data)
            self._transport.pause_reading()
            self._backlog.add(self)
        else:
            self._transport.write(_WANTS_TLS)
            self._transport.close()

    def take_turn(self) -> None:
        if self._transport.is_closing() or self._handshake_timer is None:
            return
        self._transport.resume_reading()
        try:
            self._tls.do_handshake()
        except ssl.SSLWantReadError:
            self._flush()
        except ssl.SSLError:
            self._transport.abort()
        else:
            self._handshake_timer.cancel()
            self._handshake_timer = None
            self._flush()
            self.write(self._early_output)
            if self._is_ending:
                self.write_eof()
            self._decrypt(b"")

    def eof_received(self) -> bool:
        return self._handshake_timer is None and self.connection.eof_received()

    def pause_writing(self) -> None:
        self.connection.pause_writing()

    def resume_writing(self) -> None:
        self.connection.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._handshake_timer is not None:
            self._handshake_timer.cancel()
        self.connection.connection_lost(exc)
        del self.connection

    def write(self, data: bytes) -> None:  # type: ignore[override]
        if self._handshake_timer is not None:
            self._early_output += data
            return
        try:
            for start in range(0, len(data), _RECORD_BYTES):
                self._tls.write(data[start : start + _RECORD_BYTES])
                self._flush()
        except ssl.SSLError:
            self._transport.abort()

    def write_eof(self) -> None:
        self._is_ending = True
        if self._handshake_timer is None and not self._transport.is_closing():
            with suppress(ssl.SSLError):
                self._tls.unwrap()
            self._flush()

    def close(self) -> None:
        self.write_eof()
        self._transport.close()

    def abort(self) -> None:
        self._transport.abort()

    def is_closing(self) -> bool:
        return self._transport.is_closing()

    def pause_reading(self) -> None:
        self._transport.pause_reading()

    def resume_reading(self) -> None:
        self._transport.resume_reading()

    def get_write_buffer_size(self) -> int:
        return self._transport.get_write_buffer_size()

    def _decrypt(self, data: bytes) -> None:
        if self._is_ending:
            return
        try:
            for start in range(0, len(data) or 1, _RECORD_BYTES):
                self._incoming.write(data[start : start + _RECORD_BYTES])
                while self._incoming.pending and (plain := self._read_record()) is not None:
                    if plain:
                        self.connection.data_received(plain)
                    else:
                        self.connection.eof_received()
                        self._is_ending = True
                        return
        except ssl.SSLError:
            self._transport.abort()

    def _read_record(self) -> bytes | None:
        """Empty once the client has closed, and None if the record is not all here yet."""
        try:
            return self._tls.read(_RECORD_BYTES)
        except ssl.SSLWantReadError:
            return None

    def _flush(self) -> None:
        if self._outgoing.pending and not self._transport.is_closing():
            self._transport.write(self._outgoing.read())

"""The connection between a node and the lead: one write per turn of the loop, for all clients.

Both ends present the certificate that only the database's users can read, and accept no other.
"""

import asyncio
import logging
import ssl
import time
from collections.abc import Callable

import msgspec

from net.cluster.frames import AnyFrame
from net.protocol.address import Address
from net.server.certificate import pem_file

log = logging.getLogger("inarow")

SILENCE_SECONDS = 3
_BEAT_SECONDS = 0.5
_LENGTH_BYTES = 4
_MOST_UNSENT_BYTES = 256 * 1024 * 1024

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[AnyFrame]).decode


def link_context(pem: bytes, *, is_lead: bool) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if is_lead else ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_REQUIRED
    with pem_file(pem) as path:
        context.load_cert_chain(path)
        context.load_verify_locations(path)
    return context


async def open_link(address: Address, context: ssl.SSLContext, link: "Link") -> None:
    """Raises OSError."""
    loop = asyncio.get_running_loop()
    async with asyncio.timeout(1):
        await loop.create_connection(lambda: link, address.host, address.port, ssl=context)


class Link(asyncio.Protocol):
    def __init__(self, on_frame: Callable[[AnyFrame], None], on_closed: Callable[[], None]) -> None:
        self.is_open = False
        self._on_frame = on_frame
        self._on_closed = on_closed
        self._loop = asyncio.get_running_loop()
        self._outgoing: list[AnyFrame] = []
        self._incoming = bytearray()
        self._heard_at = time.monotonic()

    def send(self, frame: AnyFrame) -> None:
        if not self._outgoing:
            self._loop.call_soon(self.flush)
        self._outgoing.append(frame)

    def flush(self) -> None:
        body, self._outgoing = _encode(self._outgoing), []
        if self.is_open and not self._transport.is_closing():
            self._transport.write(len(body).to_bytes(_LENGTH_BYTES) + body)

    def close(self) -> None:
        """Send what is waiting, and hear nothing more."""
        if self.is_open:
            self.flush()
            self._transport.close()
            self.connection_lost(None)

    def abort(self) -> None:
        if self.is_open:
            self._transport.abort()
            self.connection_lost(None)

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._transport = transport
        self.is_open = True
        self._beat()

    def connection_lost(self, exc: Exception | None) -> None:
        if self.is_open:
            self.is_open = False
            self._timer.cancel()
            self._on_closed()

    def data_received(self, data: bytes) -> None:
        self._heard_at = time.monotonic()
        incoming = self._incoming
        incoming += data
        while self.is_open and len(incoming) >= _LENGTH_BYTES:
            end = _LENGTH_BYTES + int.from_bytes(incoming[:_LENGTH_BYTES])
            if len(incoming) < end:
                return
            frames = _decode(incoming[_LENGTH_BYTES:end])
            del incoming[:end]
            for frame in frames:
                self._on_frame(frame)

    def _beat(self) -> None:
        self._timer = self._loop.call_later(_BEAT_SECONDS, self._beat)
        if self._transport.is_closing():
            return
        is_silent = time.monotonic() - self._heard_at > SILENCE_SECONDS
        if is_silent or self._transport.get_write_buffer_size() > _MOST_UNSENT_BYTES:
            log.warning("a link between nodes has stalled")
            self.abort()
        else:
            self.flush()

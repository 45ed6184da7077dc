"""The side of a server that clients meet: its ports, its TLS and its connections."""

import asyncio
import socket
import ssl
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, Self, cast

from net.protocol.address import Address
from net.server import sockets
from net.server.advertising import advertised_address
from net.server.bans import Networks
from net.server.connection import Backlog, Connection
from net.server.limits import SPARE_CONNECTIONS
from net.server.proxy_protocol import HeaderReader
from net.server.settings import Settings, StartupError
from net.server.tls import TlsLayer

if TYPE_CHECKING:
    from net.server.hub import Hub

_FAREWELL_SECONDS = 2


class Frontage(ABC):
    """`server = await Server.start(settings)`, and in the end `await server.stop()`."""

    port: int
    address: Address
    """Where others should connect, with the fingerprint to expect."""
    local_address: Address
    """Where a client on this machine can connect."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.urls: list[str] = []
        self.metrics_url: str | None = None
        self.fingerprint: str | None = None
        self._backlog = Backlog()
        self._cleanup = AsyncExitStack()
        self._is_stopping = False
        self._tls: ssl.SSLContext | None = None
        try:
            self._proxies = Networks.parse(settings.proxies or "")
        except ValueError as error:
            raise StartupError(f"--proxies: {error}") from None

    @classmethod
    async def start(cls, settings: Settings) -> Self:
        """Raises `StartupError`."""
        server = cls(settings)
        try:
            await server._start()
        except BaseException:
            await server.stop()
            raise
        return server

    async def stop(self) -> None:
        """Tell the clients, store what is left, and let go of the ports and the storage."""
        self._is_stopping = True
        await self._cleanup.aclose()

    @property
    @abstractmethod
    def hub(self) -> "Hub | None":
        """The rooms, if they are in this process."""

    @property
    @abstractmethod
    def connections(self) -> int:
        """How many clients have been let in."""

    @property
    @abstractmethod
    def trouble(self) -> str | None:
        """Why games cannot be played here just now."""

    @abstractmethod
    async def _start(self) -> None:
        """Call `_bind`, and then, once ready for clients, `_open_doors`."""

    @abstractmethod
    def _admit(self, connection: Connection, host: str) -> bool:
        """Give the connection its handler, and say whether the client was let in."""

    def _bind(self, tls: tuple[ssl.SSLContext, str] | None) -> None:
        settings = self.settings
        self._tls, self.fingerprint = tls or (None, None)
        hosts = sockets.ANYWHERE if settings.public else sockets.LOOPBACK
        self._main_sockets = self._listen(hosts, settings.port)
        self._local_sockets = self._listen(sockets.LOOPBACK, settings.local_port)
        self._metrics_sockets = self._listen([settings.metrics_host], settings.metrics_port)
        self.port = self._main_sockets[0].getsockname()[1]
        self.address = advertised_address(settings, self.port, self.fingerprint)
        self.local_address = Address(
            "127.0.0.1", self.port, self.address.scheme, self.address.fingerprint
        )

    async def _open_doors(self) -> None:
        for listener in self._metrics_sockets:
            from net.server.metrics import Metrics

            self.metrics_url = f"http://{await self._serve(listener, Metrics(self).answer)}"
        for listener in self._main_sockets:
            address = await self._serve(listener, self._accept_on_main_port)
            self.urls.append(f"{'tls' if self._tls else 'tcp'}://{address}")
        for listener in self._local_sockets:
            self.urls.append(f"tcp://{await self._serve(listener, self._accept_on_local_port)}")

    async def _see_clients_out(self) -> None:
        """Give those who have been told `bye` a moment to read it."""
        connections = self._backlog.connections
        for _ in range(_FAREWELL_SECONDS * 100):
            if not connections:
                return
            await asyncio.sleep(0.01)
        for connection in list(connections):
            connection.transport.abort()

    def _listen(self, hosts: Sequence[str], port: int | None) -> list[socket.socket]:
        listeners = [] if port is None else sockets.listen(hosts, port)
        return [self._cleanup.enter_context(listener) for listener in listeners]

    async def _serve(self, listener: socket.socket, on_client: Callable[..., Any]) -> Address:
        address = Address(*listener.getsockname()[:2])
        server = await asyncio.start_server(on_client, sock=listener, backlog=sockets.BACKLOG)
        self._cleanup.callback(server.close)
        return address

    def _accept_on_local_port(self, _: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._take_over(writer, None)

    def _accept_on_main_port(self, _: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        take_over = partial(self._take_over, writer, self._tls)
        if (
            self._proxies
            and (peer := writer.get_extra_info("peername"))
            and peer[0] in self._proxies
        ):
            transport = cast(asyncio.Transport, writer.transport)
            transport.set_protocol(
                HeaderReader(transport, self.settings.handshake_timeout, take_over)
            )
        else:
            take_over()

    def _take_over(
        self,
        writer: asyncio.StreamWriter,
        tls: ssl.SSLContext | None,
        host: str | None = None,
        first_bytes: bytes = b"",
    ) -> None:
        transport = cast(asyncio.Transport, writer.transport)
        peer = transport.get_extra_info("peername")
        if peer is None or self._is_stopping:
            transport.abort()
            return
        being_turned_away = len(self._backlog.connections) - self.connections
        connection = Connection(writer, self._backlog, self.settings.max_output)
        protocol: asyncio.Protocol = connection
        if tls is not None:
            layer = TlsLayer(transport, tls, self._backlog, self.settings.handshake_timeout)
            layer.connection, connection.transport, protocol = connection, layer, layer
        transport.set_protocol(protocol)
        if not self._admit(connection, host or peer[0]) and being_turned_away >= SPARE_CONNECTIONS:
            transport.abort()
        elif first_bytes:
            protocol.data_received(first_bytes)

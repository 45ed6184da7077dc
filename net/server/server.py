"""A server's life: taking its folder, listening, and stopping without losing anything."""

import asyncio
import logging
import socket
import ssl
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import Any, cast

from net.protocol.address import Address
from net.protocol.messages import Farewell
from net.server import sockets
from net.server.advertising import advertised_address
from net.server.bans import Bans
from net.server.connection import Backlog, Connection
from net.server.control import Control
from net.server.folder import DATABASE_NAME, take_folder
from net.server.handlers import HANDLERS
from net.server.hub import Hub
from net.server.limits import SPARE_CONNECTIONS
from net.server.lookalikes import name_keys
from net.server.session import GUEST_NAME, Session
from net.server.settings import Settings, StartupError
from net.server.tls import TlsLayer
from net.storage import StorageError, Store

log = logging.getLogger("inarow")

_FAREWELL_SECONDS = 2


class Server:
    """`server = await Server.start(settings)`, and in the end `await server.stop()`."""

    hub: Hub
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

    @staticmethod
    async def start(settings: Settings) -> "Server":
        """Raises `StartupError`."""
        server = Server(settings)
        try:
            await server._start()
        except BaseException:
            await server.stop()
            raise
        return server

    async def stop(self) -> None:
        """Tell the clients, store what is left, and let go of the port and the folder."""
        await self._cleanup.aclose()

    async def _start(self) -> None:
        settings = self.settings
        if settings.data is not None:
            self._cleanup.enter_context(take_folder(settings.data))
        tls = None
        if settings.uses_tls:
            from net.server.certificate import load_tls

            tls, self.fingerprint = load_tls(settings)
        main = self._listen(
            sockets.ANYWHERE if settings.public else sockets.LOOPBACK, settings.port
        )
        local = self._listen(sockets.LOOPBACK, settings.local_port)
        metrics = self._listen([settings.metrics_host], settings.metrics_port)
        self.port = main[0].getsockname()[1]
        self.address = advertised_address(settings, self.port, self.fingerprint)
        self.local_address = Address(
            "127.0.0.1", self.port, self.address.scheme, self.address.fingerprint
        )

        await self._load()
        if settings.data is not None:
            await self._serve_operator()
        for listener in metrics:
            from net.server.metrics import Metrics

            self.metrics_url = f"http://{await self._serve(listener, Metrics(self.hub).answer)}"
        for listener in (*main, *local):
            context = tls if listener in main else None
            address = await self._serve(listener, partial(self._accept, context))
            self.urls.append(f"{'tls' if context else 'tcp'}://{address}")

    def _listen(self, hosts: Sequence[str], port: int | None) -> list[socket.socket]:
        listeners = [] if port is None else sockets.listen(hosts, port)
        return [self._cleanup.enter_context(listener) for listener in listeners]

    async def _load(self) -> None:
        path = self.settings.data and self.settings.data / DATABASE_NAME
        try:
            store = await Store.open(path)
            self._cleanup.push_async_callback(store.close)
            records, bans = await store.unfinished_games(), Bans(await store.bans())
        except (StorageError, OSError) as error:
            raise StartupError(f"Cannot open the database {path}: {error}.") from None
        # This reads the table of look-alikes, which the first `hello` should not wait for.
        name_keys(GUEST_NAME)
        hub = self.hub = Hub(self.settings, store, self.address, bans)
        self._cleanup.push_async_callback(self._wind_down)
        for record in records:
            hub.referee.wake(record)
        log.info("started, with %d unfinished games", len(records))

    async def _serve_operator(self) -> None:
        assert self.settings.data is not None
        try:
            self._cleanup.callback((await Control(self.hub).serve(self.settings.data)).close)
        except OSError as error:
            raise StartupError(f"Cannot make a socket in {self.settings.data}: {error}.") from None

    async def _serve(self, listener: socket.socket, on_client: Callable[..., Any]) -> Address:
        address = Address(*listener.getsockname()[:2])
        server = await asyncio.start_server(on_client, sock=listener, backlog=sockets.BACKLOG)
        self._cleanup.callback(server.close)
        return address

    def _accept(
        self, tls: ssl.SSLContext | None, _: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        hub, transport = self.hub, cast(asyncio.Transport, writer.transport)
        peer = transport.get_extra_info("peername")
        being_turned_away = len(hub.sessions) - hub.limits.connections
        if peer is None or hub.is_stopping:
            transport.abort()
            return
        connection = Connection(transport, self._backlog, self.settings.max_output)
        if tls is None:
            transport.set_protocol(connection)
        else:
            layer = TlsLayer(transport, tls, self._backlog, self.settings.handshake_timeout)
            layer.connection, connection.transport = connection, layer
            transport.set_protocol(layer)
        session = connection.handler = Session(hub, connection, HANDLERS, writer, peer[0])
        if not session.enter() and being_turned_away >= SPARE_CONNECTIONS:
            transport.abort()

    async def _wind_down(self) -> None:
        hub = self.hub
        hub.is_stopping = True
        await hub.referee.stop()
        if pending := [session.pending for session in hub.sessions if session.pending]:
            for late in (await asyncio.wait(pending, timeout=_FAREWELL_SECONDS))[1]:
                late.cancel()
        for session in list(hub.sessions):
            session.dismiss(Farewell.SHUTTING_DOWN, "The server is stopping. Your games are kept.")
        await hub.journal.settled()
        for _ in range(_FAREWELL_SECONDS * 100):
            if not hub.sessions:
                break
            await asyncio.sleep(0.01)
        for session in list(hub.sessions):
            session.connection.transport.abort()
        await hub.journal.stop()
        await hub.keyring.close()
        hub.uptime.stop()
        log.info("stopped")

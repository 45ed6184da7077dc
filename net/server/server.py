"""A server's life: taking its folder, listening, and stopping without losing anything."""

import asyncio
import logging
import socket
from contextlib import AsyncExitStack
from pathlib import Path
from typing import cast

from net.private_files import make_folder, try_lock
from net.server import sockets
from net.server.connection import Backlog, Connection
from net.server.handlers import HANDLERS
from net.server.hub import Hub
from net.server.room import Room
from net.server.session import Session
from net.server.settings import Settings, StartupError
from net.storage import StorageError, Store

log = logging.getLogger("inarow")

DATABASE_NAME = "games.sqlite3"
_FAREWELL_SECONDS = 2


class Server:
    """`server = await Server.start(settings)`, and in the end `await server.stop()`."""

    hub: Hub
    port: int

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.urls: list[str] = []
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
        folder = self.settings.data
        if folder is not None:
            self._take_folder(folder)
        listening = sockets.listen(sockets.LOOPBACK, self.settings.port)
        for listener in listening:
            self._cleanup.callback(listener.close)
        self.port = listening[0].getsockname()[1]
        await self._load(folder and folder / DATABASE_NAME)
        for listener in listening:
            await self._serve(listener)

    def _take_folder(self, folder: Path) -> None:
        try:
            make_folder(folder)
            lock = try_lock(folder / "lock")
        except OSError as error:
            raise StartupError(f"Cannot write to the folder {folder}: {error.strerror}.") from None
        if lock is None:
            raise StartupError(f"Another server is using {folder}. Choose another with --data.")
        self._cleanup.callback(lock.close)

    async def _load(self, path: Path | None) -> None:
        try:
            store = await Store.open(path)
            self._cleanup.push_async_callback(store.close)
            records = await store.unfinished_games()
        except (StorageError, OSError) as error:
            raise StartupError(f"Cannot open the database {path}: {error}.") from None
        hub = self.hub = Hub(self.settings, store)
        self._cleanup.push_async_callback(self._wind_down)
        for record in records:
            hub.referee.reopen(Room(record, hub.uptime.now_ms()))
        if records:
            log.info("%d unfinished games are waiting for their players", len(records))

    async def _serve(self, listener: socket.socket) -> None:
        host, port = listener.getsockname()[:2]
        server = await asyncio.start_server(self._accept, sock=listener, backlog=sockets.BACKLOG)
        self._cleanup.callback(server.close)
        self.urls.append(f"tcp://[{host}]:{port}" if ":" in host else f"tcp://{host}:{port}")

    def _accept(self, _: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        transport = cast(asyncio.Transport, writer.transport)
        connection = Connection(transport, self._backlog, self.settings.max_output)
        connection.handler = Session(self.hub, connection, HANDLERS, writer)
        transport.set_protocol(connection)

    async def _wind_down(self) -> None:
        hub = self.hub
        hub.is_stopping = True
        hub.referee.stop()
        await asyncio.gather(*(session.pending for session in hub.sessions if session.pending))
        for session in list(hub.sessions):
            session.dismiss("shutting_down", "The server is stopping. Your games are kept.")
        await hub.journal.settled()
        for _ in range(_FAREWELL_SECONDS * 100):
            if not hub.sessions:
                break
            await asyncio.sleep(0.01)
        for session in list(hub.sessions):
            session.connection.transport.abort()
        await hub.journal.stop()
        hub.uptime.stop()

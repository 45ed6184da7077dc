"""A single server's life: taking its folder, loading its games, and stopping with nothing lost."""

import logging

from net.protocol.messages import Farewell
from net.server.connection import Connection
from net.server.control import Control
from net.server.folder import DATABASE_NAME, own_certificate, take_folder
from net.server.frontage import Frontage
from net.server.handlers import HANDLERS
from net.server.hub import Hub
from net.server.session import Session
from net.server.settings import StartupError
from net.storage import StorageError, Store

log = logging.getLogger("inarow")


class Server(Frontage):
    @property
    def hub(self) -> Hub:
        return self._hub

    @property
    def connections(self) -> int:
        return self._hub.limits.connections

    @property
    def trouble(self) -> str | None:
        return self._hub.trouble

    async def _start(self) -> None:
        settings, folder = self.settings, self.settings.data
        if folder is not None:
            self._cleanup.enter_context(take_folder(folder))
        if settings.uses_tls:
            from net.server.certificate import load_tls

            self._bind(load_tls(settings.cert or own_certificate(folder), settings.key))
        else:
            self._bind(None)
        path = folder and folder / DATABASE_NAME
        try:
            store = await Store.open(path)
            self._cleanup.push_async_callback(store.close)
            self._hub = await Hub.load(settings, store, self.address)
        except (StorageError, OSError) as error:
            raise StartupError(f"Cannot open the database {path}: {error}.") from None
        self._cleanup.push_async_callback(self._wind_down)
        if folder is not None:
            try:
                self._cleanup.callback((await Control(self._hub).serve(folder)).close)
            except OSError as error:
                raise StartupError(f"Cannot make a socket in {folder}: {error}.") from None
        await self._open_doors()

    def _admit(self, connection: Connection, host: str) -> bool:
        session = connection.handler = Session(self._hub, connection, HANDLERS, host)
        return session.enter()

    async def _wind_down(self) -> None:
        await self._hub.stop_changing()
        for session in list(self._hub.sessions):
            session.dismiss(Farewell.SHUTTING_DOWN, "The server is stopping. Your games are kept.")
        await self._hub.journal.settled()
        await self._see_clients_out()
        await self._hub.close()
        log.info("stopped")

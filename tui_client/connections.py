"""A session's links to servers, and the servers that it runs itself. No urwid here."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Literal

from net.client import Address, Client, Event, Identity, NobodyListening, Status
from net.protocol.address import short_fingerprint
from tui_client import admission
from tui_client.admission import Asker
from tui_client.hosting import HostedServer
from tui_client.intents import Host, Intent, Quick
from tui_client.offline import OfflineServer

Wish = Intent | Literal["records"] | None
"""What a connection is for, which decides whether a missing server is started."""


class Connections:
    def __init__(self, identity: Identity, hear: Callable[[Client, Event], None]) -> None:
        self.offline: OfflineServer | None = None
        self._identity = identity
        self._hear = hear
        # By host and port: an address gains its scheme once it has been reached.
        self._clients: dict[str, Client] = {}
        self._hosted: list[HostedServer] = []
        self._connecting = asyncio.Lock()
        # A lock of its own, so that a server that does not answer cannot hold up offline play.
        self._going_offline = asyncio.Lock()

    @property
    def is_hosting(self) -> bool:
        return any(server.is_running for server in self._hosted)

    @property
    def connected(self) -> list[Client]:
        clients = [*self._clients.values(), *([self.offline.client] if self.offline else [])]
        return [client for client in clients if client.status is Status.CONNECTED]

    def client_of(self, address: Address) -> Client | None:
        return self._clients.get(str(address))

    def hosted_games_without(self, own_ids: Collection[str]) -> int:
        return sum(server.games_without(own_ids) for server in self._hosted)

    async def go_offline(self, name: str, labels: Sequence[str] = ()) -> OfflineServer:
        async with self._going_offline:
            if self.offline is None:
                self.offline = await OfflineServer.start(name, labels, self._hear)
            return self.offline

    async def reach(
        self, address: Address, name: str, asker: Asker, wish: Wish, may_host: bool
    ) -> Client:
        """With `may_host`, a missing server on this machine is started, if there is a need."""
        async with self._connecting:
            for client in self.connected:
                if _is_same(address, client.address):
                    return client
            old = self.client_of(address)
            client = Client(address, name=name, identity=self._identity, patience_seconds=None)
            client.on_event = partial(self._hear, client)
            if isinstance(wish, Host) and wish.public:
                server = HostedServer(address.port, public=True, advertise=wish.advertise)
                client.address = await self._start(server)
            try:
                await admission.connect(client, asker)
            except NobodyListening:
                if not may_host or (missing := self._server_to_start(address, wish)) is None:
                    raise
                client.address = await self._start(missing)
                await admission.connect(client, asker)
            self._clients[str(address)] = client
            if old is not None:
                await old.close()
            return client

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()
        for server in self._hosted:
            await server.stop()
        if self.offline is not None:
            await self.offline.stop()

    def _server_to_start(self, address: Address, wish: Wish) -> HostedServer | None:
        if address.host != Address().host:
            return None
        if left := HostedServer.with_games_of(self._identity, address.port):
            return left
        if wish == "records":
            return HostedServer.with_records_of(self._identity, address.port)
        return HostedServer(address.port) if isinstance(wish, Host | Quick) else None

    async def _start(self, server: HostedServer) -> Address:
        self._hosted.append(server)
        return await server.start()


def _is_same(wanted: Address, reached: Address) -> bool:
    if wanted.fingerprint:
        return reached.fingerprint == short_fingerprint(wanted.fingerprint)
    return str(wanted) == str(reached) and wanted.scheme in (None, reached.scheme)

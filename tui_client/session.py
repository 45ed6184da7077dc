"""One run of the client: who the player is, their servers and their games. No urwid here."""

import asyncio
from collections.abc import Callable
from functools import partial

from game_core import IllegalMove
from net.client import (
    Address,
    Client,
    Event,
    Identity,
    NetworkError,
    NobodyListening,
    Refused,
    RemoteGame,
    Status,
)
from net.protocol.address import short_fingerprint
from net.protocol.messages import Chat
from tui_client import admission
from tui_client.admission import Asker, Declined
from tui_client.hosting import HostedServer
from tui_client.intents import Host, Intent, Join, Options, labels_of, room_label
from tui_client.table import Table

TROUBLES = (Refused, NetworkError, IllegalMove, Declined, OSError)
"""Errors that are no bug, and whose text is fit to show to a player."""


class Session:
    def __init__(self, options: Options, identity: Identity) -> None:
        self.address = options.server
        self.name = options.name or identity.name
        self.on_change: Callable[[], None] = lambda: None
        self._options = options
        self._identity = identity
        # By host and port: an address gains its scheme once it has been reached.
        self._clients: dict[str, Client] = {}
        self._hosted: list[HostedServer] = []
        self._tables: dict[str, Table] = {}
        self._connecting = asyncio.Lock()

    @property
    def unfinished(self) -> list[Table]:
        """The games in which this player holds a seat."""
        return [table for table in self._tables.values() if table.is_playing]

    @property
    def is_hosting(self) -> bool:
        """Whether a server runs inside this client."""
        return any(server.is_running for server in self._hosted)

    @property
    def client(self) -> Client | None:
        """The link to `address`, once there has been one."""
        return self._clients.get(str(self.address))

    @property
    def servers_to_resume(self) -> list[Address]:
        """Where the player left games. A server or port that they have named narrows it down."""
        servers = self._identity.servers_with_live_games
        if self._options.address or self._options.port:
            return [self.address] if str(self.address) in map(str, servers) else []
        return servers

    async def resume(self, address: Address, asker: Asker) -> Table | None:
        """Take back the games left on a server. Returns the most pressing, which may be over."""
        client = await self._connect(address, asker)
        games = sorted(client.resumed, key=lambda g: (g.outcome is not None, not g.has_started))
        return self._table(client, games[0]) if games else None

    async def open(self, intent: Intent, asker: Asker) -> Table:
        if isinstance(intent, Host):
            address = self.address
            client = await self._connect(address, asker, intent)
            game = await _host(client, intent, asker)
        else:
            address, key = intent.room.server or self.address, intent.room.key
            client = await self._connect(address, asker)
            enter = client.join if isinstance(intent, Join) else client.watch
            game = await admission.enter_room(
                lambda password: enter(key, password=password), intent.password, asker
            )
        if game.you is not None:
            self._label(game, intent, address)
        return self._table(client, game)

    async def register(self, asker: Asker) -> None:
        client = await self._connect(self.address, asker)
        await admission.register(client, asker)
        self._take_name(client)

    async def sign_in(self, asker: Asker) -> None:
        name = await admission.ask_name(asker, "Sign in", f"Type your name on {self.address}.")
        client = await self._connect(self.address, asker)
        await admission.sign_in(client, name, asker)
        self._take_name(client)

    async def cancel_waiting_rooms(self) -> None:
        """So that nobody joins a room whose host has gone for good."""
        for table in self.unfinished:
            if not table.remote.has_started and table.client.status is Status.CONNECTED:
                await table.remote.resign()

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()
        for server in self._hosted:
            await server.stop()
        self._identity.release()

    async def _connect(self, address: Address, asker: Asker, wish: Host | None = None) -> Client:
        async with self._connecting:
            for client in self._clients.values():
                if client.status is Status.CONNECTED and _is_same(address, client.address):
                    return client
            old = self._clients.get(str(address))
            client = Client(address, name=self.name, identity=self._identity, patience_seconds=None)
            client.on_event = partial(self._hear, client)
            if wish is not None and wish.public:
                server = HostedServer(address.port, public=True, advertise=wish.advertise)
                client.address = await self._start(server)
            try:
                await admission.connect(client, asker)
            except NobodyListening:
                if (missing := self._server_to_start(address, wish)) is None:
                    raise
                client.address = await self._start(missing)
                await admission.connect(client, asker)
            self._clients[str(address)] = client
            self._take_name(client)
            if old is not None:
                await old.close()
            return client

    def _server_to_start(self, address: Address, wish: Host | None) -> HostedServer | None:
        if self._options.address or address.host != Address().host:
            return None
        left = HostedServer.with_games_of(self._identity, address.port)
        return left or (HostedServer(address.port) if wish else None)

    async def _start(self, server: HostedServer) -> Address:
        self._hosted.append(server)
        return await server.start()

    def _take_name(self, client: Client) -> None:
        self.name = client.name
        if client.is_registered:
            self._identity.note_registered()

    def _label(self, game: RemoteGame, intent: Intent, address: Address) -> None:
        """So that the same command, or one that names this game, finds this seat again."""
        labels = labels_of(intent, address)
        if isinstance(intent, Host):
            for code in (None, game.code):
                labels += labels_of(Host(intent.rules, code), address)[1:]
        labels += [room_label(key, address) for key in (game.id, game.code) if key]
        self._identity.label(game.id, labels)

    def _table(self, client: Client, game: RemoteGame) -> Table:
        table = self._tables.setdefault(game.id, Table(client, game))
        table.follow(client, game)
        return table

    def _hear(self, client: Client, event: Event) -> None:
        if isinstance(event, RemoteGame):
            self._table(client, event)
        elif isinstance(event, Chat) and event.game_id in self._tables:
            self._tables[event.game_id].chat.append(event)
        self.on_change()


def _is_same(wanted: Address, reached: Address) -> bool:
    if wanted.fingerprint:
        return reached.fingerprint == short_fingerprint(wanted.fingerprint)
    return str(wanted) == str(reached) and wanted.scheme in (None, reached.scheme)


async def _host(client: Client, wish: Host, asker: Asker) -> RemoteGame:
    # The same command again, after a crash, means the same game.
    for game in client.resumed:
        if _answers(game, wish):
            return game
    password = wish.password
    if password == "":
        password = await asker.ask("Room password", "Choose the room's password.", is_secret=True)
    return await client.create(
        wish.rules,
        code=wish.code,
        mark=None if wish.mark is None else wish.mark.value,
        clock=wish.clock,
        password=password,
    )


def _answers(game: RemoteGame, wish: Host) -> bool:
    return (
        game.outcome is None
        and game.game.rules == wish.rules
        and wish.code in (None, game.code)
        and wish.mark in (None, game.you)
        and wish.clock in (None, game.clock)
        and (wish.password is None or game.has_password)
    )

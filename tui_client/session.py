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
from net.protocol import DEFAULT_PORT
from net.protocol.messages import Chat
from tui_client.hosting import HostedServer
from tui_client.intents import Host, Intent, Join, Options, Watch
from tui_client.table import Table

TROUBLES = (Refused, NetworkError, IllegalMove, OSError)
"""Errors that are no bug, and whose text is fit to show to a player."""


class Session:
    def __init__(self, options: Options, identity: Identity) -> None:
        port = options.port or DEFAULT_PORT
        named = options.address
        self.address = Address.parse(named, port) if named else Address(port=port)
        self.name = options.name or identity.name
        self.on_change: Callable[[], None] = lambda: None
        self._options = options
        self._identity = identity
        # By host and port: an address gains its scheme once it has been reached.
        self._clients: dict[str, Client] = {}
        self._hosted: dict[int, HostedServer] = {}
        self._tables: dict[str, Table] = {}
        self._connecting = asyncio.Lock()

    @property
    def unfinished(self) -> list[Table]:
        """The games in which this player holds a seat."""
        return [table for table in self._tables.values() if table.is_playing]

    @property
    def is_hosting(self) -> bool:
        """Whether a server runs inside this client."""
        return any(server.is_running for server in self._hosted.values())

    @property
    def servers_to_resume(self) -> list[Address]:
        """Where the player left games. A server or port that they have named narrows it down."""
        servers = self._identity.servers_with_live_games
        if self._options.address or self._options.port:
            return [self.address] if str(self.address) in map(str, servers) else []
        return servers

    async def resume(self, address: Address) -> Table | None:
        """Take back the games left on a server. Returns the most pressing, which may be over."""
        client = await self._connect(address)
        games = sorted(client.resumed, key=lambda g: (g.outcome is not None, not g.has_started))
        return self._table(client, games[0]) if games else None

    async def open(self, intent: Intent) -> Table:
        client = await self._connect(self.address, to_host=isinstance(intent, Host))
        match intent:
            case Host(rules, code, mark, clock):
                # The same command again, after a crash, means the same game.
                left = (game for game in client.resumed if _answers(game, intent))
                game = next(left, None) or await client.create(
                    rules, code=code, mark=None if mark is None else mark.value, clock=clock
                )
            case Join(code):
                game = await client.join(code)
            case Watch(code):
                game = await client.watch(code)
        return self._table(client, game)

    async def cancel_waiting_rooms(self) -> None:
        """So that nobody joins a room whose host has gone for good."""
        for table in self.unfinished:
            if not table.remote.has_started and table.client.status is Status.CONNECTED:
                await table.remote.resign()

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()
        for server in self._hosted.values():
            await server.stop()
        self._identity.release()

    async def _connect(self, address: Address, *, to_host: bool = False) -> Client:
        async with self._connecting:
            old = self._clients.get(str(address))
            if old is not None and old.status is Status.CONNECTED:
                return old
            client = Client(address, name=self.name, identity=self._identity, patience_seconds=None)
            client.on_event = partial(self._hear, client)
            try:
                await client.connect()
            except NobodyListening:
                server = HostedServer(address.port)
                is_ours = not self._options.address and address.host == Address().host
                if not (is_ours and (to_host or server.holds_games_of(self._identity))):
                    raise
                self._hosted[address.port] = server
                await server.start_and_connect(client)
            self._clients[str(address)] = client
            if old is not None:
                await old.close()
            return client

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


def _answers(game: RemoteGame, wish: Host) -> bool:
    return (
        game.outcome is None
        and game.game.rules == wish.rules
        and wish.code in (None, game.code)
        and wish.mark in (None, game.you)
        and wish.clock in (None, game.clock)
    )

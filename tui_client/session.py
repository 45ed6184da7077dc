"""One run of the client: who the player is, their servers and their games. No urwid here."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, aclosing, suppress
from typing import TypeVar

from game_core import Rules
from net import game_files
from net.client import (
    Address,
    Client,
    ConnectFailed,
    Event,
    Identity,
    NetworkError,
    Refused,
    RemoteGame,
    Status,
)
from net.protocol.messages import Chat, GameView
from net.workers import Workers
from tui_client import admission, opening, preferences
from tui_client.admission import Asker, Declined
from tui_client.background import TROUBLES, Background
from tui_client.connections import Connections, Wish
from tui_client.intents import (
    Computer,
    Host,
    Intent,
    Join,
    Options,
    Quick,
    Replay,
    TwoPlayers,
    Watch,
    labels_of,
)
from tui_client.listings import History, Leaderboard, Listing, Lobby
from tui_client.offline import OFFLINE, OfflineServer
from tui_client.review import Hint, Review, hint_for
from tui_client.table import Table
from tui_client.tables import Tables, is_rematch_offer

__all__ = ["TROUBLES", "Session"]

Shown = TypeVar("Shown", bound=Listing)


class Session:
    """Its coroutines raise `TROUBLES`. It calls `on_change` whenever there is news to draw."""

    def __init__(self, options: Options, identity: Identity) -> None:
        saved = preferences.load()
        self.address = options.server
        self.theme = saved.theme
        """One of `preferences.THEMES`."""
        self.listing: Listing | None = None
        """The list that was last opened. Set it to None to stop the lobby's updates."""
        self.on_change: Callable[[], None] = lambda: None
        self._options = options
        self._identity = identity
        self._connections = Connections(identity, self._hear)
        self._background = Background(lambda: self.on_change())
        self._tables = Tables(self._background.start)
        self._workers = Workers(1)
        self._guests = AsyncExitStack()
        # A second window is a second player, so only the first goes by the remembered name.
        self._is_first_window = identity.folder is not None and identity.folder.name == "1"
        is_free = not (identity.is_registered or identity.servers_with_live_games)
        usual_name = saved.name if self._is_first_window and is_free else None
        self.name = options.name or usual_name or identity.name
        if options.name:
            self._remember_name()
        else:
            # A made-up name must last even if no server ever hears it.
            identity.save()

    @staticmethod
    def claim(options: Options, intent: Intent | None) -> "Session":
        """A session with the saved identity that suits `intent`. Raises OSError."""
        labels = None if intent is None else labels_of(intent, options.server)
        return Session(options, Identity.claim(name=options.name, labels=labels))

    @property
    def unfinished(self) -> list[Table]:
        """The games in which this player holds a seat."""
        return [table for table in self._tables if table.is_playing]

    @property
    def is_hosting(self) -> bool:
        """Whether a server that others can use runs inside this client."""
        return self._connections.is_hosting

    @property
    def others_games(self) -> int:
        """How many unfinished games of other people would stop if this client quit."""
        return self._connections.hosted_games_without({t.remote.id for t in self.unfinished})

    @property
    def quit_warning(self) -> str:
        """What quitting now would cost, or nothing if there is no need to ask."""
        costs = []
        if any(t.remote.has_started and not self._waits_for_player(t) for t in self.unfinished):
            costs.append(
                "Your game is not over. The server runs in this window, so the game stops until "
                "you start inarow again."
                if self.is_hosting
                else "Your game is not over. You forfeit it unless you start inarow again soon."
            )
        if others := self.others_games:
            games = "1 game" if others == 1 else f"{others} games"
            costs.append(f"This window hosts {games} of other people, which would stop.")
        return " ".join(costs)

    @property
    def client(self) -> Client | None:
        """The link to `address`, once there has been one."""
        return self._connections.client_of(self.address)

    @property
    def servers_to_resume(self) -> list[Address]:
        """Where the player left games. A server or port that they have named narrows it down."""
        servers = self._identity.servers_with_live_games
        if self._options.address or self._options.port:
            return [self.address] if str(self.address) in map(str, servers) else []
        return [*servers, OFFLINE] if OfflineServer.has_games_to_resume() else servers

    def is_offline(self, table: Table) -> bool:
        """Whether its game is on the offline server, where a code is of no use to anyone."""
        offline = self._connections.offline
        return offline is not None and table.client is offline.client

    async def resume(self, address: Address, asker: Asker) -> Table | None:
        """Take back the games left on a server. Returns the most pressing, which may be over."""
        client = await self._connect(address, asker)
        games = [game for game in client.resumed if not is_rematch_offer(game)]
        games.sort(key=lambda game: (game.outcome is not None, not game.has_started))
        return self._table(client, games[0]) if games else None

    async def open(self, intent: Intent, asker: Asker) -> Table:
        if isinstance(intent, Replay):
            return Table.of_record(await self._record(intent, asker))
        address = self._server_for(intent)
        client = await self._connect(address, asker, intent)
        match intent:
            case Host():
                game = await opening.host(client, intent, asker)
            case Join() | Watch():
                game = await opening.enter(client, intent, asker)
            case Computer(bot=bot) if bot is not None:
                from net.bots.guest import Guest

                filed_as = OFFLINE.host if address == OFFLINE else None
                guest = Guest(bot, client, self._show_notice, filed_as=filed_as)
                await self._guests.enter_async_context(aclosing(guest))
                game = await guest.meet(intent.rules, intent.mark, intent.clock)
            case Computer():
                game = await opening.computer(client, intent)
            case TwoPlayers():
                offline = await self._connections.go_offline(self.name)
                game = await opening.two_players(offline, intent)
            case Quick():
                game = self._tables.queued_for(intent, client) or await opening.quick(
                    client, intent
                )
        if game.you is not None:
            opening.label(client, game, intent, address)
        table = self._table(client, game)
        table.is_queued = isinstance(intent, Quick) and not game.has_started
        return table

    def leave(self, table: Table) -> None:
        """The player has turned to something else. Watching and reviewing end; a game goes on."""
        table.stop_review()
        if table.offers_rematch:
            self._background.start(table.decline(), table)
        elif table.remote.you is None and not table.is_replay:
            self._tables.forget(table)
            self._background.start(table.remote.unwatch(), table)

    async def lobby(self, asker: Asker) -> Lobby:
        return await self._list(Lobby(await self._connect(self.address, asker)))

    async def leaderboard(self, rules: Rules, asker: Asker) -> Leaderboard:
        client = await self._connect(self.address, asker, "records")
        return await self._list(Leaderboard(client, rules))

    async def history(self, asker: Asker) -> History:
        """Offline games, and those on the server. If that is down, `note` says so."""
        note = ""
        try:
            await self._connect(self.address, asker, "records")
        except NetworkError:
            if str(self.address) in map(str, self._identity.servers):
                note = f"{self.address} cannot be reached, so games played there are missing."
        history = History(await self._clients_at_hand(asker))
        history.note = note
        return await self._list(history)

    def review(self, table: Table) -> Review:
        """Start `table.review`, unless it is there. Raises `Declined` before the game is over."""
        if not table.can_review:
            raise Declined("A review is for a game that has been played to its end.")
        if table.review is None or table.review.has_failed:
            review = table.review = Review(table.game)
            review.task = self._background.start(
                review.run(self._workers, lambda: self.on_change()), table
            )
        return table.review

    async def hint(self, table: Table) -> Hint:
        """Sets `table.hint` too, and puts the cursor there. Cancelling it stops the search."""
        if not table.can_hint:
            raise Declined("Hints are for your turn in a game against the computer.")
        game = table.game
        hint = await hint_for(game, self._workers)
        if table.game != game:
            raise Declined("The game has moved on.")
        table.hint, table.cursor, table.in_view = hint, hint.cell, hint.cell
        return hint

    async def register(self, asker: Asker) -> None:
        client = await self._connect(self.address, asker)
        await admission.register(client, asker)
        self._take_name(client)

    async def sign_in(self, asker: Asker, name: str | None = None) -> None:
        question = f"Type your name on {self.address}."
        name = name or await admission.ask_name(asker, "Sign in", question)
        client = await self._connect(self.address, asker)
        await admission.sign_in(client, name, asker)
        self._take_name(client)

    async def rename(self, name: str) -> None:
        """Play under a clean name from now on, and remember it."""
        if self.client is not None and self.client.is_registered:
            raise Declined(f"You are signed in as {self.name}, and keep that name here.")
        for client in self._connections.connected:
            await client.rename(name)
        self.name = name
        self._remember_name()

    async def use_server(self, address: Address | None, asker: Asker) -> None:
        """Go to that server if it answers, or with None to this machine, and remember it."""
        if address is not None:
            self._take_name(await self._connections.reach(address, self.name, asker, None, False))
        self._options = Options(remembered=address)
        self.address = self._options.server
        preferences.remember(server=address.url if address else None)

    def use_theme(self, theme: str) -> None:
        self.theme = theme
        preferences.remember(theme=theme)

    async def cancel_waiting_rooms(self) -> None:
        """So that nobody joins a room whose host has gone for good."""
        for table in (t for t in self._tables if t.client.status is Status.CONNECTED):
            if table.offers_rematch:
                await table.decline()
            elif table.is_playing and not table.remote.has_started:
                await table.resign()

    async def close(self) -> None:
        await self._background.stop()
        await self._guests.aclose()
        await self._workers.close()
        await self._connections.close()
        self._identity.release()

    def _server_for(self, intent: Intent) -> Address:
        if isinstance(intent, Join | Watch):
            return intent.room.server or self.address
        is_named = self._options.address and not self._options.is_from_invite
        if isinstance(intent, TwoPlayers) or (isinstance(intent, Computer) and not is_named):
            return OFFLINE
        return self.address

    async def _connect(self, address: Address, asker: Asker, wish: Wish = None) -> Client:
        if address == OFFLINE:
            labels = labels_of(wish, OFFLINE) if isinstance(wish, Intent) else ()
            client = (await self._connections.go_offline(self.name, labels)).client
            for game in client.games.values():
                self._table(client, game)
            return client
        options = self._options
        try:
            client = await self._connections.reach(
                address, self.name, asker, wish, may_host=not options.address
            )
        except ConnectFailed as failure:
            if address != options.remembered or options.address or options.port:
                raise
            advice = (
                "To leave that remembered server, use `-i local` or the command `server local`."
            )
            raise ConnectFailed(f"{failure} {advice}") from None
        self._take_name(client)
        if options.address and not options.is_from_invite and address == self.address:
            preferences.remember(server=address.url)
        return client

    async def _record(self, wish: Replay, asker: Asker) -> GameView:
        if (room := wish.room) is None:
            path = game_files.user_path(wish.source)
            return await asyncio.to_thread(game_files.load, path, wish.number or 1)
        if room.server is None and (view := await self._known_record(room.key, asker)):
            return view
        return await opening.record(
            await self._connect(room.server or self.address, asker, "records"), room, asker
        )

    async def _known_record(self, game_id: str, asker: Asker) -> GameView | None:
        for client in await self._clients_at_hand(asker):
            with suppress(Refused):
                return (await client.get(game_id)).view
        return None

    async def _clients_at_hand(self, asker: Asker) -> list[Client]:
        if OfflineServer.has_been_used():
            await self._connect(OFFLINE, asker)
        return self._connections.connected

    async def _list(self, listing: Shown) -> Shown:
        self.listing = listing
        await listing.more()
        return listing

    def _waits_for_player(self, table: Table) -> bool:
        remote = table.remote
        return self.is_offline(table) or (remote.computer is not None and remote.clock is None)

    def _show_notice(self, game_id: str, notice: str) -> None:
        for table in (t for t in self._tables if t.remote.id == game_id):
            table.notice = notice
        self.on_change()

    def _take_name(self, client: Client) -> None:
        self.name = client.name
        if client.is_registered:
            self._identity.note_registered()

    def _remember_name(self) -> None:
        if self._is_first_window:
            preferences.remember(name=self.name)

    def _table(self, client: Client, game: RemoteGame) -> Table:
        table, offline = self._tables.for_game(client, game), self._connections.offline
        if offline is not None and client is offline.client:
            table.other_seat = offline.second_client.games.get(game.id, table.other_seat)
        return table

    def _hear(self, client: Client, event: Event) -> None:
        if isinstance(event, RemoteGame):
            self._tables.hear_game(client, event)
        elif isinstance(event, Chat):
            self._tables.hear_chat(event)
        elif isinstance(lobby := self.listing, Lobby) and lobby.is_stale_after_news_from(client):
            self._background.start(lobby.refresh(), None)
        self.on_change()

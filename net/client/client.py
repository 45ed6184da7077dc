"""A player's lasting relation with a server, over as many connections as it takes."""

import asyncio
import random
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import Literal, Self
from weakref import WeakValueDictionary

from msgspec.structs import replace

from game_core import TICTACTOE, Rules, TimeControl
from net.client.dialing import dial
from net.client.errors import ConnectionLost, NetworkError, WrongCertificate
from net.client.identity import Account, Identity
from net.client.link import Link, Reply
from net.client.remote_game import RemoteGame
from net.protocol import requests
from net.protocol.address import Address, Invite
from net.protocol.errors import Reason, Refused
from net.protocol.messages import (
    AnyMessage,
    Chat,
    Farewell,
    GameView,
    HistoryPage,
    LeaderboardPage,
    LobbyChanged,
    LobbyPage,
    Moved,
    Offer,
    Pong,
    Presence,
    Welcome,
)
from net.protocol.requests import BoardSpec, ClockSpec, Level, MarkName, Request, RoomState
from net.protocol.text import MAX_CODE_DIGITS, clean

_FIRST_RETRY_SECONDS = 0.1
_SLOWEST_RETRY_SECONDS = 3.0
_PASSING_TROUBLES = (Reason.STORAGE_FAILED, Reason.SHUTTING_DOWN)
_PASSING_FAREWELLS = (None, Farewell.SHUTTING_DOWN, Farewell.SERVER_FULL, Farewell.TIMED_OUT)
_UNSAFE_TO_REPEAT = (
    requests.Create,
    requests.QuickMatch,
    requests.Say,
    requests.Register,
    requests.SignIn,
)


class Status(Enum):
    CONNECTED = auto()
    RECONNECTING = auto()
    CLOSED = auto()
    """Before `connect`, and for good after `close` or a `failure`."""


Event = RemoteGame | Chat | LobbyChanged | Status
"""What `on_event` is told: a game that changed, chat, news of the lobby, or a new status."""


class Client:
    """Use it as `async with Client(address, name="ada") as client`.

    When the link drops it reconnects, takes its seats back and catches up, for up to
    `patience_seconds` (None: for ever). Requests wait meanwhile. They raise `Refused` when
    the server says no, and `NetworkError` when it cannot be asked.
    """

    def __init__(
        self,
        address: Address | None = None,
        *,
        name: str | None = None,
        identity: Identity | None = None,
        server_password: str | None = None,
        is_bot: bool = False,
        on_event: Callable[[Event], None] = lambda event: None,
        heartbeat_seconds: float = 4,
        patience_seconds: float | None = 600,
        filed_as: str | None = None,
    ) -> None:
        """`filed_as` stands for the address in `identity`, for a server that this process runs."""
        self.address = address or Address()
        self.identity = identity or Identity()
        self.name = name or self.identity.name
        self.is_registered = False
        self.server_password = server_password
        self.is_bot = is_bot
        self.on_event = on_event
        self.status = Status.CLOSED
        self.failure: Exception = ConnectionLost("The client is not connected.")
        """Why the link last went down."""
        self.games: dict[str, RemoteGame] = {}
        """The unfinished games that this client plays or watches."""
        self.resumed: list[RemoteGame] = []
        """The identity's games from before `connect`, even those that have ended since."""
        self._filed_as = filed_as
        self._heartbeat_seconds = heartbeat_seconds
        self._patience_seconds = patience_seconds
        self._known: WeakValueDictionary[str, RemoteGame] = WeakValueDictionary()
        self._settled = asyncio.Event()
        self._settled.set()
        self._keeper: asyncio.Task[None] | None = None
        self._account: Account | None = None
        self._advertised: str | None = None

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def connect(self) -> None:
        """Make the first connection, in one attempt."""
        self.resumed = await self._open()
        self._set_status(Status.CONNECTED)
        self._keeper = asyncio.create_task(self._stay_connected())

    async def close(self) -> None:
        """Hang up. The server keeps this player's seats for its grace period."""
        if self._keeper is not None:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])
            self._link.close()
            self._give_up(ConnectionLost("The client was closed."))

    async def create(
        self,
        rules: Rules = TICTACTOE,
        *,
        mark: Literal[MarkName, "random"] | None = None,
        code: str | None = None,
        clock: TimeControl | None = None,
        public: bool = False,
        password: str | None = None,
        computer: Level | None = None,
    ) -> RemoteGame:
        request = requests.Create(
            BoardSpec.of(rules), mark, code, password, public, ClockSpec.of(clock), computer
        )
        return await self.enter(request)

    async def join(
        self, room: str, *, mark: MarkName | None = None, password: str | None = None
    ) -> RemoteGame:
        """`room` is a code, a game's id, or an invite to this server."""
        return await self.enter(requests.Join(*_as_code_and_id(room), mark, password))

    async def watch(self, room: str, *, password: str | None = None) -> RemoteGame:
        game = await self.enter(requests.Watch(*_as_code_and_id(room), password))
        game.password = password
        return game

    async def get(self, game_id: str, *, password: str | None = None) -> RemoteGame:
        """Any game ever played on the server, as it stands now."""
        return await self.request(requests.Get(game_id, password), RemoteGame)

    async def quick_match(self, rules: Rules, clock: TimeControl | None = None) -> RemoteGame:
        """A game that has started, or that will when someone else asks for the same."""
        return await self.enter(requests.QuickMatch(BoardSpec.of(rules), ClockSpec.of(clock)))

    async def lobby(
        self, state: RoomState = "waiting", *, before: str | None = None, notify: bool = False
    ) -> LobbyPage:
        """With `notify`, `on_event` gets one `LobbyChanged` when the page may be out of date."""
        return await self.request(requests.GetLobby(state, before, notify=notify), LobbyPage)

    async def history(self, *, before: str | None = None) -> HistoryPage:
        return await self.request(requests.GetHistory(before), HistoryPage)

    async def leaderboard(self, rules: Rules, *, offset: int = 0) -> LeaderboardPage:
        request = requests.GetLeaderboard(BoardSpec.of(rules), offset)
        return await self.request(request, LeaderboardPage)

    async def register(self, password: str, *, name: str | None = None) -> None:
        """Reserve this player's name, or change their password."""
        self._adopt(await self.request(requests.Register(password, name), Welcome))

    async def rename(self, name: str) -> None:
        """A registered player keeps their name, whatever is asked for."""
        self._adopt(await self.request(requests.Hello(name), Welcome))

    async def sign_in(self, name: str, password: str) -> None:
        """Become a registered player. Their unfinished games appear in `games`."""
        self._adopt(await self.request(requests.SignIn(name, password), Welcome))
        await self.request(requests.Ping(), Pong)

    def invite_to(self, game: RemoteGame) -> Invite:
        """All that someone else needs to join or watch."""
        # Loopback means nothing to a friend, so there the server's word is better than ours.
        if self.address.is_loopback and self._advertised is not None:
            return Invite(Address.parse(self._advertised), game.id)
        return Invite(self.address, game.id)

    async def enter(self, request: Request) -> RemoteGame:
        """Send a request that is answered with a game, and follow that game."""
        game = await self.request(request, RemoteGame)
        if game.outcome is None:
            self.games[game.id] = game
        return game

    async def request(self, request: Request, reply_type: type[Reply]) -> Reply:
        """Send any request. One that is safe to repeat is repeated until it gets through.

        A `game` reply comes back as a `RemoteGame`, and any other as its message.
        """
        waits = _BackOff(self._patience_seconds)
        while True:
            await self._settled.wait()
            if self.status is Status.CLOSED:
                raise self.failure
            if self._link.closed.done():
                # Nothing has been sent, so any request can wait for the next link.
                await asyncio.sleep(0)
                continue
            try:
                return await self._link.ask(request, reply_type)
            except ConnectionLost:
                if isinstance(request, _UNSAFE_TO_REPEAT) or not await waits.sleep():
                    raise
            except Refused as refusal:
                if not _may_pass(refusal) or not await waits.sleep():
                    raise

    async def _open(self) -> list[RemoteGame]:
        link, self.address, server_id = await dial(
            self.address, lambda: Link(self._receive, self._heartbeat_seconds)
        )
        self._account = None
        # A token goes only to the certificate, or failing that the address, that gave it.
        place = self._filed_as or self.address.fingerprint or self.address.url
        self._server_key = f"{place} {server_id}"
        try:
            await self._say_hello(link)
            resumed = await self._catch_up(link)
        except BaseException:
            link.close()
            raise
        self._link = link
        return resumed

    async def _say_hello(self, link: Link) -> None:
        account = self.identity.account(self._server_key)
        hello = requests.Hello(
            self.name, account.token if account else None, self.server_password, self.is_bot or None
        )
        try:
            welcome = await link.ask(hello, Welcome)
        except Refused as refusal:
            if refusal.reason == Reason.BAD_TOKEN:
                # The account's password was changed, or the server restored from a backup.
                hello = replace(hello, token=None)
            elif refusal.reason == Reason.NAME_TAKEN and account and account.live_games:
                # The name was registered meanwhile, which must not cost a game.
                hello = replace(hello, name=None)
            else:
                raise
            welcome = await link.ask(hello, Welcome)
        self._adopt(welcome)

    def _adopt(self, welcome: Welcome) -> None:
        self.name, self.is_registered = clean(welcome.name), welcome.registered
        self._advertised = welcome.address
        self._account = self.identity.remember(
            self._server_key, self.address, name=self.name, token=welcome.token
        )
        for game in list(self.games.values()):
            self._track(game)

    async def _catch_up(self, link: Link) -> list[RemoteGame]:
        assert self._account is not None
        # The games that follow `welcome` have all arrived once the next reply has.
        await link.ask(requests.Ping(), Pong)
        refreshed = await asyncio.gather(
            *(self._refresh(link, game_id) for game_id in {*self.games, *self._account.live_games})
        )
        return sorted(filter(None, refreshed), key=lambda game: game.id)

    async def _refresh(self, link: Link, game_id: str) -> RemoteGame | None:
        known = self.games.get(game_id)
        is_watched = known is not None and known.you is None
        request = (requests.Watch if is_watched else requests.Get)(
            game_id=game_id, password=known.password if known else None
        )
        try:
            return await link.ask(request, RemoteGame)
        except Refused as refusal:
            if _may_pass(refusal) or refusal.reason == Reason.RATE_LIMITED:
                raise
            self._note_live(game_id, False)
            if lost := self.games.pop(game_id, None):
                lost.fail(refusal)
            return None

    async def _stay_connected(self) -> None:
        while self.status is Status.CONNECTED:
            self.failure = await asyncio.shield(self._link.closed)
            if _may_pass(self.failure):
                await self._reconnect()
            else:
                self._give_up(self.failure)

    async def _reconnect(self) -> None:
        self._set_status(Status.RECONNECTING)
        waits = _BackOff(self._patience_seconds)
        while await waits.sleep():
            try:
                await self._open()
            except (NetworkError, Refused, OSError) as error:
                self.failure = error
                if not _may_pass(error) and getattr(error, "reason", None) != Reason.RATE_LIMITED:
                    break
            else:
                self._set_status(Status.CONNECTED)
                return
        self._give_up(self.failure)

    def _give_up(self, failure: Exception) -> None:
        if self.status is not Status.CLOSED:
            self.failure = failure
            for game in list(self._known.values()):
                game.fail(failure)
            self._set_status(Status.CLOSED)

    def _set_status(self, status: Status) -> None:
        self.status = status
        if status is Status.RECONNECTING:
            self._settled.clear()
        else:
            self._settled.set()
        self.on_event(status)

    def _receive(self, message: AnyMessage) -> object:
        if isinstance(message, Chat):
            self.on_event(replace(message, name=clean(message.name), text=clean(message.text)))
        elif isinstance(message, LobbyChanged):
            self.on_event(message)
        elif isinstance(message, GameView | Moved | Presence | Offer):
            game = self._known.get(message.game_id)
            if game is None and isinstance(message, GameView):
                game = self._known[message.game_id] = RemoteGame(self, message)
            elif game is None or not game.apply(message):
                return message
            self._track(game)
            self.on_event(game)
            if isinstance(message, GameView):
                return game
        return message

    def _track(self, game: RemoteGame) -> None:
        if game.outcome is not None:
            self.games.pop(game.id, None)
        elif game.you is not None:
            self.games[game.id] = game
        self._note_live(game.id, game.outcome is None and game.you is not None)

    def _note_live(self, game_id: str, is_live: bool) -> None:
        if self._account is not None and (game_id in self._account.live_games) != is_live:
            self._account.live_games ^= {game_id}
            self.identity.save()


class _BackOff:
    """Waits that grow, with jitter so that a restarted server is not met by everyone at once."""

    def __init__(self, patience_seconds: float | None) -> None:
        self._patience_seconds = patience_seconds
        self._started_at = time.monotonic()
        self._next_seconds = _FIRST_RETRY_SECONDS

    async def sleep(self) -> bool:
        """Wait before another try. False if patience has run out."""
        waited = time.monotonic() - self._started_at
        if self._patience_seconds is not None and waited >= self._patience_seconds:
            return False
        await asyncio.sleep(self._next_seconds * random.uniform(0.5, 1))
        self._next_seconds = min(self._next_seconds * 1.5, _SLOWEST_RETRY_SECONDS)
        return True


def _may_pass(error: Exception) -> bool:
    """Whether trying again could help."""
    if isinstance(error, Refused):
        return error.reason in _PASSING_TROUBLES
    if isinstance(error, ConnectionLost):
        return error.reason in _PASSING_FAREWELLS
    return not isinstance(error, WrongCertificate)


def _as_code_and_id(text: str) -> tuple[str | None, str | None]:
    if Invite.is_one(text):
        return None, Invite.parse(text).game_id
    squeezed = "".join(text.split())
    is_code = len(squeezed.replace("-", "")) <= MAX_CODE_DIGITS
    return (squeezed, None) if is_code else (None, squeezed.lower())

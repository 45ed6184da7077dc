"""One run of `inarow-bot play`: getting into games on a server, and telling how they went."""

import asyncio
import math
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from game_core import Rules, TimeControl
from game_core.notation import rules_title
from net.bots.player import Player, claim_identity
from net.bots.runner import Forfeit
from net.client import Address, Client, ConnectionLost, Event, Reason, Refused, RemoteGame, Status
from net.protocol.requests import MarkName

SERVER_PASSWORD_VARIABLE = "INAROW_SERVER_PASSWORD"
ACCOUNT_PASSWORD_VARIABLE = "INAROW_ACCOUNT_PASSWORD"

_MOST_FORFEITS_IN_A_ROW = 3
_PASSING_REFUSALS = (Reason.RATE_LIMITED, Reason.TOO_MANY_GAMES, Reason.SERVER_FULL)
_RETRY_SECONDS = 1


class GaveUp(Exception):
    """The message says why."""


@dataclass(frozen=True)
class Plan:
    """It joins `room` if there is one, and otherwise hosts, unless `quick`."""

    address: Address
    name: str
    rules: Rules
    room: str | None = None
    quick: bool = False
    games: int | None = None
    at_once: int = 4
    clock: TimeControl | None = None
    code: str | None = None
    mark: MarkName | None = None
    listed: bool = False
    password: str | None = field(default=None, repr=False)

    @property
    def label(self) -> str:
        """The same command again finds the games that this one left."""
        what = self.room or f"{self.quick} {self.rules} {self.clock} {self.code}"
        return f"{self.name} {self.address} {what}"


class Outing:
    def __init__(self, player: Player, plan: Plan, say: Callable[[str], None]) -> None:
        self.forfeits = 0
        self._player, self._plan, self._say = player, plan, say
        self._results: Counter[str] = Counter()
        self._forfeits_in_a_row = 0
        self._playing: dict[RemoteGame, asyncio.Task[None]] = {}
        self._changed = asyncio.Event()
        self._has_been_away = False
        self._client = Client(
            plan.address,
            name=plan.name,
            identity=claim_identity(plan.name, [plan.label]),
            server_password=os.environ.get(SERVER_PASSWORD_VARIABLE) or None,
            is_bot=True,
            on_event=self._hear,
            patience_seconds=None,
        )

    async def run(self) -> None:
        """Raises `GaveUp`, `Forfeit`, `Refused` or `NetworkError`."""
        try:
            if self._plan.room is None:
                await self._player.load(self._plan.rules)
            await self._connect()
            await (self._stay_in_quick_match() if self._plan.quick else self._play_one())
        finally:
            await self._leave()

    async def _connect(self) -> None:
        client, name = self._client, self._plan.name
        password = os.environ.get(ACCOUNT_PASSWORD_VARIABLE)
        try:
            await client.connect()
        except Refused as refusal:
            if refusal.reason == Reason.WRONG_SERVER_PASSWORD:
                raise GaveUp(f"{refusal} Put it in {SERVER_PASSWORD_VARIABLE}.") from None
            if refusal.reason != Reason.NAME_TAKEN:
                raise
            if not password:
                raise GaveUp(
                    f"{name} is registered on this server. Choose another with --name, or put its "
                    f"password in {ACCOUNT_PASSWORD_VARIABLE}."
                ) from None
            # Signing in takes a connection, and that takes a name that is free.
            client.name = "guest"
            await client.connect()
            await client.sign_in(name, password)
        if password and not client.is_registered:
            await client.register(password, name=name)
        if client.is_registered:
            client.identity.note_registered()

    async def _play_one(self) -> None:
        client, plan = self._client, self._plan
        if left := [game for game in client.resumed if game.outcome is None]:
            remote = left[0]
        elif plan.room is not None:
            remote = await client.join(plan.room, mark=plan.mark, password=plan.password)
        else:
            remote = await client.create(
                plan.rules,
                mark=plan.mark,
                code=plan.code,
                clock=plan.clock,
                public=plan.listed,
                password=plan.password,
            )
        if not remote.has_started:
            self._say(
                f"{client.name} is waiting to play {rules_title(remote.game.rules)}.\n"
                f"Code: {remote.code}\nInvite: {remote.invite}"
            )
        await self._play(remote)
        if not remote.has_started and not self.forfeits:
            raise GaveUp("The room closed before anyone joined.")

    async def _stay_in_quick_match(self) -> None:
        client, plan = self._client, self._plan
        self._say(f"{client.name} is in quick match for {rules_title(plan.rules)}. Ctrl-C stops.")
        while (to_play := (plan.games or math.inf) - self._results.total()) > 0 or self._playing:
            if client.status is Status.CLOSED:
                raise client.failure
            if self._forfeits_in_a_row >= _MOST_FORFEITS_IN_A_ROW and not self._playing:
                raise GaveUp(f"Stopped after {self._forfeits_in_a_row} forfeits in a row.")
            self._changed.clear()
            # These include games from an earlier run, and any whose reply was lost.
            for remote in client.games.values():
                self._take_up(remote)
            if (
                len(self._playing) < min(plan.at_once, to_play)
                and self._forfeits_in_a_row < _MOST_FORFEITS_IN_A_ROW
                and all(remote.has_started for remote in self._playing)
            ):
                await self._queue()
            else:
                await self._changed.wait()
            for remote in [remote for remote, task in self._playing.items() if task.done()]:
                self._playing.pop(remote).result()

    async def _queue(self) -> None:
        try:
            self._take_up(await self._client.quick_match(self._plan.rules, self._plan.clock))
        except ConnectionLost:
            pass
        except Refused as refusal:
            if refusal.reason not in _PASSING_REFUSALS:
                raise
            await asyncio.sleep(_RETRY_SECONDS)

    def _take_up(self, remote: RemoteGame) -> None:
        if remote not in self._playing:
            task = self._playing[remote] = asyncio.create_task(self._play(remote))
            task.add_done_callback(lambda _: self._changed.set())

    async def _play(self, remote: RemoteGame) -> None:
        self._client.identity.label(remote.id, [self._plan.label])
        try:
            self._note_forfeit(await self._player.play(remote))
        except Refused as refusal:
            if refusal.reason != Reason.NO_SUCH_GAME or not self._plan.quick:
                raise
            self._say("The server has forgotten a game.")
        if remote.has_started and remote.outcome is not None and remote.you is not None:
            outcome, opponent = remote.outcome, remote.players[remote.you.opponent].name
            result = {remote.you: "Won", None: "Drew"}.get(outcome.winner, "Lost")
            self._results[result] += 1
            self._say(
                f"{result} as {remote.you} against {opponent} "
                f"({outcome.ending.replace('_', ' ')}, {remote.game.ply} moves): {remote.id}"
            )

    def _note_forfeit(self, forfeit: Forfeit | None) -> None:
        self._forfeits_in_a_row = self._forfeits_in_a_row + 1 if forfeit else 0
        if forfeit:
            self.forfeits += 1
            self._say(forfeit.report)

    async def _leave(self) -> None:
        client, results = self._client, self._results
        for task in self._playing.values():
            task.cancel()
        await asyncio.gather(*self._playing.values(), return_exceptions=True)
        try:
            for remote in list(client.games.values()):
                if not remote.has_started and client.status is Status.CONNECTED:
                    await remote.resign()
        finally:
            await self._player.close()
            await client.close()
            client.identity.release()
        if self._plan.quick and results:
            self._say(f"Won {results['Won']}, drew {results['Drew']}, lost {results['Lost']}.")
        if any(remote.has_started for remote in client.games.values()):
            self._say("Run the same command soon, and the bot takes its unfinished games back.")

    def _hear(self, event: Event) -> None:
        self._changed.set()
        if event is Status.RECONNECTING:
            self._has_been_away = True
            self._say("The connection is lost. Reconnecting...")
        elif event is Status.CONNECTED and self._has_been_away:
            self._say("Connected again.")

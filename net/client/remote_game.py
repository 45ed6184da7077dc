"""A game on a server, as this client knows it. It stays current across reconnections."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from game_core import Game, Mark, Outcome
from net.game_files import with_game
from net.protocol.errors import Reason, Refused
from net.protocol.messages import Chat, GameView, Moved, Offer, Ok, PlayerView, Presence
from net.protocol.requests import Decline, Draw, Move, Rematch, Request, Resign, Say, Unwatch
from net.protocol.text import clean

if TYPE_CHECKING:
    from net.client.client import Client


class RemoteGame:
    """Made by `Client.create`, `join`, `watch` and `get`."""

    game: Game
    """The position, with every move that the server has told of."""
    draw_offer: Mark | None
    rematch_offer: Mark | None

    def __init__(self, client: "Client", view: GameView) -> None:
        self.id = view.game_id
        self.password: str | None = None
        """What a watcher gave, which is needed again after a reconnection."""
        self.rematch_id: str | None = None
        """The game that has followed this one, for a watcher to follow too."""
        self._client = client
        self._changed = asyncio.Event()
        self._failure: Exception | None = None
        self._show(view)

    @property
    def has_started(self) -> bool:
        return len(self.players) == len(Mark)

    @property
    def turn(self) -> Mark | None:
        """Who is to move: nobody before the start or after the end."""
        return self.game.turn if self.has_started else None

    @property
    def is_my_turn(self) -> bool:
        return self.you is not None and self.turn == self.you

    @property
    def outcome(self) -> Outcome | None:
        return self.game.outcome

    @property
    def invite(self) -> str:
        return str(self._client.invite_to(self))

    @property
    def view(self) -> GameView:
        """The `game` message that a server would send now."""
        time_left = self._time_left and {mark: self.time_left(mark) or 0 for mark in Mark}
        return replace(
            with_game(self._view, self.game),
            id=None,
            players=self.players,
            turn=self.turn,
            time_left=time_left,
            draw_offer=self.draw_offer,
            rematch_offer=self.rematch_offer,
        )

    def score(self, mark: Mark) -> float:
        """That player's points in this run of rematches, with this game counted if it is over."""
        return self._earlier_score[mark] + (self.outcome.points_for(mark) if self.outcome else 0)

    def time_left(self, mark: Mark) -> float | None:
        """Seconds on that side's clock now, or None in an untimed game."""
        if self._time_left is None:
            return None
        is_running = mark == self.turn and any(p.connected for p in self.players.values())
        spent = time.monotonic() - self._time_left_at if is_running else 0
        return max(0.0, self._time_left[mark] - spent)

    def grace_left(self, mark: Mark) -> float | None:
        """Seconds until that absent player forfeits, or None if they are in no such danger."""
        player = self.players.get(mark)
        if player is None or player.grace_left is None or self.outcome is not None:
            return None
        return max(0.0, player.grace_left - (time.monotonic() - self._players_at))

    async def play(self, cell: int) -> None:
        """Move in `cell`. It is made exactly once, whatever happens to the link meanwhile."""
        await self._client.request(Move(self.id, cell=cell, ply=self.game.ply + 1), Moved)

    async def drop(self, column: int) -> None:
        """Like `play`, by column."""
        await self._client.request(Move(self.id, column=column, ply=self.game.ply + 1), Moved)

    async def resign(self) -> None:
        """Give up, or cancel a room that nobody has joined. Does nothing once the game is over."""
        await self._unless_finished(Resign(self.id))

    async def draw(self) -> None:
        """Offer a draw, or accept the one on offer."""
        await self._unless_finished(Draw(self.id))

    async def rematch(self) -> "RemoteGame":
        """Offer a rematch, or accept the one on offer. It starts when both have asked."""
        rematch = await self._client.enter(Rematch(self.id))
        is_on_offer = not rematch.has_started and rematch.outcome is None
        self.rematch_offer = self.you if is_on_offer else None
        return rematch

    async def decline(self) -> None:
        """Turn down or withdraw the draw or rematch on offer."""
        await self._client.request(Decline(self.id), Ok)

    async def say(self, text: str) -> None:
        await self._client.request(Say(self.id, text), Chat)

    async def unwatch(self) -> None:
        if self.you is None:
            self._client.games.pop(self.id, None)
            await self._client.request(Unwatch(self.id), Ok)

    async def wait_until(self, condition: Callable[[], object]) -> None:
        """Return once `condition()` holds. Raises if the client has given up on the game."""
        while not condition():
            if self._failure is not None:
                raise self._failure
            self._changed.clear()
            await self._changed.wait()

    async def turns(self) -> AsyncIterator[Game]:
        """The position each time that you are to move, until the game is over."""
        while True:
            await self.wait_until(lambda: self.is_my_turn or self.outcome)
            if self.outcome is not None:
                return
            yield self.game

    async def finished(self) -> Outcome:
        await self.wait_until(lambda: self.outcome)
        assert self.outcome is not None
        return self.outcome

    def apply(self, message: GameView | Moved | Presence | Offer) -> bool:
        """Take in a message, and say whether it was news."""
        if isinstance(message, GameView):
            self._show(message)
        elif isinstance(message, Presence):
            self._seat(message.players)
            self._set_clocks(message.time_left)
        elif isinstance(message, Offer):
            self._note_offer(message)
        elif message.ply == self.game.ply + 1:
            self.game = self.game.play(message.cell)
            if self.draw_offer != message.mark or self.outcome is not None:
                self.draw_offer = None
            self._set_clocks(message.time_left)
        else:
            return False
        self._changed.set()
        return True

    def fail(self, failure: Exception) -> None:
        self._failure = failure
        self._changed.set()

    async def _unless_finished(self, request: Request) -> None:
        # A repeat after a lost reply finds the game ended by the first try.
        try:
            await self._client.request(request, RemoteGame)
        except Refused as refusal:
            if refusal.reason != Reason.GAME_FINISHED:
                raise

    def _note_offer(self, offer: Offer) -> None:
        offerer = offer.mark if offer.state == "open" else None
        if offer.kind == "draw":
            self.draw_offer = offerer
        else:
            self.rematch_offer = offerer
            self.rematch_id = offer.rematch_id if offer.state == "accepted" else None

    def _show(self, view: GameView) -> None:
        self._view = view
        self.game = view.to_game()
        self.you = view.you
        self.code = view.code and clean(view.code)
        self.clock = view.clock
        self.public = view.public
        self.computer = view.computer
        self.rated = view.rated
        self.draw_offer = view.draw_offer
        self.rematch_offer = view.rematch_offer
        self.rematch_of = view.rematch_of
        self._earlier_score = view.earlier_score or dict.fromkeys(Mark, 0.0)
        self.has_password = view.has_password
        self._seat(view.players)
        self._set_clocks(view.time_left)

    def _seat(self, players: dict[Mark, PlayerView]) -> None:
        self.players = {mark: replace(p, name=clean(p.name)) for mark, p in players.items()}
        self._players_at = time.monotonic()

    def _set_clocks(self, time_left: dict[Mark, float] | None) -> None:
        self._time_left = time_left
        self._time_left_at = time.monotonic()

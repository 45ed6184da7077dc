"""A game as one player has it before them: cursor, chat, offers and steps. No urwid here."""

import time
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from game_core import Game, GameFinished, IllegalMove, Mark, NotYourTurn
from game_core.notation import is_numbered, parse_move
from net import game_files
from net.client import Client, RemoteGame
from net.protocol.messages import Chat, GameView
from tui_client.admission import Declined

if TYPE_CHECKING:
    from tui_client.review import Hint, Review

_CHAT_LINES_KEPT = 200
_LAST_DIGIT = 9
_WAIT_WORTH_A_BELL_SECONDS = 5


class Table:
    """It outlasts one game: after a rematch, `remote` is the new game and the chat is kept.

    `game` is the position now, and `shown` is the one to draw. The coroutines raise `TROUBLES`.
    """

    def __init__(self, client: Client, remote: RemoteGame, *, is_replay: bool = False) -> None:
        self.client = client
        self.remote = remote
        self.is_replay = is_replay
        """Whether it is only to be stepped through: it has no moves, chat or offers."""
        self.other_seat: RemoteGame | None = None
        """The same game from the second chair, when both players are at this keyboard."""
        self.is_queued = False
        """Whether it waits for a quick match."""
        self.review: Review | None = None
        """Set by `Session.review`. It fills in as the work goes on."""
        self.hint: Hint | None = None
        """Set by `Session.hint`. It goes when the game moves on."""
        self.chat: deque[Chat] = deque(maxlen=_CHAT_LINES_KEPT)
        self.notice = ""
        """Why the last thing tried did not work. It goes when the game moves on."""
        rules = remote.game.rules
        self.cursor = rules.cell_at((rules.columns + 1) // 2, (rules.rows + 1) // 2)
        self.in_view = remote.game.last_move or self.cursor
        """The cell to keep on screen when the board is larger than the window."""
        self._seen = (remote.id, remote.game, remote.has_started)
        self._seen_at = time.monotonic()
        self._earlier: Game | None = None
        self._is_bell_due = False

    @staticmethod
    def of_record(view: GameView) -> "Table":
        """A replay, which needs no server. It opens at the last move."""
        players = {m: replace(p, connected=False, grace_left=None) for m, p in view.players.items()}
        still = replace(
            view, code=None, you=None, players=players, draw_offer=None, rematch_offer=None
        )
        client = Client()
        return Table(client, RemoteGame(client, still), is_replay=True)

    @property
    def game(self) -> Game:
        return self.remote.game

    @property
    def is_playing(self) -> bool:
        return self.remote.you is not None and self.remote.outcome is None

    @property
    def shown(self) -> Game:
        """The position to draw: an earlier one, for whoever has stepped back."""
        return self._earlier or self.game

    @property
    def is_stepped_back(self) -> bool:
        return self._earlier is not None

    @property
    def is_two_players(self) -> bool:
        return self.other_seat is not None

    @property
    def mover(self) -> Mark | None:
        """The mark that this keyboard may play now."""
        return self.remote.turn if self.is_two_players or self.remote.is_my_turn else None

    @property
    def score(self) -> dict[Mark, float] | None:
        """The running score, once there has been a rematch."""
        return {mark: self.remote.score(mark) for mark in Mark} if self.remote.rematch_of else None

    @property
    def can_draw(self) -> bool:
        return self.is_playing and self.remote.has_started and self.remote.computer is None

    @property
    def can_rematch(self) -> bool:
        remote = self.remote
        return remote.you is not None and remote.has_started and remote.outcome is not None

    @property
    def can_decline(self) -> bool:
        """Whether there is an offer to turn down or withdraw."""
        remote = self.remote
        return remote.you is not None and bool(remote.draw_offer or remote.rematch_offer)

    @property
    def offers_rematch(self) -> bool:
        """Whether this player has offered one, and waits for the answer."""
        return self.remote.you is not None and self.remote.rematch_offer == self.remote.you

    @property
    def can_hint(self) -> bool:
        return self.remote.computer is not None and self.remote.is_my_turn

    @property
    def can_review(self) -> bool:
        return self.remote.outcome is not None and self.game.ply > 0

    @property
    def takes_digits(self) -> bool:
        """Whether one digit names any move. With ten columns, `1` could be the start of `10`."""
        return is_numbered(self.game.rules) and self.game.rules.columns <= _LAST_DIGIT

    def follow(self, client: Client, remote: RemoteGame) -> None:
        """Take in a change to the game, which may come over a new connection."""
        if remote.id != self.remote.id:
            self.stop_review()
            self._earlier = None
        self.client, self.remote = client, remote
        if remote.has_started:
            self.is_queued = False
        if self._seen != (now := (remote.id, remote.game, remote.has_started)):
            has_waited = time.monotonic() - self._seen_at >= _WAIT_WORTH_A_BELL_SECONDS
            self._is_bell_due = has_waited and remote.is_my_turn and not self.is_two_players
            self._seen, self._seen_at = now, time.monotonic()
            self.notice, self.hint = "", None
            self.in_view = self.shown.last_move or self.cursor

    def take_bell(self) -> bool:
        """True once, when the player's turn has come after a wait."""
        is_due, self._is_bell_due = self._is_bell_due, False
        return is_due

    def step(self, moves: int) -> None:
        """Show a position that many moves later, or earlier if negative."""
        self.step_to(self.shown.ply + moves)

    def step_to(self, ply: int) -> None:
        """Show the position after that many moves. From the last on, it keeps up with the game."""
        self._earlier = self.game.at(max(ply, 0)) if max(ply, 0) < self.game.ply else None
        self.in_view = self.shown.last_move or self.cursor

    def stop_review(self) -> None:
        if self.review is not None:
            self.review.cancel()
        self.review = None

    async def play(self, cell: int) -> None:
        """Move for `mover`, and come back from any earlier position."""
        self._earlier = None
        await (await self._acting_seat()).play(cell)
        await self._settle()

    async def resign(self) -> None:
        """Give up, close a room or leave the queue. Of two players here, the mover resigns."""
        self.is_queued = False
        await (await self._acting_seat()).resign()
        await self._settle()

    async def draw(self) -> None:
        """Offer a draw, or accept one. Two players here are taken to agree."""
        for seat in self._seats():
            await seat.draw()
        await self._settle()

    async def rematch(self) -> None:
        """Offer a rematch, or accept one. The table moves on to it when it starts."""
        first, *others = self._seats()
        rematch = await first.rematch()
        for other in others:
            self.other_seat = await other.rematch()
            await rematch.wait_until(lambda: rematch.has_started)

    async def decline(self) -> None:
        """Turn down or withdraw the draw or rematch on offer."""
        if not self.can_decline:
            raise Declined("Nothing is on offer.")
        await self.remote.decline()

    async def say(self, text: str) -> None:
        if self.is_replay:
            raise Declined("A replay has no chat.")
        await (await self._acting_seat() if self.is_two_players else self.remote).say(text)

    def export(self, form: game_files.Form = "json", path: Path | None = None) -> Path:
        """Save the game, by default under a free name in the working folder. Raises OSError."""
        return game_files.save(self.remote.view, form, path)

    def move_cursor(self, across: int, down: int) -> None:
        rules = self.game.rules
        is_choosing_column = rules.gravity and self.is_playing
        start = self.cursor if self.is_playing else self.in_view
        column = min(max(rules.column_of(start) + across, 1), rules.columns)
        row = rules.row_of(self.in_view if is_choosing_column else start) + down
        self.cursor = self.in_view = rules.cell_at(column, min(max(row, 1), rules.rows))

    def cell_under_cursor(self) -> int:
        """Where Enter plays. Raises `IllegalMove`."""
        rules = self.game.rules
        self._check_turn()
        self.in_view = self.cursor
        return (
            self.game.landing_cell(rules.column_of(self.cursor)) if rules.gravity else self.cursor
        )

    def cell_named(self, text: str) -> int:
        """Where a typed move plays. The cursor goes there too. Raises `IllegalMove`."""
        self._check_turn()
        self.cursor = parse_move(self.game, text)
        return self.cursor

    def _seats(self) -> list[RemoteGame]:
        if self.remote.you is None:
            raise Declined("You have no seat in this game.")
        return [self.remote, self.other_seat] if self.other_seat else [self.remote]

    async def _acting_seat(self) -> RemoteGame:
        await self._settle()
        return next((seat for seat in self._seats() if seat.is_my_turn), self.remote)

    async def _settle(self) -> None:
        """Wait until both chairs have heard the same: each has a connection of its own."""
        remote, other = self.remote, self.other_seat
        if other is not None and other.id == remote.id:
            await remote.wait_until(lambda: _progress(remote) >= _progress(other))
            await other.wait_until(lambda: _progress(other) >= _progress(remote))

    def _check_turn(self) -> None:
        if self.remote.you is None:
            raise IllegalMove("You have no seat in this game.")
        if self.remote.outcome is not None:
            raise GameFinished("The game is over.")
        if not self.remote.has_started:
            raise IllegalMove("Nobody has joined yet.")
        if self.mover is None:
            raise NotYourTurn("It is not your turn.")


def _progress(seat: RemoteGame) -> tuple[bool, int, bool]:
    return seat.has_started, seat.game.ply, seat.outcome is not None

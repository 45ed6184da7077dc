"""The lobby, the history and the leaderboard, as rows of clean text. No urwid here."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from game_core import Mark, Outcome, Rules
from game_core.notation import rules_title
from net.client import Client, Status
from net.protocol import messages
from net.protocol.requests import RoomState
from net.protocol.text import clean
from tui_client.intents import Intent, Join, Replay, Room, Watch
from tui_client.wording import title_of


class Row(NamedTuple):
    key: str
    """The same after a refresh, so that a selection can stay on it."""
    cells: tuple[str, ...]
    intent: Intent | None = None
    """What choosing the row does."""


class Listing(ABC):
    """`rows` grows by a page with each `more()`, for as long as `has_more`."""

    title: str
    headings: tuple[str, ...]
    when_empty: str

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.has_more = True
        self.note = ""
        """A line to show with the rows."""
        self.is_live = False
        """Whether the rows may change by themselves."""

    @abstractmethod
    async def more(self) -> None:
        """Raises `TROUBLES`."""


class Lobby(Listing):
    """Rooms to join, then games to watch. It stays current while it is `Session.listing`."""

    title = "Lobby"
    headings = ("", "Game", "Players", "")
    when_empty = "No listed rooms. Host one, or try a quick match."

    def __init__(self, client: Client) -> None:
        super().__init__()
        self.client = client
        self.is_live = True
        self._pages = 0
        self._refreshes = 0

    async def more(self) -> None:
        self._pages += self.has_more
        await self.refresh()

    def is_stale_after_news_from(self, client: Client) -> bool:
        """A new connection counts as news, because it has not yet asked to be told of changes."""
        return self.is_live and client is self.client and client.status is Status.CONNECTED

    async def refresh(self) -> None:
        self._refreshes = mine = self._refreshes + 1
        rows, totals, has_more = [], [], False
        states: tuple[RoomState, ...] = ("waiting", "playing")
        for state in states:
            before = None
            for _ in range(self._pages):
                page = await self.client.lobby(state, before=before, notify=True)
                rows += [self._row(room, state) for room in page.rooms]
                if (before := page.next) is None:
                    break
            totals.append(page.total)
            has_more |= before is not None
        if mine == self._refreshes:
            self.rows, self.has_more = rows, has_more
            self.note = "{} waiting, {} playing.".format(*totals)

    def _row(self, listed: messages.Listing, state: RoomState) -> Row:
        names = [clean(listed.players[mark].name) for mark in Mark if mark in listed.players]
        notes = ["password"] * listed.has_password
        notes += [f"{listed.watchers} watching"] * (listed.watchers > 0)
        room = Room(listed.game_id, self.client.address)
        verb, intent = ("Join", Join(room)) if state == "waiting" else ("Watch", Watch(room))
        title = title_of(listed.rules, listed.clock)
        return Row(listed.game_id, (verb, title, " vs ".join(names), ", ".join(notes)), intent)


class History(Listing):
    """The player's finished games on all those servers together, newest first."""

    title = "Your games"
    headings = ("When", "Game", "Against", "Result", "Moves")
    when_empty = "You have finished no games yet."

    def __init__(self, clients: Sequence[Client]) -> None:
        super().__init__()
        self._next: dict[Client, str | None] = dict.fromkeys(clients)
        self._games: dict[str, messages.PastGame] = {}

    async def more(self) -> None:
        complete_since = 0.0
        for client, before in list(self._next.items()):
            page = await client.history(before=before)
            self._games |= {game.game_id: game for game in page.games}
            if page.next is None or not page.games:
                self._next.pop(client, None)
            else:
                self._next[client] = page.next
                complete_since = max(complete_since, page.games[-1].ended_at)
        # Older games are held back until no server can still have one that goes before them.
        games = sorted(self._games.values(), key=lambda game: -game.ended_at)
        self.rows = [_past_row(game) for game in games if game.ended_at >= complete_since]
        self.has_more = bool(self._next)


class Leaderboard(Listing):
    headings = ("Rank", "Name", "Rating", "Won", "Drawn", "Lost")
    when_empty = "No rated games yet. A game between two registered players is rated."

    def __init__(self, client: Client, rules: Rules) -> None:
        super().__init__()
        self.title = f"Leaderboard: {rules_title(rules)}"
        self.rules = rules
        self._client = client

    async def more(self) -> None:
        offset = len(self.rows)
        page = await self._client.leaderboard(self.rules, offset=offset)
        self.rows[offset:] = [
            Row(p.name, tuple(map(str, (rank, clean(p.name), p.rating, p.wins, p.draws, p.losses))))
            for rank, p in enumerate(page.players, offset + 1)
        ]
        self.has_more = page.next is not None
        self.note = f"Your rating is {page.you.rating}." if page.you else ""


def _past_row(game: messages.PastGame) -> Row:
    if game.winner is not None:
        result = "won" if game.winner == game.you else "lost"
    else:
        result = "drawn" if Outcome(game.ending).is_draw else "no result"
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.ended_at))
    cells = (when, title_of(game.rules, game.clock), clean(game.opponent), result, str(game.ply))
    return Row(game.game_id, cells, Replay(game.game_id))

"""The lobby, the history and the leaderboard: a table that fetches more as it is scrolled."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import urwid

from game_core import CONNECT4, GOMOKU, TICTACTOE, Rules
from game_core.notation import rules_title
from tui_client.keys import Command
from tui_client.listings import Leaderboard, Listing, Row
from tui_client.screens.base import Actions
from tui_client.screens.menu import Choice, Menu
from tui_client.widgets.chrome import Size, buttons, framed, text, width_of
from tui_client.widgets.panel import Panel

if TYPE_CHECKING:
    from tui_client.app import App

_RATED_GAMES = (CONNECT4, TICTACTOE, GOMOKU)
_WIDEST = 110
_LINES_AROUND_ROWS = 6
_WIDTH_AROUND_ROWS = 9
_GAP = 3


class ListingScreen(Menu):
    def __init__(self, app: "App", listing: Listing) -> None:
        super().__init__(app)
        self.listing = listing
        self._is_fetching = False
        self._widths: list[int] = []

    def view(self, size: Size) -> urwid.Widget:
        listing, width = self.listing, min(size[0] - 2, _WIDEST)
        self._fit_columns(width - _WIDTH_AROUND_ROWS)
        body: urwid.Widget = urwid.Filler(text(("quiet", listing.when_empty), align="center"))
        if listing.rows:
            headings = text(("strong", "   " + self._line(listing.headings)), wrap="clip")
            rows = self.rows(size[1] - _LINES_AROUND_ROWS)
            body = urwid.Filler(urwid.Pile([headings, *rows]), "top")
        note = text(self.notice if self.notice[1] else ("quiet", listing.note), align="center")
        page = framed(Panel(body, listing.title, self.app.look), above=self._tabs(), below=note)
        return framed(urwid.Padding(page, "center", width), above=self.heading(""))

    def actions(self) -> Actions:
        actions = super().actions()
        if not any(row.intent for row in self.listing.rows):
            del actions[Command.ACCEPT]
        if isinstance(self.listing, Leaderboard):
            at = _RATED_GAMES.index(r) if (r := self.listing.rules) in _RATED_GAMES else 0
            actions[Command.LEFT] = lambda _: self._show_ratings(_RATED_GAMES[at - 1])
            actions[Command.RIGHT] = lambda _: self._show_ratings(_RATED_GAMES[at - 2])
        return actions

    def choices(self) -> list[Choice]:
        return [
            Choice(self._line(row.cells), choose=partial(self._open_row, row), key=row.key)
            for row in self.listing.rows
        ]

    def step(self, down: int) -> None:
        self.select(max(0, min(self.selected + down, len(self.listing.rows) - 1)))
        is_at_end = self.selected >= len(self.listing.rows) - 1
        if is_at_end and self.listing.has_more and not self._is_fetching:
            self._is_fetching = True
            self.app.start(self._fetch_more())

    async def _fetch_more(self) -> None:
        try:
            await self.listing.more()
        finally:
            self._is_fetching = False

    def _open_row(self, row: Row) -> None:
        if row.intent is not None:
            self.open(row.intent)

    def _show_ratings(self, rules: Rules) -> None:
        self.reach(self.app.session.leaderboard(rules, self.app.asker))

    def _tabs(self) -> urwid.Widget:
        if not isinstance(self.listing, Leaderboard):
            return text()
        shown = self.listing.rules
        tabs = [
            (
                [("badge" if rules == shown else "quiet", f" {rules_title(rules)} ")],
                partial(self._show_ratings, rules),
            )
            for rules in _RATED_GAMES
        ]
        return buttons([tabs])

    def _fit_columns(self, room: int) -> None:
        """Each column as wide as its text, with the widest cut down until all fit."""
        lines = [self.listing.headings, *(row.cells for row in self.listing.rows)]
        columns = zip(*lines, strict=True)
        widths = [max(width_of([("", cell)]) for cell in column) for column in columns]
        while sum(widths) + _GAP * (len(widths) - 1) > room:
            widths[widths.index(max(widths))] -= 1
        self._widths = widths

    def _line(self, cells: Sequence[str]) -> str:
        parts = []
        for cell, width in zip(cells, self._widths, strict=False):
            end, used = urwid.calc_text_pos(cell, 0, len(cell), width)
            parts.append(cell[:end] + " " * (width - used))
        return (" " * _GAP).join(parts)

"""A screen of lines to choose from, by key or by mouse."""

from abc import abstractmethod
from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import urwid

from game_core import Game
from tui_client.intents import Intent
from tui_client.keys import Command, Context
from tui_client.listings import Listing
from tui_client.screens.base import Actions, Screen
from tui_client.table import Table
from tui_client.widgets.board import Board
from tui_client.widgets.board_layout import fit
from tui_client.widgets.chrome import Clickable, Size, Span, framed, spread, text, title_bar
from tui_client.widgets.panel import FRAME_WIDTH, Panel

if TYPE_CHECKING:
    from tui_client.app import App

_MENU_WIDTH = 46
_NARROWEST_PICTURE, _WIDEST_PICTURE = 24, 82
_LINES_AROUND_MENU = 5
_GUTTER = 2


class Choice(NamedTuple):
    label: str
    detail: str = ""
    choose: Callable[[], object] = lambda: None
    style: str = "text"
    key: object = None
    """What the line stands for, in a list that changes while it is shown."""


class Menu(Screen):
    def __init__(self, app: "App", context: Context = Context.MENU) -> None:
        super().__init__(app, context)
        self.notice: Span = ("quiet", "")
        self._index = self._first = 0
        self._key: object = None
        self.is_busy = False
        self._width = 0

    @abstractmethod
    def choices(self) -> list[Choice]: ...

    @property
    def selected(self) -> int:
        """The selection stays with its line when others come and go."""
        keys = [choice.key for choice in self.choices()]
        if self._key is not None and self._key in keys:
            return keys.index(self._key)
        return max(0, min(self._index, len(keys) - 1))

    def select(self, index: int) -> None:
        choices = self.choices()
        self._index = index % len(choices) if choices else 0
        self._key = choices[self._index].key if choices else None

    def actions(self) -> Actions:
        return super().actions() | {
            Command.UP: lambda _: self.step(-1),
            Command.DOWN: lambda _: self.step(1),
            Command.ACCEPT: lambda _: self.choose(self.selected),
            Command.BACK: lambda _: self.app.go_home(),
        }

    def step(self, down: int) -> None:
        self.select(self.selected + down)

    def choose(self, index: int) -> None:
        self.select(index)
        if choices := self.choices():
            choices[self._index].choose()

    def rows(self, height: int) -> list[urwid.Widget]:
        """As many lines as fit, the selected one among them."""
        choices, selected = self.choices(), self.selected
        self.select(selected)
        self._first = min(max(self._first, selected + 1 - height), selected)
        self._first = max(0, min(self._first, len(choices) - height))
        return [
            Clickable(self._row(choices[index], index == selected), partial(self._click, index))
            for index in range(len(choices))[self._first : self._first + height]
        ]

    def heading(self, title: str) -> urwid.Widget:
        session = self.app.session
        is_registered = session.client is not None and session.client.is_registered
        mark = f" {self.app.look.glyphs.registered}" * is_registered
        return title_bar(
            title, [("bar_title", session.name + mark), ("bar", f" at {session.address}")]
        )

    def beside_board(self, title: str, game: Game, size: Size, notice: Span) -> urwid.Widget:
        """The menu, with a picture of `game` next to it if there is room."""
        look, (width, height) = self.app.look, size
        self._width = min(_MENU_WIDTH, width) - FRAME_WIDTH
        rows = self.rows(height - _LINES_AROUND_MENU)
        if height > len(rows) + _LINES_AROUND_MENU + 2:
            rows = [text(), *rows, text()]
        parts: list[tuple[int, urwid.Widget]] = [
            (_MENU_WIDTH, urwid.Filler(Panel(urwid.Pile(rows), title, look)))
        ]
        if (room := min(width - _MENU_WIDTH - _GUTTER, _WIDEST_PICTURE)) >= _NARROWEST_PICTURE:
            layout = fit(game.rules, room, height - 2, 1, is_rich=look.is_rich)
            picture = Board(game, layout, look).widget()
            parts.insert(0, (room + _GUTTER, picture))
        body = urwid.Padding(urwid.Columns(parts), "center", sum(each for each, _ in parts))
        return framed(body, above=self.heading(""), below=text(notice, align="center"))

    def tell(self, text: str) -> None:
        self.notice = ("accent", text)

    def warn(self, trouble: Exception) -> None:
        self.notice = ("warning", str(trouble))

    def open(self, intent: Intent) -> None:
        if not self.is_busy:
            self.reach(self.app.session.open(intent, self.app.asker))

    def reach(
        self,
        finding: Coroutine[None, None, Table | Listing | None],
        excuse: str = "",
        success: str = "",
    ) -> None:
        """Go to what is found, unless the player has gone elsewhere meanwhile, or say why not."""

        def settle(style: str, notice: str) -> None:
            self.notice, self.is_busy = (style, notice), False

        async def enter() -> None:
            found = await finding
            settle("accent", success)
            if self.app.screen is self and isinstance(found, Table):
                self.app.sit_at(found)
            elif self.app.screen is self and isinstance(found, Listing):
                self.app.show_listing(found)

        self.notice, self.is_busy = ("quiet", "One moment..."), True
        self.app.start(enter(), lambda trouble: settle("warning", f"{excuse}{trouble}"))

    def click(self, index: int, from_right: int) -> None:
        self.choose(index)

    def _click(self, index: int, x: int, y: int) -> None:
        self.click(index, self._width - x)

    def _row(self, choice: Choice, is_selected: bool) -> urwid.Widget:
        pointer = self.app.look.glyphs.right_arrow if is_selected else " "
        label, detail = ("badge_act", "badge_act") if is_selected else (choice.style, "quiet")
        row = spread([(label, f" {pointer} {choice.label}")], [(detail, f" {choice.detail} ")])
        return urwid.AttrMap(row, label)

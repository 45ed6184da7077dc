"""The home screen: unfinished games, and the ways to start one."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import urwid

from game_core import PRESETS, Mark, Rules
from game_core.notation import rules_title
from net.client import Status
from tui_client import wording
from tui_client.admission import Asker
from tui_client.intents import Host, Intent, Join, Room, Watch
from tui_client.keys import Command, Context
from tui_client.screens.base import Actions, Screen
from tui_client.screens.dialogs import Help, Prompt
from tui_client.table import Table
from tui_client.widgets import pieces
from tui_client.widgets.chrome import (
    Line,
    Size,
    framed,
    lines_widget,
    panel,
    spread,
    text,
    title_bar,
)

if TYPE_CHECKING:
    from tui_client.app import App

_MENU_WIDTH = 56
_LOGO_HEIGHT = 7
_LINES_AROUND_MENU = 5
_CANNOT_RESUME = "Cannot get back to your game. "


class Choice(NamedTuple):
    label: str
    detail: str
    choose: Callable[[], None]


class HomeScreen(Screen):
    def __init__(self, app: "App") -> None:
        super().__init__(app, Context.MENU)
        self._selected = 0
        self._notice = ("quiet", "")
        self._is_busy = False

    def resume(self) -> None:
        """Go back to any game that an earlier run left."""
        for address in self.app.session.servers_to_resume:
            self._reach(self.app.session.resume(address, self.app.asker), _CANNOT_RESUME)

    def view(self, size: Size) -> urwid.Widget:
        session = self.app.session
        choices = self._choices()
        selected = choices[self._selected % len(choices)]
        room = size[1] - _LINES_AROUND_MENU
        first = max(0, choices.index(selected) + 1 - room)
        rows = [self._row(choice, choice is selected) for choice in choices[first : first + room]]
        client = session.client
        notice = self._notice if self._notice[1] else ("warning", wording.farewell(client))
        parts = [panel(urwid.Pile(rows), "Play", self.app.look), text(notice, align="center")]
        if room - len(choices) >= _LOGO_HEIGHT:
            parts = [self._logo(), *parts]
        body = urwid.Filler(urwid.Padding(urwid.Pile(parts), "center", min(_MENU_WIDTH, size[0])))
        mark = f" {self.app.look.glyphs.registered}" if self._is_registered else ""
        who = [("bar_title", session.name + mark), ("bar", f" at {session.address}")]
        return framed(body, above=title_bar("", who))

    def actions(self) -> Actions:
        return {
            Command.UP: lambda _: self._step(-1),
            Command.DOWN: lambda _: self._step(1),
            Command.ACCEPT: lambda _: self._choose(),
            Command.HELP: lambda _: self.app.show(Help(self.app)),
            Command.QUIT: lambda _: self.app.quit(),
        }

    @property
    def _is_registered(self) -> bool:
        client = self.app.session.client
        return client is not None and client.is_registered

    def _choices(self) -> list[Choice]:
        session = self.app.session
        register = partial(self._see_to_account, session.register)
        return [
            *map(self._resume_choice, session.unfinished),
            *map(self._host_choice, PRESETS.values()),
            Choice("Join a game", "with a code or an invite", partial(self._ask_room, Join)),
            Choice("Watch a game", "with a code or an invite", partial(self._ask_room, Watch)),
            Choice("Change your password", "on this server", register)
            if self._is_registered
            else Choice("Register your name", "so that it stays yours", register),
            Choice(
                "Sign in", "to a registered name", partial(self._see_to_account, session.sign_in)
            ),
        ]

    def _resume_choice(self, table: Table) -> Choice:
        label = f"Resume {wording.game_title(table.remote)}"
        return Choice(label, wording.headline(table.remote).text, partial(self._return_to, table))

    def _return_to(self, table: Table) -> None:
        async def reconnect() -> Table:
            await self.app.session.resume(table.client.address, self.app.asker)
            return table

        if table.client.status is Status.CLOSED:
            self._reach(reconnect(), _CANNOT_RESUME)
        else:
            self.app.sit_at(table)

    def _host_choice(self, rules: Rules) -> Choice:
        detail = f"{rules.connect} in a row on {rules.columns}x{rules.rows}"
        return Choice(f"Host {rules_title(rules)}", detail, partial(self._open, Host(rules)))

    def _row(self, choice: Choice, is_selected: bool) -> urwid.Widget:
        pointer = self.app.look.glyphs.right_arrow if is_selected else " "
        label, detail = ("badge_act", "badge_act") if is_selected else ("text", "quiet")
        row = spread([(label, f" {pointer} {choice.label}")], [(detail, f" {choice.detail} ")])
        return urwid.AttrMap(row, label)

    def _logo(self) -> urwid.Widget:
        pixels = self.app.look.glyphs.pixels
        shapes = [(Mark.X, pieces.cross), (Mark.O, pieces.ring)] * 2
        drawn = [(mark, pieces.draw(shape, 3, 9, 4, pixels)) for mark, shape in shapes]
        lines: list[Line] = [[(mark, art[row]) for mark, art in drawn] for row in range(4)]
        logo = lines_widget([*lines, [], [("strong", "i n   a   r o w")], []])
        logo.align = urwid.Align.CENTER
        return logo

    def _step(self, down: int) -> None:
        self._selected = (self._selected + down) % len(self._choices())

    def _choose(self) -> None:
        choices = self._choices()
        choices[self._selected % len(choices)].choose()

    def _ask_room(self, intent: type[Join | Watch]) -> None:
        def open_room(typed: str) -> None:
            try:
                self._open(intent(Room.parse(typed)))
            except ValueError as error:
                self._notice = ("warning", str(error))

        ask = "Type the host's code, or paste an invite."
        self.app.show(Prompt(self.app, f"{intent.__name__} a game", ask, open_room))

    def _open(self, intent: Intent) -> None:
        if not self._is_busy:
            self._reach(self.app.session.open(intent, self.app.asker))

    def _see_to_account(self, work: Callable[[Asker], Coroutine[None, None, None]]) -> None:
        if not self._is_busy:
            self._reach(work(self.app.asker), success="You are signed in.")

    def _reach(
        self, finding: Coroutine[None, None, Table | None], excuse: str = "", success: str = ""
    ) -> None:
        def settle(style: str, notice: str) -> None:
            self._notice, self._is_busy = (style, notice), False

        async def enter() -> None:
            table = await finding
            settle("accent", success)
            if table is not None and self.app.screen is self:
                self.app.sit_at(table)

        self._notice, self._is_busy = ("quiet", "Connecting..."), True
        self.app.start(enter(), lambda trouble: settle("warning", f"{excuse}{trouble}"))

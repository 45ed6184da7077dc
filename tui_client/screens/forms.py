"""The forms that start a game. Every line has a default, so Enter alone is enough."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

import urwid

from game_core import CONNECT4, GOMOKU, TICTACTOE, Game, InvalidRules, Mark, Rules
from game_core.notation import parse_clock, rules_title
from game_core.rules import MAX_SIDE
from net.client import Address
from net.protocol.requests import Level
from tui_client.intents import DEFAULT_LEVEL, Computer, Host, Intent, Quick, TwoPlayers
from tui_client.keys import Command, Context
from tui_client.screens.base import Actions
from tui_client.screens.dialogs import Prompt
from tui_client.screens.menu import Choice, Menu
from tui_client.widgets.chrome import Size

if TYPE_CHECKING:
    from tui_client.app import App

_OTHER = "other"
_VALUE_WIDTH = 16
_OPTION_WIDTH = _VALUE_WIDTH + 5


class Field(NamedTuple):
    label: str
    options: Mapping[str, object]
    default: str = ""
    """The first option, if empty."""


class Form(NamedTuple):
    intent: Callable[..., Intent]
    fields: tuple[str, ...]
    """By the names of the intent's own fields."""


def _numbers(least: int) -> dict[str, object]:
    return {str(number): number for number in range(least, MAX_SIDE + 1)}


_GAMES = {rules_title(rules): rules for rules in (CONNECT4, TICTACTOE, GOMOKU)}
_CLOCKS = {name: parse_clock(name) for name in ("1+0", "3+2", "5+3", "10+0")}
_BOARD_FIELDS = ("columns", "rows", "connect", "gravity")
_FIELDS = {
    "rules": Field("Game", {**_GAMES, "Custom board": _OTHER}),
    "columns": Field("  Columns", _numbers(1), "9"),
    "rows": Field("  Rows", _numbers(1), "7"),
    "connect": Field("  In a row", _numbers(2), "5"),
    "gravity": Field("  Pieces fall", {"Yes": True, "No": False}),
    "level": Field("Level", {x.title(): x for x in get_args(Level)}, DEFAULT_LEVEL.title()),
    "mark": Field("Your side", {"X, first": Mark.X, "O, second": Mark.O}),
    "clock": Field("Clock", {"None": None, **_CLOCKS, "Ask me": _OTHER}),
    "listed": Field("Room", {"Private": False, "In the lobby": True}),
    "password": Field("Password", {"None": None, "Ask me": ""}),
    "public": Field("Open to", {"This machine": False, "Other machines": True}),
}

COMPUTER = Form(Computer, ("level", "mark", "clock"))
TWO_PLAYERS = Form(TwoPlayers, ("clock",))
QUICK = Form(Quick, ("clock",))
HOST = Form(Host, ("mark", "clock", "listed", "password", "public"))


class FormScreen(Menu):
    def __init__(self, app: "App", title: str, form: Form) -> None:
        super().__init__(app, Context.FORM)
        self._title, self._form = title, form
        self._chosen = {name: f.default or next(iter(f.options)) for name, f in _FIELDS.items()}

    def view(self, size: Size) -> urwid.Widget:
        board = self._value("rules")
        if board == _OTHER:
            # The length of the line does not show, and may not suit the board yet.
            columns, rows, _, gravity = map(self._value, _BOARD_FIELDS)
            board = Rules(columns, max(rows, 3 - columns), 2, gravity)
        return self.beside_board(self._title, Game.new(board), size, self.notice)

    def actions(self) -> Actions:
        return super().actions() | {
            Command.LEFT: lambda _: self._change(-1),
            Command.RIGHT: lambda _: self._change(1),
            Command.ACCEPT: lambda _: self._start(),
        }

    def choices(self) -> list[Choice]:
        glyphs = self.app.look.glyphs
        lines = [
            Choice(
                _FIELDS[name].label,
                f"{glyphs.left_arrow} {self._chosen[name]:^{_VALUE_WIDTH}} {glyphs.right_arrow}",
                partial(self._change, 1),
            )
            for name in self._names()
        ]
        return [*lines, Choice("Start", "enter", self._start, "success")]

    def click(self, index: int, from_right: int) -> None:
        if index < len(self._names()) and abs(from_right - _OPTION_WIDTH) <= 2:
            self.select(index)
            self._change(-1)
        else:
            self.choose(index)

    def _names(self, *, with_board: bool = True) -> list[str]:
        session = self.app.session
        # Only a server that this client has yet to start can be opened to other machines.
        can_open = session.client is None and session.address.host == Address().host
        board = _BOARD_FIELDS if with_board and self._value("rules") == _OTHER else ()
        return ["rules", *board, *(n for n in self._form.fields if n != "public" or can_open)]

    def _value(self, name: str) -> Any:
        return _FIELDS[name].options[self._chosen[name]]

    def _change(self, step: int) -> None:
        for name in self._names()[self.selected : self.selected + 1]:
            options = list(_FIELDS[name].options)
            self._chosen[name] = options[(options.index(self._chosen[name]) + step) % len(options)]
            self.tell("")

    def _start(self, typed_clock: str = "") -> None:
        wishes = {name: self._value(name) for name in self._names(with_board=False)}
        if wishes["clock"] == _OTHER and not typed_clock:
            ask = "Minutes each, plus seconds a move, such as 15+10."
            self.app.show(Prompt(self.app, "Clock", ask, self._start))
            return
        try:
            if wishes["rules"] == _OTHER:
                wishes["rules"] = Rules(*map(self._value, _BOARD_FIELDS))
            if typed_clock:
                wishes["clock"] = parse_clock(typed_clock)
        except (InvalidRules, ValueError) as error:
            self.warn(error)
        else:
            self.open(self._form.intent(**wishes))

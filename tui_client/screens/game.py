"""A game, played or watched: the board, the sidebar and the status line."""

import shlex
from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING

import urwid

from game_core import IllegalMove, Mark
from tui_client import wording
from tui_client.keys import Command, Context
from tui_client.screens.base import Actions, Screen
from tui_client.screens.dialogs import Help, Question
from tui_client.table import Table
from tui_client.widgets import board_layout
from tui_client.widgets.board import Board
from tui_client.widgets.chrome import Line, Size, framed, text, title_bar
from tui_client.widgets.sidebar import sidebar

if TYPE_CHECKING:
    from tui_client.app import App

_SIDEBAR_WIDTHS = (24, 44)
_HEIGHT_WITH_LINES_TO_SPARE = 20
_STEPS = {Command.LEFT: (-1, 0), Command.RIGHT: (1, 0), Command.UP: (0, -1), Command.DOWN: (0, 1)}


class GameScreen(Screen):
    def __init__(self, app: "App", table: Table) -> None:
        super().__init__(app, Context.GAME)
        self._table = table
        self._can_scroll = False

    @property
    def is_ticking(self) -> bool:
        remote = self._table.remote
        is_someone_away = any(remote.grace_left(mark) is not None for mark in Mark)
        return is_someone_away or (remote.clock is not None and remote.turn is not None)

    def view(self, size: Size) -> urwid.Widget:
        table, look = self._table, self.app.look
        status = self._status()
        above = urwid.Pile([self._title_bar(), *self._invite(size)])
        width, height = size[0], size[1] - above.rows((size[0],)) - status.rows((size[0],))
        side_width = min(max(width * 7 // 20, _SIDEBAR_WIDTHS[0]), _SIDEBAR_WIDTHS[1])
        layout = board_layout.fit(table.game.rules, width - side_width, height, table.in_view)
        self._can_scroll = len(layout.columns) * len(layout.rows) < table.game.rules.cells
        cursor = table.cursor if table.is_playing and table.remote.has_started else None
        cursor_ink = table.remote.you if table.remote.is_my_turn else None
        board = Board(table.game, layout, look, cursor, cursor_ink or "line")
        side = sidebar(table, look, self.entry if self.context is Context.TYPING else None, height)
        body = urwid.Columns([board.widget(), (side_width, side)], focus_column=1)
        return framed(body, above=above, below=status)

    def actions(self) -> Actions:
        table = self._table
        if self.context is Context.TYPING:
            return {
                Command.ACCEPT: lambda _: self._send_chat(),
                Command.BACK: lambda _: self._enter(Context.GAME),
            }
        actions: Actions = {
            Command.CHAT: lambda _: self._enter(Context.TYPING),
            Command.BACK: lambda _: self._leave(),
            Command.HELP: lambda _: self.app.show(Help(self.app)),
            Command.QUIT: lambda _: self.app.quit(),
        }
        if table.is_playing or self._can_scroll:
            actions |= {command: partial(self._step, *step) for command, step in _STEPS.items()}
        if table.is_playing:
            actions[Command.ACCEPT] = lambda _: self._play(table.cell_under_cursor)
            actions[Command.RESIGN] = lambda _: self._ask_to_resign()
            if table.takes_digits:
                actions[Command.PLAY_DIGIT] = lambda key: self._play(partial(table.cell_named, key))
        return actions

    def press(self, key: str) -> None:
        self._table.notice = ""
        super().press(key)

    def _title_bar(self) -> urwid.Widget:
        remote = self._table.remote
        right: Line = []
        if remote.you is None:
            right = [("bar", "Watching")]
        elif remote.code and remote.outcome is None:
            right = [("bar", "Code "), ("bar_title", remote.code)]
        return title_bar(wording.game_title(remote), right)

    def _invite(self, size: Size) -> list[urwid.Widget]:
        """Whole lines with no frame, so that a selection holds the invite and nothing else."""
        invitation = wording.invitation(self._table)
        is_in_the_way = self._table.remote.has_started and size[1] < _HEIGHT_WITH_LINES_TO_SPARE
        if invitation is None or is_in_the_way:
            return []
        caption, invite = invitation
        # In quotes, a shell takes it as one argument even when it is copied with a line break.
        shown = shlex.quote(invite)
        if len(shown) > size[0]:
            shown = f"'{invite}'"
        return [text(("quiet", f" {caption}")), text(("strong", shown), wrap="any")]

    def _status(self) -> urwid.Text:
        table = self._table
        if trouble := wording.link_trouble(table):
            return text(("text", " "), ("badge_bad", f" {trouble} "))
        headline = wording.headline(table.remote)
        detail = ("warning", table.notice) if table.notice else ("text", headline.detail)
        return text(("text", " "), (headline.style, f" {headline.text} "), ("text", " "), detail)

    def _enter(self, context: Context) -> None:
        self.context = context

    def _step(self, across: int, down: int, key: str) -> None:
        self._table.move_cursor(across, down)

    def _play(self, choose_cell: Callable[[], int]) -> None:
        try:
            cell = choose_cell()
        except IllegalMove as refusal:
            self._report(refusal)
        else:
            self._request(self._table.remote.play(cell))

    def _send_chat(self) -> None:
        said = self.entry.edit_text

        def give_back(trouble: Exception) -> None:
            self.entry.insert_text(said)
            self._report(trouble)

        self.entry.edit_text = ""
        self._enter(Context.GAME)
        if said.strip():
            self.app.start(self._table.remote.say(said), give_back)

    def _ask_to_resign(self) -> None:
        has_started = self._table.remote.has_started
        question = "Give this game up?" if has_started else "Close this room?"
        self.app.show(
            Question(
                self.app, "Resign", question, lambda: self._request(self._table.remote.resign())
            )
        )

    def _leave(self) -> None:
        if self._table.remote.you is None:
            self._request(self._table.remote.unwatch())
        self.app.go_home()

    def _request(self, request: Coroutine[None, None, None]) -> None:
        self.app.start(request, self._report)

    def _report(self, trouble: Exception) -> None:
        self._table.notice = str(trouble)

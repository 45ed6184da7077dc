"""How a game is laid out: the title, the board, the sidebar and the status line."""

import shlex
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import urwid

from game_core import Mark
from tui_client import wording
from tui_client.glyphs import Look
from tui_client.keys import Command, Context, key_of
from tui_client.review import Mistake
from tui_client.table import Table
from tui_client.widgets import board_layout
from tui_client.widgets.board import Board
from tui_client.widgets.chrome import Button, Line, Size, buttons, framed, text, title_bar, width_of
from tui_client.widgets.sidebar import Sidebar

_SIDEBAR_WIDTHS = (24, 44)
_HEIGHT_WITH_LINES_TO_SPARE = 20
_SECONDS_A_ROW = 0.03
_LONGEST_FALL_SECONDS = 0.2
_JUST_AFTER_SECONDS = 0.01


class Handlers(NamedTuple):
    click_cell: Callable[[int], None]
    click_chat: Callable[[], None]
    press: Callable[[str], None]


class GameView:
    def __init__(self, table: Table, look: Look, handlers: Handlers, *, is_offline: bool) -> None:
        self.can_scroll = False
        self.good_news = ""
        """The table's notice is a warning, unless it is this."""
        self._table, self._look, self._handlers = table, look, handlers
        self._is_offline = is_offline
        self._drawn_ply = table.game.ply
        self._dropped_at: float | None = None

    def widget(self, size: Size, entry: urwid.Edit, *, is_typing: bool) -> urwid.Widget:
        status = urwid.Pile([self._status()])
        above = urwid.Pile([self._title_bar(), *self._invite(size)])
        width, height = size[0], size[1] - above.rows((size[0],)) - status.rows((size[0],))
        side_width = min(max(width * 7 // 20, _SIDEBAR_WIDTHS[0]), _SIDEBAR_WIDTHS[1])
        board = self._board(width - side_width, height).widget(self._handlers.click_cell)
        side = Sidebar(self._table, self._look, (side_width, height)).widget(
            None if self._is_offline else entry, self._handlers.click_chat, is_typing=is_typing
        )
        body = urwid.Columns([board, (side_width, side)], focus_column=1)
        return framed(body, above=above, below=status)

    def seconds_until_change(self) -> float | None:
        """Until a piece falls a row further, or a clock or a countdown shows its next second."""
        remote = self._table.remote
        if self._dropped_at is not None:
            return _SECONDS_A_ROW / 2
        if self._table.is_replay:
            return None
        running = [*map(remote.grace_left, Mark), remote.turn and remote.time_left(remote.turn)]
        waits = (seconds % 1 or 1 for seconds in running if isinstance(seconds, float) and seconds)
        return min((wait + _JUST_AFTER_SECONDS for wait in waits), default=None)

    @property
    def _mistake(self) -> Mistake | None:
        review = self._table.review
        return review.mistakes.get(self._table.shown.ply) if review else None

    def _board(self, width: int, height: int) -> Board:
        table, look = self._table, self._look
        rules = table.game.rules
        layout = board_layout.fit(rules, width, height, table.in_view, is_rich=look.is_rich)
        self.can_scroll = len(layout.columns) * len(layout.rows) < rules.cells
        has_cursor = table.is_playing and table.remote.has_started and not table.is_stepped_back
        hint = table.hint.cell if table.hint and has_cursor else None
        return Board(
            table.shown,
            layout,
            look,
            cursor=table.cursor if has_cursor else None,
            mover=table.mover if has_cursor else None,
            hint=self._mistake.better if self._mistake else hint,
            falling_row=self._falling_row(),
        )

    def _falling_row(self) -> int | None:
        game, now = self._table.game, time.monotonic()
        if game.ply != self._drawn_ply:
            self._drawn_ply, self._dropped_at = game.ply, now
        is_seen = game.rules.gravity and not self._table.is_stepped_back
        if self._dropped_at is not None and game.last_move and is_seen:
            landing = game.rules.row_of(game.last_move)
            pace = min(_SECONDS_A_ROW, _LONGEST_FALL_SECONDS / landing)
            if (row := 1 + int((now - self._dropped_at) / pace)) < landing:
                return row
        self._dropped_at = None
        return None

    def _title_bar(self) -> urwid.Widget:
        table, remote = self._table, self._table.remote
        right: Line = []
        if remote.you is None:
            right = [("bar", "Replay" if table.is_replay else "Watching")]
        elif remote.code and remote.outcome is None and not self._is_offline:
            right = [("bar", "Code "), ("bar_title", remote.code)]
        return title_bar(wording.game_title(remote) + ", rated" * remote.rated, right)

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

    def _status(self) -> urwid.Widget:
        table = self._table
        if trouble := wording.link_trouble(table):
            return urwid.AttrMap(text(("badge_bad", trouble), align="center"), "badge_bad")
        headline = wording.status(table)
        badge, detail = (headline.style, f" {headline.text} "), ("text", headline.detail)
        if table.is_stepped_back:
            badge = ("badge", f" Move {table.shown.ply} of {table.game.ply} ")
            detail = ("text", f"{headline.text}. {headline.detail}")
        if table.notice:
            detail = ("accent" if table.notice == self.good_news else "warning", table.notice)
        elif self._mistake:
            detail = ("warning", self._mistake.text)
        line = text(("text", " "), badge, ("text", " "), detail)
        if answers := self._answers():
            width = sum(width_of(label) for label, _ in answers)
            return urwid.Columns([line, (width, buttons([answers]))])
        return line

    def _answers(self) -> list[Button]:
        remote = self._table.remote
        offerer = remote.rematch_offer if remote.outcome else remote.draw_offer
        if remote.you is None or offerer in (None, remote.you) or self._table.is_two_players:
            return []
        accept = Command.REMATCH if remote.outcome else Command.DRAW
        choices = [("badge_good", accept, "accept"), ("badge_bad", Command.DECLINE, "decline")]
        return [
            ([(style, f" {key} {word} "), ("text", " ")], partial(self._handlers.press, key))
            for style, command, word in choices
            for key in [key_of(Context.GAME, command)]
        ]

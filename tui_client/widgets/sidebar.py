"""The panels beside the board: the players and their clocks, the moves, the review and the chat."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import urwid

from game_core import Mark
from game_core.game import mark_of_ply
from game_core.notation import is_numbered, move_name
from tui_client import wording
from tui_client.glyphs import Look
from tui_client.review import Review
from tui_client.table import Table
from tui_client.widgets.chrome import Button, Clickable, Line, Size, buttons, spread, text
from tui_client.widgets.panel import FRAME_HEIGHT, FRAME_WIDTH, Panel

_LOW_SECONDS = 10
_NUMBER_WIDTH = 4


@dataclass(frozen=True)
class Sidebar:
    table: Table
    look: Look
    size: Size

    def widget(
        self, entry: urwid.Edit | None, on_chat: Callable[[], None], *, is_typing: bool
    ) -> urwid.Widget:
        """`entry` is the chat's text field, where there is a chat."""
        table, look, remote = self.table, self.look, self.table.remote
        width, height = self.size
        panels = [Panel(self._players(), "Players", look)]
        if table.review is not None:
            panels.append(Panel(self._review(table.review), "Review", look, is_active=True))
        elif remote.code and table.is_playing and not (remote.has_started or table.is_queued):
            panels += self._invitation(remote.code)
        if entry is None:
            room = height - sum(each.rows((width,)) for each in panels) - FRAME_HEIGHT
            last: urwid.Widget = Panel(urwid.Filler(self._moves(room), "top"), "Moves", look)
        else:
            if remote.has_started and table.review is None:
                panels.append(Panel(self._moves(height // 5), "Moves", look))
            title = "Watchers' chat" if remote.you is None else "Chat"
            chat = Panel(self._chat(entry, is_typing), title, look, is_active=is_typing)
            last = Clickable(chat, lambda x, y: on_chat())
        return urwid.Pile([*(("pack", each) for each in panels), last], focus_item=len(panels))

    def _players(self) -> urwid.Widget:
        lines = [self._player(mark) for mark in Mark]
        if score := self.table.score:
            points: Line = [(Mark.X, f"{score[Mark.X]:g}"), ("quiet", " - ")]
            points.append((Mark.O, f"{score[Mark.O]:g} "))
            lines.append(spread([("quiet", "  Score")], points))
        return urwid.Pile(lines)

    def _player(self, mark: Mark) -> urwid.Widget:
        table, remote, glyphs = self.table, self.table.remote, self.look.glyphs
        player = remote.players.get(mark)
        has_turn = remote.turn == mark
        left: Line = [("accent", glyphs.right_arrow if has_turn else " "), (mark, f" {mark} ")]
        right: Line = []
        if player is None:
            left.append(("quiet", "free seat"))
        else:
            left.append(("strong" if has_turn else "text", player.name))
            if player.registered:
                left.append(("accent", f" {glyphs.registered}"))
            if mark == remote.you and not table.is_two_players:
                left.append(("quiet", " (you)"))
            elif not (player.connected or remote.outcome or table.is_replay):
                right.append(("warning", " away"))
        if (seconds := remote.time_left(mark)) is not None:
            style = "badge_bad" if seconds < _LOW_SECONDS else "badge" if has_turn else "quiet"
            right.append((style, f" {wording.clock_face(seconds)} "))
        return spread(left, right)

    def _invitation(self, code: str) -> list[Panel]:
        if wording.invitation(self.table) is not None:
            return []
        command = wording.join_command(code, self.table.client.address)
        body = text(("quiet", "In another terminal:\n"), ("strong", command))
        return [Panel(body, "Invite", self.look, is_active=True)]

    def _moves(self, height: int) -> urwid.Widget:
        """The lines of moves around the one shown. Each starts with its first move's number."""
        table, game = self.table, self.table.game
        moves, shown = game.moves, table.shown.ply
        mistakes = table.review.mistakes if table.review else {}
        longest = len(move_name(game.rules, game.rules.columns)) + 1 + is_numbered(game.rules)
        pairs = (self.size[0] - FRAME_WIDTH - _NUMBER_WIDTH) // (2 * longest)
        a_line = 2 * max(1, min(pairs, 5))
        starts = range(1, game.ply + 1, a_line)
        first = max(0, min((shown - 1) // a_line - height // 2, len(starts) - height))

        def button(ply: int) -> Button:
            name = move_name(game.rules, moves[ply - 1]) + "?" * (ply in mistakes)
            style = "badge" if ply == shown and table.is_stepped_back else mark_of_ply(ply)
            label: Line = [(style, name), ("text", " " * (longest - len(name)))]
            return label, partial(table.step_to, ply)

        lines: list[list[Button]] = [
            [
                ([("quiet", f"{start}.".ljust(_NUMBER_WIDTH))], partial(table.step_to, start)),
                *map(button, range(start, min(start + a_line, game.ply + 1))),
            ]
            for start in starts[first : first + height]
        ]
        return buttons([*lines, *[[]] * (height - len(lines))])

    def _review(self, review: Review) -> urwid.Widget:
        table, rules = self.table, review.game.rules
        room = self.size[1] // 4
        mistakes = list(review.mistakes.values())
        reached = sum(mistake.ply <= table.shown.ply for mistake in mistakes)
        lines: list[list[Button]] = []
        for mistake in mistakes[max(0, reached - room) :][:room]:
            is_shown = mistake.ply == table.shown.ply
            label: Line = [
                ("accent", self.look.glyphs.right_arrow if is_shown else " "),
                ("quiet", f"{mistake.ply}. "),
                (mistake.mark, f"{mistake.mark} {move_name(rules, mistake.played)}?"),
                ("quiet", " better "),
                ("success", move_name(rules, mistake.better)),
            ]
            lines.append([(label, partial(table.step_to, mistake.ply))])
        return urwid.Pile([text(("text", review.summary)), *([buttons(lines)] if lines else [])])

    def _chat(self, entry: urwid.Edit, is_typing: bool) -> urwid.Widget:
        recent = list(self.table.chat)[-self.size[1] :]
        lines = [text((c.mark or "quiet", f"{c.name}: "), ("text", c.text)) for c in recent]
        log = urwid.ListBox(urwid.SimpleFocusListWalker(lines or [text()]))
        log.focus_position = max(0, len(lines) - 1)
        log.set_focus_valign("bottom")
        if is_typing:
            return urwid.Frame(log, footer=entry, focus_part="footer")
        draft = text(("line", f"> {entry.edit_text or 'press t to write'}"), wrap="clip")
        return urwid.Frame(log, footer=draft)

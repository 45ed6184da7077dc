"""A game, played, watched or replayed: what its keys and clicks do."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import urwid

from game_core import IllegalMove
from game_core.notation import move_name, parse_move
from tui_client import wording
from tui_client.keys import Command, Context
from tui_client.screens.base import Actions, Screen
from tui_client.screens.dialogs import Question
from tui_client.screens.game_view import GameView, Handlers
from tui_client.table import Table
from tui_client.widgets.chrome import Size

if TYPE_CHECKING:
    from tui_client.app import App

_STEPS = {Command.LEFT: (-1, 0), Command.RIGHT: (1, 0), Command.UP: (0, -1), Command.DOWN: (0, 1)}


class GameScreen(Screen):
    def __init__(self, app: "App", table: Table) -> None:
        super().__init__(app, Context.GAME)
        self._table = table
        self._is_offline = table.is_replay or app.session.is_offline(table)
        self._one_move_at_a_time = asyncio.Lock()
        handlers = Handlers(self._click_cell, self._click_chat, self._click_answer)
        self._view = GameView(table, app.look, handlers, is_offline=self._is_offline)

    def view(self, size: Size) -> urwid.Widget:
        return self._view.widget(size, self.entry, is_typing=self.context is Context.TYPING)

    def seconds_until_change(self) -> float | None:
        return self._view.seconds_until_change()

    def actions(self) -> Actions:
        if self.context is Context.TYPING:
            return {
                Command.ACCEPT: lambda _: self._send_chat(),
                Command.BACK: lambda _: self._enter(Context.GAME),
            }
        table, app = self._table, self.app
        remote = table.remote
        is_on = table.is_playing and remote.has_started
        is_shared = not self._is_offline
        offers: list[tuple[object, Command, Callable[[], object]]] = [
            (True, Command.BACK, app.go_back),
            (is_shared, Command.CHAT, partial(self._enter, Context.TYPING)),
            (is_shared and remote.outcome is None, Command.COPY, self._copy_invite),
            (is_on, Command.ACCEPT, partial(self._play, table.cell_under_cursor)),
            (table.is_playing, Command.RESIGN, self._ask_to_resign),
            (table.can_draw, Command.DRAW, lambda: app.start(table.draw())),
            (table.can_rematch, Command.REMATCH, lambda: app.start(table.rematch())),
            (table.can_decline, Command.DECLINE, lambda: app.start(table.decline())),
            (is_on and remote.computer, Command.HINT, self._ask_for_hint),
            (table.can_review, Command.REVIEW, self._review),
            (table.game.ply, Command.EXPORT, lambda: app.run_command("export")),
            (table.game.ply, Command.EARLIER, partial(table.step, -1)),
            (table.game.ply, Command.LATER, partial(table.step, 1)),
            (table.game.ply, Command.FIRST, partial(table.step_to, 0)),
            (table.game.ply, Command.LATEST, self._catch_up),
        ]
        actions = super().actions() | {c: partial(_call, act) for on, c, act in offers if on}
        if table.is_playing or self._view.can_scroll:
            actions |= {command: partial(self._move, *step) for command, step in _STEPS.items()}
        else:
            actions[Command.LEFT] = lambda _: table.step(-1)
            actions[Command.RIGHT] = lambda _: table.step(1)
        if is_on and table.takes_digits:
            actions[Command.PLAY_DIGIT] = lambda key: self._play(partial(table.cell_named, key))
        return actions

    def press(self, key: str) -> None:
        self._table.notice = ""
        super().press(key)

    def roll_wheel(self, *, is_up: bool) -> None:
        self._table.step(-1 if is_up else 1)

    def tell(self, text: str) -> None:
        self._table.notice = self._view.good_news = text

    def warn(self, trouble: Exception) -> None:
        self._table.notice = str(trouble)

    def _enter(self, context: Context) -> None:
        self.context = context

    def _catch_up(self) -> None:
        self._table.step_to(self._table.game.ply)

    def _move(self, across: int, down: int, key: str) -> None:
        if self._table.is_playing and self._table.is_stepped_back:
            self._catch_up()
        self._table.move_cursor(across, down)

    def _play(self, choose_cell: Callable[[], int]) -> None:
        # A move chosen on an earlier board is not one for the board as it stands.
        if self._table.is_stepped_back:
            self._catch_up()
            return
        try:
            cell = choose_cell()
        except IllegalMove as refusal:
            self.warn(refusal)
        else:
            table = self._table
            move = self._play_in_order(cell) if table.is_two_players else table.play(cell)
            self.app.start(move, self.warn)

    async def _play_in_order(self, cell: int) -> None:
        """At one keyboard, the next move may be typed before the server has answered the last."""
        table = self._table
        async with self._one_move_at_a_time:
            # Typed a moment later, a move after the last would not have been taken either.
            if table.is_playing:
                await table.play(parse_move(table.game, move_name(table.game.rules, cell)))

    def _click_cell(self, cell: int) -> None:
        """It plays even while a line of chat is half typed, and leaves that line as it is."""
        table = self._table
        if table.is_playing:
            self._play(partial(table.cell_named, move_name(table.game.rules, cell)))

    def _click_chat(self) -> None:
        self._enter(Context.TYPING)

    def _click_answer(self, key: str) -> None:
        self._enter(Context.GAME)
        self.press(key)

    def _send_chat(self) -> None:
        said = self.entry.edit_text

        def give_back(trouble: Exception) -> None:
            self.entry.insert_text(said)
            self.warn(trouble)

        self.entry.edit_text = ""
        self._enter(Context.GAME)
        if said.strip():
            self.app.start(self._table.say(said), give_back)

    def _ask_to_resign(self) -> None:
        table, game_id = self._table, self._table.remote.id

        def resign() -> None:
            # An opponent who joins while the question is up must not be handed the game.
            if (table.remote.id, table.remote.has_started) == (game_id, has_started):
                self.app.start(table.resign(), self.warn)

        has_started = table.remote.has_started
        waiting = "Stop looking?" if table.is_queued else "Close this room?"
        question = "Give this game up?" if has_started else waiting
        self.app.show(Question(self.app, "Resign", question, resign))

    def _copy_invite(self) -> None:
        table, remote = self._table, self._table.remote
        invite = remote.invite
        if remote.code and not remote.has_started and wording.invitation(table) is None:
            invite = wording.join_command(remote.code, table.client.address)
        self.app.terminal.copy(invite)
        self.tell("Invite sent to your terminal's clipboard.")

    def _ask_for_hint(self) -> None:
        self._catch_up()
        self.tell("Thinking...")
        self.app.run_command("hint")

    def _review(self) -> None:
        table = self._table

        async def show_first_mistake(work: asyncio.Task[None]) -> None:
            await asyncio.wait([work])
            if not table.is_stepped_back:
                self._show_next_mistake()

        if table.review is not None:
            self._show_next_mistake()
        elif work := self.app.session.review(table).task:
            self.app.start(show_first_mistake(work))

    def _show_next_mistake(self) -> None:
        table = self._table
        if plies := list(table.review.mistakes if table.review else ()):
            table.step_to(next((ply for ply in plies if ply > table.shown.ply), plies[0]))


def _call(act: Callable[[], object], key: str) -> None:
    act()

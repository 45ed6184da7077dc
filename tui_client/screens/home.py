"""The home screen: unfinished games, and the ways to start one."""

from collections.abc import Callable, Coroutine
from functools import partial

import urwid

from game_core import CONNECT4, Game
from net.client import Status
from tui_client import wording
from tui_client.admission import Asker
from tui_client.intents import Join, Room, Watch
from tui_client.keys import Command
from tui_client.listings import Listing
from tui_client.screens import forms
from tui_client.screens.base import Actions
from tui_client.screens.dialogs import Prompt
from tui_client.screens.menu import Choice, Menu
from tui_client.table import Table
from tui_client.widgets.chrome import Size

_CANNOT_RESUME = "Cannot get back to your game. "
_PICTURE = Game.new(CONNECT4, (39, 38, 31, 40, 32, 33, 25, 26, 37, 24, 19))


class HomeScreen(Menu):
    def resume(self) -> None:
        """Go back to any game that an earlier run left."""
        for address in self.app.session.servers_to_resume:
            self.reach(self.app.session.resume(address, self.app.asker), _CANNOT_RESUME)

    def view(self, size: Size) -> urwid.Widget:
        if not self.notice[1] and (farewell := wording.farewell(self.app.session.client)):
            return self.beside_board("Play", _PICTURE, size, ("warning", farewell))
        return self.beside_board("Play", _PICTURE, size, self.notice)

    def actions(self) -> Actions:
        actions = super().actions()
        del actions[Command.BACK]
        return actions

    def choices(self) -> list[Choice]:
        session = self.app.session
        register = partial(self._see_to_account, session.register)
        is_registered = session.client is not None and session.client.is_registered
        leaderboard = partial(session.leaderboard, CONNECT4)
        return [
            *map(self._resume_choice, session.unfinished),
            self._form("Play the computer", "four levels", forms.COMPUTER),
            self._form("Two players", "at this keyboard", forms.TWO_PLAYERS),
            self._form("Quick match", "against anyone", forms.QUICK),
            self._form("Host a game", "and invite a friend", forms.HOST),
            Choice("Join a game", "by code or invite", partial(self._ask_room, Join)),
            Choice("Watch a game", "by code or invite", partial(self._ask_room, Watch)),
            Choice("Lobby", "rooms to join or watch", partial(self._list, session.lobby)),
            Choice("History", "replay your games", partial(self._list, session.history)),
            Choice("Leaderboard", "the best rated", partial(self._list, leaderboard)),
            Choice("Theme", session.theme, self.app.change_theme),
            Choice("Change your password", "on this server", register)
            if is_registered
            else Choice("Register your name", "to play rated", register),
            Choice("Sign in", "to your name", partial(self._see_to_account, session.sign_in)),
        ]

    def _form(self, label: str, detail: str, form: forms.Form) -> Choice:
        return Choice(label, detail, lambda: self.app.show(forms.FormScreen(self.app, label, form)))

    def _resume_choice(self, table: Table) -> Choice:
        label = f"Resume {wording.game_title(table.remote)}"
        return Choice(label, wording.status(table).text, partial(self._return_to, table), "accent")

    def _return_to(self, table: Table) -> None:
        async def reconnect() -> Table:
            await self.app.session.resume(table.client.address, self.app.asker)
            return table

        if table.client.status is not Status.CLOSED:
            self.app.sit_at(table)
        elif not self.is_busy:
            self.reach(reconnect(), _CANNOT_RESUME)

    def _ask_room(self, intent: type[Join | Watch]) -> None:
        def open_room(typed: str) -> None:
            try:
                self.open(intent(Room.parse(typed)))
            except ValueError as error:
                self.warn(error)

        ask = "Type the host's code, or paste an invite."
        self.app.show(Prompt(self.app, f"{intent.__name__} a game", ask, open_room))

    def _list(self, fetch: Callable[[Asker], Coroutine[None, None, Listing]]) -> None:
        if not self.is_busy:
            self.reach(fetch(self.app.asker))

    def _see_to_account(self, work: Callable[[Asker], Coroutine[None, None, None]]) -> None:
        if not self.is_busy:
            self.reach(work(self.app.asker), success="You are signed in.")

"""What shows while a game named on the command line is being reached."""

from typing import TYPE_CHECKING

import urwid

from tui_client.keys import Command, Context
from tui_client.screens.base import Actions, Screen
from tui_client.widgets.chrome import Size, text

if TYPE_CHECKING:
    from tui_client.app import App


class OpeningScreen(Screen):
    def __init__(self, app: "App") -> None:
        super().__init__(app, Context.MENU)
        self._message = "Opening the game..."

    def view(self, size: Size) -> urwid.Widget:
        return urwid.Filler(text(("quiet", self._message), align="center"))

    def actions(self) -> Actions:
        return {Command.QUIT: lambda _: self.app.exit()}

    def tell(self, text: str) -> None:
        self._message = text

    def warn(self, trouble: Exception) -> None:
        self.app.exit(trouble)

"""What the app asks of a screen."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

import urwid

from tui_client.keys import Command, Context, bindings_in, command_for
from tui_client.widgets.chrome import Size, key_hints

if TYPE_CHECKING:
    from tui_client.app import App

Actions = dict[Command, Callable[[str], object]]
"""What each command does. It is handed the key that was pressed."""


class Screen(ABC):
    def __init__(self, app: "App", context: Context) -> None:
        self.app = app
        self.context = context
        self.entry = urwid.Edit(("accent", "> "))
        """Takes the keys that are no command, while the context is `TYPING`."""

    @abstractmethod
    def view(self, size: Size) -> urwid.Widget:
        """All but the footer, built afresh from the state."""

    @abstractmethod
    def actions(self) -> Actions:
        """The commands on offer now. The footer shows these and no others."""

    @property
    def is_ticking(self) -> bool:
        """Whether the view changes with time alone."""
        return False

    def footer(self) -> urwid.Widget:
        offered = self.actions().keys()
        return key_hints(b for b in bindings_in(self.context) if offered & b.keys.values())

    def press(self, key: str) -> None:
        command = command_for(self.context, key)
        if command is None:
            self.type(key)
        elif action := self.actions().get(command):
            action(key)

    def type(self, key: str) -> None:
        if self.context is Context.TYPING:
            # Any width will do: the text is one line, however it is wrapped on screen.
            self.entry.keypress((2 * len(self.entry.edit_text) + 8,), key)

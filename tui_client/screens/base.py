"""What the app asks of a screen."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import urwid

from tui_client.keys import Command, Context, bindings_in, command_for
from tui_client.widgets.chrome import Button, Size, buttons, width_of

if TYPE_CHECKING:
    from tui_client.app import App

Actions = dict[Command, Callable[[str], object]]
"""What each command does. It is handed the key that was pressed."""

_HINTS_ALWAYS_SHOWN = 2


class Screen(ABC):
    def __init__(self, app: "App", context: Context) -> None:
        self.app = app
        self.context = context
        self.entry = urwid.Edit(("accent", "> "))
        """Takes the keys that are no command, while the context is `TYPING`."""

    @abstractmethod
    def view(self, size: Size) -> urwid.Widget:
        """All but the footer, built afresh from the state."""

    def actions(self) -> Actions:
        """The commands on offer now. The footer shows these and no others."""
        app = self.app
        return {
            Command.TYPE_COMMAND: lambda _: app.type_command(),
            Command.THEME: lambda _: app.change_theme(),
            Command.HELP: lambda _: app.show_help(),
            Command.QUIT: lambda _: app.quit(),
        }

    @abstractmethod
    def tell(self, text: str) -> None:
        """Show a line of news."""

    @abstractmethod
    def warn(self, trouble: Exception) -> None: ...

    def seconds_until_change(self) -> float | None:
        """When the view next changes with time alone, if it will."""
        return None

    def footer(self, width: int) -> urwid.Widget:
        offered = self.actions().keys()
        hints: list[Button] = [
            (
                [("accent", f" {binding.label}"), ("quiet", f" {binding.hint} ")],
                partial(self._click_hint, binding.label.split()[0]),
            )
            for binding in bindings_in(self.context)
            if binding.hint and offered & binding.keys.values()
        ]
        while hints[_HINTS_ALWAYS_SHOWN:] and sum(width_of(label) for label, _ in hints) > width:
            del hints[-_HINTS_ALWAYS_SHOWN - 1]
        return buttons([hints])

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

    def roll_wheel(self, *, is_up: bool) -> None:
        self.press("up" if is_up else "down")

    def _click_hint(self, key: str) -> None:
        # A label such as `arrows` names no one key.
        if command_for(self.context, key):
            self.press(key)

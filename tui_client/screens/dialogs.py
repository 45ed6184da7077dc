"""Small boxes over another screen: a question, a line to type, and pages such as the help."""

import asyncio
from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

import urwid

from tui_client.admission import Declined
from tui_client.keys import Command, Context, bindings_in
from tui_client.screens.base import Actions, Screen
from tui_client.widgets.chrome import Line, Size, text
from tui_client.widgets.panel import FRAME_HEIGHT, FRAME_WIDTH, Panel

if TYPE_CHECKING:
    from tui_client.app import App


class Dialog(Screen):
    width = 48

    def __init__(self, app: "App", context: Context, title: str) -> None:
        super().__init__(app, context)
        self._title = title
        self._beneath = app.screen
        self.on_back: Callable[[], None] = lambda: None

    @abstractmethod
    def body(self, size: Size) -> urwid.Widget: ...

    def seconds_until_change(self) -> float | None:
        return self._beneath.seconds_until_change()

    def tell(self, text: str) -> None:
        self._beneath.tell(text)

    def warn(self, trouble: Exception) -> None:
        self._beneath.warn(trouble)

    def view(self, size: Size) -> urwid.Widget:
        width = min(self.width, size[0])
        body = self.body((width - FRAME_WIDTH, size[1] - FRAME_HEIGHT))
        box = Panel(body, self._title, self.app.look, is_active=True)
        height = min(box.rows((width,)), size[1])
        return urwid.Overlay(
            urwid.Filler(box, "top"), self._beneath.view(size), "center", width, "middle", height
        )

    def actions(self) -> Actions:
        return {Command.BACK: lambda _: self._back()}

    def close(self) -> None:
        self.app.show(self._beneath)

    def _back(self) -> None:
        self.close()
        self.on_back()


class Question(Dialog):
    def __init__(self, app: "App", title: str, question: str, on_yes: Callable[[], None]) -> None:
        super().__init__(app, Context.QUESTION, title)
        self._question = question
        # A fingerprint is easier to compare on one line.
        self.width = max(self.width, *(len(word) + FRAME_WIDTH for word in question.split()))
        self._on_yes = on_yes

    def body(self, size: Size) -> urwid.Widget:
        return urwid.Pile([text(("text", f"\n{self._question}\n")), self.footer(size[0])])

    def actions(self) -> Actions:
        return super().actions() | {Command.ACCEPT: lambda _: self._agree()}

    def _agree(self) -> None:
        self.close()
        self._on_yes()


class Prompt(Dialog):
    def __init__(self, app: "App", title: str, ask: str, on_text: Callable[[str], None]) -> None:
        super().__init__(app, Context.TYPING, title)
        self._ask = ask
        self._on_text = on_text

    def body(self, size: Size) -> urwid.Widget:
        return urwid.Pile([text(("text", f"\n{self._ask}\n")), self.entry, text()])

    def actions(self) -> Actions:
        return super().actions() | {Command.ACCEPT: lambda _: self._submit()}

    def _submit(self) -> None:
        if typed := self.entry.edit_text.strip():
            self.close()
            self._on_text(typed)


class CommandLine(Prompt):
    """It takes the footer's line, and hides nothing of the screen."""

    def __init__(self, app: "App") -> None:
        super().__init__(app, "", "", app.run_command)
        self.entry = urwid.Edit(("accent", " :"), wrap="clip")

    def view(self, size: Size) -> urwid.Widget:
        return self._beneath.view(size)

    def footer(self, width: int) -> urwid.Widget:
        return self.entry

    def press(self, key: str) -> None:
        if key in ("enter", "backspace") and not self.entry.edit_text.strip():
            self.close()
        else:
            super().press(key)


class DialogAsker:
    """Puts a question from work under way to the player, and waits for the answer."""

    def __init__(self, app: "App") -> None:
        self._app = app

    async def confirm(self, title: str, question: str) -> bool:
        answer = asyncio.Queue[bool]()
        dialog = Question(self._app, title, question, lambda: answer.put_nowait(True))
        dialog.on_back = lambda: answer.put_nowait(False)
        self._app.show(dialog)
        return await answer.get()

    async def ask(
        self, title: str, question: str, *, is_secret: bool = False, draft: str = ""
    ) -> str:
        answer = asyncio.Queue[str | None]()
        dialog = Prompt(self._app, title, question, answer.put_nowait)
        dialog.on_back = lambda: answer.put_nowait(None)
        dialog.entry.set_mask("*" if is_secret else None)
        dialog.entry.insert_text(draft)
        self._app.show(dialog)
        if (typed := await answer.get()) is None:
            raise Declined(f"{title}: cancelled.")
        return typed


class Page(Dialog):
    """Lines to read, which scroll if they do not fit."""

    width = 78

    def __init__(self, app: "App", title: str, lines: list[Line]) -> None:
        super().__init__(app, Context.HELP, title)
        self._lines = lines
        self._first = 0
        self._is_cut = False

    def body(self, size: Size) -> urwid.Widget:
        lines = [text(*line) for line in self._lines]
        heights = [line.rows(size[:1]) for line in lines]
        self._is_cut = sum(heights[self._first :]) > size[1]
        if not self._is_cut:
            return urwid.Pile(lines[self._first :])
        last = len(lines)
        while sum(heights[self._first : last]) >= size[1]:
            last -= 1
        more = text(("quiet", f"{self.app.look.glyphs.down_arrow} more"), align="right")
        return urwid.Pile([*lines[self._first : last], more])

    def actions(self) -> Actions:
        return super().actions() | {
            Command.UP: lambda _: self._scroll(-1),
            Command.DOWN: lambda _: self._scroll(self._is_cut),
        }

    def _scroll(self, lines: int) -> None:
        self._first = max(0, min(self._first + lines, len(self._lines) - 1))


class Help(Page):
    width = 62

    def __init__(self, app: "App") -> None:
        topic = app.screen.context
        lines = [[("accent", f"{b.label:8}"), ("text", b.help)] for b in bindings_in(topic)]
        super().__init__(app, topic.value, lines)

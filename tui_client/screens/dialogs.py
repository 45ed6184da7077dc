"""Small boxes over another screen: a question, a line to type, and the help."""

import asyncio
from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

import urwid

from tui_client.admission import Declined
from tui_client.keys import Command, Context, bindings_in
from tui_client.screens.base import Actions, Screen
from tui_client.widgets.chrome import Line, Size, lines_widget, panel, text

if TYPE_CHECKING:
    from tui_client.app import App

_FRAME_WIDTH = 4


class Dialog(Screen):
    width = 48

    def __init__(self, app: "App", context: Context, title: str) -> None:
        super().__init__(app, context)
        self._title = title
        self._beneath = app.screen
        self.on_back: Callable[[], None] = lambda: None

    @abstractmethod
    def body(self) -> urwid.Widget: ...

    @property
    def is_ticking(self) -> bool:
        return self._beneath.is_ticking

    def view(self, size: Size) -> urwid.Widget:
        box = panel(self.body(), self._title, self.app.look, is_active=True)
        width = min(self.width, size[0])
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
        self.width = max(self.width, *(len(word) + _FRAME_WIDTH for word in question.split()))
        self._on_yes = on_yes

    def body(self) -> urwid.Widget:
        return urwid.Pile([text(("text", f"\n{self._question}\n")), self.footer()])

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

    def body(self) -> urwid.Widget:
        return urwid.Pile([text(("text", f"\n{self._ask}\n")), self.entry, text()])

    def actions(self) -> Actions:
        return super().actions() | {Command.ACCEPT: lambda _: self._submit()}

    def _submit(self) -> None:
        if typed := self.entry.edit_text.strip():
            self.close()
            self._on_text(typed)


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


class Help(Dialog):
    width = 58

    def __init__(self, app: "App") -> None:
        self._topics = (app.screen.context, Context.TYPING)
        super().__init__(app, Context.HELP, "Keys")

    def body(self) -> urwid.Widget:
        lines: list[Line] = []
        for topic in self._topics:
            lines += [[], [("strong", topic.value)]]
            lines += [[("accent", f"  {b.label:8}"), ("text", b.help)] for b in bindings_in(topic)]
        return lines_widget([*lines, []])

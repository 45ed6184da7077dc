"""The app on a real terminal: urwid in the running asyncio loop, restored however it ends."""

import asyncio
import base64
import gc
import logging
import signal
from typing import Any

import urwid
from urwid.display.raw import Screen

from tui_client.app import App
from tui_client.glyphs import ASCII, UNICODE, Look
from tui_client.intents import Intent, Options
from tui_client.session import Session
from tui_client.theme import THEMES
from tui_client.widgets.chrome import Size, text

SMALLEST_WINDOW = (48, 16)
_ESCAPE_WAIT_SECONDS = 0.015
_ANSWER_WAIT_SECONDS = 0.008
_LEFT_BUTTON, _WHEEL_UP, _WHEEL_DOWN = 1, 4, 5


class Window(urwid.Widget):
    """Draws the app's screen, and hands it the keys and the mouse."""

    _sizing = frozenset([urwid.Sizing.BOX])

    def __init__(self, app: App, terminal: Screen) -> None:
        super().__init__()
        self._app = app
        self._terminal = terminal
        self._is_pasting = False
        self._tick: asyncio.TimerHandle | None = None
        self.main_loop = urwid.MainLoop(
            self,
            THEMES[app.session.theme].palette(),
            terminal,
            unhandled_input=self._press,
            event_loop=urwid.AsyncioEventLoop(loop=asyncio.get_running_loop()),
        )

    def redraw(self) -> None:
        if not self._app.ended.done():
            self._invalidate()
            self.main_loop.request_redraw()

    def ring_bell(self) -> None:
        self._send("\a")

    def copy(self, text: str) -> None:
        """OSC 52 asks the terminal to fill the clipboard, so it works over SSH too."""
        self._send(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\x1b\\")

    def use_theme(self, name: str) -> None:
        self._terminal.register_palette(THEMES[name].palette())
        self._terminal.clear()
        self.redraw()

    def render(self, size: Size, focus: bool = False) -> urwid.Canvas:  # type: ignore[override]
        canvas = urwid.CompositeCanvas(self._view(size).render(size, focus))
        if self._tick is not None:
            self._tick.cancel()
        if (seconds := self._app.screen.seconds_until_change()) is not None:
            self._tick = asyncio.get_running_loop().call_later(seconds, self.redraw)
        return canvas

    def mouse_event(
        self, size: Any, event: str, button: int, col: int, row: int, focus: bool
    ) -> bool:
        if urwid.util.is_mouse_press(event):
            if button == _LEFT_BUTTON:
                self._view(size).mouse_event(size, event, button, col, row, focus)
            elif button in (_WHEEL_UP, _WHEEL_DOWN):
                self._app.screen.roll_wheel(is_up=button == _WHEEL_UP)
            self.redraw()
        return True

    def _view(self, size: Size) -> urwid.Widget:
        screen = self._app.screen
        width, height = size
        view: urwid.Widget
        if width < SMALLEST_WINDOW[0] or height < SMALLEST_WINDOW[1]:
            message = "The window is too small. It needs {}x{}.".format(*SMALLEST_WINDOW)
            view = urwid.Filler(text(("warning", message), align="center"))
        else:
            body, footer = screen.view((width, height - 1)), screen.footer(width)
            view = urwid.Pile([body, ("pack", footer)], focus_item=int(footer is screen.entry))
        return urwid.AttrMap(view, "text")

    def _press(self, key: object) -> None:
        if key in ("begin paste", "end paste"):
            self._is_pasting = key == "begin paste"
        elif isinstance(key, str):
            screen, requests = self._app.screen, self._app.requests_started
            # Pasted text is only ever text: it must not play moves or answer questions.
            if self._is_pasting:
                screen.type(" " if key == "enter" else key)
            else:
                screen.press(key)
            if self._app.requests_started == requests:
                self.redraw()
            else:
                # A nearby server answers sooner than a frame is drawn, and would wait behind it.
                asyncio.get_running_loop().call_later(_ANSWER_WAIT_SECONDS, self.redraw)

    def _send(self, code: str) -> None:
        self._terminal.write(code)
        self._terminal.flush()


async def run_full_screen(options: Options, intent: Intent | None) -> None:
    session = Session.claim(options, intent)
    terminal = Screen(bracketed_paste_mode=True)
    terminal.set_input_timeouts(complete_wait=_ESCAPE_WAIT_SECONDS)
    glyphs = UNICODE if urwid.get_encoding_mode() == "utf8" else ASCII
    app = App(session, Look(glyphs, terminal.colors))
    app.terminal = window = Window(app, terminal)
    # With no handler at all, a hosted server's warnings would be printed over the board.
    logging.getLogger().addHandler(logging.NullHandler())
    # Otherwise a full collection now and then walks every module, and a key waits for it.
    gc.freeze()

    def crash(loop: object, context: dict[str, Any]) -> None:
        app.exit(context.get("exception") or RuntimeError(context["message"]))

    loop = asyncio.get_running_loop()
    loop.set_exception_handler(crash)
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(ending, app.exit)
    try:
        with window.main_loop.start():
            app.begin(intent)
            await app.ended
    finally:
        await app.close()

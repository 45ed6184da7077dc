"""The app on a real terminal: urwid in the running asyncio loop, restored however it ends."""

import asyncio
import logging
import signal
from typing import Any

import urwid
from urwid.display.raw import Screen

from net.client import Identity
from tui_client.app import App
from tui_client.glyphs import ASCII, UNICODE, Look
from tui_client.intents import Intent, Options, labels_of
from tui_client.session import Session
from tui_client.theme import DARK
from tui_client.widgets.chrome import framed, text

SMALLEST_WINDOW = (48, 16)
_TICK_SECONDS = 0.2
_ESCAPE_WAIT_SECONDS = 0.025


class Window(urwid.Widget):
    """Draws the app's screen, and hands it the keys."""

    _sizing = frozenset([urwid.Sizing.BOX])

    def __init__(self, app: App, terminal: Screen) -> None:
        super().__init__()
        self._app = app
        self._is_pasting = False
        self._tick: asyncio.TimerHandle | None = None
        self.main_loop = urwid.MainLoop(
            self,
            DARK.palette(),
            terminal,
            handle_mouse=False,
            unhandled_input=self._press,
            event_loop=urwid.AsyncioEventLoop(loop=asyncio.get_running_loop()),
        )

    def redraw(self) -> None:
        if not self._app.ended.done():
            self._invalidate()
            self.main_loop.request_redraw()

    def render(self, size: tuple[int, int], focus: bool = False) -> urwid.Canvas:  # type: ignore[override]
        screen = self._app.screen
        width, height = size
        view: urwid.Widget
        if width < SMALLEST_WINDOW[0] or height < SMALLEST_WINDOW[1]:
            message = "The window is too small. It needs {}x{}.".format(*SMALLEST_WINDOW)
            view = urwid.Filler(text(("warning", message), align="center"))
        else:
            view = framed(screen.view((width, height - 1)), below=screen.footer())
        if self._tick is not None:
            self._tick.cancel()
        if screen.is_ticking:
            self._tick = asyncio.get_running_loop().call_later(_TICK_SECONDS, self.redraw)
        return urwid.CompositeCanvas(urwid.AttrMap(view, "text").render(size, focus))

    def _press(self, key: object) -> None:
        if key in ("begin paste", "end paste"):
            self._is_pasting = key == "begin paste"
        elif isinstance(key, str):
            # Pasted text is only ever text: it must not play moves or answer questions.
            if self._is_pasting:
                self._app.screen.type(" " if key == "enter" else key)
            else:
                self._app.screen.press(key)
            self.redraw()


async def run_full_screen(options: Options, intent: Intent | None) -> None:
    labels = None if intent is None else labels_of(intent, options.server)
    identity = Identity.claim(name=options.name, labels=labels)
    terminal = Screen(bracketed_paste_mode=True)
    terminal.set_input_timeouts(complete_wait=_ESCAPE_WAIT_SECONDS)
    glyphs = UNICODE if urwid.get_encoding_mode() == "utf8" else ASCII
    app = App(Session(options, identity), Look(glyphs, has_colour=terminal.colors > 1))
    window = Window(app, terminal)
    app.redraw = app.session.on_change = window.redraw
    # With no handler at all, a hosted server's warnings would be printed over the board.
    logging.getLogger().addHandler(logging.NullHandler())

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

"""A titled frame. `urwid.LineBox` is ten widgets, and building a few took half of each frame."""

from typing import Any

import urwid

from tui_client.glyphs import Look
from tui_client.widgets.chrome import Art, Line

FRAME_WIDTH, FRAME_HEIGHT = 4, 2


class Panel(urwid.WidgetDecoration[Any]):
    """It is as tall as its body, or fills its space, as the body does."""

    def __init__(
        self, body: urwid.Widget, title: str, look: Look, *, is_active: bool = False
    ) -> None:
        super().__init__(body)
        self._title, self._glyphs = title, look.glyphs
        self._ink, self._title_ink = ("accent", "accent") if is_active else ("line", "quiet")

    def rows(self, size: tuple[int], focus: bool = False) -> int:
        return int(self.original_widget.rows(_inside(size), focus)) + FRAME_HEIGHT

    def render(self, size: Any, focus: bool = False) -> urwid.Canvas:
        glyphs, ink, width = self._glyphs, self._ink, size[0]
        body = self.original_widget.render(_inside(size), focus)
        title = f" {self._title[: width - FRAME_WIDTH]} "
        top: Line = [(ink, glyphs.top[0]), (self._title_ink, title)]
        top.append((ink, glyphs.across * (width - 2 - len(title)) + glyphs.top[-1]))
        bottom = [(ink, glyphs.bottom[0] + glyphs.across * (width - 2) + glyphs.bottom[-1])]
        left, right = (
            (Art([[(ink, side)]] * body.rows(), 2).render((2,)), None, False, 2)
            for side in (f"{glyphs.down} ", f" {glyphs.down}")
        )
        middle = urwid.CanvasJoin([left, (body, None, True, body.cols()), right])
        above, below = (Art([line], width).render((width,)) for line in (top, bottom))
        return urwid.CanvasCombine(
            [(each, None, each is middle) for each in (above, middle, below)]
        )

    def mouse_event(
        self, size: Any, event: str, button: int, col: int, row: int, focus: bool
    ) -> bool:
        inside, x, y = _inside(size), col - FRAME_WIDTH // 2, row - FRAME_HEIGHT // 2
        height = inside[1] if inside[1:] else self.original_widget.rows(inside)
        if 0 <= x < inside[0] and 0 <= y < height:
            self.original_widget.mouse_event(inside, event, button, x, y, focus)
        return True


def _inside(size: tuple[int, ...]) -> tuple[int, ...]:
    frame = (FRAME_WIDTH, FRAME_HEIGHT)
    return tuple(max(1, length - taken) for length, taken in zip(size, frame, strict=False))

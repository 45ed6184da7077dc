"""What screens have in common: styled lines, things to click, and the title bar."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import urwid

Span = tuple[str, str]
"""A style's name, and text in that style."""
Line = list[Span]
Size = tuple[int, int]
Button = tuple[Line, Callable[[], object]]


class Art(urwid.Widget):
    """Lines of narrow characters, drawn as they are: `urwid.Text` is too slow for a board."""

    _sizing = frozenset([urwid.Sizing.FLOW])

    def __init__(self, lines: Sequence[Line], width: int) -> None:
        super().__init__()
        self._lines, self._width = lines, width

    def rows(self, size: tuple[int], focus: bool = False) -> int:
        return len(self._lines)

    def render(self, size: tuple[int], focus: bool = False) -> urwid.Canvas:  # type: ignore[override]
        texts: list[bytes] = []
        styles: list[list[tuple[Hashable, int]]] = []
        for line in self._lines:
            runs = [
                (style, "".join([span[1] for span in run]))
                for style, run in groupby(line, itemgetter(0))
            ]
            runs.append(("text", " " * (self._width - sum(len(run) for _, run in runs))))
            encoded = [(style, run.encode()) for style, run in runs if run]
            texts.append(b"".join([run for _, run in encoded]))
            styles.append([(style, len(run)) for style, run in encoded])
        return urwid.TextCanvas(texts, styles, maxcol=self._width, check_width=False)


class Clickable(urwid.WidgetWrap[urwid.Widget]):
    """Tells `on_click` where in the widget the left button went down."""

    def __init__(self, widget: urwid.Widget, on_click: Callable[[int, int], object]) -> None:
        super().__init__(widget)
        self._on_click = on_click

    def mouse_event(
        self, size: object, event: str, button: int, col: int, row: int, focus: bool
    ) -> bool:
        self._on_click(col, row)
        return True


def text(*spans: Span, **options: Any) -> urwid.Text:
    return urwid.Text([span for span in spans if span[1]] or "", **options)


def lines_widget(lines: Iterable[Line]) -> urwid.Text:
    spans = [span for line in lines for span in (("text", "\n"), *line)]
    return text(*spans[1:], wrap="clip")


def width_of(line: Line) -> int:
    return sum(urwid.calc_width(words, 0, len(words)) for _, words in line)


def buttons(rows: Sequence[Sequence[Button]]) -> urwid.Widget:
    """Lines of text whose parts can be clicked."""

    def click(x: int, y: int) -> None:
        for label, act in rows[y] if y < len(rows) else ():
            if (x := x - width_of(label)) < 0:
                act()
                return

    lines = ([span for label, _ in row for span in label] for row in rows)
    return Clickable(lines_widget(lines), click)


def framed(
    body: urwid.Widget, *, above: urwid.Widget | None = None, below: urwid.Widget | None = None
) -> urwid.Widget:
    return urwid.Frame[Any, Any, Any](body, above, below)


def spread(left: Line, right: Line) -> urwid.Widget:
    """One line, with `left` cut short if both do not fit."""
    return urwid.Columns([text(*left, wrap="ellipsis"), ("pack", text(*right, wrap="clip"))])


def title_bar(title: str, right: Line) -> urwid.Widget:
    left = [("bar_title", " inarow "), ("bar", f" {title}")]
    return urwid.AttrMap(spread(left, [*right, ("bar", " ")]), "bar")

"""What screens have in common: styled lines, panels, dialogs and the bars above and below."""

from collections.abc import Iterable
from typing import Any

import urwid

from tui_client.glyphs import Look
from tui_client.keys import Binding

Span = tuple[str, str]
"""A style's name, and text in that style."""
Line = list[Span]
Size = tuple[int, int]


def text(*spans: Span, **options: Any) -> urwid.Text:
    return urwid.Text([span for span in spans if span[1]] or "", **options)


def lines_widget(lines: Iterable[Line]) -> urwid.Text:
    spans = [span for line in lines for span in (("text", "\n"), *line)]
    return text(*spans[1:], wrap="clip")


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


def key_hints(bindings: Iterable[Binding]) -> urwid.Widget:
    pairs = ((("accent", f" {b.label}"), ("quiet", f" {b.hint} ")) for b in bindings)
    return text(*(span for pair in pairs for span in pair), wrap="clip")


def panel(
    body: urwid.Widget, title: str, look: Look, *, is_active: bool = False
) -> urwid.AttrMap[Any]:
    glyphs = look.glyphs
    box = urwid.LineBox(
        urwid.AttrMap(urwid.Padding(body, left=1, right=1), "text"),
        title,
        title_align="left",
        title_attr="accent" if is_active else "quiet",
        tlcorner=glyphs.top[0],
        trcorner=glyphs.top[-1],
        blcorner=glyphs.bottom[0],
        brcorner=glyphs.bottom[-1],
        tline=glyphs.across,
        bline=glyphs.across,
        lline=glyphs.down,
        rline=glyphs.down,
    )
    return urwid.AttrMap(box, "accent" if is_active else "line")

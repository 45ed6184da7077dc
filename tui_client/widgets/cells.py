"""One cell of a board as lines of styled text. A board repeats a few, so they are cached."""

from functools import cache
from itertools import groupby

from tui_client.glyphs import Look
from tui_client.theme import on
from tui_client.widgets import pieces
from tui_client.widgets.chrome import Line

_BRACKETS = {"win": "**", "cursor": "[]", "last": "()", "rack last": "()", "hint": "!!"}


@cache
def piece_cell(
    shape: pieces.Shape, ink: str, paper: str, width: int, height: int, look: Look
) -> list[Line]:
    if not look.is_rich:
        art = pieces.coarse(shape, width, height, look.glyphs.pixels or f" {ink * 3}")
        return _bracketed(art, ink, paper, look)
    disc_size = 1.7 if height == 2 else height - (0.47 if height < 6 else 1)
    size = disc_size if shape is pieces.disc else 0.76 * height
    styles = (on(ink, paper), on(paper, ink))
    return [
        [
            (styles[is_inverse], "".join(block.character for block in run))
            for is_inverse, run in groupby(line, lambda block: block.is_inverse)
        ]
        for line in pieces.smooth(shape, size, width, height)
    ]


@cache
def text_cell(text: str, ink: str, paper: str, width: int, height: int, look: Look) -> list[Line]:
    art = [(text if line == height // 2 else "").center(width) for line in range(height)]
    return _bracketed(art, ink, paper, look)


def _bracketed(art: list[str], ink: str, paper: str, look: Look) -> list[Line]:
    """Where a paper's colour cannot show, or is too small to notice, brackets stand for it."""
    if paper in _BRACKETS and (not look.is_rich or (len(art) == 1 and paper != "win")):
        left, right = tuple(_BRACKETS[paper])
        middle = len(art) // 2
        art = [*art[:middle], left + art[middle][1:-1] + right, *art[middle + 1 :]]
        ink = ink if ink in ("X", "O") and paper != "win" else "strong"
    return [[(on(ink, paper), line)] for line in art]

"""Every symbol that the client draws, in Unicode and in ASCII, and which of them suit."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Glyphs:
    pixels: str
    """A character as two pixels: neither, the upper, the lower, both. Without, letters do."""
    across: str
    down: str
    top: str
    """The left end, a joint and the right end of a grid's top line."""
    middle: str
    bottom: str
    stone: str
    point: str
    left_arrow: str
    right_arrow: str
    up_arrow: str
    down_arrow: str
    registered: str


UNICODE = Glyphs(" ▀▄█", "─", "│", "╭┬╮", "├┼┤", "╰┴╯", "●", "·", "◂", "▸", "▲", "▼", "✓")
ASCII = Glyphs("", "-", "|", "+++", "+++", "+++", "o", ".", "<", ">", "^", "v", "*")


@dataclass(frozen=True, eq=False)
class Look:
    """What this terminal can show. It is part of every cell's cache key, so it hashes by id."""

    glyphs: Glyphs
    colours: int

    @cached_property
    def is_rich(self) -> bool:
        """Whether colour and round pieces can carry meaning. If not, letters and brackets do."""
        return self.colours >= 256 and self.glyphs is UNICODE

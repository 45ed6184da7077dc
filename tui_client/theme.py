"""Colours, named for what they mean. Each has a form for 256 colours, for 16 and for none."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

_PIECE_INKS = ("X", "O", "ghost X", "ghost O", "hole")
_BOARD_INKS = (*_PIECE_INKS, "quiet", "strong", "line", "label")
_BOARD_PAPERS = ("page", "rack", "tile", "other tile", "cursor", "last", "rack last", "win", "hint")
_STYLES = {
    "bar": ("text", "bar"),
    "bar_title": ("strong", "bar"),
    "badge": ("inverse", "calm"),
    "badge_act": ("inverse", "act"),
    "badge_good": ("inverse", "good"),
    "badge_bad": ("inverse", "bad"),
}


class Colour(NamedTuple):
    high: str
    basic: str
    mono: str = ""


@dataclass(frozen=True)
class Theme:
    """A style is an ink on a paper. An ink's name alone stands for that ink on the page."""

    inks: dict[str, Colour]
    papers: dict[str, Colour]

    def palette(self) -> list[tuple[str, str, str, str | None, str, str]]:
        """The theme as urwid takes it."""
        names = {ink: (ink, "page") for ink in self.inks} | _STYLES
        names |= {on(*pair): pair for pair in product(_BOARD_INKS, _BOARD_PAPERS)}
        pairs = {name: (self.inks[ink], self.papers[paper]) for name, (ink, paper) in names.items()}
        # Round edges are cut out of a piece's colour, which takes 256 colours.
        for piece, ground in product(_PIECE_INKS, _BOARD_PAPERS):
            as_paper = Colour(self.inks[piece].high, "default")
            pairs[on(ground, piece)] = (self.papers[ground], as_paper)
        entries = []
        for name, (ink, paper) in pairs.items():
            mono = ",".join(filter(None, (ink.mono, paper.mono))) or None
            entries.append((name, ink.basic, paper.basic, mono, ink.high, paper.high))
        return entries


def on(ink: str, paper: str) -> str:
    return f"{ink} on {paper}"


DARK = Theme(
    inks={
        "text": Colour("h252", "light gray"),
        "strong": Colour("h231,bold", "white,bold", "bold"),
        "quiet": Colour("h246", "light gray"),
        "line": Colour("h240", "dark gray"),
        "accent": Colour("h117,bold", "light cyan,bold", "bold"),
        "warning": Colour("h215,bold", "yellow,bold", "bold"),
        "success": Colour("h114,bold", "light green,bold", "bold"),
        "inverse": Colour("h16,bold", "black", "bold"),
        "label": Colour("h153", "white"),
        "hole": Colour("h234", "black"),
        "X": Colour("h203", "light red,bold", "bold"),
        "O": Colour("h221", "yellow,bold"),
        "ghost X": Colour("h95", "dark red"),
        "ghost O": Colour("h101", "brown"),
    },
    papers={
        "page": Colour("h234", "black"),
        "bar": Colour("h237", "dark blue", "standout"),
        "rack": Colour("h25", "dark blue"),
        "tile": Colour("h235", "black"),
        "other tile": Colour("h236", "black"),
        "cursor": Colour("h24", "dark blue"),
        "last": Colour("h239", "black"),
        "rack last": Colour("h39", "dark cyan"),
        "win": Colour("h35", "dark green"),
        "hint": Colour("h98", "dark magenta"),
        "calm": Colour("h250", "light gray", "standout"),
        "act": Colour("h117", "dark cyan", "standout"),
        "good": Colour("h114", "dark green", "standout"),
        "bad": Colour("h210", "dark red", "standout"),
    },
)

LIGHT = Theme(
    inks=DARK.inks
    | {
        "text": Colour("h236", "black"),
        "strong": Colour("h16,bold", "black,bold", "bold"),
        "quiet": Colour("h241", "dark gray"),
        "line": Colour("h248", "dark gray"),
        "accent": Colour("h25,bold", "dark blue,bold", "bold"),
        "warning": Colour("h124,bold", "dark red,bold", "bold"),
        "success": Colour("h28,bold", "dark green,bold", "bold"),
        "label": Colour("h17", "black"),
        "hole": Colour("h231", "white"),
        "X": Colour("h160", "dark red", "bold"),
        "O": Colour("h178", "dark blue"),
        "ghost X": Colour("h217", "light red"),
        "ghost O": Colour("h222", "light blue"),
    },
    papers=DARK.papers
    | {
        "page": Colour("h231", "light gray"),
        "bar": Colour("h253", "dark cyan", "standout"),
        "rack": Colour("h75", "dark cyan"),
        "tile": Colour("h255", "light gray"),
        "other tile": Colour("h254", "light gray"),
        "cursor": Colour("h153", "dark cyan"),
        "last": Colour("h250", "light gray"),
        "rack last": Colour("h195", "light gray"),
        "win": Colour("h120", "dark green"),
        "hint": Colour("h183", "dark magenta"),
        "calm": Colour("h252", "dark cyan", "standout"),
    },
)

# Orange and blue stay apart in every common kind of colour blindness, and so do greys.
COLOUR_BLIND = replace(
    DARK,
    inks=DARK.inks
    | {
        "X": Colour("h208", "yellow,bold", "bold"),
        "O": Colour("h75", "light cyan,bold"),
        "ghost X": Colour("h94", "brown"),
        "ghost O": Colour("h24", "dark cyan"),
        "success": Colour("h117,bold", "light cyan,bold", "bold"),
    },
    papers=DARK.papers
    | {
        "rack": Colour("h238", "dark blue"),
        "rack last": Colour("h244", "dark magenta"),
        "cursor": Colour("h18", "dark blue"),
        "win": Colour("h231", "light gray"),
        "good": Colour("h75", "dark cyan", "standout"),
        "bad": Colour("h214", "brown", "standout"),
    },
)

THEMES = {"dark": DARK, "light": LIGHT, "colour-blind": COLOUR_BLIND}

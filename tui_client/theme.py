"""Colours, named for what they mean. Each has a form for 256 colours, for 16 and for none."""

from dataclasses import dataclass
from typing import NamedTuple


class Colour(NamedTuple):
    high: str
    basic: str
    mono: str = ""


@dataclass(frozen=True)
class Theme:
    """A style is an ink on a paper. An ink's name alone stands for that ink on the page."""

    inks: dict[str, Colour]
    papers: dict[str, Colour]
    styles: dict[str, tuple[str, str]]

    def palette(self) -> list[tuple[str, str, str, str | None, str, str]]:
        """The theme as urwid takes it."""
        pairs = {ink: (ink, "page") for ink in self.inks} | self.styles
        pairs |= {on(ink, paper): (ink, paper) for ink in self.inks for paper in self.papers}
        entries = []
        for name, (ink_name, paper_name) in pairs.items():
            ink, paper = self.inks[ink_name], self.papers[paper_name]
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
        "inverse": Colour("h16,bold", "black", "bold"),
        "hole": Colour("h234", "black"),
        "X": Colour("h203,bold", "light red,bold", "bold"),
        "O": Colour("h221,bold", "yellow,bold"),
    },
    papers={
        "page": Colour("h234", "black"),
        "bar": Colour("h237", "dark blue", "standout"),
        "rack": Colour("h25", "dark blue"),
        "cursor": Colour("h24", "dark blue"),
        "last": Colour("h237", "black"),
        "rack_last": Colour("h33", "dark cyan"),
        "win": Colour("h29", "dark green"),
        "calm": Colour("h250", "light gray", "standout"),
        "act": Colour("h117", "dark cyan", "standout"),
        "good": Colour("h114", "dark green", "standout"),
        "bad": Colour("h210", "dark red", "standout"),
    },
    styles={
        "bar": ("text", "bar"),
        "bar_title": ("strong", "bar"),
        "badge": ("inverse", "calm"),
        "badge_act": ("inverse", "act"),
        "badge_good": ("inverse", "good"),
        "badge_bad": ("inverse", "bad"),
    },
)

"""Make the README's picture from the real client: `python -m scripts.screenshot`.

Two clients play in pseudo-terminals, and one screen is saved as SVG. Needs the `test` extra.
"""

import os
import tempfile
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path

import pyte

from tests.harness import ROOT, ServerProcess
from tests.tui_client.terminal import ENTER, LEFT, Terminal, take_turns

PICTURE = ROOT / "docs" / "screenshot.svg"
WIDTH, HEIGHT, MARGIN = 8, 16, 8
DEFAULT_INK, DEFAULT_PAPER = "d0d0d0", "000000"

# Blocks and lines are drawn as shapes, because fonts leave gaps between them.
BLOCKS = (
    {bar: (0, 14 - 2 * n, 8, 2 + 2 * n) for n, bar in enumerate("▁▂▃▄▅▆▇█")}
    | {post: (0, 0, 1 + n, 16) for n, post in enumerate("▏▎▍▌▋▊▉")}
    | {corner: (n % 2 * 4, n // 2 * 8, 4, 8) for n, corner in enumerate("▘▝▖▗")}
    | {"▀": (0, 0, 8, 8)}
)
LINES = {
    "─": "m0 8h8",
    "│": "m4 0v16",
    "╭": "m8 8q-4 0-4 4v4",
    "╮": "m0 8q4 0 4 4v4",
    "╰": "m8 8q-4 0-4-4v-4",
    "╯": "m0 8q4 0 4-4v-4",
    "┬": "m0 8h8m-4 0v8",
    "┴": "m0 8h8m-4 0v-8",
    "├": "m4 0v16m0-8h4",
    "┤": "m4 0v16m0-8h-4",
    "┼": "m4 0v16m-4-8h8",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        server = ServerProcess(Path(folder), ())
        server.start()
        shared = ("-p", server.port, "--name")
        ada = Terminal(
            "host", "connect4", "--clock", "3+2", "--code", 482913, *shared, "ada", size=(126, 36)
        )
        try:
            ada.wait_for("Waiting")
            bob = Terminal("join", 482913, *shared, "bob")
            try:
                play(ada, bob)
                PICTURE.write_text(as_svg(ada.screen), "utf-8")
            finally:
                bob.close()
        finally:
            ada.close()
            server.kill()


def play(ada: Terminal, bob: Terminal) -> None:
    for speaker, words in [(bob, "good luck!"), (ada, "you too")]:
        speaker.wait_for("turn")
        speaker.press("t", words, ENTER)
        ada.wait_for(words)
    take_turns(ada, bob, *"4435455336352425")
    ada.press(LEFT)
    ada.wait_until_still()


def as_svg(screen: pyte.Screen) -> str:
    width, height = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    rows = [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]
    page = colours(rows[-1][-1])[1]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="-{MARGIN} -{MARGIN} {width} {height}" font-size="13"'
            ' font-family="DejaVu Sans Mono,Menlo,Consolas,monospace">',
            f'<rect x="-{MARGIN}" y="-{MARGIN}" width="{width}" height="{height}" rx="8"'
            f' fill="#{page}"/>',
            *shapes(rows),
            *(words for y, row in enumerate(rows) for words in lettering(row, y)),
            "</svg>\n",
        ]
    )


def colours(cell: pyte.screens.Char) -> tuple[str, str]:
    ink = DEFAULT_INK if cell.fg == "default" else cell.fg
    paper = DEFAULT_PAPER if cell.bg == "default" else cell.bg
    return (paper, ink) if cell.reverse else (ink, paper)


def shapes(rows: list[list[pyte.screens.Char]]) -> Iterator[str]:
    """One path for each colour: papers first, then blocks, then lines."""
    papers: dict[str, str] = {}
    blocks: dict[str, str] = {}
    lines: dict[str, str] = {}
    for y, row in enumerate(rows):
        for paper, run in groupby(enumerate(row), lambda each: colours(each[1])[1]):
            xs = [x for x, _ in run]
            box = rectangle(xs[0] * WIDTH, y * HEIGHT, len(xs) * WIDTH, HEIGHT)
            papers[paper] = papers.get(paper, "") + box
        for x, cell in enumerate(row):
            ink = colours(cell)[0]
            if cell.data in BLOCKS:
                left, top, *size = BLOCKS[cell.data]
                box = rectangle(x * WIDTH + left, y * HEIGHT + top, *size)
                blocks[ink] = blocks.get(ink, "") + box
            elif cell.data in LINES:
                lines[ink] = lines.get(ink, "") + f"M{x * WIDTH} {y * HEIGHT}{LINES[cell.data]}"
    for colour, path in [*papers.items(), *blocks.items()]:
        yield f'<path shape-rendering="crispEdges" fill="#{colour}" d="{path}"/>'
    for colour, path in lines.items():
        yield f'<path fill="none" stroke="#{colour}" d="{path}"/>'


def rectangle(x: int, y: int, width: int, height: int) -> str:
    return f"M{x} {y}h{width}v{height}h-{width}z"


def lettering(row: list[pyte.screens.Char], y: int) -> Iterator[str]:
    drawn = {" ", "", *BLOCKS, *LINES}
    letters = [(x, cell) for x, cell in enumerate(row) if cell.data not in drawn]
    for (ink, is_bold), run in groupby(letters, lambda each: (colours(each[1])[0], each[1].bold)):
        xs, cells = zip(*run, strict=True)
        places = " ".join(str(x * WIDTH) for x in xs)
        weight = ' font-weight="bold"' * is_bold
        words = escape("".join(cell.data for cell in cells))
        yield f'<text x="{places}" y="{y * HEIGHT + 12}" fill="#{ink}"{weight}>{words}</text>'


if __name__ == "__main__":
    main()

"""The board: a rack of discs where pieces fall, a grid if it is small, and otherwise stones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import urwid

from game_core import Game, Mark
from game_core.notation import column_label, is_numbered, row_label
from tui_client.glyphs import Look
from tui_client.theme import on
from tui_client.widgets import pieces
from tui_client.widgets.board_layout import Layout
from tui_client.widgets.cells import piece_cell, text_cell
from tui_client.widgets.chrome import Art, Clickable, Line

_SHAPES = {"X": pieces.cross, "O": pieces.ring}
_EMPTY = "."


@dataclass(frozen=True)
class Board:
    game: Game
    layout: Layout
    look: Look
    cursor: int | None = None
    mover: Mark | None = None
    """Whose piece the cursor would place, if it can place one now."""
    hint: int | None = None
    falling_row: int | None = None
    """The row that the last piece is passing on its way down."""

    def widget(self, on_click: Callable[[int], None] = lambda cell: None) -> urwid.Widget:
        rules, layout = self.game.rules, self.layout

        def click(x: int, y: int) -> None:
            column, row = layout.column_at(x), layout.row_at(y)
            # A column's pointer and its number are part of it.
            if column and (row or rules.gravity):
                on_click(rules.cell_at(column, row or layout.rows[0]))

        art = Clickable(Art(list(self._lines()), layout.width), click)
        return urwid.Filler(urwid.Padding(art, "center", layout.width))

    @cached_property
    def _is_rack(self) -> bool:
        return self.game.rules.gravity and self.look.is_rich

    @cached_property
    def _paper(self) -> str:
        return "rack" if self._is_rack else "page"

    def _lines(self) -> Iterator[Line]:
        layout, glyphs = self.layout, self.look.glyphs
        contents, highlights = self._contents(), self._highlights()
        yield self._pointer_line()
        for row in layout.rows:
            if layout.has_grid:
                yield self._grid_line(glyphs.top if row == 1 else glyphs.middle)
            before = (row - 1) * self.game.rules.columns
            cells = [
                self._cell(column, row, contents[cell - 1], highlights.get(cell))
                for column in layout.columns
                for cell in [before + column]
            ]
            yield from self._row_lines(row, cells)
        if layout.has_grid:
            yield self._grid_line(glyphs.bottom)
        yield self._label_line()

    def _contents(self) -> list[str]:
        """The ink of each cell's piece."""
        game, rules = self.game, self.game.rules
        contents = list(game.board)
        if self.falling_row and (last := game.last_move):
            passing = rules.cell_at(rules.column_of(last), self.falling_row)
            contents[last - 1], contents[passing - 1] = _EMPTY, contents[last - 1]
        elif self.cursor and self.mover and self._is_rack:
            column = rules.column_of(self.cursor)
            if column in game.legal_columns:
                contents[game.landing_cell(column) - 1] = f"ghost {self.mover}"
        return contents

    def _highlights(self) -> dict[int | None, str]:
        """The cells with a paper of their own. Later entries win."""
        game = self.game
        if self.falling_row:
            return {}
        highlights = {game.last_move: "rack last" if self._is_rack else "last"}
        if not game.rules.gravity:
            highlights[self.cursor] = "cursor"
        if self.hint not in (None, self.cursor) or game.rules.gravity:
            highlights[self.hint] = "hint"
        return highlights | dict.fromkeys(game.outcome.line if game.outcome else (), "win")

    def _cell(self, column: int, row: int, ink: str, highlight: str | None) -> list[Line]:
        rules, layout, look = self.game.rules, self.layout, self.look
        is_small, is_empty = layout.cell_height == 1, ink == _EMPTY
        has_discs = look.is_rich and not layout.has_grid
        paper = highlight or self._paper
        if has_discs and not (highlight or rules.gravity):
            paper = "tile" if is_small or (column + row) % 2 else "other tile"
        frame = (paper, layout.cell_width, layout.cell_height, look)
        if is_empty and self._is_rack:
            ink = "hole"
        elif is_empty and layout.has_grid and is_numbered(rules):
            ink = "strong" if highlight else "quiet"
            return text_cell(str(rules.cell_at(column, row)), ink, *frame)
        elif is_empty and has_discs and is_small:
            return text_cell(self._crossing(column, row), "line", *frame)
        elif is_empty:
            has_ground = layout.has_grid or has_discs
            return text_cell("" if has_ground else look.glyphs.point, "quiet", *frame)
        if is_small:
            return text_cell(look.glyphs.stone if has_discs else ink, ink, *frame)
        return piece_cell(pieces.disc if has_discs else _SHAPES[ink], ink, *frame)

    def _crossing(self, column: int, row: int) -> str:
        """Where the lines of a go board meet."""
        rules, glyphs = self.game.rules, self.look.glyphs
        joints = glyphs.top if row == 1 else glyphs.bottom if row == rules.rows else glyphs.middle
        if column == 1:
            return f" {joints[0]}{glyphs.across}"
        if column == rules.columns:
            return f"{glyphs.across}{joints[2]} "
        return glyphs.across + joints[1] + glyphs.across

    def _row_lines(self, row: int, cells: list[list[Line]]) -> Iterator[Line]:
        rules, layout, glyphs = self.game.rules, self.layout, self.look.glyphs
        is_framed = layout.has_grid or (rules.gravity and not self._is_rack)
        edge = (on("line", self._paper), glyphs.down if is_framed else " ")
        more_left = (on("strong", self._paper), glyphs.left_arrow)
        more_right = (on("strong", self._paper), glyphs.right_arrow)
        is_chosen = self.cursor and rules.row_of(self.cursor) == row
        for number in range(layout.cell_height):
            line: Line = []
            if layout.label_width:
                label = row_label(rules, row) if number == layout.cell_height // 2 else ""
                line.append(("accent" if is_chosen else "quiet", label.rjust(2) + " "))
            line.append(more_left if layout.columns[0] > 1 else edge)
            for cell in cells:
                line += [*cell[number], edge] if layout.has_grid else cell[number]
            if not layout.has_grid:
                line.append(more_right if layout.columns[-1] < rules.columns else edge)
            yield line

    def _pointer_line(self) -> Line:
        rules, layout = self.game.rules, self.layout
        up, down = self.look.glyphs.up_arrow, self.look.glyphs.down_arrow
        chosen = rules.column_of(self.cursor) if self.cursor and rules.gravity else None
        line: Line = [("accent", (up if layout.rows[0] > 1 else "").ljust(layout.label_width + 1))]
        for column in layout.columns:
            pointer = down if column == chosen else ""
            line.append((self.mover or "line", pointer.center(layout.cell_width)))
        return line

    def _label_line(self) -> Line:
        rules, layout = self.game.rules, self.layout
        if is_numbered(rules) and not rules.gravity:
            return []
        chosen = self.cursor and rules.column_of(self.cursor)
        more = self.look.glyphs.down_arrow if layout.rows[-1] < rules.rows else ""
        plain, marked = ("quiet", "accent")
        if self._is_rack:
            plain, marked = on("label", "rack"), on("strong", "rack")
        line: Line = [(marked, more.ljust(layout.label_width + 1))]
        for column in layout.columns:
            label = column_label(rules, column).center(layout.cell_width) + " " * layout.has_grid
            line.append((marked if column == chosen else plain, label))
        return line if layout.has_grid else [*line, (plain, " ")]

    def _grid_line(self, ends: str) -> Line:
        layout = self.layout
        left, joint, right = tuple(ends)
        spans = [self.look.glyphs.across * layout.cell_width] * len(layout.columns)
        return [("line", " " * layout.label_width + left + joint.join(spans) + right)]

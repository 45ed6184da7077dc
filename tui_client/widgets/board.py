"""The board: a rack of discs where pieces fall, a grid elsewhere, points where space is short."""

from collections.abc import Iterator
from dataclasses import dataclass

import urwid

from game_core import Game, Mark
from game_core.notation import column_label, is_numbered, row_label
from tui_client.glyphs import Look
from tui_client.theme import on
from tui_client.widgets import pieces
from tui_client.widgets.board_layout import Layout
from tui_client.widgets.chrome import Line, Span, lines_widget

_SHAPES = {Mark.X: pieces.cross, Mark.O: pieces.ring}
_BRACKETS = {"win": "**", "cursor": "[]", "last": "()", "rack_last": "()"}
_MOST_CELLS_WITH_LETTERS = 36


@dataclass(frozen=True)
class Board:
    game: Game
    layout: Layout
    look: Look
    cursor: int | None = None
    cursor_ink: str = "accent"

    def widget(self) -> urwid.Widget:
        lines = lines_widget(self._lines())
        return urwid.Filler(urwid.Padding(lines, "center", self.layout.width))

    @property
    def _paper(self) -> str:
        return "rack" if self.game.rules.gravity and self.look.is_rich else "page"

    def _lines(self) -> Iterator[Line]:
        layout, glyphs = self.layout, self.look.glyphs
        yield self._pointer_line()
        for row in layout.rows:
            if layout.has_grid:
                yield self._grid_line(glyphs.top if row == 1 else glyphs.middle)
            yield from self._row_lines(row)
        if layout.has_grid:
            yield self._grid_line(glyphs.bottom)
        yield self._label_line()

    def _pointer_line(self) -> Line:
        rules, layout = self.game.rules, self.layout
        up, down = self.look.glyphs.up_arrow, self.look.glyphs.down_arrow
        chosen = rules.column_of(self.cursor) if self.cursor and rules.gravity else None
        line: Line = [("accent", (up if layout.rows[0] > 1 else "").ljust(layout.label_width + 1))]
        for column in layout.columns:
            pointer = down if column == chosen else ""
            line.append((self.cursor_ink, pointer.center(layout.cell_width)))
        return line

    def _label_line(self) -> Line:
        rules, layout = self.game.rules, self.layout
        if is_numbered(rules) and not rules.gravity:
            return []
        chosen = self.cursor and rules.column_of(self.cursor)
        more = self.look.glyphs.down_arrow if layout.rows[-1] < rules.rows else ""
        line: Line = [(on("accent", self._paper), more.ljust(layout.label_width + 1))]
        for column in layout.columns:
            ink = "strong" if column == chosen else "text" if rules.gravity else "quiet"
            label = column_label(rules, column).center(layout.cell_width) + " " * layout.has_grid
            line.append((on(ink, self._paper), label))
        return line if layout.has_grid else [*line, (on("text", self._paper), " ")]

    def _grid_line(self, ends: str) -> Line:
        layout = self.layout
        left, joint, right = tuple(ends)
        spans = [self.look.glyphs.across * layout.cell_width] * len(layout.columns)
        return [("line", " " * layout.label_width + left + joint.join(spans) + right)]

    def _row_lines(self, row: int) -> Iterator[Line]:
        rules, layout, glyphs = self.game.rules, self.layout, self.look.glyphs
        cells = [self._cell(rules.cell_at(column, row)) for column in layout.columns]
        is_framed = layout.has_grid or (rules.gravity and not self.look.is_rich)
        edge = (on("line", self._paper), glyphs.down if is_framed else " ")
        more_left = (on("accent", self._paper), glyphs.left_arrow)
        more_right = (on("accent", self._paper), glyphs.right_arrow)
        is_chosen = self.cursor and rules.row_of(self.cursor) == row
        for number in range(layout.cell_height):
            is_middle = number == layout.cell_height // 2
            line: Line = []
            if layout.label_width:
                label = row_label(rules, row) if is_middle else ""
                line.append(("strong" if is_chosen else "quiet", label.rjust(2) + " "))
            line.append(more_left if layout.columns[0] > 1 else edge)
            for cell in cells:
                line += [cell[number], edge] if layout.has_grid else [cell[number]]
            if not layout.has_grid:
                line.append(more_right if layout.columns[-1] < rules.columns else edge)
            yield line

    def _cell(self, cell: int) -> list[Span]:
        ink, lines = self._content(cell)
        paper = self._highlight(cell) or self._paper
        is_small = self.layout.cell_height == 1
        if paper in _BRACKETS and (not self.look.is_rich or (is_small and paper != "win")):
            left, right = tuple(_BRACKETS[paper])
            middle = len(lines) // 2
            lines[middle] = left + lines[middle][1:-1] + right
            ink = ink if ink in ("X", "O") else "strong"
        return [(on(ink, paper), line) for line in lines]

    def _highlight(self, cell: int) -> str | None:
        game = self.game
        if game.outcome is not None and cell in game.outcome.line:
            return "win"
        if cell == self.cursor and not game.rules.gravity:
            return "cursor"
        if cell == game.last_move:
            return "rack_last" if self._paper == "rack" else "last"
        return None

    def _content(self, cell: int) -> tuple[str, list[str]]:
        rules, glyphs = self.game.rules, self.look.glyphs
        mark = self.game.mark_at(cell)
        has_letters = not rules.gravity and rules.cells <= _MOST_CELLS_WITH_LETTERS
        is_large = self.layout.cell_height > 1
        if self._paper == "rack":
            lines = self._piece(pieces.disc) if is_large else self._centred(glyphs.stone)
            return mark or "hole", lines
        if mark is None:
            if is_numbered(rules) and not rules.gravity:
                return "quiet", self._centred(str(cell))
            return "quiet", self._centred(" " if self.layout.has_grid else glyphs.point)
        if is_large:
            is_stone = self.look.is_rich and not has_letters
            return mark, self._piece(pieces.disc if is_stone else _SHAPES[mark])
        return mark, self._centred(mark if has_letters else self.look.stone(mark))

    def _piece(self, shape: pieces.Shape) -> list[str]:
        width, height = self.layout.cell_width, self.layout.cell_height
        has_margin = self.layout.has_grid and height > 3
        radius = height - 1 - has_margin
        return list(pieces.draw(shape, radius, width, height, self.look.glyphs.pixels))

    def _centred(self, text: str) -> list[str]:
        width, height = self.layout.cell_width, self.layout.cell_height
        return [(text if line == height // 2 else "").center(width) for line in range(height)]

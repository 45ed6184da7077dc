"""How large to draw a board in a given space, and which part of it if it does not fit."""

from dataclasses import dataclass
from functools import cached_property

from game_core import Rules
from game_core.notation import is_numbered

_TALLEST_CELL = 13
_MOST_CELLS_IN_A_GRID = 36
_ROW_LABEL_WIDTH = 3
_LINES_AROUND_BOARD = 2


@dataclass(frozen=True)
class Layout:
    cell_height: int
    has_grid: bool
    label_width: int
    columns: range
    rows: range

    @cached_property
    def cell_width(self) -> int:
        # Characters are twice as tall as wide, and an odd width has a middle.
        return 2 * self.cell_height + (self.cell_height != 2)

    @property
    def width(self) -> int:
        """With a character at each side, for a frame or a scroll arrow."""
        inner_lines = (len(self.columns) - 1) * self.has_grid
        return self.label_width + len(self.columns) * self.cell_width + inner_lines + 2

    @property
    def height(self) -> int:
        lines = (len(self.rows) + 1) * self.has_grid
        return len(self.rows) * self.cell_height + lines + _LINES_AROUND_BOARD

    def column_at(self, x: int) -> int | None:
        """The column drawn `x` characters from the board's left."""
        index = (x - self.label_width - 1) // (self.cell_width + self.has_grid)
        return self.columns[index] if 0 <= index < len(self.columns) else None

    def row_at(self, y: int) -> int | None:
        index = (y - 1 - self.has_grid) // (self.cell_height + self.has_grid)
        return self.rows[index] if 0 <= index < len(self.rows) else None


def fit(rules: Rules, width: int, height: int, in_view: int, *, is_rich: bool) -> Layout:
    """The largest whole board that fits, or else the part around the cell `in_view`."""
    label_width = 0 if is_numbered(rules) else _ROW_LABEL_WIDTH
    has_grid = not rules.gravity and rules.cells <= _MOST_CELLS_IN_A_GRID
    columns, rows = range(1, rules.columns + 1), range(1, rules.rows + 1)
    for cell_height in range(_TALLEST_CELL, 0, -1):
        layout = Layout(cell_height, has_grid, label_width, columns, rows)
        # Two lines have no middle for a letter, and only a smooth disc can be drawn in them.
        is_drawable = cell_height != 2 or (is_rich and not has_grid)
        if is_drawable and layout.width <= width and layout.height <= height:
            return layout
    columns = _around(rules.column_of(in_view), (width - label_width - 2) // 3, rules.columns)
    rows = _around(rules.row_of(in_view), height - _LINES_AROUND_BOARD, rules.rows)
    return Layout(1, False, label_width, columns, rows)


def _around(middle: int, room: int, total: int) -> range:
    shown = max(1, min(room, total))
    first = min(max(middle - shown // 2, 1), total - shown + 1)
    return range(first, first + shown)

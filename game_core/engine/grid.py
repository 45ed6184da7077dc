"""A board's geometry, with sets of cells held as the bits of an integer.

Bits run up each column from the bottom left. A spare bit above every column keeps a shifted set
from wrapping into the next one. A move is a set of one cell, and a line is a set of `connect`
cells that would win.
"""

from functools import lru_cache, reduce
from operator import or_

from game_core.rules import DIRECTIONS, Rules


class Grid:
    """What is the same in every position under one set of rules. Get it from `grid_of`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.gravity = rules.gravity
        self.connect = rules.connect
        self._stride = rules.rows + 1
        self.bottom_row = sum(1 << column * self._stride for column in range(rules.columns))
        self.cells = self.bottom_row * ((1 << rules.rows) - 1)
        self.odd_rows = sum(self.bottom_row << row for row in range(0, rules.rows, 2))
        self.centre = self.move_at(rules.cell_at(rules.columns // 2 + 1, rules.rows // 2 + 1))
        self._steps = [abs(across * self._stride + up) for across, up in DIRECTIONS]
        self.lines_through = self._find_lines()
        """The lines through a move, at the index of its `bit_length()`."""
        self.in_line_with = [reduce(or_, lines, 0) for lines in self.lines_through]
        self.worth = [stones**3 for stones in range(rules.connect + 1)]
        """What an unblocked line is worth, by the number of stones in it."""
        # Longer integers are slower, so a line costs more to look at on a larger board.
        lines = sum(map(len, self.lines_through)) / rules.cells
        self.move_work = 4 + round(lines * (1.5 + rules.cells / 600))

    def move_at(self, cell: int) -> int:
        rules = self.rules
        return 1 << (rules.column_of(cell) - 1) * self._stride + rules.rows - rules.row_of(cell)

    def cell_of(self, move: int) -> int:
        column, height = divmod(move.bit_length() - 1, self._stride)
        return self.rules.cell_at(column + 1, self.rules.rows - height)

    def around(self, cells: int) -> int:
        """Those cells, and all that touch them."""
        spread = cells
        for step in self._steps:
            spread |= cells << step | cells >> step
        return spread & self.cells

    def _find_lines(self) -> list[list[int]]:
        size = self.cells.bit_length()
        lines_through: list[list[int]] = [[] for _ in range(size + 1)]
        for step in self._steps:
            offsets = range(0, self.connect * step, step)
            shape = sum(1 << offset for offset in offsets)
            for start in range(size):
                line = shape << start
                if line & self.cells == line:
                    for offset in offsets:
                        lines_through[start + offset + 1].append(line)
        return lines_through


@lru_cache(maxsize=8)
def grid_of(rules: Rules) -> Grid:
    return Grid(rules)


def each(cells: int) -> list[int]:
    """A set of cells, split into moves."""
    moves = []
    while cells:
        move = cells & -cells
        moves.append(move)
        cells ^= move
    return moves

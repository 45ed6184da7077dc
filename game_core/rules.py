"""The shape of a game. Cells count from 1, left to right, top row first."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from msgspec import Struct

from game_core.errors import InvalidCell, InvalidRules

MAX_SIDE = 32
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (-1, 1))
"""The four ways a line can run, as steps in column and row."""


class Rules(Struct, frozen=True, gc=False, cache_hash=True):
    """A board, how many in a row win on it, and whether pieces fall."""

    columns: int
    rows: int
    connect: int
    gravity: bool

    def __post_init__(self) -> None:
        if not (1 <= self.columns <= MAX_SIDE and 1 <= self.rows <= MAX_SIDE):
            raise InvalidRules(f"A board has 1 to {MAX_SIDE} columns and 1 to {MAX_SIDE} rows.")
        if not 2 <= self.connect <= max(self.columns, self.rows):
            raise InvalidRules("The line to connect must be from 2 to the board's longer side.")

    @staticmethod
    def named(name: str) -> "Rules":
        """The preset of that name, in any letter case and with any spaces or hyphens."""
        if name in PRESETS:
            return PRESETS[name]
        letters = "".join(filter(str.isalnum, name.casefold())).replace("four", "4")
        try:
            return PRESETS[letters]
        except KeyError:
            raise InvalidRules(f"The games with names are {', '.join(PRESETS)}.") from None

    @property
    def cells(self) -> int:
        return self.columns * self.rows

    def cell_at(self, column: int, row: int) -> int:
        """The cell in that column and row, both counted from 1 at the top left."""
        if not (1 <= column <= self.columns and 1 <= row <= self.rows):
            raise InvalidCell(f"The board has {self.columns} columns and {self.rows} rows.")
        return (row - 1) * self.columns + column

    def column_of(self, cell: int) -> int:
        return (cell - 1) % self.columns + 1

    def row_of(self, cell: int) -> int:
        return (cell - 1) // self.columns + 1

    def check_cell(self, cell: int) -> None:
        if not 1 <= cell <= self.columns * self.rows:
            raise InvalidCell(f"Choose a cell from 1 to {self.cells}.")

    def check_column(self, column: int) -> None:
        if not self.gravity:
            raise InvalidCell("Pieces do not fall in this game: choose a cell, not a column.")
        if not 1 <= column <= self.columns:
            raise InvalidCell(f"Choose a column from 1 to {self.columns}.")


TICTACTOE = Rules(columns=3, rows=3, connect=3, gravity=False)
CONNECT4 = Rules(columns=7, rows=6, connect=4, gravity=True)
GOMOKU = Rules(columns=15, rows=15, connect=5, gravity=False)
PRESETS: Mapping[str, Rules] = MappingProxyType(
    {"tictactoe": TICTACTOE, "connect4": CONNECT4, "gomoku": GOMOKU}
)


@lru_cache(maxsize=8192)
def lines_through(rules: Rules, cell: int) -> tuple[slice, ...]:
    """Slices of a board: each line through `cell`, edge to edge, that is long enough to win."""
    row, column = divmod(cell - 1, rules.columns)

    def reach(across: int, down: int) -> int:
        steps = 1
        while 0 <= column + steps * across < rules.columns and 0 <= row + steps * down < rules.rows:
            steps += 1
        return steps - 1

    lines = []
    for across, down in DIRECTIONS:
        before, after = reach(-across, -down), reach(across, down)
        if before + 1 + after >= rules.connect:
            stride = down * rules.columns + across
            lines.append(slice(cell - 1 - before * stride, cell + after * stride, stride))
    return tuple(lines)

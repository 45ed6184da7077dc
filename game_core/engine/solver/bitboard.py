"""Sets of cells as bits of one integer, so that a question about every line is a few shifts.

Column c and row r, from 0 at the bottom left, is bit 7c + r. The spare bit on top of each column
keeps lines from wrapping round. In prose, rows count from 1: the bottom row is odd.
"""

from game_core.engine.solver.machine import step

COLUMNS, ROWS = 7, 6
CELLS = COLUMNS * ROWS
UP, ACROSS = 1, ROWS + 1
RISING, FALLING = ACROSS + UP, ACROSS - UP

FIRST_COLUMN = (1 << ROWS) - 1
BOTTOM_ROW = sum(1 << column * ACROSS for column in range(COLUMNS))
TOP_ROW = BOTTOM_ROW << ROWS - 1
BOARD = BOTTOM_ROW * FIRST_COLUMN
ODD_ROWS = BOTTOM_ROW * 0b010101
EVEN_ROWS = BOTTOM_ROW * 0b101010
_SPARE_ROW = BOTTOM_ROW << ROWS


@step
def playable(filled: int) -> int:
    """The lowest empty cell of each column."""
    return (filled + BOTTOM_ROW) & BOARD


@step
def safe_moves(filled: int, their_threats: int) -> int:
    """The moves after which the opponent cannot win at once."""
    moves = playable(filled)
    blocks = moves & their_threats
    if blocks:
        moves = 0 if blocks & (blocks - 1) else blocks
    return moves & ~(their_threats >> UP)


@step
def threats(stones: int, filled: int) -> int:
    """The empty cells that would complete a line of `stones`."""
    cells = (stones << UP) & (stones << 2 * UP) & (stones << 3 * UP)
    cells |= _gaps(stones, ACROSS) | _gaps(stones, RISING) | _gaps(stones, FALLING)
    return cells & BOARD & ~filled


@step
def _gaps(stones: int, way: int) -> int:
    before, after = stones << way, stones >> way
    two_before, two_after = before & (stones << 2 * way), after & (stones >> 2 * way)
    return two_before & (after | stones << 3 * way) | two_after & (before | stones >> 3 * way)


@step
def lines(cells: int, way: int) -> int:
    """The first cell of each line of four that runs that way within `cells`."""
    pairs = cells & (cells >> way)
    return pairs & (pairs >> 2 * way)


@step
def above(cells: int) -> int:
    """Every cell that has one of `cells` somewhere below it."""
    marked = cells | _SPARE_ROW
    return BOARD & ~(marked ^ (marked - BOTTOM_ROW))


@step
def mirror(cells: int) -> int:
    """Left for right, the spare row included."""
    image = 0
    for column in range(COLUMNS):
        image = image << ACROSS | (cells >> column * ACROSS) & ((1 << ACROSS) - 1)
    return image

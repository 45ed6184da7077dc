"""Which move to try first. It changes no result, but a good guess spares searching the others.

The weights were fitted to search as few nodes as possible on positions from random play.
"""

import numpy as np

from game_core.engine.solver.bitboard import (
    ACROSS,
    BOARD,
    COLUMNS,
    EVEN_ROWS,
    FALLING,
    ODD_ROWS,
    RISING,
    UP,
    above,
    lines,
    playable,
    safe_moves,
)
from game_core.engine.solver.machine import bit_length, count_bits, step

Lines = tuple[int, int, int]
"""Level, rising and falling lines, each as the set of their first cells."""
Prospects = tuple[Lines, Lines, Lines, Lines]

_LASTING_THREAT = 40
_THREAT_ON_OWN_ROW = 10
_THREAT_ABOVE_THEIRS = -45
_FORCING = 60
_GIVES_AWAY_A_THREAT = -170
_EACH_SAFE_REPLY = -11
_JOINS_AN_OPEN_LINE = 4
_JOINS_A_BEGUN_LINE = 7
_BLOCKS_AN_OPEN_LINE = 3
_BLOCKS_A_PAIR = 10
_LIFTS_THEM_TO_A_PAIR = -6
_ON_AN_EVEN_ROW = 12

_LINES_THROUGH = np.array(
    [
        [sum((1 << bit) >> back * way for back in range(4)) for way in (ACROSS, RISING, FALLING)]
        for bit in range(COLUMNS * ACROSS)
    ],
    np.int64,
)


@step
def survey(mine: int, theirs: int) -> Prospects:
    """What is the same for every move: each side's open lines, and those under way."""
    my_open, their_open = _open_lines(theirs), _open_lines(mine)
    my_begun = (
        my_open[0] & _with_a_stone(mine, ACROSS),
        my_open[1] & _with_a_stone(mine, RISING),
        my_open[2] & _with_a_stone(mine, FALLING),
    )
    their_pairs = (
        their_open[0] & _with_two_stones(theirs, ACROSS),
        their_open[1] & _with_two_stones(theirs, RISING),
        their_open[2] & _with_two_stones(theirs, FALLING),
    )
    return my_open, my_begun, their_open, their_pairs


@step
def worth_of_cell(move: int, prospects: Prospects) -> int:
    my_open, my_begun, their_open, their_pairs = prospects
    bit = bit_length(move) - 1
    return (
        _JOINS_AN_OPEN_LINE * _count_through(my_open, bit)
        + _JOINS_A_BEGUN_LINE * _count_through(my_begun, bit)
        + _BLOCKS_AN_OPEN_LINE * _count_through(their_open, bit)
        + _BLOCKS_A_PAIR * _count_through(their_pairs, bit)
        + _LIFTS_THEM_TO_A_PAIR * _count_through(their_pairs, bit + UP)
        + _ON_AN_EVEN_ROW * (move & EVEN_ROWS != 0)
    )


@step
def worth_of_threats(move: int, filled: int, ply: int, before: int, after: int, theirs: int) -> int:
    """`before` and `after` are the mover's threats, and `theirs` the opponent's."""
    filled |= move
    lasting = after & ~playable(filled)
    # When the board fills up, X tends to get the odd rows and O the even ones.
    own_rows = EVEN_ROWS if ply & 1 else ODD_ROWS
    return (
        _LASTING_THREAT * count_bits(lasting)
        + _THREAT_ON_OWN_ROW * count_bits(lasting & own_rows)
        + _THREAT_ABOVE_THEIRS * count_bits(after & above(theirs))
        + _FORCING * (after != lasting)
        + _GIVES_AWAY_A_THREAT * (before & move << UP != 0)
        + _EACH_SAFE_REPLY * count_bits(safe_moves(filled, after))
    )


@step
def _open_lines(blockers: int) -> Lines:
    free = BOARD & ~blockers
    return lines(free, ACROSS), lines(free, RISING), lines(free, FALLING)


@step
def _with_a_stone(stones: int, way: int) -> int:
    either = stones | stones >> way
    return either | either >> 2 * way


@step
def _with_two_stones(stones: int, way: int) -> int:
    both, either = stones & stones >> way, stones | stones >> way
    return both | both >> 2 * way | either & either >> 2 * way


@step
def _count_through(some: Lines, bit: int) -> int:
    row = np.uint64(bit)
    return (
        count_bits(some[0] & _LINES_THROUGH[row, 0])
        + count_bits(some[1] & _LINES_THROUGH[row, 1])
        + count_bits(some[2] & _LINES_THROUGH[row, 2])
    )

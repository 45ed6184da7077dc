"""Bounds with no search, from what a player gets by answering every move in the same column.

The follower then takes every even row, so the final board is known (Allis's claimeven). A column
whose next cell is on the follower's row is out of step; there is an even number of those, and a
move in one is answered in another. If the mover has no line on that board, the mover cannot win.
"""

from game_core.engine.solver.bitboard import (
    ACROSS,
    BOARD,
    CELLS,
    EVEN_ROWS,
    FALLING,
    FIRST_COLUMN,
    ODD_ROWS,
    RISING,
    TOP_ROW,
    UP,
    above,
    lines,
    playable,
)
from game_core.engine.solver.machine import bit_length, count_bits, step

NO_BOUND = CELLS


@step
def follow_up_bound(mover: int, filled: int, ply: int, follower_threats: int) -> int:
    """A score that the side to move cannot beat, or `NO_BOUND`."""
    # A threat that can be played now will be blocked.
    lasting_threats = follower_threats & ~playable(filled)
    claimed = EVEN_ROWS
    if ply & 1:
        # An odd number of cells is left, so X can follow only by ending one column early, at an
        # odd threat. In that column X takes the odd rows.
        odd_threats = lasting_threats & ODD_ROWS
        if not odd_threats:
            return NO_BOUND
        claimed ^= _column_of(odd_threats & -odd_threats)

    winning_cells = lasting_threats & claimed
    never_played = above(winning_cells)
    empty = BOARD & ~filled & ~never_played
    out_of_step = playable(filled) & claimed
    followers = (filled ^ mover) | (empty & claimed & ~out_of_step)
    movers = mover | (empty & ~claimed)

    first = out_of_step & -out_of_step
    second = out_of_step ^ first
    if second & (second - 1):
        # The mover cannot take them all, but assuming so is safe, and quick to check.
        first, second = out_of_step, 0
    if _completes_a_line(movers | first, followers):
        return NO_BOUND
    if second and _completes_a_line(movers | second, followers):
        return NO_BOUND

    # The follower wins before the cells above its line are played, which raises its score.
    if winning_cells:
        return -1 - (count_bits(never_played) >> 1)
    if not _has_sloping_or_level_line(followers):
        return 0
    return -2 if _has_sloping_or_level_line(followers & ~TOP_ROW) else -1


@step
def _column_of(cell: int) -> int:
    return FIRST_COLUMN << (bit_length(cell) - 1) // ACROSS * ACROSS


@step
def _completes_a_line(movers: int, followers: int) -> bool:
    """A line that rests on one of the follower's does not count: that one is complete first."""
    level = lines(movers, ACROSS) & ~(lines(followers, ACROSS) << UP)
    rising = lines(movers, RISING) & ~(lines(followers, RISING) << UP)
    falling = lines(movers, FALLING) & ~(lines(followers, FALLING) << UP)
    return (level | rising | falling | lines(movers, UP)) != 0


@step
def _has_sloping_or_level_line(cells: int) -> bool:
    return (lines(cells, ACROSS) | lines(cells, RISING) | lines(cells, FALLING)) != 0

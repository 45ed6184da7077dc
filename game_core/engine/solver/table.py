"""The transposition table: bounds on the scores of positions already searched, in fixed memory.

A position's key is multiplied by an odd number, which loses nothing. The product's top bits pick
a bucket of two entries and the rest are stored, so one position is never taken for another.
"""

import numpy as np
from numpy.typing import NDArray

from game_core.engine.solver.bitboard import mirror
from game_core.engine.solver.machine import bit_length, prefetch, step

Table = NDArray[np.int64]

_BUCKET_BITS = 22
_SCRAMBLER = 0x9E3779B97F4A7C15 - (1 << 64)
_LAST_MIRRORED_PLY = 10

# An entry, from its lowest bit: upper bound, lower bound, effort, and the rest of the product.
# Bounds are kept as distances from the widest ones, so that an empty entry claims nothing.
_FIELD_BITS = 6
_FIELD = (1 << _FIELD_BITS) - 1
_WIDEST = 31


def new_table() -> Table:
    """64 MB, which the system hands over only as it is used."""
    return np.zeros(2 << _BUCKET_BITS, np.int64)


@step
def fingerprint(mover: int, filled: int, ply: int) -> int:
    key = mover + filled
    # Later on, a search hardly ever meets both a position and its mirror image.
    if ply <= _LAST_MIRRORED_PLY:
        key = min(key, mirror(key))
    return (key + 1) * _SCRAMBLER


@step
def fetch_soon(table: Table, position: int) -> None:
    """Start loading the bucket: a cache miss costs as much as the rest of a node."""
    prefetch(table, _bucket(position))


@step
def look_up(table: Table, position: int) -> tuple[int, int]:
    """The lowest and the highest score that the position can have."""
    bucket = _bucket(position)
    first, second = table[np.uint64(bucket)], table[np.uint64(bucket + 1)]
    entry = first if _holds(first, position) else second if _holds(second, position) else 0
    return (entry >> _FIELD_BITS & _FIELD) - _WIDEST, _WIDEST - (entry & _FIELD)


@step
def store(table: Table, position: int, lowest: int, highest: int, nodes: int) -> None:
    """Replace the position's own entry, or else the one that was cheaper to find."""
    bucket = _bucket(position)
    first, second = table[np.uint64(bucket)], table[np.uint64(bucket + 1)]
    use_second = _holds(second, position) or (
        not _holds(first, position) and _effort(second) < _effort(first)
    )
    table[np.uint64(bucket + use_second)] = (
        position << _BUCKET_BITS
        | bit_length(nodes) << 2 * _FIELD_BITS
        | (lowest + _WIDEST) << _FIELD_BITS
        | (_WIDEST - highest)
    )


@step
def _bucket(position: int) -> int:
    return (position >> 64 - _BUCKET_BITS & (1 << _BUCKET_BITS) - 1) * 2


@step
def _holds(entry: int, position: int) -> bool:
    return (entry ^ position << _BUCKET_BITS) >> _BUCKET_BITS == 0


@step
def _effort(entry: int) -> int:
    return entry >> 2 * _FIELD_BITS & _FIELD

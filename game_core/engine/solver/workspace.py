"""The search's working memory: the nodes that it may still visit, and a list of moves for each ply.

Indices are unsigned, here and in the table, which spares numba's check for negative ones.
"""

import numpy as np
from numpy.typing import NDArray

from game_core.engine.solver.bitboard import CELLS
from game_core.engine.solver.machine import step

Workspace = NDArray[np.int64]

NODES_LEFT = 0

_SLOTS = 8
_MOVE, _THREATS, _RANK = range(3)
_FIELDS = 3
_TAKEN = -(1 << 62)


def new_workspace() -> Workspace:
    return np.zeros(1 + CELLS * _FIELDS * _SLOTS, np.int64)


@step
def note_move(workspace: Workspace, ply: int, slot: int, move: int, threats: int) -> None:
    """Keep a move with the threats that its player has after it."""
    workspace[_index(ply, _MOVE, slot)] = move
    workspace[_index(ply, _THREATS, slot)] = threats


@step
def noted_move(workspace: Workspace, ply: int, slot: int) -> tuple[int, int]:
    return workspace[_index(ply, _MOVE, slot)], workspace[_index(ply, _THREATS, slot)]


@step
def clear_ranks(workspace: Workspace, ply: int) -> None:
    for slot in range(_SLOTS):
        workspace[_index(ply, _RANK, slot)] = _TAKEN


@step
def rank_move(workspace: Workspace, ply: int, slot: int, worth: int) -> None:
    # With the slot in the low bits, finding the best takes no branch that could be mispredicted.
    workspace[_index(ply, _RANK, slot)] = worth * _SLOTS + slot


@step
def take_best_move(workspace: Workspace, ply: int) -> tuple[int, int]:
    """The best of the ranked moves not yet taken. The first often settles it, so none is sorted."""
    best = _TAKEN
    for slot in range(_SLOTS):
        best = max(best, workspace[_index(ply, _RANK, slot)])
    workspace[_index(ply, _RANK, best % _SLOTS)] = _TAKEN
    return noted_move(workspace, ply, best % _SLOTS)


@step
def _index(ply: int, field: int, slot: int) -> np.uint64:
    return np.uint64(1 + (ply * _FIELDS + field) * _SLOTS + slot)

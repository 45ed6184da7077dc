"""The search: negamax with a null window, which asks only whether a score reaches a target.

It returns a bound. One that reaches the target is a floor under the true score, and one that falls
short is a ceiling over it. Each position tries its cheap ways to an answer before the costly ones.
"""

from game_core.engine.solver.bitboard import CELLS, playable, safe_moves, threats
from game_core.engine.solver.follow_up import follow_up_bound
from game_core.engine.solver.machine import entry_point, step
from game_core.engine.solver.ordering import survey, worth_of_cell, worth_of_threats
from game_core.engine.solver.table import Table, fetch_soon, fingerprint, look_up, store
from game_core.engine.solver.workspace import (
    NODES_LEFT,
    Workspace,
    clear_ranks,
    note_move,
    noted_move,
    rank_move,
    take_best_move,
)

OUT_OF_NODES = 99
_WORST = -CELLS


@step
def _win_at(ply: int) -> int:
    """The score for winning with the move that follows `ply` others."""
    return (CELLS + 1 - ply) >> 1


@step
def _list_moves(
    table: Table, workspace: Workspace, mine: int, filled: int, ply: int, moves: int, target: int
) -> tuple[int, int]:
    """Note the moves, and give their number and a floor that takes no search to prove."""
    theirs, count = mine ^ filled, 0
    while moves:
        move = moves & -moves
        moves ^= move
        after = filled | move
        fetch_soon(table, fingerprint(theirs, after, ply + 1))
        my_threats = threats(mine | move, after)
        if not safe_moves(after, my_threats):
            return count, _win_at(ply + 2)
        floor = -follow_up_bound(theirs, after, ply + 1, my_threats)
        if floor >= target:
            return count, floor
        note_move(workspace, ply, count, move, my_threats)
        count += 1
    return count, _WORST


@step
def _rank_moves(
    table: Table,
    workspace: Workspace,
    mine: int,
    filled: int,
    ply: int,
    my_threats: int,
    their_threats: int,
    count: int,
    target: int,
) -> tuple[int, int]:
    """Rank the moves that the table cannot settle. Give their number, and the best of the rest."""
    theirs, unsettled, best = mine ^ filled, 0, _WORST
    prospects = survey(mine, theirs)
    clear_ranks(workspace, ply)
    for slot in range(count):
        move, new_threats = noted_move(workspace, ply, slot)
        their_floor, their_ceiling = look_up(table, fingerprint(theirs, filled | move, ply + 1))
        if -their_ceiling >= target:
            return 0, -their_ceiling
        if -their_floor < target:
            best = max(best, -their_floor)
        else:
            worth = worth_of_cell(move, prospects)
            worth += worth_of_threats(move, filled, ply, my_threats, new_threats, their_threats)
            rank_move(workspace, ply, slot, worth)
            unsettled += 1
    return unsettled, best


@entry_point("int64(int64[::1], int64[::1], int64, int64, int64, int64, int64, int64)")
def _search(
    table: Table,
    workspace: Workspace,
    mine: int,
    filled: int,
    ply: int,
    my_threats: int,
    their_threats: int,
    target: int,
) -> int:
    """The side to move has no win in one, since only safe moves lead here."""
    nodes_at_start = workspace[NODES_LEFT]
    if nodes_at_start <= 0:
        return OUT_OF_NODES
    workspace[NODES_LEFT] -= 1

    # The number of moves left limits the score both ways.
    moves = safe_moves(filled, their_threats)
    if not moves:
        return -_win_at(ply + 1)
    if ply >= CELLS - 2:
        return 0
    soonest_loss, soonest_win = -_win_at(ply + 3), _win_at(ply + 2)
    if soonest_loss >= target:
        return soonest_loss
    if soonest_win < target:
        return soonest_win

    count, floor = _list_moves(table, workspace, mine, filled, ply, moves, target)
    if floor >= target:
        return floor
    if soonest_win == target:
        # Listing the moves would have found a win in two.
        return soonest_win - 1

    unsettled, best = _rank_moves(
        table, workspace, mine, filled, ply, my_threats, their_threats, count, target
    )
    if best >= target:
        return best

    theirs = mine ^ filled
    for _ in range(unsettled):
        move, new_threats = take_best_move(workspace, ply)
        unblocked = their_threats & ~move
        reply = _search(
            table, workspace, theirs, filled | move, ply + 1, unblocked, new_threats, 1 - target
        )
        if reply == OUT_OF_NODES:
            return OUT_OF_NODES
        best = max(best, -reply)
        if best >= target:
            break

    position = fingerprint(mine, filled, ply)
    floor, ceiling = look_up(table, position)
    floor, ceiling = (best, ceiling) if best >= target else (floor, best)
    store(table, position, floor, ceiling, nodes_at_start - workspace[NODES_LEFT])
    return best


@entry_point("int64(int64[::1], int64[::1], int64, int64, int64, int64)")
def bound_score(
    table: Table, workspace: Workspace, mine: int, filled: int, ply: int, target: int
) -> int:
    """A bound on the score of any unfinished position, or `OUT_OF_NODES`."""
    my_threats, their_threats = threats(mine, filled), threats(mine ^ filled, filled)
    if my_threats & playable(filled):
        return _win_at(ply)
    return _search(table, workspace, mine, filled, ply, my_threats, their_threats, target)

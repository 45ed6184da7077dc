"""Forcing play on boards without gravity.

The words are gomoku's, for any length of line. A *four* threatens to win next move. A *fork* is a
move that makes two fours at once, and an *open three* is anything that threatens a fork. The
defender is given every reply that could help, so a win found here is proven.
"""

from game_core.engine.budget import Budget
from game_core.engine.grid import each
from game_core.engine.position import Position


def overlaps(gaps: list[int]) -> tuple[int, int]:
    """The cells that lie in at least one of the gaps, and those in at least two."""
    once = twice = 0
    for gap in gaps:
        twice |= once & gap
        once |= gap
    return once, twice


def forks(pairs: list[int]) -> int:
    """The moves that leave two different winning cells."""
    if len(pairs) < 2:
        return 0
    _, twice = overlaps(pairs)
    # Two lines can lack the same two cells, and then one stone blocks both.
    return twice and overlaps(list(set(pairs)))[1]


def defences(position: Position) -> int:
    """The moves that do not lose to a four or a fork at once, for a side with no win in one."""
    if blocks := position.their_wins:
        return 0 if blocks & (blocks - 1) else blocks
    moves = position.empty
    if threatened := forks(position.their_pairs):
        for fork in each(threatened):
            prongs, _ = overlaps([pair for pair in position.their_pairs if pair & fork])
            # With three winning cells to come, taking one of them is not enough.
            moves &= prongs if prongs.bit_count() == 3 else fork
        counter_fours, _ = overlaps(position.my_pairs)
        moves |= counter_fours
    return moves


class ThreatSearch:
    """Finds wins in which every move is a four or an open three. Raises `OutOfWork`."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._wins: dict[tuple[int, int], int] = {}
        self._failed_at: dict[tuple[int, int], int] = {}

    def winning_move(self, position: Position, threats: int, following: int = -1) -> int:
        """The move that starts a win within that many threats, or 0.

        `following` holds the cells in line with the last threat. Going on from there, and not
        starting afresh elsewhere, is what keeps long sequences affordable.
        """
        self._budget.spend(position.work)
        if wins := position.my_wins or (not position.their_wins and forks(position.my_pairs)):
            return wins & -wins
        key = position.mine, position.theirs
        if key in self._wins:
            return self._wins[key]
        if threats <= self._failed_at.get(key, 0):
            return 0
        moves = each(defences(position) & (position.their_wins or _threats(position) & following))
        self._budget.spend(len(moves) * position.grid.move_work + position.work)
        for move in sorted(moves, key=position.urgency, reverse=True):
            opened = position.grid.in_line_with[move.bit_length()]
            if position.their_wins:
                opened |= following
            if self._is_lost(position.play(move), threats - 1, opened):
                self._wins[key] = move
                return move
        self._failed_at[key] = threats
        return 0

    def _is_lost(self, position: Position, threats: int, following: int) -> bool:
        self._budget.spend(2 * position.work)
        if position.my_wins or not (position.their_wins or forks(position.their_pairs)):
            return False
        replies = each(defences(position))
        return all(self.winning_move(position.play(reply), threats, following) for reply in replies)


def _threats(position: Position) -> int:
    """The moves that make a four, and those that may make an open three."""
    fours, _ = overlaps(position.my_pairs)
    _, threes = overlaps(position.my_triples)
    return fours | threes

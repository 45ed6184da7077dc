"""Alpha-beta search, deepened one move at a time until its budget is spent."""

from collections.abc import Iterator
from contextlib import suppress

from game_core.engine.budget import Budget, OutOfWork
from game_core.engine.grid import each
from game_core.engine.position import Position
from game_core.engine.threats import defences, forks, overlaps

WIN = 10**10
"""A win scores this, less a step for each stone then on the board, so that sooner is better."""
DECISIVE = WIN // 2

_WIDTH = 8
_FEW_CELLS = 16
_MOST_FORCED_MOVES = 16
_NODE_WORK = 25


def safe_moves(position: Position) -> int:
    """The moves not seen to lose at a glance, for a side with no win in one."""
    if not position.grid.gravity:
        return defences(position)
    moves = position.playable
    if blocks := moves & position.their_wins:
        moves = 0 if blocks & (blocks - 1) else blocks
    return moves & ~(position.their_wins >> 1)


def promising(position: Position, moves: int, enough: int) -> int:
    """The more promising of `moves`, without gravity: at least `enough`, if any stone is near."""
    if position.grid.gravity or moves.bit_count() <= _FEW_CELLS:
        return moves
    fours, _ = overlaps(position.my_pairs + position.their_pairs)
    builds, threes = overlaps(position.my_triples + position.their_triples)
    chosen = moves & (fours | threes)
    if chosen.bit_count() < enough:
        stones = position.mine | position.theirs
        chosen |= moves & (builds | position.grid.around(stones or position.grid.centre))
    return chosen or moves


def evaluate(position: Position) -> int:
    """A guess at how well the side to move stands."""
    grid = position.grid
    if not grid.gravity or not (position.my_wins or position.their_wins):
        return position.balance
    # As the columns fill up in turn, the odd rows fall to X and the even rows to O.
    is_x = (position.mine | position.theirs).bit_count() % 2 == 0
    my_rows = grid.odd_rows if is_x else ~grid.odd_rows
    # A winning cell just above the other side's is never reached.
    mine = position.my_wins & ~(position.their_wins << 1)
    theirs = position.their_wins & ~(position.my_wins << 1)
    lead = mine.bit_count() - theirs.bit_count()
    if grid.rules.rows % 2 == 0:
        lead += 3 * ((mine & my_rows).bit_count() - (theirs & ~my_rows).bit_count())
    return position.balance + lead * grid.worth[-2]


class Search:
    """Ranks the moves of one position. `ranking` is usable whenever the search is cut short."""

    def __init__(self, root: Position, leanings: dict[int, int], budget: Budget) -> None:
        """`leanings` holds the moves to try, best guess first, each with a bonus to its score."""
        self.ranking = list(leanings)
        self.score = 0
        self.saw_every_move = True
        self.saw_the_end = False
        self._root = root
        self._leanings = leanings
        self._budget = budget
        # Depth, lowest and highest score, and best move. The budget bounds its size.
        self._known: dict[tuple[int, int], tuple[int, int, int, int]] = {}

    def run(self, most_depth: int) -> None:
        moves_left = self._root.empty.bit_count()
        with suppress(OutOfWork):
            for depth in range(1, min(most_depth, moves_left) + 1):
                self.score = self._rank(depth)
                self.saw_the_end = depth == moves_left
                if abs(self.score) > DECISIVE:
                    break

    def _rank(self, depth: int) -> int:
        """Bring each better move to the front as it is found, and return the best score."""
        best = best_score = -WIN
        best_move = self.ranking[0]
        for move in self.ranking.copy():
            if best_score < -DECISIVE:
                # Should the work run out here, an unknown move is better than a lost one.
                self._prefer(move)
            leaning = self._leanings[move]
            score = -self._score(self._root.play(move), depth - 1, -WIN, leaning - best)
            if score + leaning > best:
                best, best_score, best_move = score + leaning, score, move
            self._prefer(best_move)
        return best_score

    def _prefer(self, move: int) -> None:
        self.ranking.remove(move)
        self.ranking.insert(0, move)

    def _score(self, position: Position, depth: int, alpha: int, beta: int) -> int:
        grid = position.grid
        self._budget.spend(_NODE_WORK + (grid.move_work if grid.gravity else 2 * position.work))
        playable = position.playable
        if not playable:
            return 0
        if position.my_wins & playable:
            return _win_after(position, 1)
        moves = safe_moves(position)
        if not moves:
            return -_win_after(position, 2 if position.their_wins else 4)
        if not position.their_wins and forks(position.my_pairs):
            return _win_after(position, 3)
        is_forced = not moves & (moves - 1)
        if is_forced and depth > -_MOST_FORCED_MOVES:
            return -self._score(position.play(moves), depth - (depth <= 0), -beta, -alpha)
        if depth <= 0:
            return evaluate(position)
        return self._best_of(position, moves, depth, alpha, beta)

    def _best_of(self, position: Position, moves: int, depth: int, alpha: int, beta: int) -> int:
        key = position.mine, position.theirs
        known_depth, lowest, highest, best_move = self._known.get(key, (0, -WIN, WIN, 0))
        if known_depth >= depth:
            if lowest >= beta or lowest == highest:
                return lowest
            if highest <= alpha:
                return highest
        best = -WIN
        for move in self._in_order(position, moves, best_move):
            score = -self._score(position.play(move), depth - 1, -beta, -max(alpha, best))
            if score > best:
                best, best_move = score, move
                if best >= beta:
                    break
        lowest, highest = best if best > alpha else -WIN, best if best < beta else WIN
        self._known[key] = depth, lowest, highest, best_move
        return best

    def _in_order(self, position: Position, moves: int, first: int) -> Iterator[int]:
        # The move that was best before often settles the matter, and then no sorting is needed.
        if first:
            yield first
        others = each(promising(position, moves, _WIDTH) & ~first)
        self._budget.spend(len(others) * position.grid.move_work + position.work)
        others.sort(key=position.urgency, reverse=True)
        if not position.grid.gravity and moves.bit_count() > _FEW_CELLS:
            self.saw_every_move = False
            del others[_WIDTH:]
        yield from others


def _win_after(position: Position, moves: int) -> int:
    return WIN - 1000 * ((position.mine | position.theirs).bit_count() + moves)

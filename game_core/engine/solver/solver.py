"""The questions that the solver answers, each as a series of yes-or-no searches.

A score is for the side to move, when the winner hurries and the loser holds out. It is 0 for a
draw; otherwise its size is 22 less the stones that the winner plays, and its sign says who wins.
"""

from contextlib import suppress
from typing import NamedTuple

from game_core.engine.book import Advice
from game_core.engine.solver.bitboard import ACROSS, CELLS, COLUMNS, ROWS
from game_core.engine.solver.search import OUT_OF_NODES, bound_score
from game_core.engine.solver.table import new_table
from game_core.engine.solver.workspace import NODES_LEFT, new_workspace
from game_core.errors import GameFinished, InvalidRules
from game_core.game import Game
from game_core.rules import CONNECT4

_UNLIMITED = 1 << 62
_NODES_FOR_FINESSE = 500_000
_NODES_FOR_A_GLANCE = 1_000
_QUICK_WIN = 8
_CENTRE_FIRST = (4, 3, 5, 2, 6, 1, 7)
_BITS = [1 << column * ACROSS + row for row in reversed(range(ROWS)) for column in range(COLUMNS)]


class _OutOfNodes(Exception):
    pass


class _Position(NamedTuple):
    mover: int
    filled: int
    ply: int

    @staticmethod
    def of(game: Game) -> "_Position":
        if game.rules != CONNECT4:
            raise InvalidRules("The solver plays only Connect Four, on 7 columns and 6 rows.")
        if game.outcome is not None:
            raise GameFinished("The game is over.")
        mover = filled = 0
        for cell in game.moves:
            mover, filled = mover ^ filled, filled | _BITS[cell - 1]
        return _Position(mover, filled, game.ply)

    @property
    def best_score(self) -> int:
        """The score for winning with this very move."""
        return (CELLS + 1 - self.ply) // 2


class Solver:
    """Remembers what it has searched, in 64 MB. Use one from one thread at a time.

    Every question raises `InvalidRules` unless the game is Connect Four, and `GameFinished`.
    """

    def __init__(self) -> None:
        self._table = new_table()
        self._workspace = new_workspace()
        self.nodes = 0
        """How many positions have been searched so far."""

    def forget(self) -> None:
        self._table.fill(0)

    def score(self, game: Game, *, max_nodes: int | None = None) -> int | None:
        """The exact score, or None if finding it takes more than `max_nodes`."""
        position = _Position.of(game)
        lowest, highest = -position.best_score, position.best_score
        deadline = self._deadline(max_nodes)
        with suppress(_OutOfNodes):
            while lowest < highest:
                target = _next_target(lowest, highest)
                bound = self._bound(position, target, deadline)
                lowest, highest = (bound, highest) if bound >= target else (lowest, bound)
            return lowest
        return None

    def value(self, game: Game, *, max_nodes: int | None = None) -> int | None:
        """The sign of the score, which costs less; or None if it takes more than `max_nodes`."""
        with suppress(_OutOfNodes):
            return self._value(_Position.of(game), self._deadline(max_nodes))
        return None

    def advice(self, game: Game, *, finesse_nodes: int = _NODES_FOR_FINESSE) -> Advice:
        """The value, and moves that keep it, whatever that costs.

        Up to `finesse_nodes` more go on finding the fastest wins or the slowest losses.
        """
        position = _Position.of(game)
        replies = {c: game.drop(c) for c in _CENTRE_FIRST if c in game.legal_columns}
        for column, reply in replies.items():
            if reply.outcome is not None:
                return Advice(int(not reply.outcome.is_draw), (column,))
        moves = {column: _Position.of(reply) for column, reply in replies.items()}

        # Look one move further each time, so that the first wins and the last losses show.
        deadline = self._deadline(finesse_nodes)
        with suppress(_OutOfNodes):
            for score in range(position.best_score, 0, -1):
                if wins := self._reaching(moves, score, deadline):
                    return Advice(1, tuple(wins))
                if not (survivors := self._reaching(moves, 1 - score, deadline)):
                    return Advice(-1, tuple(moves))
                moves = survivors
            return Advice(0, tuple(moves))

        value = self._value(position, _UNLIMITED)
        return Advice(value, tuple(moves) if value < 0 else self._keeping(moves, value))

    def _keeping(self, moves: dict[int, _Position], value: int) -> tuple[int, ...]:
        """The moves that are cheapest to prove: most often the table holds one's proof already."""
        nodes = _NODES_FOR_A_GLANCE
        while True:
            proven: list[int] = []
            for column, after in moves.items():
                with suppress(_OutOfNodes):
                    proven += self._reaching({column: after}, value, self._deadline(nodes))
            if proven:
                return tuple(proven)
            nodes *= 4

    def _reaching(
        self, moves: dict[int, _Position], score: int, deadline: int
    ) -> dict[int, _Position]:
        """The moves that are worth at least `score` to the side that makes them."""
        return {
            column: after
            for column, after in moves.items()
            if -self._bound(after, 1 - score, deadline) >= score
        }

    def _value(self, position: _Position, deadline: int) -> int:
        if self._bound(position, 1, deadline) >= 1:
            return 1
        return 0 if self._bound(position, 0, deadline) >= 0 else -1

    def _deadline(self, max_nodes: int | None) -> int:
        """The count of nodes at which to give up."""
        return _UNLIMITED if max_nodes is None else self.nodes + max_nodes

    def _bound(self, position: _Position, target: int, deadline: int) -> int:
        self._workspace[NODES_LEFT] = deadline - self.nodes
        bound = bound_score(self._table, self._workspace, *position, target)
        self.nodes = deadline - int(self._workspace[NODES_LEFT])
        if bound == OUT_OF_NODES:
            raise _OutOfNodes
        return bound


def _next_target(lowest: int, highest: int) -> int:
    """Rule out a quick end first, which is cheap; then ask who wins; then halve what is left."""
    if lowest > 0 or highest < 0:
        return (lowest + highest) // 2 + 1
    if highest > _QUICK_WIN:
        return max(_QUICK_WIN, highest - 3) + 1
    if lowest < -_QUICK_WIN:
        return min(-_QUICK_WIN, lowest + 3)
    return min(1, highest)

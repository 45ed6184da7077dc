"""A game as a value: every move gives a new one."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from game_core.errors import CellOccupied, CellUnsupported, ColumnFull, GameFinished, NotYourTurn
from game_core.outcome import Ending, Mark, O, Outcome, X
from game_core.rules import Rules, lines_through

EMPTY = "."
_TURNS = (X, O)


class Game(Struct, frozen=True, gc=False):
    """A position and the moves that led to it. Start from `Game.new`."""

    rules: Rules
    board: str
    """One of `X`, `O` and `.` for each cell, so cell n is `board[n - 1]`."""
    turn: Mark | None
    """Who is to move, or None once the game is over."""
    outcome: Outcome | None
    trail: str
    """The cells played, one code point each: unlike a tuple, it is extended in one block copy."""

    @staticmethod
    def new(rules: Rules, moves: Iterable[int] = ()) -> "Game":
        """The game after playing the cells in `moves` on an empty board."""
        game = Game(rules, EMPTY * rules.cells, X, None, "")
        for cell in moves:
            game = game.play(cell)
        return game

    @property
    def ply(self) -> int:
        """How many moves have been made."""
        return len(self.trail)

    @property
    def moves(self) -> tuple[int, ...]:
        """The cells played so far, X's first."""
        return tuple(map(ord, self.trail))

    @property
    def last_move(self) -> int | None:
        return ord(self.trail[-1]) if self.trail else None

    @property
    def legal_moves(self) -> list[int]:
        """The cells that `play` accepts."""
        if self.rules.gravity:
            return [self.landing_cell(column) for column in self.legal_columns]
        if self.outcome is not None:
            return []
        return [cell for cell, content in enumerate(self.board, 1) if content == EMPTY]

    @property
    def legal_columns(self) -> list[int]:
        """The columns that `drop` accepts."""
        if self.outcome is not None or not self.rules.gravity:
            return []
        top_row = self.board[: self.rules.columns]
        return [column for column, content in enumerate(top_row, 1) if content == EMPTY]

    def at(self, ply: int) -> "Game":
        """This game as it stood after `ply` moves."""
        return Game.new(self.rules, self.moves[:ply])

    def mark_at(self, cell: int) -> Mark | None:
        self.rules.check_cell(cell)
        content = self.board[cell - 1]
        return None if content == EMPTY else Mark(content)

    def landing_cell(self, column: int) -> int:
        """Where a piece dropped in `column` comes to rest."""
        self.rules.check_column(column)
        return self._landing_cell(column)

    def play(self, cell: int, mark: Mark | None = None) -> "Game":
        """The game after a move in `cell`. Give `mark` to have the turn checked too.

        Raises a kind of `IllegalMove`.
        """
        self.rules.check_cell(cell)
        mover = self._mover(mark)
        if self.board[cell - 1] != EMPTY:
            raise CellOccupied("That cell is taken.")
        if self.rules.gravity and cell != self._landing_cell(self.rules.column_of(cell)):
            raise CellUnsupported("Pieces fall: the cell below that one is empty.")
        return self._place(cell, mover)

    def drop(self, column: int, mark: Mark | None = None) -> "Game":
        """Like `play`, by column, on a board with gravity."""
        self.rules.check_column(column)
        mover = self._mover(mark)
        return self._place(self._landing_cell(column), mover)

    def end(self, outcome: Outcome) -> "Game":
        """The game ended off the board: by resignation, on time or by agreement."""
        self._mover(None)
        return replace(self, turn=None, outcome=outcome)

    def __str__(self) -> str:
        width = self.rules.columns
        starts = range(0, len(self.board), width)
        return "\n".join(" ".join(self.board[start : start + width]) for start in starts)

    def __repr__(self) -> str:
        return f"<Game {self.rules} moves={self.moves} outcome={self.outcome}>"

    def _mover(self, claimed: Mark | None) -> Mark:
        if self.turn is None:
            raise GameFinished("The game is over.")
        if claimed is not None and claimed != self.turn:
            raise NotYourTurn(f"It is {self.turn}'s turn.")
        return self.turn

    def _landing_cell(self, column: int) -> int:
        width = self.rules.columns
        row = self.board[column - 1 :: width].rfind(EMPTY)
        if row < 0:
            raise ColumnFull(f"Column {column} is full.")
        return row * width + column

    def _place(self, cell: int, mark: Mark) -> "Game":
        rules = self.rules
        board = "".join((self.board[: cell - 1], mark, self.board[cell:]))
        trail = self.trail + chr(cell)
        ply = len(trail)
        if ply >= 2 * rules.connect - 1:
            winning_run = mark * rules.connect
            for line in lines_through(rules, cell):
                if winning_run in board[line]:
                    win = Outcome(Ending.LINE, mark, _winning_cells(rules, board, cell))
                    return Game(rules, board, None, win, trail)
        if ply == len(board):
            return Game(rules, board, None, Outcome(Ending.FULL_BOARD), trail)
        return Game(rules, board, _TURNS[ply % 2], None, trail)


def mark_of_ply(ply: int) -> Mark:
    """Who makes the move of that number. The first is 1."""
    return _TURNS[(ply - 1) % 2]


def _winning_cells(rules: Rules, board: str, cell: int) -> tuple[int, ...]:
    mark = board[cell - 1]
    winning: set[int] = set()
    for line in lines_through(rules, cell):
        contents = board[line]
        start = contents.find(mark * rules.connect)
        if start >= 0:
            end = len(contents) - len(contents[start:].lstrip(mark))
            winning.update(range(1, len(board) + 1)[line][start:end])
    return tuple(sorted(winning))

"""A position as the searches see it: from the side to move, with its threats kept up to date."""

from msgspec import Struct

from game_core.engine.grid import Grid, grid_of
from game_core.game import Game


class Position(Struct, frozen=True, gc=False):
    """`mine` and `my_...` belong to the side to move. Nobody has won yet."""

    grid: Grid
    mine: int
    theirs: int
    my_wins: int
    """Empty cells that complete a line. With gravity, they may be out of reach for now."""
    their_wins: int
    my_pairs: list[int]
    """The two empty cells of each line that lacks two stones. Kept only without gravity."""
    their_pairs: list[int]
    my_triples: list[int]
    """Likewise for the lines that lack three, and hold at least one."""
    their_triples: list[int]
    balance: int
    """The worth of my unblocked lines, less the worth of theirs."""

    @staticmethod
    def of(game: Game) -> "Position":
        grid = grid_of(game.rules)
        position = Position(grid, 0, 0, 0, 0, [], [], [], [], 0)
        for cell in game.moves:
            position = position.play(grid.move_at(cell))
        return position

    @property
    def empty(self) -> int:
        return self.grid.cells ^ self.mine ^ self.theirs

    @property
    def playable(self) -> int:
        grid = self.grid
        if grid.gravity:
            return ((self.mine | self.theirs) + grid.bottom_row) & grid.cells
        return self.empty

    @property
    def work(self) -> int:
        """What it costs to reach this position and look it over, in a budget's units."""
        gaps = self.my_pairs, self.their_pairs, self.my_triples, self.their_triples
        return self.grid.move_work + sum(map(len, gaps))

    def play(self, move: int) -> "Position":
        """The position after a move that does not win, from the other side."""
        grid, mine, theirs = self.grid, self.mine | move, self.theirs
        worth, connect = grid.worth, grid.connect
        wins, balance = self.my_wins, self.balance
        pairs, their_pairs = self.my_pairs, self.their_pairs
        triples, their_triples = self.my_triples, self.their_triples
        keeps_gaps = not grid.gravity
        if keeps_gaps:
            pairs = [gap for gap in pairs if not gap & move]
            triples = [gap for gap in triples if not gap & move]
            their_pairs = [gap for gap in their_pairs if not gap & move]
            their_triples = [gap for gap in their_triples if not gap & move]
        for line in grid.lines_through[move.bit_length()]:
            if not line & theirs:
                stones = (line & mine).bit_count()
                balance += worth[stones] - worth[stones - 1]
                lacking = connect - stones
                if lacking == 1:
                    wins |= line & ~mine
                elif keeps_gaps and lacking <= 3:
                    (pairs if lacking == 2 else triples).append(line & ~mine)
            elif line & mine == move:
                balance += worth[(line & theirs).bit_count()]
        their_wins = self.their_wins & ~move
        return Position(
            grid,
            theirs,
            mine,
            their_wins,
            wins,
            their_pairs,
            pairs,
            their_triples,
            triples,
            -balance,
        )

    def urgency(self, move: int) -> int:
        """What the lines through an empty cell would be worth, were either side to take it."""
        mine, theirs, worth = self.mine, self.theirs, self.grid.worth
        total = 0
        for line in self.grid.lines_through[move.bit_length()]:
            if not line & theirs:
                total += worth[(line & mine).bit_count() + 1]
            elif not line & mine:
                total += worth[(line & theirs).bit_count() + 1]
        return total

"""Build the Connect Four opening book: `make book`.

It follows the perfect player's own moves, from either side, against every reply. Since the book
fixes those moves, it needs only a few thousand of the opening's positions.
"""

from collections.abc import Iterable
from pathlib import Path

from game_core import CONNECT4, Game
from game_core.engine.book import Book, mirror_image
from game_core.engine.solver import Solver
from net.perfect_play import BOOK_FILE

LAST_PLY = 9
FINESSE_NODES = 100_000


def build(start: Game, last_ply: int) -> Book:
    """A book for whoever takes either side at `start`."""
    book, solver = Book(), Solver()
    to_answer, answered = [start], [start]
    for ply in range(start.ply, last_ply + 1):
        played = []
        for game in to_answer:
            advice = solver.advice(game, finesse_nodes=FINESSE_NODES)
            book.add(game, advice.value, advice.columns[0])
            played.append(game.drop(advice.columns[0]))
        print(f"ply {ply}: {len(to_answer)} positions, {solver.nodes:,} nodes so far", flush=True)
        to_answer, answered = _after_every_reply(answered), played
    return book


def _after_every_reply(games: Iterable[Game]) -> list[Game]:
    """The unfinished positions, without transpositions and mirror images."""
    replies = (game.drop(column) for game in games for column in game.legal_columns)
    distinct = {min(game.board, mirror_image(game.board)): game for game in replies}
    return [game for game in distinct.values() if game.outcome is None]


if __name__ == "__main__":
    lines = build(Game.new(CONNECT4), LAST_PLY).lines()
    Path(str(BOOK_FILE)).write_text("".join(lines), "utf-8")

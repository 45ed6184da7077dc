"""The Connect Four opening book: answers that would take too long to find during a game.

A line of its text holds the columns played (`-` for none), the value for the side to move and a
column that keeps it. One entry serves every order of the same moves, and their mirror image.
"""

from collections.abc import Iterator
from typing import NamedTuple

from game_core.engine.columns import parse_columns, write_columns
from game_core.game import Game
from game_core.rules import CONNECT4

_NO_MOVES = "-"


class Advice(NamedTuple):
    value: int
    """1, 0 or -1 as the side to move wins, draws or loses."""
    columns: tuple[int, ...]
    """Moves that keep the value, none known to be better than another."""


class Book:
    def __init__(self) -> None:
        self._entries: dict[str, tuple[Game, int, int]] = {}

    @staticmethod
    def parse(text: str) -> "Book":
        book = Book()
        for line in text.splitlines():
            moves, value, column = line.split()
            book.add(parse_columns(moves.removeprefix(_NO_MOVES)), int(value), int(column))
        return book

    def add(self, game: Game, value: int, column: int) -> None:
        self._entries[game.board] = game, value, column

    def advice(self, game: Game) -> Advice | None:
        """What the book knows of a Connect Four position, if anything."""
        found = []
        if entry := self._entries.get(game.board):
            found.append(Advice(entry[1], (entry[2],)))
        if entry := self._entries.get(mirror_image(game.board)):
            found.append(Advice(entry[1], (CONNECT4.columns + 1 - entry[2],)))
        if not found:
            return None
        return Advice(found[0].value, tuple(sorted({side.columns[0] for side in found})))

    def lines(self) -> Iterator[str]:
        """The text that `parse` reads."""
        for game, value, column in self._entries.values():
            yield f"{write_columns(game) or _NO_MOVES} {value} {column}\n"

    def __len__(self) -> int:
        return len(self._entries)


def mirror_image(board: str) -> str:
    width = CONNECT4.columns
    return "".join(board[start : start + width][::-1] for start in range(0, len(board), width))

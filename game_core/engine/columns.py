"""A Connect Four game written as the columns played: `4453`."""

from game_core.errors import IllegalMove, InvalidCell
from game_core.game import Game
from game_core.rules import CONNECT4


def parse_columns(columns: str) -> Game:
    """The game after those moves. Raises a kind of `IllegalMove` that names the move at fault."""
    game = Game.new(CONNECT4)
    for number, digit in enumerate(columns, 1):
        if not digit.isdecimal():
            raise InvalidCell(f"Move {number}: {digit!r} is not a column from 1 to 7.")
        try:
            game = game.drop(int(digit))
        except IllegalMove as error:
            raise type(error)(f"Move {number}: {error}") from None
    return game


def write_columns(game: Game) -> str:
    return "".join(str(game.rules.column_of(cell)) for cell in game.moves)

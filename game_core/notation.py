"""Games, moves and clocks as people write them. Letter case and spaces never matter."""

import re
from functools import lru_cache
from string import ascii_lowercase

from game_core.clock import MAX_INCREMENT_SECONDS, MAX_INITIAL_SECONDS, TimeControl
from game_core.errors import InvalidCell, InvalidRules
from game_core.game import Game
from game_core.rules import CONNECT4, GOMOKU, PRESETS, TICTACTOE, Rules

_TITLES = {TICTACTOE: "Tic-tac-toe", CONNECT4: "Connect Four", GOMOKU: "Gomoku"}
_COLUMN_LETTERS = (*ascii_lowercase, *(f"a{letter}" for letter in ascii_lowercase))
_MOST_CELLS_BY_NUMBER = 9
_NUMBER = r"\d*\.?\d+"


def rules_title(rules: Rules) -> str:
    """`Connect Four`, or `9x7 connect 5 with gravity`."""
    gravity = " with gravity" if rules.gravity else ""
    return _TITLES.get(rules, f"{rules.columns}x{rules.rows} connect {rules.connect}{gravity}")


@lru_cache
def rules_name(rules: Rules) -> str:
    """The one word that `parse_rules` reads back: `connect4`, or `9x7x5g`."""
    for name, preset in PRESETS.items():
        if preset == rules:
            return name
    return f"{rules.columns}x{rules.rows}x{rules.connect}{'g' if rules.gravity else ''}"


@lru_cache
def parse_rules(text: str) -> Rules:
    """A preset's name, or COLUMNSxROWSxCONNECT with a final `g` for gravity."""
    if custom := re.fullmatch(r"(\d{1,4})x(\d{1,4})x(\d{1,4})(g?)", _squeeze(text)):
        columns, rows, connect, gravity = custom.groups()
        return Rules(int(columns), int(rows), int(connect), bool(gravity))
    try:
        return Rules.named(text)
    except InvalidRules as error:
        hint = "Write any other as 9x7x5 (columns, rows, line), or 9x7x5g with gravity."
        raise InvalidRules(f"{error} {hint}") from None


def is_numbered(rules: Rules) -> bool:
    """Whether moves are written as numbers: columns with gravity, cells on a tiny board."""
    return rules.gravity or rules.cells <= _MOST_CELLS_BY_NUMBER


def column_label(rules: Rules, column: int) -> str:
    return str(column) if rules.gravity else _COLUMN_LETTERS[column - 1]


def row_label(rules: Rules, row: int) -> str:
    """Written rows count from the bottom, as on a chess or go board."""
    return str(rules.rows - row + 1)


def move_name(rules: Rules, cell: int) -> str:
    """A column (`4`) with gravity, a cell (`5`) on a tiny board, and otherwise `h8`."""
    column = rules.column_of(cell)
    if is_numbered(rules):
        return str(column if rules.gravity else cell)
    return column_label(rules, column) + row_label(rules, rules.row_of(cell))


def parse_move(game: Game, text: str) -> int:
    """The cell that `text` names: `h8`, or a number, which is a column where there is gravity."""
    rules = game.rules
    written = re.fullmatch(r"([a-z]{0,2})(\d{1,4})", _squeeze(text))
    if written is None or (written[1] and written[1] not in _COLUMN_LETTERS):
        middle = rules.cell_at((rules.columns + 1) // 2, (rules.rows + 1) // 2)
        raise InvalidCell(f"Write a move like {move_name(rules, middle)}.")
    letters, number = written[1], int(written[2])
    if letters:
        return rules.cell_at(_COLUMN_LETTERS.index(letters) + 1, rules.rows - number + 1)
    if rules.gravity:
        return game.landing_cell(number)
    rules.check_cell(number)
    return number


def clock_name(control: TimeControl) -> str:
    return f"{control.initial / 60:g}+{control.increment:g}"


def parse_clock(text: str) -> TimeControl:
    """`3+2` is three minutes each and two seconds a move. Raises ValueError."""
    written = re.fullmatch(rf"({_NUMBER})(?:\+({_NUMBER}))?", _squeeze(text))
    if written is None:
        raise ValueError("Write a clock like 3+2: minutes each, plus seconds a move.")
    control = TimeControl(float(written[1]) * 60, float(written[2] or 0))
    if not 0 < control.initial <= MAX_INITIAL_SECONDS or control.increment > MAX_INCREMENT_SECONDS:
        raise ValueError("A clock starts above zero, at a day at most, and adds an hour at most.")
    return control


def _squeeze(text: str) -> str:
    return "".join(text.casefold().split())

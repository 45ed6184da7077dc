"""A game as one player has it before them: cursor, chat and last refusal. No urwid here."""

from collections import deque

from game_core import Game, GameFinished, IllegalMove, NotYourTurn
from game_core.notation import is_numbered, parse_move
from net.client import Client, RemoteGame
from net.protocol.messages import Chat

_CHAT_LINES_KEPT = 200
_LAST_DIGIT = 9


class Table:
    def __init__(self, client: Client, remote: RemoteGame) -> None:
        self.client = client
        self.remote = remote
        self.chat: deque[Chat] = deque(maxlen=_CHAT_LINES_KEPT)
        self.notice = ""
        """Why the last thing tried did not work. It goes when the game moves on."""
        rules = remote.game.rules
        self.cursor = rules.cell_at((rules.columns + 1) // 2, (rules.rows + 1) // 2)
        self.in_view = remote.game.last_move or self.cursor
        """The cell to keep on screen when the board is larger than the window."""
        self._seen = (remote.game, remote.has_started)

    @property
    def game(self) -> Game:
        return self.remote.game

    @property
    def is_playing(self) -> bool:
        return self.remote.you is not None and self.remote.outcome is None

    @property
    def takes_digits(self) -> bool:
        """Whether one digit names any move. With ten columns, `1` could be the start of `10`."""
        return is_numbered(self.game.rules) and self.game.rules.columns <= _LAST_DIGIT

    def follow(self, client: Client, remote: RemoteGame) -> None:
        """Take in a change to the game, which may come over a new connection."""
        self.client, self.remote = client, remote
        if self._seen != (now := (remote.game, remote.has_started)):
            self._seen = now
            self.notice = ""
            self.in_view = remote.game.last_move or self.cursor

    def move_cursor(self, across: int, down: int) -> None:
        rules = self.game.rules
        is_choosing_column = rules.gravity and self.is_playing
        start = self.cursor if self.is_playing else self.in_view
        column = min(max(rules.column_of(start) + across, 1), rules.columns)
        row = rules.row_of(self.in_view if is_choosing_column else start) + down
        self.cursor = self.in_view = rules.cell_at(column, min(max(row, 1), rules.rows))

    def cell_under_cursor(self) -> int:
        """Where Enter plays. Raises `IllegalMove`."""
        rules = self.game.rules
        self._check_turn()
        self.in_view = self.cursor
        return (
            self.game.landing_cell(rules.column_of(self.cursor)) if rules.gravity else self.cursor
        )

    def cell_named(self, text: str) -> int:
        """Where a typed move plays. The cursor goes there too. Raises `IllegalMove`."""
        self._check_turn()
        self.cursor = parse_move(self.game, text)
        return self.cursor

    def _check_turn(self) -> None:
        if self.remote.outcome is not None:
            raise GameFinished("The game is over.")
        if not self.remote.has_started:
            raise IllegalMove("Nobody has joined yet.")
        if not self.remote.is_my_turn:
            raise NotYourTurn("It is not your turn.")

"""What a server sends: replies and events. A field at its default is left off the wire."""

from enum import StrEnum, auto

from msgspec import Struct

from game_core import Ending, Game, Mark, Outcome, Rules, TimeControl
from net.protocol.errors import STATUS_OF, Refused
from net.protocol.requests import RequestId


class Message(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: RequestId = None


class Welcome(Message, frozen=True, tag="welcome"):
    """Who you are. The token is your secret, and `address` is the start of an invite."""

    protocol: int
    name: str
    token: str
    address: str | None = None
    registered: bool = False


class PlayerView(Struct, frozen=True, omit_defaults=True):
    """Who sits in a seat. `grace_left` counts the seconds until an absent player forfeits."""

    name: str
    connected: bool
    grace_left: float | None = None
    registered: bool = False


class MoveView(Struct, frozen=True, gc=False):
    """One move of a game."""

    mark: Mark
    cell: int


class GameView(Message, frozen=True, kw_only=True, tag="game"):
    """A whole game. Only its players get `you` and `code`."""

    game_id: str
    code: str | None = None
    you: Mark | None = None
    rules: Rules
    players: dict[Mark, PlayerView]
    moves: list[MoveView]
    ply: int
    board: str
    turn: Mark | None = None
    is_finished: bool
    ending: Ending | None = None
    winner: Mark | None = None
    line: tuple[int, ...] = ()
    clock: TimeControl | None = None
    time_left: dict[Mark, float] | None = None
    public: bool = False
    has_password: bool = False
    computer: str | None = None

    def to_game(self) -> Game:
        game = Game.new(self.rules, (move.cell for move in self.moves))
        if self.ending is not None and game.outcome is None:
            return game.end(Outcome(self.ending, self.winner))
        return game


class Moved(Message, frozen=True, gc=False, kw_only=True, tag="moved"):
    """One move, and the position after it."""

    game_id: str
    mark: Mark
    cell: int
    ply: int
    board: str
    turn: Mark | None = None
    is_finished: bool
    ending: Ending | None = None
    winner: Mark | None = None
    line: tuple[int, ...] = ()
    time_left: dict[Mark, float] | None = None


class Presence(Message, frozen=True, tag="presence"):
    """A player has gone, come back or changed name."""

    game_id: str
    players: dict[Mark, PlayerView]
    time_left: dict[Mark, float] | None = None


class Chat(Message, frozen=True, tag="chat"):
    """A line of chat. `mark` is absent when a watcher wrote it."""

    game_id: str
    name: str
    text: str
    mark: Mark | None = None


class Ok(Message, frozen=True, tag="ok"):
    """The reply to a request that has nothing more to report."""


class Pong(Message, frozen=True, tag="pong"):
    """The reply to `ping`. The id is permanent, so a client knows which token to offer."""

    server_id: str


class HelpText(Message, frozen=True, tag="help"):
    """The reply to `help`."""

    text: str


class Farewell(StrEnum):
    """Why a server closes a connection."""

    SHUTTING_DOWN = auto()
    SERVER_FULL = auto()
    REPLACED = auto()
    KICKED = auto()
    BANNED = auto()
    LINE_TOO_LONG = auto()
    TIMED_OUT = auto()
    TLS_REQUIRED = auto()


class Bye(Message, frozen=True, tag="bye"):
    """The server is closing this connection."""

    reason: str
    message: str


class Error(Message, frozen=True, tag="error"):
    """A refusal. `code` is a gRPC status name, and `reason` is stable for programs."""

    code: str
    reason: str
    message: str
    retry_after: float | None = None

    @staticmethod
    def of(refusal: Refused) -> "Error":
        return Error(STATUS_OF[refusal.reason], refusal.reason, str(refusal), refusal.retry_after)


AnyMessage = Welcome | GameView | Moved | Presence | Chat | Ok | Pong | HelpText | Bye | Error

"""What a server sends: replies and events. A field at its default is left off the wire."""

from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct

from game_core import Ending, Game, Mark, Outcome, Rules, TimeControl
from net.protocol.errors import STATUS_OF, Refused
from net.protocol.requests import RequestId

OfferState = Literal["open", "accepted", "closed"]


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
    bot: bool = False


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
    rated: bool = False
    draw_offer: Mark | None = None
    rematch_offer: Mark | None = None
    rematch_of: str | None = None
    earlier_score: dict[Mark, float] | None = None

    def to_game(self) -> Game:
        game = Game.new(self.rules, (move.cell for move in self.moves))
        if self.ending is not None and game.outcome is None:
            return game.end(Outcome(self.ending, self.winner))
        return game


class Moved(Message, frozen=True, gc=False, tag="moved"):
    """One move, and the position after it."""

    game_id: str
    mark: Mark
    cell: int
    ply: int
    board: str
    is_finished: bool
    turn: Mark | None = None
    time_left: dict[Mark, float] | None = None
    ending: Ending | None = None
    winner: Mark | None = None
    line: tuple[int, ...] = ()


class Presence(Message, frozen=True, tag="presence"):
    """A player has gone, come back or changed name."""

    game_id: str
    players: dict[Mark, PlayerView]
    time_left: dict[Mark, float] | None = None


class Offer(Message, frozen=True, tag="offer"):
    """A draw or a rematch has been offered, taken up or dropped. `mark` is who acted."""

    game_id: str
    kind: Literal["draw", "rematch"]
    state: OfferState
    mark: Mark | None = None
    rematch_id: str | None = None


class Chat(Message, frozen=True, tag="chat"):
    """A line of chat. `mark` is absent when a watcher wrote it."""

    game_id: str
    name: str
    text: str
    mark: Mark | None = None


class Listing(Struct, frozen=True, omit_defaults=True):
    """A public room."""

    game_id: str
    rules: Rules
    players: dict[Mark, PlayerView]
    watchers: int
    clock: TimeControl | None = None
    has_password: bool = False


class LobbyPage(Message, frozen=True, tag="lobby"):
    """The reply to `lobby`. `next` is the `before` of the following page."""

    rooms: list[Listing]
    total: int
    next: str | None = None


class LobbyChanged(Message, frozen=True, tag="lobby_changed"):
    """Sent once after a `lobby` with `notify`, when a public room has opened, started or ended."""


class PastGame(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One of your finished games. `ended_at` is in seconds since 1970."""

    game_id: str
    you: Mark
    opponent: str
    rules: Rules
    clock: TimeControl | None = None
    ply: int
    ending: Ending
    winner: Mark | None = None
    ended_at: float


class HistoryPage(Message, frozen=True, tag="history"):
    """The reply to `history`. `next` is the `before` of the following page."""

    games: list[PastGame]
    next: str | None = None


class Standing(Struct, frozen=True):
    """A registered player's record in one kind of game."""

    name: str
    rating: int
    wins: int
    draws: int
    losses: int


class LeaderboardPage(Message, frozen=True, tag="leaderboard"):
    """The reply to `leaderboard`. `next` is the `offset` of the following page."""

    players: list[Standing]
    you: Standing | None = None
    next: int | None = None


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


AnyMessage = (
    Welcome
    | GameView
    | Moved
    | Presence
    | Offer
    | Chat
    | LobbyPage
    | LobbyChanged
    | HistoryPage
    | LeaderboardPage
    | Ok
    | Pong
    | HelpText
    | Bye
    | Error
)

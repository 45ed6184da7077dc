"""What a client may send. Each docstring is that request's line in `help` and in the schema."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from game_core import Rules, TimeControl
from game_core.clock import MAX_INCREMENT_SECONDS, MAX_INITIAL_SECONDS

MIN_ACCOUNT_PASSWORD_LENGTH = 6

RequestId = (
    Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | Annotated[str, Meta(max_length=64)] | None
)
MarkName = Literal["X", "O", "x", "o"]
RoomState = Literal["waiting", "playing"]
PageSize = Annotated[int, Meta(ge=1, le=100)] | None
Cursor = Annotated[str, Meta(max_length=64, pattern="^[0-9a-z]*$")] | None
Level = Literal["easy", "medium", "hard", "perfect"]


class BoardSpec(Struct, frozen=True, forbid_unknown_fields=True):
    """Any board with sides up to 32, and a line from 2 to the longer side."""

    columns: int
    rows: int
    connect: int
    gravity: bool | None = None

    @staticmethod
    def of(rules: Rules) -> "BoardSpec":
        return BoardSpec(rules.columns, rules.rows, rules.connect, rules.gravity)

    def to_rules(self) -> Rules:
        return Rules(self.columns, self.rows, self.connect, bool(self.gravity))


class ClockSpec(Struct, frozen=True, forbid_unknown_fields=True):
    """Each side's starting time, and what each move adds to it, in seconds."""

    initial: Annotated[float, Meta(gt=0, le=MAX_INITIAL_SECONDS)]
    increment: Annotated[float, Meta(ge=0, le=MAX_INCREMENT_SECONDS)] | None = None

    @staticmethod
    def of(control: TimeControl | None) -> "ClockSpec | None":
        return None if control is None else ClockSpec(control.initial, control.increment)

    def to_control(self) -> TimeControl:
        return TimeControl(self.initial, self.increment or 0.0)


class Request(
    Struct, frozen=True, kw_only=True, gc=False, omit_defaults=True, forbid_unknown_fields=True
):
    id: RequestId = None


class Hello(Request, frozen=True, tag="hello"):
    """Take a name, and get a token that brings your games back on a new connection."""

    name: str | None = None
    token: str | None = None
    server_password: str | None = None
    bot: bool | None = None


class Register(Request, frozen=True, tag="register"):
    """Reserve your name with a password, or change that password."""

    password: Annotated[str, Meta(min_length=MIN_ACCOUNT_PASSWORD_LENGTH)]
    name: str | None = None


class SignIn(Request, frozen=True, tag="sign_in"):
    """Become a registered player, and get a token for them."""

    name: str
    password: str


class Create(Request, frozen=True, tag="create"):
    """Open a room and take a seat in it."""

    rules: str | BoardSpec | None = None
    mark: Literal[MarkName, "random"] | None = None
    code: str | int | None = None
    password: Annotated[str, Meta(min_length=1)] | None = None
    public: bool | None = None
    clock: ClockSpec | None = None
    computer: Level | None = None


class QuickMatch(Request, frozen=True, tag="quick_match"):
    """Join whoever has waited longest for such a game, or wait for the next to ask."""

    rules: str | BoardSpec | None = None
    clock: ClockSpec | None = None


class Join(Request, frozen=True, tag="join"):
    """Take the free seat in a room, by code or by game_id."""

    code: str | int | None = None
    game_id: str | None = None
    mark: MarkName | None = None
    password: str | None = None


class Watch(Request, frozen=True, tag="watch"):
    """Follow a game, by code or by game_id."""

    code: str | int | None = None
    game_id: str | None = None
    password: str | None = None


class Unwatch(Request, frozen=True, tag="unwatch"):
    """Stop following a game."""

    game_id: str


class Get(Request, frozen=True, tag="get"):
    """Fetch any game ever played here."""

    game_id: str
    password: str | None = None


class Move(Request, frozen=True, tag="move"):
    """Play a cell, or a column where there is gravity."""

    game_id: str
    cell: int | None = None
    column: int | None = None
    mark: MarkName | None = None
    ply: int | None = None


class Resign(Request, frozen=True, tag="resign"):
    """Give the game up, or cancel a room that nobody has joined."""

    game_id: str


class Draw(Request, frozen=True, tag="draw"):
    """Offer a draw, or accept the one on offer."""

    game_id: str


class Rematch(Request, frozen=True, tag="rematch"):
    """Offer to play a finished game again with sides swapped, or accept that offer."""

    game_id: str


class Decline(Request, frozen=True, tag="decline"):
    """Turn down or withdraw the draw or rematch on offer."""

    game_id: str


class Say(Request, frozen=True, tag="chat"):
    """Say something to a room."""

    game_id: str
    text: str


class GetLobby(Request, frozen=True, tag="lobby"):
    """List public rooms that are waiting or playing, newest first."""

    state: RoomState | None = None
    before: Cursor = None
    limit: PageSize = None
    notify: bool | None = None


class GetHistory(Request, frozen=True, tag="history"):
    """List your finished games, newest first."""

    before: Cursor = None
    limit: PageSize = None


class GetLeaderboard(Request, frozen=True, tag="leaderboard"):
    """List the best-rated players of one kind of game."""

    rules: str | BoardSpec | None = None
    offset: Annotated[int, Meta(ge=0, le=100_000)] | None = None
    limit: PageSize = None


class Ping(Request, frozen=True, tag="ping"):
    """Check the link, and learn the server's permanent id."""


class Help(Request, frozen=True, tag="help"):
    """Show this text."""


AnyRequest = (
    Hello
    | Register
    | SignIn
    | Create
    | QuickMatch
    | Join
    | Watch
    | Unwatch
    | Get
    | Move
    | Resign
    | Draw
    | Rematch
    | Decline
    | Say
    | GetLobby
    | GetHistory
    | GetLeaderboard
    | Ping
    | Help
)

"""What nodes say to each other. Each client of a node has a number there."""

from msgspec import Struct

from net.server.control import Answer, Order
from net.storage import PlayerRecord


class Frame(Struct, array_like=True, tag=True, gc=False):
    pass


class Badge(Struct, frozen=True):
    """Who a client is, as far as it has been told: all that a new lead needs to know of it."""

    player: PlayerRecord
    token: str | None
    watching: list[str]
    is_admitted: bool
    wants_lobby_news: bool


class Progress(Struct, frozen=True, gc=False):
    """How much of an unfinished game a client has seen."""

    ply: int
    has_started: bool
    is_playing: bool


class Arrive(Frame):
    """A new client, or with a badge one that was talking to an earlier lead."""

    client: int
    host: str
    badge: Badge | None
    seen: dict[str, Progress]
    unanswered: list[bytes | None]


class Line(Frame):
    """A line from a client. None stands for one that was too long."""

    client: int
    line: bytes | None


class Depart(Frame):
    client: int


class Output(Frame):
    """Lines for a client, which hold the replies to its oldest `answered` requests."""

    client: int
    lines: bytes
    answered: int
    badge: Badge | None
    is_last: bool


class Restate(Frame):
    """A client's oldest unanswered requests, in the form that is safe to ask yet again."""

    client: int
    lines: list[bytes | None]


class Command(Frame):
    order: Order


class Report(Frame):
    answer: Answer


AnyFrame = Arrive | Line | Depart | Output | Restate | Command | Report

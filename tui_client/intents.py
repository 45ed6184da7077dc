"""What a player has asked for, on the command line or on the home screen."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from game_core import TICTACTOE, Mark, Rules, TimeControl
from net.protocol import DEFAULT_PORT
from net.protocol.address import Address, Invite
from net.protocol.requests import Level

if TYPE_CHECKING:
    from net.bots.entrants import Entrant

THIS_MACHINE = "local"
"""What a player writes for an address to leave a remembered server."""
DEFAULT_LEVEL: Level = "medium"


@dataclass(frozen=True)
class Options:
    """The flags that every command takes. None where the player gave none."""

    address: str | None = None
    port: int | None = None
    name: str | None = None
    remembered: Address | None = None
    """The server from the preferences. An address or a port overrules it."""
    is_from_invite: bool = False
    """Such an address is for one game, and is not remembered."""

    @property
    def server(self) -> Address:
        port = self.port or DEFAULT_PORT
        if self.address:
            return Address.parse(self.address, port)
        return self.remembered if self.remembered and not self.port else Address(port=port)


@dataclass(frozen=True)
class Host:
    rules: Rules
    code: str | None = None
    mark: Mark | None = None
    clock: TimeControl | None = None
    password: str | None = field(default=None, repr=False)
    """If empty, the player is asked for one."""
    public: bool = False
    """Whether to run a server that other machines can reach."""
    advertise: str | None = None
    listed: bool = False
    """Whether the room shows in the server's lobby."""


@dataclass(frozen=True)
class Computer:
    """A game against the computer: offline, unless a server was named with -i."""

    rules: Rules = TICTACTOE
    level: Level = DEFAULT_LEVEL
    mark: Mark | None = None
    clock: TimeControl | None = None
    bot: "Entrant | None" = None
    """Plays in the computer's place."""


@dataclass(frozen=True)
class TwoPlayers:
    """Two people at this keyboard."""

    rules: Rules = TICTACTOE
    clock: TimeControl | None = None


@dataclass(frozen=True)
class Quick:
    rules: Rules = TICTACTOE
    clock: TimeControl | None = None


@dataclass(frozen=True)
class Replay:
    source: str
    """A file, a game's id or an invite."""
    number: int | None = None
    """Which of a file's games, from 1."""

    @property
    def room(self) -> "Room | None":
        """None if `source` is meant as a file."""
        if re.fullmatch(r"(?is).*://.*|[0-9a-z]{24}", self.source.strip()):
            with suppress(ValueError):
                return Room.parse(self.source)
        return None


@dataclass(frozen=True)
class Room:
    key: str
    """A code, or a game's id."""
    server: Address | None = None
    """Known only from an invite."""

    @staticmethod
    def parse(text: str) -> "Room":
        """A code, an id or an invite, even with its command in front. Raises ValueError."""
        text = re.sub(r"(?i)^\s*inarow\s+(join|watch)\s", "", text)
        if Invite.is_one(text):
            invite = Invite.parse(text)
            return Room(invite.game_id, invite.address)
        return Room(re.sub(r"\s|(?<=\d)-(?=\d)", "", text).lower())


@dataclass(frozen=True)
class Join:
    room: Room
    password: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Watch:
    room: Room
    password: str | None = field(default=None, repr=False)


Intent = Host | Join | Watch | Computer | TwoPlayers | Quick | Replay


def labels_of(intent: Intent, server: Address) -> list[str]:
    """What a game left by an earlier run must be labelled to be the one meant, best first."""
    match intent:
        case Host(rules, code, mark, clock, public=public):
            board = f"host {server} {rules}"
            return [f"{board} {code} {mark} {clock} {public}", f"{board} {code}"]
        case Join(room):
            return [f"join {server} {room.key}", room_label(room.key, server)]
        case Quick() | Computer() | TwoPlayers():
            return [f"{intent} {server}"]
        case Watch() | Replay():
            # A watcher must not walk off with the seat of a player who is about to come back.
            return []


def room_label(key: str, server: Address) -> str:
    return f"room {server} {key}"

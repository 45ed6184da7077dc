"""What a player has asked for, on the command line or on the home screen."""

from dataclasses import dataclass

from game_core import Mark, Rules, TimeControl


@dataclass(frozen=True)
class Options:
    """The flags that every command takes. None where the player gave none."""

    address: str | None = None
    port: int | None = None
    name: str | None = None


@dataclass(frozen=True)
class Host:
    rules: Rules
    code: str | None = None
    mark: Mark | None = None
    clock: TimeControl | None = None


@dataclass(frozen=True)
class Join:
    code: str


@dataclass(frozen=True)
class Watch:
    code: str


Intent = Host | Join | Watch

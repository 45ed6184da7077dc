"""The values that are stored. A room is rebuilt from its record and nothing else."""

import os
import time

from msgspec import Struct

from game_core import Clock, Game, Mark, O, TimeControl, X

COMPUTER_ID = "computer"
_BYTE_TO_DIGIT = b"0123456789abcdefghijklmnopqrstuv" * 8


def new_id() -> str:
    """The time in milliseconds, then 65 random bits, as 24 letters and digits.

    The random part makes it unguessable. The time keeps rows that are written together on the
    same few pages, and sorts games by age.
    """
    return f"{time.time_ns() // 1_000_000:011x}{os.urandom(13).translate(_BYTE_TO_DIGIT).decode()}"


class PlayerRecord(Struct, frozen=True, gc=False):
    id: str
    name: str
    can_return: bool = True
    """False for a guest, who has no token and is not stored."""
    is_registered: bool = False
    is_bot: bool = False
    """As the player said in this connection's `hello`."""


class AccountRecord(Struct, frozen=True, gc=False):
    player: PlayerRecord
    password_hash: str


class Seat(Struct, frozen=True, gc=False):
    """A player as they appear in one game."""

    player_id: str
    name: str
    can_return: bool
    is_registered: bool
    is_bot: bool

    @staticmethod
    def of(player: PlayerRecord) -> "Seat":
        return Seat(player.id, player.name, player.can_return, player.is_registered, player.is_bot)

    @staticmethod
    def of_computer(level: str) -> "Seat":
        return Seat(
            COMPUTER_ID, f"computer ({level})", can_return=True, is_registered=False, is_bot=True
        )


class GameRecord(Struct, frozen=True, gc=False, kw_only=True):
    id: str
    code: str
    public: bool = False
    password_hash: str | None = None
    computer: str | None = None
    """The level of the computer, if it has one of the seats."""
    game: Game
    control: TimeControl | None
    clock: Clock | None
    x: Seat | None = None
    o: Seat | None = None
    created_at: float
    ended_at: float | None = None
    is_quick_match: bool = False
    rematch_id: str | None = None
    """The latest rematch that was offered after this game."""
    rematch_of: str | None = None
    reserved_for: str | None = None
    """The only player who may join."""
    earlier_score: tuple[float, float] = (0, 0)
    """The points that X and O took from the games that led to this rematch."""

    @property
    def seats(self) -> dict[Mark, Seat]:
        x, o = self.x, self.o
        if x is None:
            return {} if o is None else {O: o}
        return {X: x} if o is None else {X: x, O: o}

    @property
    def has_started(self) -> bool:
        return self.x is not None and self.o is not None

    @property
    def turn(self) -> Mark | None:
        return None if self.x is None or self.o is None else self.game.turn

    @property
    def is_computers_turn(self) -> bool:
        turn = self.turn
        return turn is not None and self.seats[turn].player_id == COMPUTER_ID

    @property
    def waits_for(self) -> str | None:
        """The player of an untimed game against the computer, who may come back at any time."""
        if self.computer is None or self.clock is not None or self.game.outcome is not None:
            return None
        [person] = (seat for seat in self.seats.values() if seat.player_id != COMPUTER_ID)
        return person.player_id if person.can_return else None

    @property
    def is_rated(self) -> bool:
        x, o = self.x, self.o
        return x is not None and o is not None and x.is_registered and o.is_registered

    @property
    def score(self) -> dict[Mark, float]:
        """The running score, with this game counted if it is over."""
        outcome = self.game.outcome
        return {
            mark: points + (outcome.points_for(mark) if outcome else 0)
            for mark, points in zip(Mark, self.earlier_score, strict=True)
        }

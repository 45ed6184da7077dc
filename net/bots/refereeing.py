"""One game between two bots, every move of which goes through a server."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from msgspec.structs import asdict, replace

from game_core import Game, Mark, Rules
from net.bots.entrants import Entrant
from net.bots.records import Record
from net.bots.runner import Bot, Forfeit
from net.client import Client, ConnectionLost, NetworkError, Reason, Refused, RemoteGame, Status
from net.protocol.messages import PlayerView

Answer = TypeVar("Answer")

_TIDYING_SECONDS = 1


class Contender(NamedTuple):
    entrant: Entrant
    digest: str


@dataclass(frozen=True)
class Fixture:
    """A game to be played."""

    round: int
    opening: Game
    sides: Mapping[Mark, Contender]
    seed: str


class Player(NamedTuple):
    bot: Bot
    client: Client


class Offence(NamedTuple):
    entrant: Entrant
    forfeit: Forfeit
    is_lateness: bool
    """Whether it overran a hard limit, which a busy machine can cause."""


def both_ways(
    number: int, opening: Game, first: Contender, second: Contender, seed: str
) -> list[Fixture]:
    """The two games of one round."""
    return [
        Fixture(number, opening, {Mark.X: x, Mark.O: o}, seed)
        for x, o in ((first, second), (second, first))
    ]


async def referee(
    fixture: Fixture, players: Mapping[Mark, Player], *, public: bool
) -> tuple[Record, Offence | None]:
    """Raises `NetworkError` or `Refused` if the server gives no result that is the bots' own."""
    seats = await _take_seats(fixture.opening.rules, players, public)
    try:
        offence = await _play(fixture, players, seats)
    except BaseException:
        await _vacate(seats[Mark.X])
        raise
    finally:
        for player in players.values():
            await player.bot.end_game()
    # The server may know a bot by a shortened name.
    names = {
        mark: PlayerView(side.entrant.name, connected=False, bot=True)
        for mark, side in fixture.sides.items()
    }
    record = Record(
        **asdict(replace(seats[Mark.X].view, players=names, you=None, code=None)),
        round=fixture.round,
        digests={mark: side.digest for mark, side in fixture.sides.items()},
        forfeit=offence.forfeit.reason if offence else None,
    )
    return record, offence


async def patiently(ask: Callable[[], Awaitable[Answer]]) -> Answer:
    """Keep to the pace that a server allows."""
    while True:
        try:
            return await ask()
        except Refused as refusal:
            if refusal.reason != Reason.RATE_LIMITED:
                raise
            await asyncio.sleep(refusal.retry_after or 1)


async def _take_seats(
    rules: Rules, players: Mapping[Mark, Player], public: bool
) -> dict[Mark, RemoteGame]:
    host = players[Mark.X].client
    while True:
        try:
            hosted = await patiently(lambda: host.create(rules, public=public))
        except ConnectionLost:
            if host.status is Status.CLOSED:
                raise
            # If the room was made after all, nobody comes to it and it expires.
            continue
        try:
            joined = await players[Mark.O].client.join(hosted.id)
            await hosted.wait_until(lambda: hosted.has_started)  # noqa: B023
        except BaseException as error:
            await _vacate(hosted)
            # Someone in the lobby may have been quicker.
            if not (isinstance(error, Refused) and error.reason == Reason.GAME_FULL):
                raise
        else:
            return {Mark.X: hosted, Mark.O: joined}


async def _vacate(seat: RemoteGame) -> None:
    with suppress(NetworkError, Refused, TimeoutError):
        async with asyncio.timeout(_TIDYING_SECONDS):
            await seat.resign()


async def _play(
    fixture: Fixture, players: Mapping[Mark, Player], seats: Mapping[Mark, RemoteGame]
) -> Offence | None:
    game = Game.new(fixture.opening.rules)
    opening = fixture.opening.moves
    offence = None
    try:
        for mark, (bot, _) in players.items():
            started_at, hard_limit = time.monotonic(), bot.limits.startup_time
            seed = random.Random(f"{fixture.seed} {fixture.round} {mark}").getrandbits(31)
            await bot.start_game(game.rules, mark, seed)
        while game.turn is not None:
            mark = game.turn
            bot, seat = players[mark].bot, seats[mark]
            started_at, hard_limit = time.monotonic(), bot.limits.move_time or float("inf")
            cell = opening[game.ply] if game.ply < len(opening) else await bot.choose(game)
            await seat.wait_until(lambda: seat.is_my_turn or seat.outcome)  # noqa: B023
            await seat.play(cell)
            game = seat.game
    except Forfeit as forfeit:
        offence = Offence(bot.entrant, forfeit, time.monotonic() - started_at >= hard_limit)
        await seats[mark].resign()
    outcome = await seats[Mark.X].finished()
    is_own_doing = outcome.winner is mark.opponent if offence else outcome.is_draw or outcome.line
    if not is_own_doing:
        raise NetworkError(f"The server ended a game itself, as {outcome.ending}.")
    return offence

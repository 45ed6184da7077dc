"""Each server feature, at the usual size and far beyond: `python -m benchmarks.features`."""

import asyncio
import random
import ssl
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

import click
import uvloop

from benchmarks import big_folder, load
from benchmarks.rig import Rig, running_server
from game_core import CONNECT4
from net.client import Address, Client
from tests.harness import Peer, Table, command

_LARGEST = {"columns": 32, "rows": 32, "connect": 32}


def unverified_tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


async def timed(step: Callable[[], Awaitable[object]], times: int = 200) -> str:
    samples = []
    for _ in range(times):
        started = time.perf_counter()
        await step()
        samples.append((time.perf_counter() - started) * 1000)
    return f"median {statistics.median(samples):.2f} ms, slowest {max(samples):.1f} ms"


async def connect(rig: Rig, **hello: object) -> Peer:
    peer = await Peer.open(rig.port)
    await peer.hello(**hello)
    return peer


def summary(figures: dict[str, float]) -> str:
    return (
        "{moves_per_s:,.0f} moves/s, {cpu_us_per_move:.0f} µs each; "
        "p50 {p50_ms:.2f} ms, p99 {p99_ms:.1f} ms, slowest {max_ms:.0f} ms"
    ).format(**figures)


def latency() -> Iterator[tuple[str, str]]:
    for rooms, seconds in ((450, 5), (4500, 25)):
        with running_server() as rig:
            figures = uvloop.run(load.moves(rig, rooms, 3, seconds, pace=1))
            yield f"{2 * rooms:,} connections, a move a second per room", summary(figures)


def variants() -> Iterator[tuple[str, str]]:
    for title, flags, options in (
        ("100 rooms, plain", (), {}),
        ("100 rooms, timed", (), {"clock": {"initial": 180, "increment": 2}}),
        ("100 rooms, TLS", ("--tls",), {"tls": unverified_tls()}),
    ):
        with running_server(*flags) as rig:
            yield title, summary(uvloop.run(load.moves(rig, 100, 1, 3, **options)))
    with running_server("--tls") as rig:
        kb = uvloop.run(load.idle_rooms(rig, 1000, unverified_tls()))["kb_per_room"] / 2
        yield "An idle TLS connection, with half a room", f"{kb:.0f} KB"
    for rooms in (100, 1000):
        with running_server(program=[sys.executable, "-m", "benchmarks.slow_disk"]) as rig:
            yield f"{rooms} rooms, 10 ms syncs", summary(uvloop.run(load.moves(rig, rooms, 1, 3)))


def sizes() -> Iterator[tuple[str, str]]:
    for measure in (_large_board, _spectators, _many_games, _lobby, _library):
        with running_server() as rig:
            yield from uvloop.run(measure(rig))


async def _large_board(rig: Rig) -> list[tuple[str, str]]:
    table = await Table.start(connect, rig, rules=_LARGEST)
    cells = iter(random.Random(1).sample(range(1, 1025), 1000))
    results = [
        (
            f"32x32, moves {first} to {first + 499}",
            await timed(lambda: table.play(next(cells)), 500),
        )
        for first in (1, 501)
    ]
    await table.x.do("resign", game_id=table.id)
    fetching = await timed(lambda: table.x.do("get", game_id=table.id))
    return [*results, ("`get` of that game, from disk", fetching)]


async def _spectators(rig: Rig) -> list[tuple[str, str]]:
    table, watchers, results = await Table.start(connect, rig, rules="gomoku"), [], []
    cells = iter(random.Random(4).sample(range(1, 226), 40))
    for count in (100, 1000):
        while len(watchers) < count:
            watchers.append(await Peer.open(rig.port))
            await watchers[-1].do("watch", game_id=table.id)

        async def move() -> None:
            await table.play(next(cells))
            await watchers[-1].expect("moved")

        results.append((f"A move to {count:,} spectators", await timed(move, 20)))
    return results


async def _many_games(rig: Rig) -> list[tuple[str, str]]:
    x, o, game_ids = await connect(rig), await connect(rig), []
    for _ in range(100):
        game_ids.append((await x.do("create", rules=_LARGEST))["game_id"])
        await o.do("join", game_id=game_ids[-1])
    plies = iter(range(1, 201))

    async def move_in_all() -> None:
        ply = next(plies)
        for game_id in game_ids:
            (x if ply % 2 else o).send("move", game_id=game_id, cell=ply)
        for peer in (x, o) * len(game_ids):
            await peer.expect("moved")

    async def come_back() -> None:
        await (await connect(rig, token=x.token)).events()

    return [
        ("One connection moves in 100 games", await timed(move_in_all)),
        ("`hello` that brings back 100 games of 200 moves", await timed(come_back, 10)),
    ]


async def _lobby(rig: Rig) -> list[tuple[str, str]]:
    hosts, results = [], []
    for rooms in (500, 5000):
        while len(hosts) < rooms // 100:
            hosts.append(await connect(rig))
            for _ in range(100):
                await hosts[-1].do("create", public=True)
        results.append(
            (f"A lobby page, {rooms:,} rooms", await timed(lambda: hosts[0].do("lobby")))
        )
    return results


async def _library(rig: Rig) -> list[tuple[str, str]]:
    address, dice = Address(port=rig.port), random.Random(1)
    async with Client(address) as ada, Client(address) as bob:
        started, moves = time.perf_counter(), 0
        for _ in range(100):
            games = [hosted := await ada.create(CONNECT4), await bob.join(hosted.id)]

            async def play(game) -> None:
                async for position in game.turns():
                    await game.play(dice.choice(position.legal_moves))

            await asyncio.gather(*map(play, games))
            moves += hosted.game.ply
    return [
        ("A move through `net.client`", f"{(time.perf_counter() - started) / moves * 1000:.2f} ms")
    ]


def million() -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        uvloop.run(big_folder.fill(Path(scratch, "data"), finished=1_000_000, live=5000))
        megabytes = sum(path.stat().st_size for path in Path(scratch, "data").iterdir()) / 1e6
        with running_server(folder=Path(scratch)) as rig:
            yield "A million games on disk", f"{megabytes:.0f} MB"
            yield "Start, with those and 5,000 live", f"{rig.start_seconds:.2f} s"
            yield from uvloop.run(_lists(rig))


async def _lists(rig: Rig) -> list[tuple[str, str]]:
    peer = await connect(rig, token=big_folder.REGULARS_TOKEN)
    page: dict[str, object] = {}

    async def next_page() -> None:
        page.update(await peer.do("history", before=page.get("next")))

    def leaders(offset: int) -> Awaitable[str]:
        return timed(lambda: peer.do("leaderboard", rules="connect4", offset=offset))

    return [
        ("A history page, of 100,000 games", await timed(next_page)),
        ("The leaderboard's first page, of 100,000 players", await leaders(0)),
        ("Its page at 90,000", await leaders(90_000)),
    ]


def start_up() -> Iterator[tuple[str, str]]:
    def seconds(*arguments: str) -> float:
        started = time.perf_counter()
        subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    for name in ("inarow", "inarow-bot", "inarow-server"):
        yield f"`{name} --help`", f"{min(seconds(command(name), '--help') for _ in range(3)):.2f} s"
    with running_server() as rig:
        yield "`inarow-server`, until it listens", f"{rig.start_seconds:.2f} s"


GROUPS = {group.__name__: group for group in (latency, variants, sizes, million, start_up)}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(GROUPS)))
def main(names: tuple[str, ...]) -> None:
    """Run the named groups, or all, and print a table."""
    for name in names or GROUPS:
        for title, result in GROUPS[name]():
            click.echo(f"| {title} | {result} |")


if __name__ == "__main__":
    main()

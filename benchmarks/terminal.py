"""Time the terminal client as a player meets it: `python -m benchmarks.terminal`.

It runs the real `inarow` in a pseudo-terminal against a real server. Needs Linux, for a process's
CPU time, and the `test` extra.
"""

import os
import select
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, sleep

from game_core import Rules
from game_core.notation import move_name
from tests.harness import ServerProcess
from tests.tui_client.terminal import DOWN, ENTER, LEFT, RIGHT, UP, Terminal

STARTS = 9
IDLE_SECONDS = 5
QUIET_SECONDS = 0.06
BOARDS = [
    ("connect4", (80, 24)),
    ("connect4", (160, 48)),
    ("gomoku", (160, 48)),
    ("32x32x5", (160, 48)),
]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        server = ServerProcess(Path(folder), ())
        server.start()
        try:
            print("| | Median, ms | Slowest, ms |")
            # The first start compiles the bytecode, as an installer would have.
            report("First screen", [first_screen(server.port) for _ in range(STARTS + 1)][1:])
            with closing(Terminal("-p", server.port)) as home:
                report_idle("home screen", home)
            for code, (game, size) in enumerate(BOARDS, 1):
                with match(server.port, code, game, size=size) as players:
                    time_keys(f"{game} at {size[0]}x{size[1]}", *players)
            time_crowded_board(Path(folder) / "crowded.txt")
            for code, clock in enumerate([(), ("--clock", "10")], 10):
                with match(server.port, code, "connect4", *clock, size=(160, 48)) as (ada, _):
                    report_idle("clock running" if clock else "no clock", ada)
        finally:
            server.kill()


@contextmanager
def match(port: int, code: int, *game: str, size: tuple[int, int]) -> Iterator[list[Terminal]]:
    with closing(Terminal("host", *game, "--code", code, "-p", port, size=size)) as ada:
        ada.wait_for("Waiting")
        with closing(Terminal("join", code, "-p", port, size=size)) as bob:
            for player in (ada, bob):
                player.wait_for("turn")
                player.wait_until_still()
            yield [ada, bob]


def first_screen(port: int) -> float:
    started = perf_counter()
    with closing(Terminal("-p", port)) as client:
        seen = b""
        while b"quit" not in seen:
            seen += os.read(client.fileno(), 65536)
        return perf_counter() - started


def time_keys(title: str, ada: Terminal, bob: Terminal) -> None:
    keys = [LEFT, RIGHT] * 10 if "connect4" in title else [LEFT, UP, RIGHT, DOWN] * 5
    report(f"Cursor key, {title}", [time_frame(ada, key) for key in keys])
    moves = []
    for _ in range(3):
        for mover, other, step in [(ada, bob, LEFT), (bob, ada, RIGHT)]:
            time_frame(mover, step)
            moves.append(time_frame(mover, ENTER, until=b"turn"))
            sleep(0.3)
            drain(mover)
            drain(other)
    report(f"Move, {title}", moves)


def time_crowded_board(path: Path) -> None:
    rules = Rules(32, 32, 32, gravity=False)
    cells = Random(0).sample(range(1, rules.cells + 1), 900)
    path.write_text("Game: 32x32x32\n\n" + "\n".join(move_name(rules, cell) for cell in cells))
    with closing(Terminal("replay", path, size=(160, 48))) as client:
        client.wait_for("Replay")
        client.wait_until_still()
        report("Step back, 900 stones at 160x48", [time_frame(client, ",") for _ in range(20)])


def time_frame(client: Terminal, key: str, until: bytes | None = None) -> float:
    """From a key to the last byte that it causes, or to the status line's `until`."""
    started = perf_counter()
    client.press(key)
    select.select([client], [], [])
    return drain(client, until) - started


def drain(client: Terminal, until: bytes | None = None) -> float:
    seen, last_byte_at = b"", perf_counter()
    while not (until and until in seen) and select.select([client], [], [], QUIET_SECONDS)[0]:
        seen += os.read(client.fileno(), 65536)
        last_byte_at = perf_counter()
    return last_byte_at


def report(title: str, seconds: list[float]) -> None:
    print(f"| {title} | {median(seconds) * 1000:.0f} | {max(seconds) * 1000:.0f} |", flush=True)


def report_idle(title: str, client: Terminal) -> None:
    def cpu_nanoseconds() -> int:
        return int(Path(f"/proc/{client.process.pid}/schedstat").read_text().split()[0])

    client.wait_for("quit")
    client.wait_until_still()
    before, started = cpu_nanoseconds(), perf_counter()
    while perf_counter() - started < IDLE_SECONDS:
        drain(client)
    share = (cpu_nanoseconds() - before) / 1e9 / (perf_counter() - started)
    print(f"Idle, {title}: {share:.2%} of a core", flush=True)


if __name__ == "__main__":
    main()

"""Time `inarow-bot match` and `tournament` on bots that move at once: `python benchmarks/bots.py`.

Each figure is the whole command, start-up and results page included, in wall-clock time.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

COMMAND = Path(sys.executable).with_name("inarow-bot")
PYTHON_BOT = """
import random

def choose_move(game):
    return random.choice(game.legal_moves)
"""
KAGGLE_AGENT = """
import random

def agent(observation, configuration):
    return random.choice([c for c in range(configuration.columns) if not observation.board[c]])
"""
BOTS = 30
JOBS = {
    "match, Connect Four": (2000, "match bots/0.py bots/1.py --games 2000"),
    "match, gomoku": (200, "match bots/0.py bots/2.py --games 200 --game gomoku"),
    f"tournament, {BOTS} bots": (BOTS * (BOTS - 1), "tournament bots --move-time 1"),
}


def seconds_for(arguments: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (bots := Path(folder, "bots")).mkdir()
        for number in range(BOTS):
            (bots / f"{number}.py").write_text(KAGGLE_AGENT if number % 2 else PYTHON_BOT)
        started_at = time.perf_counter()
        subprocess.run([COMMAND, *arguments.split()], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - started_at


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--runs", default=3, help="The median of this many is shown.")
def main(runs: int) -> None:
    for title, (games, arguments) in JOBS.items():
        seconds = statistics.median(seconds_for(arguments) for _ in range(runs))
        click.echo(f"{title}: {games:,} games in {seconds:.1f} s, {games / seconds:.0f} a second")


if __name__ == "__main__":
    main()

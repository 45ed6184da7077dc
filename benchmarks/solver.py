"""Time the Connect Four solver against BitBully: `python benchmarks/solver.py FOLDER`.

The two take turns on each position, on one thread, with no book. Only CPU time inside the solving
call counts. Needs the `solver` and `bench` extras.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from time import process_time

import bitbully
import click

from game_core import CONNECT4, Game
from game_core.engine.columns import parse_columns, write_columns
from game_core.engine.solver import Solver

SETS = ("L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2", "L1_R3")
RANDOM_PLIES = (8, 20)

Case = tuple[Game, int | None]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--set", "sets", type=click.Choice([*SETS, "random"]), multiple=True)
@click.option("--first", default=1000, help="How many positions to take from each set.")
@click.option("--seed", default=0, help="For the random set.")
@click.option("--cold", is_flag=True, help="Empty both tables before each position, untimed.")
@click.option("--alone", is_flag=True, help="Only check the scores, without BitBully.")
def main(
    folder: Path, sets: tuple[str, ...], first: int, seed: int, cold: bool, alone: bool
) -> None:
    print("| Set | Positions | Wrong | inarow, ms | BitBully, ms | Speed-up |")
    all_right = True
    for name in sets or (*SETS, "random"):
        cases = random_cases(seed) if name == "random" else read_cases(folder / f"Test_{name}")
        sample = [case for _, case in zip(range(first), cases, strict=False)]
        wrong, ours, theirs = race(sample, cold=cold, alone=alone)
        versus = "| |" if alone else f"{theirs:.3f} | {theirs / ours:.2f} |"
        print(f"| {name} | {len(sample)} | {wrong} | {ours:.3f} | {versus}", flush=True)
        all_right &= not wrong
    sys.exit(not all_right)


def race(cases: list[Case], *, cold: bool, alone: bool) -> tuple[int, float, float]:
    """How many scores differ from the file's or BitBully's, and each solver's mean in ms."""
    solver, peer = Solver(), bitbully.BitBully(opening_book=None)
    wrong, ours, theirs = 0, 0.0, 0.0
    for number, (game, published) in enumerate(cases):
        # The first time too, so that neither is charged for getting its memory.
        if cold or number == 0:
            solver.forget()
            peer.reset_transposition_table()
        started = process_time()
        scores = {solver.score(game), published}
        ours += process_time() - started
        if not alone:
            board = bitbully.Board([int(digit) - 1 for digit in write_columns(game)])
            started = process_time()
            scores.add(peer.mtdf(board))
            theirs += process_time() - started
        wrong += len(scores - {None}) > 1
    return wrong, 1000 * ours / len(cases), 1000 * theirs / len(cases)


def read_cases(file: Path) -> Iterator[Case]:
    for line in file.read_text("utf-8").splitlines():
        columns, score = line.split()
        yield parse_columns(columns), int(score)


def random_cases(seed: int) -> Iterator[Case]:
    """Positions from random play, in which the side to move has no win in one."""
    random = Random(seed)
    while True:
        game, plies = Game.new(CONNECT4), random.randint(*RANDOM_PLIES)
        while game.ply < plies and game.outcome is None:
            game = game.play(random.choice(game.legal_moves))
        if game.outcome is None and not any(game.play(cell).outcome for cell in game.legal_moves):
            yield game, None


if __name__ == "__main__":
    main()

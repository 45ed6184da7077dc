"""How strong and how quick the computer's levels are.

python benchmarks/levels.py match gomoku hard mcts --games 20
python benchmarks/levels.py times
"""

import statistics
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from random import Random

import click

from game_core import CONNECT4, EMPTY, GOMOKU, Game, Mark, Rules
from game_core.engine import LEVELS, Level, choose_move
from game_core.notation import parse_rules
from game_core.rules import lines_through

Player = Callable[[Game, int], int]

BOARDS = "tictactoe connect4 gomoku 32x32x4g 32x32x12g 32x32x5 32x32x8 32x32x16 32x32x32"
MCTS_SIMULATIONS = 10_000


def level_move(level: Level, game: Game, seed: int) -> int:
    return choose_move(game, level, seed=seed)


def perfect_move(game: Game, seed: int) -> int:
    from net import perfect_play

    return perfect_play.perfect_move(game, seed)


def mcts_move(game: Game, seed: int) -> int:
    """OpenSpiel's bot, with one random rollout a simulation and its end-game solver on."""
    import pyspiel

    if game.rules == GOMOKU:
        spiel = pyspiel.load_game("gomoku(size=15,connect=5)")
        action_of = {cell: cell - 1 for cell in (*game.moves, *game.legal_moves)}
    elif game.rules == CONNECT4:
        spiel = pyspiel.load_game("connect_four")
        action_of = {c: CONNECT4.column_of(c) - 1 for c in (*game.moves, *game.legal_moves)}
    else:
        raise click.UsageError("mcts plays gomoku and connect4.")
    state = spiel.new_initial_state()
    for cell in game.moves:
        state.apply_action(action_of[cell])
    seed = seed * game.rules.cells + game.ply
    bot = pyspiel.MCTSBot(
        spiel,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=2,
        max_simulations=MCTS_SIMULATIONS,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
    )
    action = bot.step(state)
    return next(cell for cell in game.legal_moves if action_of[cell] == action)


def beginner_move(game: Game, seed: int) -> int:
    """A stand-in for a child: it wins or blocks in one, or else adds to its longest row."""
    assert game.turn is not None
    connect = game.rules.connect

    def longest_row(mark: Mark, cell: int) -> int:
        board = game.board[: cell - 1] + "*" + game.board[cell:]
        stretches = [
            stretch
            for line in lines_through(game.rules, cell)
            for stretch in board[line].split(mark.opponent)
            if len(stretch) >= connect
        ]
        rows = (row for stretch in stretches for row in stretch.split(EMPTY) if "*" in row)
        return max(map(len, rows), default=0)

    def appeal(mark: Mark, cell: int) -> tuple[bool, bool, int]:
        row = longest_row(mark, cell)
        return row >= connect, longest_row(mark.opponent, cell) >= connect, row

    cells = game.legal_moves
    Random(f"{seed} {game.moves}").shuffle(cells)
    return max(cells, key=partial(appeal, game.turn))


PLAYERS: dict[str, Player] = {
    "beginner": beginner_move,
    **{level: partial(level_move, level) for level in LEVELS},
    "perfect": perfect_move,
    "mcts": mcts_move,
}


@click.group()
def main() -> None:
    """Measure the computer's levels."""


@main.command()
@click.argument("rules", type=parse_rules)
@click.argument("player", type=click.Choice(list(PLAYERS)))
@click.argument("opponent", type=click.Choice(list(PLAYERS)))
@click.option("--games", default=20, show_default=True)
@click.option("--first-seed", default=0, show_default=True)
def match(rules: Rules, player: str, opponent: str, games: int, first_seed: int) -> None:
    """Play from the empty board, each side moving first in turn. A draw is half a point."""
    winners: Counter[str] = Counter()
    different = set()
    for seed in range(first_seed, first_seed + games):
        side = Mark.O if seed % 2 else Mark.X
        game = Game.new(rules)
        while game.outcome is None:
            game = game.play(PLAYERS[player if game.turn == side else opponent](game, seed))
        winners[{side: "won", None: "drew"}.get(game.outcome.winner, "lost")] += 1
        different.add(game.moves)
    score = (winners["won"] + winners["drew"] / 2) / games
    click.echo(
        f"{player} against {opponent}: {score:.1%}, won {winners['won']}, drew {winners['drew']}, "
        f"lost {winners['lost']}; {len(different)} different games"
    )


@main.command()
@click.argument("boards", nargs=-1)
@click.option("--positions", default=20, show_default=True, help="Timed on each board.")
def times(boards: tuple[str, ...], positions: int) -> None:
    """CPU time a move, and the longest wait for the stop signal to be read, in milliseconds."""
    click.echo(f"{'board':12}{'level':8}{'median':>8}{'slowest':>8}{'unpolled':>10}")
    for board in boards or BOARDS.split():
        sample = sample_positions(parse_rules(board), positions)
        for level in LEVELS:
            spent, unpolled = zip(*(time_move(game, level) for game in sample), strict=True)
            click.echo(
                f"{board:12}{level:8}{statistics.median(spent):8.0f}{max(spent):8.0f}"
                f"{max(unpolled):10.0f}"
            )


def sample_positions(rules: Rules, count: int) -> list[Game]:
    """Positions spread evenly over games of `medium` against itself."""
    seen: list[Game] = []
    while len(seen) < 2 * count:
        seed, game = len(seen), Game.new(rules)
        while game.outcome is None:
            seen.append(game)
            game = game.play(choose_move(game, "medium", seed=seed))
    return [seen[index * len(seen) // count] for index in range(count)]


def time_move(game: Game, level: Level) -> tuple[float, float]:
    moments = []

    def note_the_time() -> bool:
        moments.append(time.process_time() * 1000)
        return False

    note_the_time()
    choose_move(game, level, seed=0, should_stop=note_the_time)
    note_the_time()
    return moments[-1] - moments[0], max(after - before for before, after in pairwise(moments))


if __name__ == "__main__":
    main()

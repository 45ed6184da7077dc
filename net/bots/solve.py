"""`inarow-bot solve`: exact scores for Connect Four positions."""

import signal
from typing import TextIO

import click

from game_core import CONNECT4, IllegalMove
from game_core.engine.columns import parse_columns
from game_core.engine.perfect import shared_solver
from net.perfect_play import why_not_perfect


@click.command()
@click.argument("file", type=click.File(encoding="utf-8-sig", errors="replace"), default="-")
@click.pass_context
def solve(context: click.Context, file: TextIO) -> None:
    """Print the exact score of Connect Four positions.

    FILE, or standard input, has one position a line, as the columns played: 4453. Anything after
    a space is ignored.

    The score is for the side to move: 0 is a draw, and a positive score a win. Its size is 22 less
    the number of stones that the winner plays.
    """
    if reason := why_not_perfect(CONNECT4):
        raise click.ClickException(reason)
    # Python's own handler would wait for the compiled search to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    any_bad = False
    for number, line in enumerate(file, 1):
        if not (words := line.split(maxsplit=1)):
            continue
        try:
            game = parse_columns(words[0])
            click.echo(f"{words[0]} {shared_solver().score(game)}")
        except IllegalMove as error:
            click.echo(f"Line {number}: {error}", err=True)
            any_bad = True
    context.exit(int(any_bad))

"""What `match` and `tournament` share: their options, and playing with a progress bar."""

import functools
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from game_core import Rules
from game_core.notation import parse_rules
from net.bots.limits import Limits, limit_options
from net.bots.openings import NoOpening, openings, usual_length
from net.parameters import Parsed
from net.protocol.address import Address
from net.protocol.text import clean

if TYPE_CHECKING:
    from net.bots.records import Record
    from net.bots.refereeing import Fixture, Offence

INTERRUPTED = 130

_PROGRESS_LINES = 10


@dataclass(frozen=True)
class Contest:
    rules: Rules
    opening: int
    seed: int
    limits: Limits
    jobs: int
    address: Address | None

    def play(
        self,
        fixtures: "Iterable[Fixture]",
        logs: Path,
        on_result: "Callable[[Record, Offence | None], None]",
        *,
        total: int,
        done: int = 0,
    ) -> bool:
        """False if Ctrl-C cut it short. Raises `click.ClickException`."""
        import uvloop
        from rich import progress
        from rich.console import Console

        from net.bots.arena import Arena
        from net.bots.outing import SERVER_PASSWORD_VARIABLE
        from net.client import NetworkError, Reason, Refused

        console = Console(stderr=True, soft_wrap=True)
        bar = progress.Progress(
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            "games, time left",
            progress.TimeRemainingColumn(),
            console=console,
            refresh_per_second=2,
            speed_estimate_period=3600,
            transient=True,
            disable=not console.is_interactive,
            redirect_stdout=sys.stdout.isatty(),
        )
        bar.add_task("", total=total, completed=done)
        task = bar.tasks[0]

        def note(record: "Record", offence: "Offence | None") -> None:
            on_result(record, offence)
            bar.advance(task.id)
            is_milestone = task.completed * _PROGRESS_LINES % total < _PROGRESS_LINES
            if bar.disable and is_milestone and task.time_remaining:
                left = f"about {task.time_remaining:,.0f} s left"
                click.echo(f"{task.completed:.0f}/{total} games, {left}", err=True)

        try:
            with bar:
                uvloop.run(Arena(self.limits, logs, self.jobs, self.address).play(fixtures, note))
        except KeyboardInterrupt:
            return False
        except (NetworkError, Refused) as error:
            is_locked = isinstance(error, Refused) and error.reason == Reason.WRONG_SERVER_PASSWORD
            advice = f"Put the server's password in {SERVER_PASSWORD_VARIABLE}."
            raise click.ClickException(advice if is_locked else clean(str(error))) from None
        return True


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


_OPTIONS = (
    click.option(
        "--game",
        "rules",
        type=Parsed(parse_rules),
        default="connect4",
        metavar="GAME",
        help="tictactoe, connect4, gomoku, or a board such as 9x7x5g.",
    ),
    click.option(
        "--opening",
        type=click.IntRange(0, 64),
        metavar="MOVES",
        help="Random moves that start each pair of games.  [default: 4, or fewer on small boards]",
    ),
    click.option("--seed", default=0, help="Picks the openings and the bots' random numbers."),
    click.option(
        "--jobs",
        type=click.IntRange(1),
        metavar="N",
        help="Games at a time, up to one a core.  [default: one a core]",
    ),
    click.option(
        "-i",
        "--address",
        type=Parsed(Address.parse),
        metavar="HOST[:PORT]",
        help="Play on this server, in public, where people can watch.",
    ),
)


def contest_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a click command the shared options. It receives them as one argument, `contest`."""

    @functools.wraps(command)
    def with_contest(
        *,
        rules: Rules,
        opening: int | None,
        seed: int,
        limits: Limits,
        jobs: int | None,
        address: Address | None,
        **others: Any,
    ) -> Any:
        opening = usual_length(rules) if opening is None else opening
        jobs = min(jobs or _cores(), _cores())
        try:
            # An impossible opening is refused before anything else is done.
            next(openings(rules, opening, str(seed)))
            return command(contest=Contest(rules, opening, seed, limits, jobs, address), **others)
        except NoOpening as error:
            raise click.BadParameter(str(error), param_hint="--opening") from None
        except OSError as error:
            raise click.ClickException(clean(str(error))) from None

    decorated = limit_options(with_contest)
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated

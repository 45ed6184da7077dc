"""What a bot may use, and the options that set it, which every command shares."""

import functools
import math
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from net.bots.kinds import FILE_KINDS

KAGGLE_MOVE_SECONDS = 2
KAGGLE_BANK_SECONDS = 60


@dataclass(frozen=True)
class Limits:
    """Each field is named after its option."""

    move_time: float | None = None
    """A hard limit in seconds. None is Kaggle's two seconds a move, and its bank for each game."""
    startup_time: float = 10
    memory_mb: int = 1024
    output_kb: int = 1024
    wrap: str | None = None
    gomocup_crlf: bool = False
    gomocup_no_info: bool = False

    @property
    def move_seconds(self) -> float:
        return self.move_time or KAGGLE_MOVE_SECONDS

    @property
    def bank_seconds(self) -> float:
        return 0 if self.move_time else KAGGLE_BANK_SECONDS

    def as_arguments(self) -> list[str]:
        """The options that give these limits."""
        arguments = []
        for field in fields(self):
            if (value := getattr(self, field.name)) != field.default:
                arguments.append(f"--{field.name.replace('_', '-')}")
                arguments += [] if value is True else [str(value)]
        return arguments


class _Seconds(click.ParamType[float]):
    name = "seconds"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        seconds = click.FLOAT.convert(value, param, ctx)
        if not 0 < seconds < math.inf:
            self.fail("give a number of seconds above zero.", param, ctx)
        return seconds


def _check_wrap(context: click.Context, parameter: click.Parameter, wrap: str | None) -> str | None:
    if wrap is None:
        return None
    try:
        program, *arguments = shlex.split(wrap) or [""]
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None
    if (found := shutil.which(program)) is None:
        raise click.BadParameter(f"there is no program called {program!r}.")
    # A bot runs in its own folder, where a relative path would mean something else.
    return shlex.join([str(Path(found).absolute()), *arguments])


kind_option = click.option(
    "--kind",
    type=click.Choice(FILE_KINDS, case_sensitive=False),
    help="The bots' format, where their files do not show it.",
)

_OPTIONS = (
    click.option(
        "--move-time",
        type=_Seconds(),
        help="A hard limit on each move. Without it: 2 seconds, and a 60-second bank for the game.",
    ),
    click.option(
        "--startup-time",
        type=_Seconds(),
        default=Limits.startup_time,
        help="How long a bot may take to load.",
    ),
    click.option(
        "--memory-mb",
        type=click.IntRange(32, 2**24),
        default=Limits.memory_mb,
        metavar="MB",
        help="The memory of each of a bot's processes.",
    ),
    click.option(
        "--output-kb",
        type=click.IntRange(1),
        default=Limits.output_kb,
        metavar="KB",
        help="How much a bot may print in one move.",
    ),
    click.option(
        "--wrap",
        metavar="COMMAND",
        callback=_check_wrap,
        help="Run each bot inside this command. The limits alone are no security sandbox.",
    ),
    click.option("--gomocup-crlf", is_flag=True, help="End lines to Gomocup brains with CR LF."),
    click.option("--gomocup-no-info", is_flag=True, help="Send Gomocup brains no INFO lines."),
)


def limit_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a click command an option for each limit. It receives them as one argument, `limits`."""

    @functools.wraps(command)
    def with_limits(*arguments: Any, **options: Any) -> Any:
        limits = Limits(**{field.name: options.pop(field.name) for field in fields(Limits)})
        return command(*arguments, limits=limits, **options)

    decorated: Callable[..., Any] = with_limits
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated

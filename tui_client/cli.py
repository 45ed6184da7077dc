"""The `inarow` command. It imports the screens late, so that help and errors are quick."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from game_core import Mark, Rules, TimeControl
from game_core.notation import parse_clock, parse_rules
from net.protocol import DEFAULT_PORT
from net.protocol.errors import Refused
from net.protocol.text import clean_code, clean_name
from tui_client.intents import Host, Intent, Join, Options, Watch

Function = TypeVar("Function", bound=Callable[..., None])


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """An argument read by one of the project's parsers, whose errors are fit to show."""

    name = "text"

    def __init__(self, parse: Callable[[str], object]) -> None:
        self._parse = parse

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value)
        except (ValueError, Refused) as error:
            self.fail(str(error), param, ctx)


def _checked_address(text: str) -> str:
    from net.client import Address

    Address.parse(text)
    return text


def _shared_options(command: Function) -> Function:
    """Flags that may stand before or after the command's name. They gather in `Context.meta`."""

    def gather(context: click.Context, option: click.Parameter, value: object) -> None:
        if value is not None:
            context.meta.setdefault(__name__, {})[option.name] = value

    def option(*flags: str, **details: Any) -> Callable[[Function], Function]:
        return click.option(*flags, callback=gather, expose_value=False, **details)

    address = option(
        "-i",
        "--address",
        type=Parsed(_checked_address),
        metavar="HOST[:PORT]",
        help="The server to play on.  [default: this machine]",
    )
    port = option(
        "-p",
        "--port",
        type=click.IntRange(1, 65535),
        metavar="PORT",
        help=f"The server's port.  [default: {DEFAULT_PORT}]",
    )
    name = option(
        "--name",
        type=Parsed(clean_name),
        metavar="NAME",
        help="What others see you as.  [default: as last time, or made up]",
    )
    return address(port(name(command)))


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@_shared_options
@click.version_option(package_name="inarow")
@click.pass_context
def main(context: click.Context) -> None:
    """Play tic-tac-toe, Connect Four and gomoku in your terminal.

    With no command, open the home screen, or go back to an unfinished game.
    """
    if context.invoked_subcommand is None:
        _play(None)


@main.command()
@click.argument("game", type=Parsed(parse_rules), default="tictactoe")
@click.option("--code", type=Parsed(clean_code), metavar="N", help="Choose the code to share.")
@click.option(
    "--mark",
    type=click.Choice(Mark, case_sensitive=False),
    metavar="X|O",
    help="Your side. X moves first.  [default: X]",
)
@click.option(
    "--clock", type=Parsed(parse_clock), metavar="3+2", help="Minutes each, plus seconds a move."
)
@_shared_options
def host(game: Rules, code: str | None, mark: Mark | None, clock: TimeControl | None) -> None:
    """Start a game, and get a code for a friend.

    GAME is tictactoe (the default), connect4, gomoku, or any board as COLUMNSxROWSxLINE with a
    final g for gravity, such as 9x7x5g.
    """
    _play(Host(game, code, mark, clock))


@main.command()
@click.argument("code", nargs=-1, required=True, metavar="CODE")
@_shared_options
def join(code: tuple[str, ...]) -> None:
    """Join a friend's game by its code."""
    _play(Join("".join(code)))


@main.command()
@click.argument("code", nargs=-1, required=True, metavar="CODE")
@_shared_options
def watch(code: tuple[str, ...]) -> None:
    """Watch a game by its code."""
    _play(Watch("".join(code)))


def _play(intent: Intent | None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.ClickException("inarow needs a terminal: its input or output is redirected.")

    import asyncio

    from tui_client.display import run_full_screen
    from tui_client.session import TROUBLES

    options = Options(**click.get_current_context().meta.get(__name__, {}))
    try:
        asyncio.run(run_full_screen(options, intent))
    except TROUBLES as trouble:
        raise click.ClickException(str(trouble)) from None

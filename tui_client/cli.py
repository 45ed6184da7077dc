"""The `inarow` command. It imports the screens late, so that help and errors are quick."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import click

from game_core import Mark, Rules
from game_core.notation import parse_clock, parse_rules
from net.protocol import DEFAULT_PORT
from net.protocol.address import Address
from net.protocol.errors import Refused
from net.protocol.text import clean_code, clean_name
from tui_client.intents import Host, Intent, Join, Options, Room, Watch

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
        help="The server, or the tls:// address that it prints.  [default: this machine]",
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


def _password_option(about: str) -> Callable[[Function], Function]:
    return click.option(
        "--password", type=Parsed(str.strip), is_flag=False, flag_value="", help=about
    )


def _room_parameters(command: Function) -> Function:
    room = click.argument("words", nargs=-1, required=True, metavar="CODE|INVITE")
    return room(_password_option("The room's password.  [default: ask if needed]")(command))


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
@_password_option("A password for the room. With no text after it, you are asked.")
@click.option(
    "--public", is_flag=True, help="Run a server that other machines can reach, with TLS."
)
@click.option(
    "--advertise",
    type=Parsed(_checked_address),
    metavar="HOST[:PORT]",
    help="With --public: the address for the invite.  [default: this machine's]",
)
@_shared_options
def host(game: Rules, **wishes: Any) -> None:
    """Start a game, and get a code for a friend.

    GAME is tictactoe (the default), connect4, gomoku, or any board as COLUMNSxROWSxLINE with a
    final g for gravity, such as 9x7x5g.
    """
    wish = Host(game, **wishes)
    if wish.advertise and not wish.public:
        raise click.UsageError("--advertise goes with --public.")
    if wish.public and _options().address:
        raise click.UsageError("--public runs a server here, so it cannot go with -i.")
    _play(wish)


@main.command()
@_room_parameters
@_shared_options
def join(words: tuple[str, ...], password: str | None) -> None:
    """Join a friend's game by its code or its invite."""
    _play(Join(_room(words), password))


@main.command()
@_room_parameters
@_shared_options
def watch(words: tuple[str, ...], password: str | None) -> None:
    """Watch a game by its code or its invite."""
    _play(Watch(_room(words), password))


def _room(words: tuple[str, ...]) -> Room:
    try:
        return Room.parse(" ".join(words))
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def _options() -> Options:
    return Options(**click.get_current_context().meta.get(__name__, {}))


def _play(intent: Intent | None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.ClickException("inarow needs a terminal: its input or output is redirected.")

    import asyncio

    from tui_client.display import run_full_screen
    from tui_client.session import TROUBLES

    options = _options()
    if isinstance(intent, Join | Watch) and intent.room.server is not None:
        options = replace(options, address=intent.room.server.url)
    try:
        asyncio.run(run_full_screen(options, intent))
    except TROUBLES as trouble:
        raise click.ClickException(str(trouble)) from None

"""The `inarow` command. It imports the screens late, so that help and errors are quick."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, get_args

import click

from game_core import Mark
from game_core.notation import parse_clock, parse_rules
from net.parameters import Parsed
from net.protocol import DEFAULT_PORT
from net.protocol.address import Address
from net.protocol.requests import Level
from net.protocol.text import clean_code, clean_name
from tui_client.intents import (
    DEFAULT_LEVEL,
    THIS_MACHINE,
    Computer,
    Host,
    Intent,
    Join,
    Options,
    Quick,
    Replay,
    Room,
    TwoPlayers,
    Watch,
)

Function = TypeVar("Function", bound=Callable[..., None])


def _checked_address(text: str) -> str:
    Address.parse(text)
    return text.strip().lower()


def _shared_options(command: Function) -> Function:
    """Flags that may stand before or after the command's name. They gather in `Context.meta`."""

    def gather(context: click.Context, option: click.Parameter, value: object) -> None:
        if value:
            context.meta.setdefault(__name__, {})[option.name] = value

    def option(*flags: str, **details: Any) -> Callable[[Function], Function]:
        return click.option(*flags, callback=gather, expose_value=False, **details)

    address = option(
        "-i",
        "--address",
        type=Parsed(_checked_address),
        metavar="HOST[:PORT]",
        help="The server, or the tls:// address that it prints; local for this machine."
        "  [default: as last time]",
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
    plain = option(
        "--plain", is_flag=True, help="Typed commands and plain lines, with no full screen."
    )
    return address(port(name(plain(command))))


_game_argument = click.argument(
    "rules", type=Parsed(parse_rules), default="tictactoe", metavar="[GAME]"
)
_mark_option = click.option(
    "--mark",
    type=click.Choice(Mark, case_sensitive=False),
    metavar="X|O",
    help="Your side. X moves first.  [default: X]",
)
_clock_option = click.option(
    "--clock", type=Parsed(parse_clock), metavar="3+2", help="Minutes each, plus seconds a move."
)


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
@_game_argument
@click.option("--code", type=Parsed(clean_code), metavar="N", help="Choose the code to share.")
@_mark_option
@_clock_option
@click.option("--listed", is_flag=True, help="Show the room in the server's lobby.")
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
def host(**wishes: Any) -> None:
    """Start a game, and get a code for a friend.

    GAME is tictactoe (the default), connect4, gomoku, or any board as COLUMNSxROWSxLINE with a
    final g for gravity, such as 9x7x5g.
    """
    wish = Host(**wishes)
    if wish.advertise and not wish.public:
        raise click.UsageError("--advertise goes with --public.")
    if wish.public and _flags().get("address", THIS_MACHINE) != THIS_MACHINE:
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


@main.command()
@_game_argument
@click.option(
    "--level",
    type=click.Choice(get_args(Level), case_sensitive=False),
    default=DEFAULT_LEVEL,
    show_default=True,
    help="How well it plays.",
)
@click.option("--bot", metavar="BOT", help="Play this bot instead. GAME then defaults to its own.")
@_mark_option
@_clock_option
@_shared_options
def computer(bot: str | None, **wishes: Any) -> None:
    """Play the computer.

    It needs no server: without -i, the game is played on this machine. GAME is as for host.
    """
    wish = Computer(**wishes)
    _play(wish if bot is None else _against_bot(wish, bot))


@main.command()
@_game_argument
@_clock_option
@_shared_options
def two(**wishes: Any) -> None:
    """Two players at this keyboard.

    GAME is as for host.
    """
    _play(TwoPlayers(**wishes))


@main.command()
@_game_argument
@_clock_option
@_shared_options
def quick(**wishes: Any) -> None:
    """Play whoever else wants the same game and clock.

    GAME is as for host.
    """
    _play(Quick(**wishes))


@main.command()
@click.argument("source", metavar="FILE_OR_ID")
@click.option(
    "--game",
    "number",
    type=click.IntRange(min=1),
    metavar="N",
    help="Which game of a .jsonl file.  [default: 1]",
)
@_shared_options
def replay(**wishes: Any) -> None:
    """Step through a saved game, or one on the server."""
    _play(Replay(**wishes))


def _against_bot(wish: Computer, text: str) -> Computer:
    from net.bots.entrants import NotABot, identify

    source_of = click.get_current_context().get_parameter_source
    if source_of("level") is not click.core.ParameterSource.DEFAULT:
        raise click.UsageError("--level does not go with --bot.")
    try:
        bot = identify(text)
    except NotABot as error:
        raise click.UsageError(str(error)) from None
    is_game_named = source_of("rules") is not click.core.ParameterSource.DEFAULT
    rules = wish.rules if is_game_named else bot.usual_rules
    if reason := bot.why_cannot_play(rules):
        raise click.UsageError(f"{bot.name} {reason}.")
    return replace(wish, rules=rules, bot=bot)


def _room(words: tuple[str, ...]) -> Room:
    try:
        return Room.parse(" ".join(words))
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def _flags() -> dict[str, Any]:
    return dict(click.get_current_context().meta.get(__name__, {}))


def _options(flags: dict[str, Any], intent: Intent | None) -> Options:
    from tui_client import preferences

    if flags.get("address") == THIS_MACHINE:
        del flags["address"]
        preferences.remember(server=None)
    options = Options(**flags)
    if isinstance(intent, Join | Watch) and intent.room.server is not None:
        return replace(options, address=intent.room.server.url, is_from_invite=True)
    if isinstance(intent, Host) and intent.public:
        return options
    return replace(options, remembered=preferences.load().address)


def _play(intent: Intent | None) -> None:
    import asyncio

    from tui_client.session import TROUBLES

    flags = _flags()
    has_screen = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if flags.pop("plain", False) or not has_screen:
        from tui_client.plain.front import run_plain as run
    else:
        from tui_client.display import run_full_screen as run
    try:
        asyncio.run(run(_options(flags, intent), intent))
    except TROUBLES as trouble:
        raise click.ClickException(str(trouble)) from None

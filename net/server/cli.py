"""The `inarow-server` command."""

import asyncio
import dataclasses
import gc
import logging
import os
import signal
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_args

import click
import uvloop
from click.core import ParameterSource

from net.folders import user_folder
from net.server import Server, Settings, StartupError
from net.server.advertising import directions
from net.server.control import ControlError, Order, send_order
from net.server.folder import back_up
from net.server.frontage import Frontage
from net.storage import StorageError

_PASSWORD_VARIABLE = "INAROW_SERVER_PASSWORD"
_PATH = click.Path(path_type=Path)

Command = Callable[..., Any]


def _option(*names: str, **details: Any) -> Callable[[Command], Command]:
    variable = "INAROW_" + names[-1].removeprefix("--").replace("-", "_").upper()
    return click.option(*names, envvar=variable, **details)


def _settings_options(command: Command) -> Command:
    for field in reversed([field for field in dataclasses.fields(Settings) if field.metadata]):
        kind = (get_args(field.type) or [field.type])[0]
        bounds = field.metadata["least"], field.metadata["most"]
        details: dict[object, dict[str, Any]] = {
            bool: {"is_flag": True},
            int: {"type": click.IntRange(*bounds), "metavar": "N"},
            float: {"type": click.FloatRange(*bounds), "metavar": "SECONDS"},
            Path: {"type": _PATH, "metavar": "FILE"},
            str: {"metavar": "HOST"},
        }
        names = ["-p"] * (field.name == "port") + [f"--{field.name.replace('_', '-')}"]
        option = _option(
            *names, default=field.default, help=field.metadata["help"], **details[kind]
        )
        command = option(command)
    return command


def _storage_options(command: Command) -> Command:
    data = _option(
        "--data",
        type=_PATH,
        default=user_folder("server"),
        metavar="DIR",
        help="The folder for all of the server's files.",
    )
    database = _option(
        "--database",
        metavar="URL",
        help="Be one of several servers on this postgresql:// database.",
    )
    return data(database(command))


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
    epilog="Each option can also be set in the environment: --max-games as INAROW_MAX_GAMES.",
)
@_storage_options
@_settings_options
@_option(
    "--password-file",
    type=_PATH,
    metavar="FILE",
    help=f"A file with the password that every client must give; or set {_PASSWORD_VARIABLE}.",
)
@_option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
)
@click.version_option(package_name="inarow")
@click.pass_context
def main(
    context: click.Context, /, log_level: str, password_file: Path | None, **options: Any
) -> None:
    """Serve tic-tac-toe, Connect Four and gomoku. The commands act on a running server."""
    if context.invoked_subcommand is not None:
        given = {
            name: options[name]
            for name in ("data", "database")
            if context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        }
        context.default_map = {context.invoked_subcommand: given}
        return
    # None of these is in the format, and together they cost as much as the rest of a line.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
    logging.basicConfig(level=log_level.upper(), format="%(asctime)s %(levelname)s %(message)s")
    try:
        uvloop.run(_serve(Settings(password=_read_password(password_file), **options)))
    except StartupError as error:
        raise click.ClickException(str(error)) from None


@main.command()
@_storage_options
def status(**storage: Any) -> None:
    """Show the connections, games, bans and players."""
    _give(Order("status"), **storage)


@main.command()
@click.argument("target")
@_storage_options
def kick(target: str, **storage: Any) -> None:
    """Disconnect a name, a player id, an address or a network."""
    _give(Order("kick", target), **storage)


@main.command()
@click.argument("target")
@_storage_options
def ban(target: str, **storage: Any) -> None:
    """Kick, and keep out from now on."""
    _give(Order("ban", target), **storage)


@main.command()
@click.argument("target")
@_storage_options
def unban(target: str, **storage: Any) -> None:
    """Lift a ban."""
    _give(Order("unban", target), **storage)


@main.command()
@click.argument("destination", type=_PATH)
@_storage_options
def backup(destination: Path, data: Path, database: str | None) -> None:
    """Copy the games and the certificate into a new folder, without stopping play."""
    if database is not None:
        raise click.UsageError("Back a --database up with pg_dump.")
    try:
        back_up(data, destination)
    except (OSError, StorageError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise click.ClickException(f"Cannot back {data} up to {destination}: {cause}.") from None
    click.echo(f"Backed up. To restore: inarow-server --data {destination}")


@main.command()
@_storage_options
def copy(data: Path, database: str | None) -> None:
    """Copy a stopped server's --data folder into an empty --database."""
    if database is None:
        raise click.UsageError("Name the PostgreSQL to copy into with --database.")
    _check_postgres_extra()
    from net.cluster.operating import copy_folder

    try:
        counts = asyncio.run(copy_folder(data, database))
    except (OSError, StorageError, StartupError) as error:
        raise click.ClickException(f"Nothing was copied: {str(error).rstrip('.')}.") from None
    click.echo("Copied {games} games, {players} players and {ratings} ratings.".format(**counts))


def _give(order: Order, data: Path, database: str | None) -> None:
    try:
        if database is None:
            answer = send_order(data, order)
        else:
            _check_postgres_extra()
            from net.cluster.operating import ask_lead

            answer = asyncio.run(ask_lead(database, order))
    except (ControlError, StorageError) as error:
        raise click.ClickException(str(error)) from None
    if not answer.is_done:
        raise click.ClickException(answer.text)
    click.echo(answer.text)


def _check_postgres_extra() -> None:
    if find_spec("asyncpg") is None:
        raise click.ClickException(
            '--database needs an extra: in a clone, pip install ".[postgres]"'
        )


async def _start(settings: Settings) -> Frontage:
    if settings.database is None:
        return await Server.start(settings)
    _check_postgres_extra()
    from net.cluster.node import Node

    return await Node.start(settings)


def _read_password(file: Path | None) -> str | None:
    try:
        password = file.read_text("utf-8-sig") if file else os.environ.get(_PASSWORD_VARIABLE)
    except (OSError, UnicodeDecodeError) as error:
        raise StartupError(f"Cannot read the password from {file}, as UTF-8: {error}.") from None
    if password is not None and len(password.strip().splitlines()) != 1:
        raise StartupError(f"{file or _PASSWORD_VARIABLE} must hold a password, on one line.")
    return password and password.strip()


async def _serve(settings: Settings) -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    server = await _start(settings)
    # A move leaves no cycles behind, so the collector has little to find: let it look seldom,
    # and never at what was there from the start.
    gc.freeze()
    gc.set_threshold(10_000)
    try:
        lines = [f"listening on {url}" for url in server.urls]
        if server.metrics_url:
            lines.append(f"metrics on {server.metrics_url}/metrics")
        lines += directions(server.address, server.fingerprint, is_public=settings.public)
        click.echo("\n".join(lines))
        await stopping.wait()
    finally:
        await server.stop()

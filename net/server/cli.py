"""The `inarow-server` command."""

import asyncio
import logging
import signal
from pathlib import Path
from typing import Any

import click
import uvloop

from net.folders import user_folder
from net.server import Server, Settings, StartupError

_SECONDS = click.FloatRange(0, 10**9)


@click.command(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.option(
    "-p", "--port", type=click.IntRange(0, 65535), default=Settings.port, help="0 picks a free one."
)
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    default=user_folder("server"),
    metavar="DIR",
    help="The folder for all of the server's files.",
)
@click.option(
    "--wait", type=_SECONDS, default=Settings.wait, help="Seconds until an unjoined room expires."
)
@click.option(
    "--grace", type=_SECONDS, default=Settings.grace, help="Seconds that a dropped player has."
)
@click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
)
@click.version_option(package_name="inarow")
def main(log_level: str, **options: Any) -> None:
    """Serve tic-tac-toe, Connect Four and gomoku."""
    logging.basicConfig(level=log_level.upper(), format="%(asctime)s %(levelname)s %(message)s")
    try:
        uvloop.run(_serve(Settings(**options)))
    except StartupError as error:
        raise click.ClickException(str(error)) from None


async def _serve(settings: Settings) -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    server = await Server.start(settings)
    try:
        click.echo("\n".join(f"listening on {url}" for url in server.urls))
        await stopping.wait()
    finally:
        await server.stop()

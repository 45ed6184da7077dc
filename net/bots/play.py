"""`inarow-bot play`: take a bot to a server."""

import asyncio
from typing import Any

import click

from game_core import Rules
from game_core.notation import parse_clock, parse_rules
from net.bots.entrants import identify
from net.bots.outing import GaveUp, Outing, Plan
from net.bots.player import Player
from net.bots.runner import Forfeit, Limits, kind_option, limit_options
from net.client import Address, Invite, NetworkError, Reason, Refused
from net.parameters import Parsed
from net.protocol import DEFAULT_PORT
from net.protocol.text import clean, clean_code, clean_name

_USES = {
    "hosting": {"rules", "clock", "code", "mark", "listed", "password"},
    "joining": {"mark", "password"},
    "--quick": {"quick", "rules", "clock", "games", "at_once"},
}


@click.command()
@click.argument("bot")
@click.argument("words", nargs=-1, metavar="[CODE|INVITE]")
@click.option("-i", "--address", default="127.0.0.1", metavar="HOST[:PORT]", help="The server.")
@click.option("-p", "--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, help="Its port.")
@click.option("--name", type=Parsed(clean_name), help="What others see.  [default: its file's]")
@click.option(
    "--game",
    "rules",
    type=Parsed(parse_rules),
    metavar="GAME",
    help="[default: connect4, or gomoku for a Gomocup brain]",
)
@click.option(
    "--clock", type=Parsed(parse_clock), metavar="3+2", help="Minutes each, plus seconds a move."
)
@click.option("--code", type=Parsed(clean_code), metavar="N", help="Choose the code to share.")
@click.option("--mark", type=click.Choice(["X", "O"], case_sensitive=False), help="The bot's side.")
@click.option("--listed", is_flag=True, help="Show the room in the server's lobby.")
@click.option("--password", help="The room's password.")
@click.option("--quick", is_flag=True, help="Stay in quick match, and play whoever comes.")
@click.option("--games", type=click.IntRange(1), help="With --quick: stop after so many.")
@click.option("--at-once", type=click.IntRange(1, 100), help="With --quick.  [default: 4]")
@kind_option
@limit_options
def play(
    bot: str,
    words: tuple[str, ...],
    address: str,
    port: int,
    name: str | None,
    kind: str | None,
    limits: Limits,
    **wishes: Any,
) -> None:
    """Play BOT on a server: host a game, join one, or stay in quick match.

    It reconnects by itself. A server's password goes in INAROW_SERVER_PASSWORD. With a password in
    INAROW_ACCOUNT_PASSWORD the bot's name is registered, and its games can be rated.
    """
    room = " ".join(words) or None
    wishes = {wish: value for wish, value in wishes.items() if value}
    _check_wishes("joining" if room else "--quick" if "quick" in wishes else "hosting", wishes)
    try:
        entrant = identify(bot, kind)
        is_invited = room is not None and Invite.is_one(room)
        server = Invite.parse(room).address if room and is_invited else Address.parse(address, port)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    rules: Rules = wishes.pop("rules", entrant.usual_rules)
    player = Player(entrant, limits, echo=lambda text: click.echo(text, err=True))
    try:
        outing = Outing(
            player, Plan(server, name or player.name, rules, room, **wishes), click.echo
        )
        asyncio.run(outing.run())
    except Forfeit as forfeit:
        raise click.ClickException(forfeit.report) from None
    except Refused as refusal:
        is_locked = refusal.reason == Reason.WRONG_PASSWORD and room and "password" not in wishes
        advice = " Give it with --password." if is_locked else ""
        raise click.ClickException(clean(f"{refusal}{advice}")) from None
    except (GaveUp, NetworkError, OSError) as error:
        raise click.ClickException(clean(str(error))) from None
    click.get_current_context().exit(int(outing.forfeits > 0))


def _check_wishes(use: str, wishes: dict[str, Any]) -> None:
    for option in play.params:
        if option.name in wishes.keys() - _USES[use]:
            raise click.UsageError(f"{option.opts[0]} does not go with {use}.")

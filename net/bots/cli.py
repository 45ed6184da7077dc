"""The `inarow-bot` command. Each subcommand is imported only when it is asked for."""

from pkgutil import resolve_name

import click

_COMMANDS = {
    "check": "net.bots.check:check",
    "match": "net.bots.match:match",
    "new": "net.bots.new:new",
    "play": "net.bots.play:play",
    "solve": "net.bots.solve:solve",
    "tournament": "net.bots.tournament.command:tournament",
}


class _LateGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(_COMMANDS[cmd_name]) if cmd_name in _COMMANDS else None


@click.group(
    cls=_LateGroup, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(package_name="inarow")
def main() -> None:
    """Write, test and rank bots. Begin with: inarow-bot new mybot.py"""

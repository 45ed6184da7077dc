"""Every typed command. This one table serves the `:` line, plain mode and the help of both."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from game_core import TICTACTOE
from game_core.notation import parse_rules
from net.client import Address, NetworkError
from net.game_files import Form, user_path
from net.protocol.text import clean, clean_name
from tui_client import wishes
from tui_client.admission import Asker, Declined
from tui_client.intents import THIS_MACHINE, Intent
from tui_client.listings import Listing
from tui_client.preferences import parse_theme
from tui_client.session import Session
from tui_client.table import Table

_BARE_MOVE = re.compile(r"(?i)[a-z]{0,2}\s*\d+")


class FrontEnd(Protocol):
    """What a command needs of the full screen, or of plain mode."""

    @property
    def session(self) -> Session: ...

    @property
    def asker(self) -> Asker: ...

    @property
    def table(self) -> Table | None:
        """The game before the player, if there is one."""

    def sit_at(self, table: Table) -> None: ...

    def go_home(self) -> object: ...

    def show_listing(self, listing: Listing) -> None: ...

    def show_board(self) -> None:
        """`table.shown` has changed, or the player has asked to see it again."""

    def tell(self, text: str) -> None:
        """Show one line."""

    def tell_lines(self, title: str, lines: list[str]) -> None:
        """Show several lines, such as the help."""

    def apply_theme(self) -> None:
        """`session.theme` has changed."""

    def quit(self) -> None:
        """Leave, after asking if there is a `session.quit_warning`."""


Action = Callable[[FrontEnd, str], Awaitable[None]]


@dataclass(frozen=True)
class TypedCommand:
    name: str
    arguments: str
    help: str
    act: Action
    """It is handed the rest of the line."""
    aliases: tuple[str, ...] = ()

    @property
    def waits_in_a_script(self) -> bool:
        """Whether, when piped, it first waits for the player's turn or the end of the game."""
        return self.name in ("place", "hint", "rematch", "review", "wait")

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()


async def run(front: FrontEnd, line: str) -> None:
    """Carry out one typed line. Raises `TROUBLES`."""
    if found := parse(line):
        command, rest = found
        try:
            await command.act(front, rest)
        except ValueError as error:
            raise Declined(clean(str(error))) from None


def parse(line: str) -> tuple[TypedCommand, str] | None:
    """A command and the rest of its line, or None for an empty line. Raises `Declined`."""
    line = clean(line).removeprefix(":").strip()
    if not line or line.startswith("#"):
        return None
    for count in (2, 1):
        words = line.split(maxsplit=count)
        if command := _BY_NAME.get(" ".join(words[:count]).casefold()):
            rest = "".join(words[count:])
            is_needed = command.arguments[:1].isalpha()
            if (rest and not command.arguments) or (is_needed and not rest):
                raise Declined(f"Write it as: {command.usage}")
            return command, rest
    if _BARE_MOVE.fullmatch(line):
        return _BY_NAME["place"], line
    raise Declined(f"There is no command {line.split()[0][:40]!r}. Type help for the list.")


def help_lines() -> list[str]:
    return [f"{command.usage}: {command.help}" for command in COMMANDS]


def _table(front: FrontEnd) -> Table:
    if front.table is None:
        raise Declined("You are not at a game. Try computer, host or join.")
    return front.table


def _listing(front: FrontEnd) -> Listing:
    if front.session.listing is None:
        raise Declined("Open a list first: lobby, history or leaderboard.")
    return front.session.listing


def _number(text: str, most: int, least: int = 1) -> int:
    if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
        raise Declined(f"Give a number from {least} to {most}.")
    return int(text)


def _opens(read: Callable[[str], Intent]) -> Action:
    async def act(front: FrontEnd, rest: str) -> None:
        front.sit_at(await front.session.open(read(rest), front.asker))

    return act


def _at_table(request: Callable[[Table], Awaitable[None]]) -> Action:
    return lambda front, _: request(_table(front))


async def _resume(front: FrontEnd, rest: str) -> None:
    session = front.session
    failure: Exception = Declined("You have no unfinished game.")
    for address in session.servers_to_resume:
        try:
            await session.resume(address, front.asker)
        except NetworkError as error:
            failure = error
    if not (tables := session.unfinished):
        raise failure
    after = tables.index(front.table) + 1 if front.table in tables else 0
    front.sit_at(tables[after % len(tables)])


async def _place(front: FrontEnd, rest: str) -> None:
    table = _table(front)
    await table.play(table.cell_named(rest))


async def _say(front: FrontEnd, rest: str) -> None:
    await _table(front).say(rest)


async def _hint(front: FrontEnd, rest: str) -> None:
    front.tell((await front.session.hint(_table(front))).text)


async def _review(front: FrontEnd, rest: str) -> None:
    if rest.casefold() == "stop":
        _table(front).stop_review()
    elif rest:
        raise Declined("Write it as: review [stop]")
    else:
        front.session.review(_table(front))


async def _step(direction: int, front: FrontEnd, rest: str) -> None:
    table = _table(front)
    table.step(direction * _number(rest or "1", table.game.rules.cells))
    front.show_board()


async def _go_to(front: FrontEnd, rest: str) -> None:
    table = _table(front)
    table.step_to(_number(rest, table.game.ply, least=0) if rest else table.game.ply)
    front.show_board()


async def _board(front: FrontEnd, rest: str) -> None:
    _table(front)
    front.show_board()


async def _wait(front: FrontEnd, rest: str) -> None:
    """The waiting is done before this, and only in a script."""
    _table(front)


async def _export(front: FrontEnd, rest: str) -> None:
    word, _, after = rest.partition(" ")
    named = word.casefold() in ("json", "moves")
    path = wishes.unquoted(after if named else rest)
    is_list = word.casefold() == "moves" if named else path.lower().endswith(".txt")
    form: Form = "moves" if is_list else "json"
    saved = _table(front).export(form, user_path(path) if path else None)
    front.tell(f"Saved as {saved}")


async def _lobby(front: FrontEnd, rest: str) -> None:
    front.show_listing(await front.session.lobby(front.asker))


async def _history(front: FrontEnd, rest: str) -> None:
    front.show_listing(await front.session.history(front.asker))


async def _leaderboard(front: FrontEnd, rest: str) -> None:
    usual = front.table.game.rules if front.table else TICTACTOE
    rules = parse_rules(rest) if rest else usual
    front.show_listing(await front.session.leaderboard(rules, front.asker))


async def _more(front: FrontEnd, rest: str) -> None:
    if not (listing := _listing(front)).has_more:
        raise Declined("That is the whole list.")
    await listing.more()
    front.show_listing(listing)


async def _open(front: FrontEnd, rest: str) -> None:
    rows = _listing(front).rows
    if not rows or (intent := rows[_number(rest, len(rows)) - 1].intent) is None:
        raise Declined("That list has no game to open.")
    front.sit_at(await front.session.open(intent, front.asker))


async def _register(front: FrontEnd, rest: str) -> None:
    await front.session.register(front.asker)
    front.tell(f"You are signed in as {front.session.name}.")


async def _sign_in(front: FrontEnd, rest: str) -> None:
    await front.session.sign_in(front.asker, clean_name(rest) if rest else None)
    front.tell(f"You are signed in as {front.session.name}.")


async def _name(front: FrontEnd, rest: str) -> None:
    if rest:
        await front.session.rename(clean_name(rest))
    front.tell(f"Your name is {front.session.name}.")


async def _server(front: FrontEnd, rest: str) -> None:
    if rest:
        address = None if rest.casefold() == THIS_MACHINE else Address.parse(rest)
        await front.session.use_server(address, front.asker)
    front.tell(f"Your server is {front.session.address}.")


async def _theme(front: FrontEnd, rest: str) -> None:
    if rest:
        front.session.use_theme(parse_theme(rest))
        front.apply_theme()
    front.tell(f"The theme is {front.session.theme}.")


async def _help(front: FrontEnd, rest: str) -> None:
    if command := _BY_NAME.get(" ".join(rest.casefold().split())):
        front.tell(f"{command.usage}: {command.help}")
    else:
        front.tell_lines("Commands", help_lines())


async def _home(front: FrontEnd, rest: str) -> None:
    front.go_home()


async def _quit(front: FrontEnd, rest: str) -> None:
    front.quit()


_C = TypedCommand
COMMANDS = (
    _C("computer", "[GAME] [LEVEL] [X|O] [CLOCK]", "Play the computer", _opens(wishes.computer)),
    _C("two", "[GAME] [CLOCK]", "Two players here", _opens(wishes.two_players), ("two players",)),
    _C("quick", "[GAME] [CLOCK]", "Find an opponent", _opens(wishes.quick), ("quick match",)),
    _C("host", "[GAME] [CODE] [X|O] [CLOCK] [listed] [password]", "Host", _opens(wishes.host)),
    _C("join", "CODE|INVITE", "Join a game", _opens(wishes.join)),
    _C("watch", "CODE|INVITE", "Watch a game", _opens(wishes.watch)),
    _C("resume", "", "Go to your next unfinished game", _resume),
    _C("place", "MOVE", "Play a move, such as 4 or h8", _place, ("play", "move", "drop")),
    _C("say", "TEXT", "Write in the chat", _say, ("chat",)),
    _C("hint", "", "Suggest a move against the computer", _hint),
    _C("draw", "", "Offer a draw, or accept one", _at_table(Table.draw)),
    _C("resign", "", "Give up, close the room or leave the queue", _at_table(Table.resign)),
    _C("rematch", "", "Offer a rematch, or accept one", _at_table(Table.rematch)),
    _C("decline", "", "Turn down or withdraw an offer", _at_table(Table.decline)),
    _C("board", "", "Show the board", _board),
    _C("wait", "", "In a script, wait for your turn or the end", _wait),
    _C("back", "[MOVES]", "Step back", partial(_step, -1), ("previous",)),
    _C("next", "[MOVES]", "Step forward", partial(_step, 1), ("forward",)),
    _C("first", "", "Show the empty board", lambda front, _: _go_to(front, "0"), ("start",)),
    _C("last", "", "Show the game as it stands", _go_to, ("end", "live")),
    _C("goto", "NUMBER", "Show the board after that move", _go_to, ("go to",)),
    _C("review", "[stop]", "Find the mistakes in a finished game", _review),
    _C("export", "[json|moves] [FILE]", "Save the game in a new file", _export, ("save",)),
    _C("replay", "FILE|ID [game N]", "Open a past game", _opens(wishes.replay)),
    _C("lobby", "", "List rooms to join and games to watch", _lobby),
    _C("history", "", "List your finished games", _history),
    _C("leaderboard", "[GAME]", "List the best rated players", _leaderboard),
    _C("more", "", "Show more of the list", _more),
    _C("open", "NUMBER", "Open that line of the list", _open),
    _C("register", "", "Reserve your name, or change your password", _register),
    _C("sign in", "[NAME]", "Sign in to a registered name", _sign_in, ("signin", "login")),
    _C("name", "[NAME]", "Show or change your name", _name),
    _C("server", "[ADDRESS|local]", "Show or change your server", _server),
    _C("theme", "[dark|light|colour-blind]", "Show or change the colours", _theme),
    _C("home", "", "Leave the board; your game goes on", _home, ("leave",)),
    _C("help", "[COMMAND]", "List the commands", _help, ("?",)),
    _C("quit", "", "Quit", _quit, ("exit", "q")),
)
_BY_NAME = {name: command for command in COMMANDS for name in (command.name, *command.aliases)}

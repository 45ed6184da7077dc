"""What the client says about a game. No urwid here."""

import math
from typing import NamedTuple

from game_core import Ending, Mark, Outcome, Rules, TimeControl
from game_core.notation import clock_name, rules_title
from net.client import Address, Client, RemoteGame, Status
from net.protocol import DEFAULT_PORT
from net.protocol.messages import Farewell
from tui_client.table import Table

_ENDINGS = {
    Ending.LINE: "{connect} in a row.",
    Ending.FULL_BOARD: "The board is full.",
    Ending.RESIGNATION: "{loser} resigned.",
    Ending.TIMEOUT: "{loser} ran out of time.",
    Ending.ABANDONED: "{loser} left the game.",
    Ending.AGREEMENT: "Both players agreed.",
}
_FAREWELLS: dict[object, str] = {
    Farewell.KICKED: "Kicked.",
    Farewell.BANNED: "Banned.",
    Farewell.SERVER_FULL: "Server full.",
}


class Invitation(NamedTuple):
    caption: str
    invite: str


class Headline(NamedTuple):
    text: str
    style: str
    detail: str = ""


def headline(remote: RemoteGame) -> Headline:
    """Where the game stands, for the status line."""
    if remote.outcome is not None:
        return _result(remote, remote.outcome, remote.you)
    if remote.turn is None:
        return Headline("Waiting for an opponent", "badge")
    if remote.is_my_turn:
        return Headline("Your turn", "badge_act", _absence(remote))
    return Headline(f"{remote.players[remote.turn].name}'s turn", "badge", _absence(remote))


def status(table: Table) -> Headline:
    """`headline`, with what only the table knows: a queue, two players here, and offers."""
    remote = table.remote
    if table.is_queued:
        return Headline("Looking for an opponent", "badge")
    if table.is_replay and remote.outcome is None:
        return Headline("Unfinished", "badge")
    if table.is_two_players and remote.outcome is not None:
        return _result(remote, remote.outcome, None)
    if table.is_two_players and remote.turn is not None:
        return Headline(f"{remote.turn} to move", "badge_act")
    plain = headline(remote)
    return plain._replace(detail=f"{plain.detail} {offer(table)}".strip())


def offer(table: Table) -> str:
    """The draw or rematch that is on offer, if any."""
    remote = table.remote
    what, mark = (
        ("a rematch", remote.rematch_offer) if remote.outcome else ("a draw", remote.draw_offer)
    )
    if mark is None or table.is_two_players:
        return ""
    return (
        f"You offer {what}."
        if mark == remote.you
        else f"{remote.players[mark].name} offers {what}."
    )


def score(table: Table) -> str:
    """`ada 1.5, bob 0.5`, once there has been a rematch."""
    points, players = table.score or {}, table.remote.players
    return ", ".join(f"{players[mark].name} {points[mark]:g}" for mark in points if mark in players)


def link_trouble(table: Table) -> str:
    """What is wrong with the connection, while that matters to the game."""
    is_over = table.is_replay or (table.remote.outcome is not None and not table.is_queued)
    if is_over or table.client.status is Status.CONNECTED:
        return ""
    why = farewell(table.client)
    if table.client.status is Status.RECONNECTING:
        return f"{why} Reconnecting to {table.client.address}... Your game is saved.".lstrip()
    return why or f"Disconnected. {table.client.failure}"


def farewell(client: Client | None) -> str:
    """Why the server is keeping this player out, if it is."""
    if client is None or client.status is Status.CONNECTED:
        return ""
    kind = _FAREWELLS.get(getattr(client.failure, "reason", None))
    return f"{kind} {client.failure}" if kind else ""


def invitation(table: Table) -> Invitation | None:
    """None once the game is over, and where a code is all that anyone could need."""
    remote = table.remote
    if table.is_replay:
        return None
    address = table.client.invite_to(remote).address
    if remote.outcome is not None or (address.is_loopback and address.scheme == "tcp"):
        return None
    command = "inarow watch" if remote.has_started else "inarow join"
    notes = ["this network only"] * address.is_private + ["has a password"] * remote.has_password
    caption = f"Invite for {command}" + (f" ({', '.join(notes)})" if notes else "")
    return Invitation(f"{caption}:", remote.invite)


def game_title(remote: RemoteGame) -> str:
    return title_of(remote.game.rules, remote.clock)


def title_of(rules: Rules, clock: TimeControl | None) -> str:
    return f"{rules_title(rules)} {clock_name(clock)}" if clock else rules_title(rules)


def join_command(code: str, address: Address) -> str:
    """What a friend types to take the free seat."""
    host = "" if address.host == Address().host else f" -i {address.host}"
    port = "" if address.port == DEFAULT_PORT else f" -p {address.port}"
    return f"inarow join {code}{host}{port}"


def clock_face(seconds: float) -> str:
    minutes, seconds = divmod(math.ceil(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _result(remote: RemoteGame, outcome: Outcome, you: Mark | None) -> Headline:
    if outcome.is_draw:
        return Headline("Draw", "badge", _ENDINGS[outcome.ending])
    if outcome.winner is None:
        why = "Both players left." if remote.has_started else "The room closed before the start."
        return Headline("No result", "badge", why)
    loser = outcome.winner.opponent
    how = _ENDINGS[outcome.ending].format(
        connect=remote.game.rules.connect,
        loser="You" if loser == you else remote.players[loser].name,
    )
    if you is None:
        return Headline(f"{remote.players[outcome.winner].name} wins", "badge_good", how)
    if you == loser:
        return Headline("You lose", "badge_bad", how)
    return Headline("You win", "badge_good", how)


def _absence(remote: RemoteGame) -> str:
    for mark in Mark:
        if mark != remote.you and (seconds := remote.grace_left(mark)) is not None:
            return f"{remote.players[mark].name} is away, and forfeits in {clock_face(seconds)}."
    return ""

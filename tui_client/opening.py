"""The requests that turn an intent into a game. No urwid here."""

from collections.abc import Callable

from net.client import Address, Client, RemoteGame
from net.protocol.messages import GameView
from tui_client import admission
from tui_client.admission import Asker
from tui_client.intents import (
    Computer,
    Host,
    Intent,
    Join,
    Quick,
    Room,
    TwoPlayers,
    Watch,
    labels_of,
    room_label,
)
from tui_client.offline import OfflineServer


async def host(client: Client, wish: Host, asker: Asker) -> RemoteGame:
    def answers(game: RemoteGame) -> bool:
        return (
            game.computer is None
            and wish.code in (None, game.code)
            and wish.mark in (None, game.you)
            and (wish.password is None or game.has_password)
            and (game.public or not wish.listed)
        )

    if left := _left_unfinished(client, wish, answers):
        return left
    password = wish.password
    if password == "":
        password = await asker.ask("Room password", "Choose the room's password.", is_secret=True)
    return await client.create(
        wish.rules,
        code=wish.code,
        mark=None if wish.mark is None else wish.mark.value,
        clock=wish.clock,
        public=wish.listed,
        password=password,
    )


async def enter(client: Client, wish: Join | Watch, asker: Asker) -> RemoteGame:
    ask = client.join if isinstance(wish, Join) else client.watch
    return await admission.enter_room(
        lambda password: ask(wish.room.key, password=password), wish.password, asker
    )


async def quick(client: Client, wish: Quick) -> RemoteGame:
    def answers(game: RemoteGame) -> bool:
        return game.public and game.has_started and game.clock == wish.clock

    left = _left_unfinished(client, wish, answers)
    return left or await client.quick_match(wish.rules, wish.clock)


async def computer(client: Client, wish: Computer) -> RemoteGame:
    def answers(game: RemoteGame) -> bool:
        return game.computer == wish.level and wish.mark in (None, game.you)

    return _left_unfinished(client, wish, answers) or await client.create(
        wish.rules,
        mark=None if wish.mark is None else wish.mark.value,
        clock=wish.clock,
        computer=wish.level,
    )


async def two_players(offline: OfflineServer, wish: TwoPlayers) -> RemoteGame:
    client, second = offline.client, offline.second_client
    if left := _left_unfinished(client, wish, lambda game: game.id in second.games):
        return left
    game = await client.create(wish.rules, clock=wish.clock)
    await second.join(game.id)
    await game.wait_until(lambda: game.has_started)
    return game


async def record(client: Client, room: Room, asker: Asker) -> GameView:
    game = await admission.enter_room(
        lambda password: client.get(room.key, password=password), None, asker
    )
    return game.view


def label(client: Client, game: RemoteGame, intent: Intent, address: Address) -> None:
    """So that the same command, or one that names this game, finds this seat again."""
    labels = labels_of(intent, address)
    if isinstance(intent, Host):
        for code in (None, game.code):
            labels += labels_of(Host(intent.rules, code), address)[1:]
    labels += [room_label(key, address) for key in (game.id, game.code) if key]
    client.identity.label(game.id, labels)


def _left_unfinished(
    client: Client,
    wish: Host | Quick | Computer | TwoPlayers,
    answers: Callable[[RemoteGame], bool],
) -> RemoteGame | None:
    """The same command again, in a later run, means the same game."""
    for game in client.resumed:
        is_alike = game.game.rules == wish.rules and wish.clock in (None, game.clock)
        if game.outcome is None and is_alike and answers(game):
            return game
    return None

"""A session's tables, kept up to date: into each rematch, and back into a lost queue."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import suppress

from game_core import Ending
from net.client import Client, ConnectionLost, RemoteGame, Status
from net.protocol.messages import Chat
from tui_client.intents import Quick
from tui_client.table import Table

Spawn = Callable[[Coroutine[None, None, None], Table], object]
"""Does work in the background, and reports any trouble on that table."""


class Tables:
    def __init__(self, spawn: Spawn) -> None:
        self._spawn = spawn
        self._by_id: dict[str, Table] = {}
        self._left_behind: set[str] = set()
        """The games whose tables are moving on, or have."""

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._by_id.values()))

    def for_game(self, client: Client, game: RemoteGame) -> Table:
        table = self._by_id.get(game.id) or self._by_id.setdefault(game.id, Table(client, game))
        table.follow(client, game)
        return table

    def queued_for(self, wish: Quick, client: Client) -> RemoteGame | None:
        queued = (t.remote for t in self if t.is_queued and t.client is client)
        return next((game for game in queued if Quick(game.game.rules, game.clock) == wish), None)

    def forget(self, table: Table) -> None:
        if self._by_id.get(table.remote.id) is table:
            del self._by_id[table.remote.id]

    def hear_chat(self, chat: Chat) -> None:
        if table := self._by_id.get(chat.game_id):
            table.chat.append(chat)

    def hear_game(self, client: Client, game: RemoteGame) -> None:
        before = self._by_id.get(game.rematch_of or "")
        if is_rematch_offer(game):
            if before is not None and game.outcome is not None:
                before.remote.rematch_offer = None
        elif before and game.id not in self._by_id and before.remote.you and not game.outcome:
            self._move(before, client, game)
        elif game.id in self._by_id or (game.you is not None and game.outcome is None):
            self._keep_up(self.for_game(client, game))

    def _keep_up(self, table: Table) -> None:
        game = table.remote
        if game.id in self._left_behind:
            return
        if game.you is None and game.rematch_id is not None:
            self._left_behind.add(game.id)
            self._spawn(self._watch_rematch(table, game.rematch_id), table)
        elif table.is_queued and game.outcome and game.outcome.ending is Ending.EXPIRED:
            self._left_behind.add(game.id)
            self._spawn(self._queue_again(table), table)

    def _move(self, table: Table, client: Client, game: RemoteGame) -> None:
        self.forget(table)
        self._by_id[game.id] = table
        table.follow(client, game)

    async def _watch_rematch(self, table: Table, rematch_id: str) -> None:
        before = table.remote
        self._move(
            table, table.client, await table.client.watch(rematch_id, password=before.password)
        )
        self._keep_up(table)
        await before.unwatch()

    async def _queue_again(self, table: Table) -> None:
        """A place in the queue goes with the connection, so a restart or a lost link ends it."""
        game = None
        try:
            while game is None and table.is_queued:
                with suppress(ConnectionLost):
                    game = await table.client.quick_match(table.game.rules, table.remote.clock)
                if game is None and table.client.status is Status.CLOSED:
                    raise table.client.failure
        finally:
            is_still_wanted = table.is_queued
            table.is_queued = is_still_wanted and game is not None
        if game is not None:
            self._move(table, table.client, game)
            if not is_still_wanted and not game.has_started:
                await game.resign()


def is_rematch_offer(game: RemoteGame) -> bool:
    """An offer is a room that waits for the opponent. It gets no table of its own."""
    return game.rematch_of is not None and not game.has_started

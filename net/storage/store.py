"""Storage in the server's own words. Every method may raise `StorageError`."""

from collections.abc import Sequence
from pathlib import Path

from net.protocol.messages import PastGame, Standing
from net.storage import game_rows, history, ratings
from net.storage.database import Database, Row, Statement
from net.storage.records import AccountRecord, GameRecord, PlayerRecord
from net.storage.schema import migrate
from net.storage.sqlite import Sqlite

_PLAYERS_BY = "SELECT id, name, password_hash FROM players JOIN"


class Store:
    def __init__(self, database: Database, server_id: str) -> None:
        self.server_id = server_id
        self._database = database

    @staticmethod
    async def open(path: Path | None) -> "Store":
        """Open an SQLite file, or with no path a store that lasts as long as the process."""
        return await Store.of(Sqlite(path))

    @staticmethod
    async def of(database: Database) -> "Store":
        try:
            async with database.transaction() as transaction:
                server_id = await migrate(transaction)
            return Store(database, server_id)
        except BaseException:
            await database.close()
            raise

    async def close(self) -> None:
        await self._database.close()

    async def commit(
        self,
        *,
        moved: Sequence[GameRecord] = (),
        changed: Sequence[GameRecord] = (),
        ended: Sequence[GameRecord] = (),
        statements: Sequence[Statement] = (),
    ) -> None:
        """Store everything or nothing.

        Games in `moved` differ only in their moves and clock. Those in `ended` are among the
        `changed`, and have their result stored for the first time.
        """
        async with self._database.transaction() as transaction:
            for sql, parameters in statements:
                await transaction.fetch(sql, *parameters)
            if changed:
                rows = [game_rows.whole_row(record) for record in changed]
                await transaction.execute_many(game_rows.UPSERT, rows)
            if moved:
                rows = [game_rows.moves_row(record) for record in moved]
                await transaction.execute_many(game_rows.UPDATE_MOVES, rows)
            for record in ended:
                await ratings.rate(transaction, record)

    async def games_with_id(self, game_id: str) -> list[GameRecord]:
        """One, or none."""
        return await self._games("id = $1", game_id)

    async def unfinished_games(self) -> list[GameRecord]:
        """All but those that wait for their player, of which there may be any number."""
        return await self._games("ending IS NULL AND waits_for IS NULL ORDER BY id")

    async def games_waiting_for(self, player_id: str) -> list[GameRecord]:
        return await self._games("ending IS NULL AND waits_for = $1 ORDER BY id", player_id)

    async def past_games(self, player_id: str, before_id: str | None, limit: int) -> list[PastGame]:
        return await history.past_games(self._database, player_id, before_id, limit)

    async def leaders(self, rules: str, offset: int, limit: int) -> list[Standing]:
        return await ratings.leaders(self._database, rules, offset, limit)

    async def standing_of(self, rules: str, player_id: str) -> Standing | None:
        return await ratings.standing_of(self._database, rules, player_id)

    async def player_with_token(self, token_hash: str) -> PlayerRecord | None:
        rows = await self._database.fetch(
            f"{_PLAYERS_BY} tokens ON player_id = id WHERE hash = $1", token_hash
        )
        return _player_of(rows[0]) if rows else None

    async def account_with_name(self, name_keys: Sequence[str]) -> AccountRecord | None:
        """The registered player whose name has any of these keys."""
        for key in name_keys:
            sql = f"{_PLAYERS_BY} name_keys ON player_id = id WHERE key = $1"
            if rows := await self._database.fetch(sql, key):
                return AccountRecord(_player_of(rows[0]), rows[0][2])
        return None

    async def bans(self) -> dict[str, str]:
        return {row[0]: row[1] for row in await self._database.fetch("SELECT * FROM bans")}

    async def _games(self, condition: str, *parameters: object) -> list[GameRecord]:
        rows = await self._database.fetch(f"{game_rows.SELECT} WHERE {condition}", *parameters)
        return [game_rows.record_of(row) for row in rows]


def _player_of(row: Row) -> PlayerRecord:
    player_id, name, password_hash = row
    return PlayerRecord(player_id, name, is_registered=password_hash is not None)

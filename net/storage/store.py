"""Storage in the server's own words. Every method may raise `StorageError`."""

from collections.abc import Sequence
from pathlib import Path

from net.protocol.messages import PastGame, Standing
from net.storage import change_log, game_rows, history, ratings
from net.storage.database import Database, Row, Statement, Transaction
from net.storage.records import AccountRecord, GameRecord, PlayerRecord
from net.storage.schema import migrate
from net.storage.sqlite import Sqlite

_PLAYERS_BY = "SELECT id, name, password_hash FROM players JOIN"


class Store:
    def __init__(self, database: Database, server_id: str, unfinished: list[GameRecord]) -> None:
        self._unfinished = unfinished
        self.server_id = server_id
        self._database = database
        self._log = change_log.ChangeLog()

    @staticmethod
    async def open(path: Path | None) -> "Store":
        """Open an SQLite file, or with no path a store that lasts as long as the process."""
        return await Store.of(Sqlite(path))

    @staticmethod
    async def of(database: Database) -> "Store":
        try:
            async with database.transaction() as transaction:
                server_id = await migrate(transaction)
                await change_log.replay(transaction)
                # In the same transaction, so that a damaged game leaves everything as it was.
                unfinished = await _games(transaction, "ending IS NULL AND waits_for IS NULL")
            return Store(database, server_id, unfinished)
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
        # A game that may leave memory has to be found in its own row.
        written = [r for r in changed if r.game.outcome is not None or r.computer is not None]
        changed = [r for r in changed if r.game.outcome is None and r.computer is None]
        written += [record for record in moved if record.computer is not None]
        moved = [record for record in moved if record.computer is None]
        async with self._database.transaction() as transaction:
            trimmed = await self._log.trim(transaction)
            for sql, parameters in statements:
                await transaction.fetch(sql, *parameters)
            if moved or changed:
                await self._log.append(transaction, moved, changed)
            if written:
                rows = [game_rows.whole_row(record) for record in written]
                await transaction.execute_many(game_rows.UPSERT, rows)
            for record in ended:
                if record.is_rated:
                    await ratings.rate(transaction, record)
        self._log.confirm_trim(trimmed)
        self._log.confirm(moved + changed, written)

    async def games_with_id(self, game_id: str) -> list[GameRecord]:
        """One, or none. Not for a game that is in memory, which may be ahead of its row."""
        return await _games(self._database, "id = $1", game_id)

    def take_unfinished_games(self) -> list[GameRecord]:
        """As they were on opening, but for those that wait for their player for ever."""
        unfinished, self._unfinished = self._unfinished, []
        return unfinished

    async def games_waiting_for(self, player_id: str) -> list[GameRecord]:
        return await _games(self._database, "ending IS NULL AND waits_for = $1", player_id)

    async def past_games(self, player_id: str, before_id: str | None, limit: int) -> list[PastGame]:
        return await history.past_games(self._database, player_id, before_id, limit)

    async def leaders(self, rules: str, offset: int, limit: int) -> list[Standing]:
        return await ratings.leaders(self._database, rules, offset, limit)

    async def standing_of(self, rules: str, player_id: str) -> Standing | None:
        return await ratings.standing_of(self._database, rules, player_id)

    async def player_with_token(self, player_id: str, token_hash: str) -> PlayerRecord | None:
        rows = await self._database.fetch(
            f"{_PLAYERS_BY} tokens ON player_id = id WHERE id = $1 AND hash = $2",
            player_id,
            token_hash,
        )
        return _player_of(rows[0]) if rows else None

    async def account_with_name(self, name_keys: Sequence[str]) -> AccountRecord | None:
        """The registered player whose name has any of these keys."""
        keys = ", ".join(f"${number}" for number in range(1, len(name_keys) + 1))
        sql = f"{_PLAYERS_BY} name_keys ON player_id = id WHERE key IN ({keys})"
        rows = await self._database.fetch(sql, *name_keys)
        return AccountRecord(_player_of(rows[0]), rows[0][2]) if rows else None

    async def bans(self) -> dict[str, str]:
        return {row[0]: row[1] for row in await self._database.fetch("SELECT * FROM bans")}


async def _games(
    source: Database | Transaction, condition: str, *parameters: object
) -> list[GameRecord]:
    rows = await source.fetch(f"{game_rows.SELECT} WHERE {condition} ORDER BY id", *parameters)
    return [game_rows.record_of(row) for row in rows]


def _player_of(row: Row) -> PlayerRecord:
    player_id, name, password_hash = row
    return PlayerRecord(player_id, name, is_registered=password_hash is not None)

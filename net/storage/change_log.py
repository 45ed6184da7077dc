"""Games under way, stored as one appended row per commit.

Updating each game's own row would touch a page per game, in every commit. So a commit only appends
what changed. A game gets its row in `games` when it ends, or when its oldest change is about to be
trimmed from the log; most are written there once. Opening a store replays what is left.
"""

from collections import deque
from collections.abc import Sequence
from typing import Any

import msgspec

from net.storage import game_rows
from net.storage.database import Row, StorageError, Transaction
from net.storage.records import GameRecord

_CHANGES_KEPT = 30_000
_CHANGES_PER_TRIM = 300

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(tuple[list[list[Any]], list[list[Any]]]).decode


class ChangeLog:
    """Call `append` in a transaction, and `confirm` only if that transaction commits."""

    def __init__(self) -> None:
        self._number = 0
        self._commits: deque[tuple[int, list[str]]] = deque()
        """For each row, oldest first: its size in changes, and the games that it put behind."""
        self._size = 0
        self._behind: dict[str, GameRecord] = {}
        """The games whose latest state is only in the log."""

    async def append(
        self, transaction: Transaction, moved: Sequence[GameRecord], changed: Sequence[GameRecord]
    ) -> None:
        rows = [game_rows.moves_row(r) for r in moved], [game_rows.whole_row(r) for r in changed]
        await transaction.fetch("INSERT INTO changes VALUES ($1, $2)", self._number, _encode(rows))

    def confirm(self, logged: Sequence[GameRecord], written: Sequence[GameRecord]) -> None:
        """`written` are the games that the same transaction put straight into their rows."""
        behind = self._behind
        if logged:
            self._number += 1
            self._size += len(logged)
            self._commits.append((len(logged), [r.id for r in logged if r.id not in behind]))
            behind.update((record.id, record) for record in logged)
        for record in written:
            behind.pop(record.id, None)

    async def trim(self, transaction: Transaction) -> int:
        """Once the log is long, bring its oldest games' rows up to date, and drop those changes.

        Returns the number of rows dropped, for `confirm_trim`.
        """
        if self._size < _CHANGES_KEPT + _CHANGES_PER_TRIM:
            return 0
        count, size = 0, self._size
        records: list[GameRecord] = []
        for changes, game_ids in self._commits:
            if size <= _CHANGES_KEPT:
                break
            count, size = count + 1, size - changes
            records += filter(None, map(self._behind.get, game_ids))
        await transaction.execute_many(game_rows.UPSERT, list(map(game_rows.whole_row, records)))
        oldest_kept = self._number - len(self._commits) + count
        await transaction.fetch("DELETE FROM changes WHERE number < $1", oldest_kept)
        return count

    def confirm_trim(self, count: int) -> None:
        for _ in range(count):
            changes, game_ids = self._commits.popleft()
            self._size -= changes
            for game_id in game_ids:
                self._behind.pop(game_id, None)


async def replay(transaction: Transaction) -> None:
    """Bring every game's row up to date, and empty the log."""
    whole_rows: dict[str, Row] = {}
    moves_rows: dict[str, Row] = {}
    for (entry,) in await transaction.fetch("SELECT games FROM changes ORDER BY number"):
        try:
            moved, changed = _decode(entry)
        except (msgspec.DecodeError, TypeError) as error:
            raise StorageError(f"its log of changes is damaged: {error}") from error
        moves_rows.update((row[0], row) for row in moved)
        for row in changed:
            whole_rows[row[0]] = row
            moves_rows.pop(row[0], None)
    # A game that has ended since is newer in its row than in the log.
    is_logged = "games.ending IS NULL"
    await transaction.execute_many(f"{game_rows.UPSERT} WHERE {is_logged}", [*whole_rows.values()])
    await transaction.execute_many(
        f"{game_rows.UPDATE_MOVES} AND {is_logged}", [*moves_rows.values()]
    )
    await transaction.fetch("DELETE FROM changes")

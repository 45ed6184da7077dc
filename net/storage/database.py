"""The little that the store asks of a database. Parameters are written `$1`, `$2`."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol

Row = Sequence[Any]
Statement = tuple[str, Row]


class StorageError(Exception):
    """The database cannot be read or written. The message names the cause."""


class Database(Protocol):
    """Every method may raise `StorageError`."""

    async def fetch(self, sql: str, *parameters: object) -> Sequence[Row]: ...

    def transaction(self) -> AbstractAsyncContextManager["Transaction"]:
        """On leaving without an error, its changes are on disk. Otherwise none were made."""

    async def close(self) -> None: ...


class Transaction(Protocol):
    async def fetch(self, sql: str, *parameters: object) -> Sequence[Row]: ...

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None: ...

"""`inarow-server`, on a disk whose every sync takes ten milliseconds more."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from net.server.cli import main
from net.storage.sqlite import Sqlite

_transaction = Sqlite.transaction


@asynccontextmanager
async def _slow_transaction(database: Sqlite) -> AsyncIterator[Sqlite]:
    async with _transaction(database) as transaction:
        yield transaction
    time.sleep(0.010)  # noqa: ASYNC251 - a real sync holds the loop too.


if __name__ == "__main__":
    Sqlite.transaction = _slow_transaction
    main()

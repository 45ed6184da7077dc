"""Work that a session does by itself, and the errors that it may meet."""

import asyncio
from collections.abc import Callable, Coroutine

from game_core import IllegalMove
from net.client import NetworkError, Refused
from net.workers import WorkerFailed
from tui_client.admission import Declined
from tui_client.table import Table

TROUBLES = (Refused, NetworkError, IllegalMove, Declined, OSError, WorkerFailed)
"""Errors that are no bug, and whose text is fit to show to a player."""


class Background:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[None, None, None], table: Table | None) -> asyncio.Task[None]:
        """Any trouble becomes that table's notice."""

        def finish(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            try:
                task.result()
            except asyncio.CancelledError:
                return
            except TROUBLES as trouble:
                if table is not None:
                    table.notice = str(trouble)
            self._on_change()

        task = asyncio.create_task(work)
        task.add_done_callback(finish)
        self._tasks.add(task)
        return task

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

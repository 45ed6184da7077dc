"""Start a coroutine at once, and pay for a task only if it has to wait.

Python 3.12 has this as `eager_start`. Until its first wait, the coroutine has no current task.
"""

import asyncio
import types
from collections.abc import Coroutine, Generator
from typing import Any


def start_eagerly(coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None] | None:
    """None if it has already finished."""
    try:
        awaited = coroutine.send(None)
    except StopIteration:
        return None

    async def finish() -> None:
        await _resume(coroutine, awaited)

    return asyncio.create_task(finish())


@types.coroutine
def _resume(coroutine: Coroutine[Any, Any, None], awaited: object) -> Generator[Any, None, None]:
    try:
        while True:
            try:
                yield awaited
            except BaseException as error:
                awaited = coroutine.throw(error)
            else:
                awaited = coroutine.send(None)
    except StopIteration:
        return

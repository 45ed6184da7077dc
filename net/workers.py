"""Worker processes for work that would hold the loop: searches and password hashes.

The standard pool cannot stop one job, breaks for good when one worker dies, and runs the user's
main script again in each worker. These start when first needed, and die with their parent.
"""

import asyncio
import os
import pickle
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

_LENGTH_BYTES = 4
_ATTEMPTS = 3
_NICENESS = 10


class WorkerFailed(Exception):
    """The job raised an error, or its workers kept dying."""


class Workers:
    def __init__(self, size: int) -> None:
        self._slots = asyncio.Semaphore(size)
        self._idle: list[asyncio.subprocess.Process] = []
        self._all: set[asyncio.subprocess.Process] = set()

    async def run(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Call an importable function in a worker. Cancelling it kills that worker."""
        async with self._slots:
            for _ in range(_ATTEMPTS):
                worker = self._idle.pop() if self._idle else await self._start_worker()
                try:
                    result, failure = await _call(worker, (function, arguments))
                except (asyncio.IncompleteReadError, ConnectionError):
                    if worker not in self._all:
                        raise WorkerFailed("the workers were closed") from None
                    await self._kill(worker)
                    continue
                except BaseException:
                    await self._kill(worker)
                    raise
                self._idle.append(worker)
                if failure:
                    raise WorkerFailed(failure)
                return result  # type: ignore[no-any-return]
        raise WorkerFailed("each worker that took the job died")

    async def close(self) -> None:
        self._idle.clear()
        await asyncio.gather(*map(self._kill, list(self._all)))

    async def _start_worker(self) -> asyncio.subprocess.Process:
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            # Ctrl-C in the terminal is for the parent.
            start_new_session=True,
        )
        self._all.add(worker)
        return worker

    async def _kill(self, worker: asyncio.subprocess.Process) -> None:
        self._all.discard(worker)
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()


async def _call(worker: asyncio.subprocess.Process, job: object) -> Any:
    assert worker.stdin is not None
    assert worker.stdout is not None
    if worker.stdin.is_closing():
        raise ConnectionResetError
    worker.stdin.write(_frame(job))
    length = int.from_bytes(await worker.stdout.readexactly(_LENGTH_BYTES))
    return pickle.loads(await worker.stdout.readexactly(length))


def _frame(value: object) -> bytes:
    body = pickle.dumps(value)
    return len(body).to_bytes(_LENGTH_BYTES) + body


def _read_jobs(jobs: "queue.SimpleQueue[bytes]") -> None:
    while header := sys.stdin.buffer.read(_LENGTH_BYTES):
        jobs.put(sys.stdin.buffer.read(int.from_bytes(header)))
    # The pipe closes however the parent ends, and this thread sees it even in mid-job.
    os._exit(0)


def _work() -> None:
    os.nice(_NICENESS)
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_jobs, args=(jobs,), daemon=True).start()
    while True:
        job = jobs.get()
        try:
            function, arguments = pickle.loads(job)
            answer = _frame((function(*arguments), None))
        except Exception:
            answer = _frame((None, traceback.format_exc()))
        results.write(answer)
        results.flush()


if __name__ == "__main__":
    _work()

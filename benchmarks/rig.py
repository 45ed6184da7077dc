"""A real `inarow-server` on a core of its own, and the figures that the kernel keeps on it."""

import os
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.harness import ServerProcess

SERVER_CORE, DRIVER_CORE = 0, 1


class Rig(ServerProcess):
    def start(self) -> None:
        started = time.monotonic()
        super().start()
        self.start_seconds = time.monotonic() - started
        self._usage = psutil.Process(self.process.pid)

    @property
    def cpu_seconds(self) -> float:
        """User and system time together."""
        return sum(self._usage.cpu_times()[:2])

    @property
    def resident_kb(self) -> float:
        return self._usage.memory_info().rss / 1024


@contextmanager
def running_server(
    *flags: object, folder: Path | None = None, program: list[str] | None = None
) -> Iterator[Rig]:
    """With default settings but for the flags. `folder` holds its `data` folder and its log."""
    os.sched_setaffinity(0, {DRIVER_CORE})
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    # Not in /tmp, which is often memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        rig = Rig(
            folder or Path(scratch),
            flags,
            program,
            preexec_fn=lambda: os.sched_setaffinity(0, {SERVER_CORE}),
        )
        rig.start()
        try:
            yield rig
        finally:
            rig.kill()

"""One bot's process: lines in and out, within its limits."""

import asyncio
import os
import shlex
import signal
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

from net.bots import keeper
from net.bots.limits import Limits

_STDIN, _STDOUT = 0, 1
_INHERITED = ("PATH", "HOME", "TMPDIR")
_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    # Games run side by side, and each thread of these libraries reserves memory.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_SIGNAL_NAMES = {keeper.SIGNALLED + number: number.name for number in signal.Signals}
_LAST_WORDS_SECONDS = 2
# Other games get a turn while a flood is being read.
_LINES_AT_A_TIME = 500


class Fault(Exception):
    """The bot did wrong. Anyone may see `reason`; `detail` is for its author."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.reason, self.detail = reason, detail


class Silence(Fault):
    """It gave no answer at all."""


class Process(asyncio.SubprocessProtocol):
    """Made by `start`. What is not a line on standard output goes to `on_output`."""

    def __init__(self, limits: Limits, on_output: Callable[[bytes], None]) -> None:
        self.on_output = on_output
        self._limits = limits
        self._lines: deque[bytes] = deque()
        self._unfinished_line = b""
        self._output_left = limits.output_kb * 1024
        self._fault: Fault | None = None
        self._changed = asyncio.Event()
        self._ended = asyncio.Event()
        keepers_end, our_end = os.pipe()
        self._keepers_end = os.fdopen(keepers_end, "rb", 0)
        self._lifeline = os.fdopen(our_end, "wb", 0)

    @staticmethod
    async def start(
        command: list[str], folder: Path | None, limits: Limits, on_output: Callable[[bytes], None]
    ) -> "Process":
        process = Process(limits, on_output)
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with process._keepers_end as lifeline:
            try:
                await asyncio.get_running_loop().subprocess_exec(
                    lambda: process,
                    *(sys.executable, "-I", "-S", keeper.__file__),
                    *(str(lifeline.fileno()), str(limits.memory_mb * 2**20)),
                    *shlex.split(limits.wrap or ""),
                    *command,
                    cwd=folder,
                    env=inherited | _ENVIRONMENT,
                    pass_fds=[lifeline.fileno()],
                    # Ctrl-C in the terminal is for us.
                    start_new_session=True,
                )
            except BaseException:
                process._lifeline.close()
                raise
        return process

    @property
    def is_running(self) -> bool:
        return self._fault is None

    def send(self, data: bytes) -> None:
        """Each request renews the allowance for output, and nothing said before it answers it."""
        if self._lines:
            self.on_output(b"\n".join([*self._lines, b""]))
            self._lines.clear()
        self._output_left = self._limits.output_kb * 1024
        if not self._stdin.is_closing():
            self._stdin.write(data)

    async def read_line(self) -> bytes:
        """The next line that is not blank, whichever way it ends. Raises `Fault`."""
        if len(self._lines) % _LINES_AT_A_TIME == _LINES_AT_A_TIME - 1:
            await asyncio.sleep(0)
        while not self._lines:
            if self._fault is not None:
                raise self._fault
            self._changed.clear()
            await self._changed.wait()
        return self._lines.popleft()

    async def wait(self, seconds: float) -> None:
        """Give it that long to end by itself."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._ended.wait()

    async def kill(self) -> None:
        """Returns once it and its children are gone."""
        self._lifeline.close()
        await self.wait(_LAST_WORDS_SECONDS)
        self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._stdin = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(_STDIN))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if self._output_left < 0 and self._fault is not None:
            return
        self._output_left -= len(data)
        if self._output_left < 0:
            self._lines.clear()
            self._fail(Fault(f"printed more than {self._limits.output_kb} KB in one move"))
        elif fd == _STDOUT:
            received = self._unfinished_line + data.replace(b"\r", b"\n")
            *lines, self._unfinished_line = received.split(b"\n")
            self._lines.extend(filter(None, map(bytes.strip, lines)))
            self._changed.set()
        else:
            self.on_output(data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._unfinished_line:
            self.on_output(self._unfinished_line + b"\n")
        self._fail(Silence(_describe_exit(self._transport.get_returncode())))
        self._ended.set()

    def _fail(self, fault: Fault) -> None:
        self._fault = self._fault or fault
        self._lifeline.close()
        self._changed.set()


def _describe_exit(code: int | None) -> str:
    if code == keeper.CANNOT_RUN:
        return "could not be started"
    if code in _SIGNAL_NAMES:
        return f"crashed with {_SIGNAL_NAMES[code]}"
    return f"exited with status {code}"

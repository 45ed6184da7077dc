"""Lines in and lines out, whether the other end is a terminal, a pipe or a file."""

import asyncio
import os
import sys
import termios
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

from tui_client.admission import Declined

_LONGEST_LINE = 16 * 1024
_INPUT = 0
_LOCAL_MODES = 3


class Console:
    """It is an `Asker` too: the next line of input answers the question."""

    def __init__(self, on_reader_gone: Callable[[], object]) -> None:
        self.is_terminal = os.isatty(_INPUT)
        self._on_reader_gone = on_reader_gone
        # Not sys.stdin, which Python could not close at exit while a thread is reading it.
        self._input = open(  # noqa: SIM115
            _INPUT, encoding="utf-8-sig", errors="replace", closefd=False
        )

    def write(self, *lines: str) -> None:
        text = "".join(f"{line}\n" for line in lines)
        try:
            sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))
            sys.stdout.buffer.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            self._on_reader_gone()

    async def read(self) -> str | None:
        """None at the end of the input. Raises `Declined` for a line that is too long."""
        loop, answer = asyncio.get_running_loop(), asyncio.Queue[str]()

        def fetch() -> None:
            line = ""
            with suppress(OSError):
                line = rest = self._input.readline(_LONGEST_LINE)
                while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
                    rest = self._input.readline(_LONGEST_LINE)
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(answer.put_nowait, line)

        # An event loop cannot wait on a plain file, and an executor's thread would hold up exit.
        threading.Thread(target=fetch, daemon=True).start()
        line = await answer.get()
        if len(line) == _LONGEST_LINE:
            raise Declined(f"A line has fewer than {_LONGEST_LINE} characters.")
        return line or None

    async def confirm(self, title: str, question: str) -> bool:
        return (await self.ask(title, f"{question} Type yes or no.")).casefold() in ("y", "yes")

    async def ask(
        self, title: str, question: str, *, is_secret: bool = False, draft: str = ""
    ) -> str:
        with _no_echo() if is_secret and self.is_terminal else nullcontext():
            self.write(question)
            answer = await self.read()
            # In a script an empty line means nothing. At a terminal it is the way to back out.
            while answer is not None and not answer.strip() and not self.is_terminal:
                answer = await self.read()
        if answer is None or not answer.strip():
            raise Declined(f"{title}: cancelled.")
        return answer.strip()


@contextmanager
def _no_echo() -> Iterator[None]:
    usual, quiet = termios.tcgetattr(_INPUT), termios.tcgetattr(_INPUT)
    quiet[_LOCAL_MODES] &= ~termios.ECHO
    termios.tcsetattr(_INPUT, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        termios.tcsetattr(_INPUT, termios.TCSANOW, usual)

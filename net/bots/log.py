"""A bot's private log: what it printed, and the report of each forfeit."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from net.folders import user_folder
from net.protocol.text import clean

_MOST_LOGGED_BYTES = 10 * 2**20
_RECENT_BYTES = 2000
_RECENT_LINES = 10


def usual_log_path(name: str) -> Path:
    """Where a bot's log goes when there is no folder of results."""
    return user_folder("bot_logs", f"{name}.log")


def clean_lines(text: str) -> str:
    """`text` made safe for a terminal, with its lines and their indentation kept."""
    lines = text.rstrip().split("\n")
    return "\n".join(line if line.isprintable() else clean(f"|{line}")[1:] for line in lines)


class Log:
    """Several may append to one file. Past 10 MB it takes only reports."""

    def __init__(self, path: Path | None, echo: Callable[[str], None] | None) -> None:
        self._path, self._echo = path, echo
        self._heading = ""
        self._unwritten = bytearray()
        self._is_write_due = False
        self._recent = b""

    @property
    def recent(self) -> str:
        """The end of what was printed since the last heading."""
        lines = clean_lines(self._recent.decode(errors="replace")).split("\n")
        return "\n".join(lines[-_RECENT_LINES:])

    def begin(self, heading: str) -> None:
        """The heading is written only if something is printed under it."""
        self.flush()
        self._heading, self._recent = f"--- {heading}\n", b""

    def printed(self, data: bytes) -> None:
        """Lines are written in batches, so that a flood holds up no other game."""
        self._unwritten += data
        if not self._is_write_due:
            self._is_write_due = True
            asyncio.get_running_loop().call_soon(self._write_whole_lines)

    def flush(self) -> None:
        if self._unwritten:
            self._unwritten += b"\n"
            self._write_whole_lines()

    def report(self, text: str) -> None:
        self._append(f"=== {text}\n\n", None)

    def _write_whole_lines(self) -> None:
        self._is_write_due = False
        lines, newline, self._unwritten = self._unwritten.rpartition(b"\n")
        if newline:
            self._recent = (self._recent + lines + newline)[-_RECENT_BYTES:]
            text = clean_lines(lines.decode(errors="replace"))
            self._append(f"{self._heading}{text}\n", _MOST_LOGGED_BYTES)
            self._heading = ""
            if self._echo is not None:
                self._echo(text)

    def _append(self, text: str, unless_past: int | None) -> None:
        if self._path is not None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            with os.fdopen(descriptor, "ab") as file:
                if unless_past is None or file.tell() < unless_past:
                    file.write(text.encode())

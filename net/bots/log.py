"""A bot's private log: what it printed, and the report of each forfeit."""

import os
from collections.abc import Callable
from pathlib import Path

from net.protocol.text import clean

_MOST_LOGGED_BYTES = 10 * 2**20
_RECENT_BYTES = 2000


def clean_lines(text: str) -> str:
    """`text` made safe for a terminal, with its lines and their indentation kept."""
    return "\n".join(clean(f"|{line}")[1:] for line in text.rstrip().split("\n"))


class Log:
    """Several may append to one file. Past 10 MB it takes only reports."""

    def __init__(self, path: Path | None, echo: Callable[[str], None] | None) -> None:
        self._path, self._echo = path, echo
        self._heading = ""
        self._unfinished_line = b""
        self._recent = b""

    @property
    def recent(self) -> str:
        """The end of what was printed since the last heading."""
        return clean_lines(self._recent.decode(errors="replace"))

    def begin(self, heading: str) -> None:
        """The heading is written only if something is printed under it."""
        self.flush()
        self._heading, self._recent = f"--- {heading}\n", b""

    def printed(self, data: bytes) -> None:
        self._recent = (self._recent + data)[-_RECENT_BYTES:]
        lines, newline, self._unfinished_line = (self._unfinished_line + data).rpartition(b"\n")
        if newline:
            text = clean_lines(lines.decode(errors="replace"))
            self._append(f"{self._heading}{text}\n", _MOST_LOGGED_BYTES)
            self._heading = ""
            if self._echo is not None:
                self._echo(text)

    def flush(self) -> None:
        if self._unfinished_line:
            self.printed(b"\n")

    def report(self, text: str) -> None:
        self._append(f"=== {text}\n\n", None)

    def _append(self, text: str, unless_past: int | None) -> None:
        if self._path is not None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            with os.fdopen(descriptor, "ab") as file:
                if unless_past is None or file.tell() < unless_past:
                    file.write(text.encode())

"""The real `inarow` command in a pseudo-terminal, read as a person would see it."""

import base64
import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path
from typing import ClassVar

import pyte

COMMAND = Path(sys.executable).with_name("inarow")
ENTER, ESCAPE = "\r", "\x1b"
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
_PATIENCE_SECONDS = 30
_COLOUR_SETTINGS = ("NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE")
# Without cached bytecode, every client would compile all that it imports.
_NOT_INHERITED = (*_COLOUR_SETTINGS, "PYTHONDONTWRITEBYTECODE")


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


class _Screen(pyte.Screen):
    def draw(self, data):
        # pyte drops the rest of a run of text after a joiner or a variation selector.
        for character in data:
            super().draw(character)


class Terminal:
    _all_open: ClassVar[list["Terminal"]] = []

    def __init__(self, *arguments, size=(80, 24), env=None, cwd=None, program=(COMMAND,)):
        self.output = b""
        self._bytes_shown = 0
        self.screen = _Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._ours, self._theirs = pty.openpty()
        self._set_size(*size)
        inherited = {k: v for k, v in os.environ.items() if k not in _NOT_INHERITED}
        self.process = subprocess.Popen(
            [*program, *map(str, arguments)],
            stdin=self._theirs,
            stdout=self._theirs,
            stderr=self._theirs,
            env=inherited | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | (env or {}),
            cwd=cwd,
            start_new_session=True,
        )
        self._all_open.append(self)

    @property
    def text(self):
        rows, columns = range(self.screen.lines), range(self.screen.columns)
        return "\n".join("".join(self.screen.buffer[y][x].data for x in columns) for y in rows)

    @property
    def is_restored(self):
        """Whether the shell would get its own screen back, and see what it types."""
        left_our_screen = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        return left_our_screen and bool(termios.tcgetattr(self._theirs)[3] & termios.ECHO)

    @property
    def clipboard(self):
        copied = re.findall(rb"\x1b]52;c;(.*?)\x1b\\", self.output)
        return base64.b64decode(copied[-1]).decode() if copied else ""

    def fileno(self):
        return self._ours

    def press(self, *keys):
        os.write(self._ours, "".join(keys).encode())

    def click(self, x, y, button=0):
        """Counted from 0. Buttons 64 and 65 are the wheel, up and down."""
        self.press(*(f"\x1b[<{button};{x + 1};{y + 1}{edge}" for edge in "Mm"))

    def find(self, text):
        """Where `text` first stands, once it does."""
        self.wait_for(text)
        y, line = next(each for each in enumerate(self.text.split("\n")) if text in each[1])
        return line.index(text), y

    def click_on(self, text):
        self.click(*self.find(text))

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)
        self.process.send_signal(signal.SIGWINCH)

    def wait_for(self, *texts):
        self.wait_until(lambda: all(text in self.text for text in texts), texts)

    def wait_for_match(self, pattern):
        return self.wait_until(lambda: re.search(pattern, self.text), pattern)

    def wait_until(self, condition, what="the condition"):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            self._read_all()
            if result := condition():
                return result
            assert time.monotonic() < deadline, f"Never saw {what}:\n{self.text}"
            select.select(self._all_open, [], [], 0.05)

    def wait_until_still(self):
        """For pictures only: a test waits for what it expects to see."""
        self._read_all()
        while select.select([self._ours], [], [], 0.3)[0]:
            self._read_all()

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None, "the exit")
        self._read_all()
        return self.process.returncode

    def kill(self):
        self.process.kill()
        self.wait_for_exit()

    def close(self):
        self.kill()
        self._all_open.remove(self)
        os.close(self._ours)
        os.close(self._theirs)

    def _read_all(self):
        # A client whose terminal is not read stalls, and so does any server inside it.
        while ready := select.select(self._all_open, [], [], 0)[0]:
            for terminal in ready:
                terminal.output += os.read(terminal.fileno(), 65536)
        self._stream.feed(self.output[self._bytes_shown :])
        self._bytes_shown = len(self.output)

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._ours, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))


def take_turns(first, second, *moves):
    """Press each move's keys in turn. Every move but the last must leave the game running."""
    for number, keys in enumerate(moves):
        mover, other = (second, first) if number % 2 else (first, second)
        mover.wait_for("Your turn")
        mover.press(keys)
        mover.wait_until(lambda mover=mover: "Your turn" not in mover.text, "the move")
        other.wait_for_match("Your turn|You lose|Draw")

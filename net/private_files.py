"""Files that only their owner can read, and that only one process uses at a time."""

import fcntl
import os
from pathlib import Path
from typing import BinaryIO


def make_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def open_private(path: Path, mode: str) -> BinaryIO:
    """Like `open` in a binary mode, where a new file is its owner's alone."""
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))  # type: ignore[return-value]


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file so that a crash leaves either the old content or the new."""
    draft = path.with_name(path.name + ".new")
    with open_private(draft, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def try_lock(path: Path) -> BinaryIO | None:
    """A lock held until the file is closed or the process dies. None if another has it."""
    file = open_private(path, "ab")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file

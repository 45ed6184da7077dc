"""The folder of results. No game in it is ever lost or counted twice, whenever the process dies.

`games.jsonl` holds the games that count. Those of a bot that has changed or gone wait in
`logs/superseded.jsonl`, and count again if it comes back.
"""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from game_core import Mark
from net.bots.records import Record, as_lines
from net.private_files import make_folder, try_lock, write_whole

GAMES, STANDINGS, PAGE, LOGS = "games.jsonl", "standings.csv", "index.html", "logs"
_SETTINGS = "tournament.json"


class UnusableFolder(OSError):
    """Going on would mix or overwrite results."""


class Key(NamedTuple):
    """What a game must share with an earlier one to need no playing."""

    round: int
    x_name: str
    x_digest: str
    o_name: str
    o_digest: str

    @staticmethod
    def of(record: Record) -> "Key":
        x, o = Mark.X, Mark.O
        return Key(
            record.round, record.name(x), record.digests[x], record.name(o), record.digests[o]
        )


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.records: list[Record] = []
        """The games that count, in the order of `games.jsonl`."""
        self.newly_superseded = 0

    @contextmanager
    def opened(self, settings: Mapping[str, str], wanted: Collection[Key]) -> Iterator[None]:
        """Take the folder, and keep those of its games that are `wanted`. Raises OSError."""
        self._refuse_others_files()
        self.folder.mkdir(parents=True, exist_ok=True)
        make_folder(self.folder / LOGS)
        lock = try_lock(self.folder / LOGS / ".lock")
        if lock is None:
            raise UnusableFolder(f"Another tournament is writing to {self.folder}.")
        with lock:
            self._resume(settings, wanted)
            with (self.folder / GAMES).open("ab") as self._games:
                yield

    def add(self, record: Record) -> None:
        self._games.write(as_lines([record]))
        self._games.flush()
        os.fsync(self._games.fileno())
        self.records.append(record)

    def publish(self, name: str, content: bytes) -> None:
        """Write a file for everyone who may read the folder."""
        write_whole(self.folder / name, content)
        (self.folder / name).chmod(self.folder.stat().st_mode & 0o644)

    def _refuse_others_files(self) -> None:
        for name in GAMES, STANDINGS, PAGE:
            if (self.folder / name).exists() and not (self.folder / _SETTINGS).exists():
                raise UnusableFolder(
                    f"{self.folder / name} would be overwritten, and there is no {_SETTINGS} to "
                    "show that a tournament wrote it. Choose another --out."
                )

    def _resume(self, settings: Mapping[str, str], wanted: Collection[Key]) -> None:
        shelf = self.folder / LOGS / "superseded.jsonl"
        counted = _read(self.folder / GAMES)
        known = counted | {key: game for key, game in _read(shelf).items() if key not in counted}
        if known:
            self._refuse_other_settings(settings)
        self.publish(_SETTINGS, msgspec.json.format(msgspec.json.encode(settings)) + b"\n")
        self.records = [record for key, record in known.items() if key in wanted]
        self.newly_superseded = sum(key not in wanted for key in counted)
        # These are about to be out of date, and must not pass for final if the process dies.
        for name in STANDINGS, PAGE:
            (self.folder / name).unlink(missing_ok=True)
        # In this order, each game is in one file or both at every moment.
        if self.newly_superseded:
            write_whole(shelf, as_lines(known.values()))
        self.publish(GAMES, as_lines(self.records))
        if shelf.exists():
            write_whole(shelf, as_lines(game for key, game in known.items() if key not in wanted))

    def _refuse_other_settings(self, settings: Mapping[str, str]) -> None:
        path = self.folder / _SETTINGS
        try:
            before = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, str])
        except ValueError as error:
            raise UnusableFolder(f"{path} is damaged: {error}.") from None
        if changes := [
            f"{option} {before.get(option, 'unset')}, not {settings.get(option, 'unset')}"
            for option in {**before, **settings}
            if before.get(option) != settings.get(option)
        ]:
            raise UnusableFolder(
                f"The games in {self.folder} were played with {'; '.join(changes)}. "
                "Give the same settings to go on, or another --out to start again."
            )


def _read(path: Path) -> dict[Key, Record]:
    records: dict[Key, Record] = {}
    with suppress(FileNotFoundError), path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            try:
                record = msgspec.json.decode(line, type=Record)
                records.setdefault(Key.of(record), record)
            except (ValueError, KeyError, RecursionError):
                # A last line without its end was being written when the process died.
                if line.strip() and line.endswith("\n"):
                    raise UnusableFolder(
                        f"Line {number} of {path} is damaged. Delete it to have that game replayed."
                    ) from None
    return records

"""Telling which files and folders are bots, and of what kind, without running any of them."""

import hashlib
import os
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from game_core import CONNECT4, GOMOKU, Rules
from net.bots.kinds import FILE_KINDS, Kind, NotABot
from net.bots.source import Reading, imported_names, read_python
from net.protocol.requests import Level
from net.protocol.text import clean

__all__ = ["FILE_KINDS", "Entrant", "Kind", "NotABot", "Skipped", "identify", "scan"]

_COMPUTER = "computer:"
_BRAIN = "pbrain-"
_MAIN_STEMS = ("main", "bot", "submission", "agent")
_LITTER = ("__pycache__", "__MACOSX")
_BINARY_HEADS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90")
_NODE = ["node"]
_INTERPRETERS = {
    ".py": [sys.executable],
    ".js": _NODE,
    ".mjs": _NODE,
    ".cjs": _NODE,
    ".jar": ["java", "-jar"],
}


@dataclass(frozen=True)
class Entrant:
    name: str
    kind: Kind
    path: Path | None = None
    """Its file or folder. The computer has none."""
    main: Path | None = None
    """The file that is run."""
    warning: str | None = None
    """A reason to expect forfeits, to show after its name before any game."""
    level: Level | None = None

    @property
    def usual_rules(self) -> Rules:
        """The game to play when none is named."""
        return GOMOKU if self.kind is Kind.GOMOCUP else CONNECT4

    def digest(self) -> str:
        """A hash of its folder, or of its file and the modules beside it that it imports."""
        whole = hashlib.sha256(f"{self.kind} {self.level}".encode())
        if self.path is not None:
            for file in sorted(_files_of(self.path, set())):
                with file.open("rb") as content:
                    whole.update(os.fsencode(file.relative_to(self.path.parent)))
                    whole.update(hashlib.file_digest(content, "sha256").digest())
        return whole.hexdigest()

    def why_cannot_play(self, rules: Rules) -> str | None:
        """None if its format can express that game."""
        if self.kind is Kind.KAGGLE and not rules.gravity:
            return "is a Kaggle agent, which plays only games with gravity, such as connect4"
        if self.kind is Kind.GOMOCUP and (rules.gravity or rules.connect != GOMOKU.connect):
            return "is a Gomocup brain, which plays only five in a row, such as gomoku"
        if self.level == "perfect":
            from net.perfect_play import why_not_perfect

            if reason := why_not_perfect(rules):
                return f"cannot play this game. {reason.removesuffix('.')}"
        return None


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str


def identify(text: str, kind: str | None = None) -> Entrant:
    """The bot at a path, or `computer:hard`. Raises `NotABot`."""
    squeezed = "".join(text.lower().split())
    if squeezed.startswith(_COMPUTER):
        for level in get_args(Level):
            if squeezed == _COMPUTER + level:
                return Entrant(squeezed, Kind.COMPUTER, level=level)
        raise NotABot(f"The computer's levels are {', '.join(get_args(Level))}.")
    try:
        # Unlike `resolve`, this leaves a link its own name.
        return _entrant(Path(os.path.abspath(text)), kind, allow_doubt=True)  # noqa: PTH100
    except NotABot as error:
        raise NotABot(f"{clean(text)} {error}.") from None


def scan(folder: Path, kind: str | None = None) -> tuple[list[Entrant], list[Skipped]]:
    """The bots among a folder's files and subfolders, each with a name of its own, and the rest."""
    entrants, skipped = [], []
    for path in _visible(folder.absolute()):
        try:
            entrants.append(_entrant(path, kind, allow_doubt=False))
        except NotABot as error:
            skipped.append(Skipped(clean(path.name), str(error)))
    uses = Counter(entrant.name for entrant in entrants)
    named: dict[str, Entrant] = {}
    for entrant in entrants:
        assert entrant.path is not None
        name = entrant.name if uses[entrant.name] == 1 else clean(entrant.path.name)
        while name in named:
            name += "'"
        named[name] = replace(entrant, name=name)
    return list(named.values()), skipped


def launch_command(file: Path) -> list[str]:
    """What runs a program or a brain. Raises `NotABot` or OSError."""
    if interpreter := _INTERPRETERS.get(file.suffix.lower()):
        return [*interpreter, str(file)]
    with file.open("rb") as content:
        head = content.readline(256)
    # The kernel would trip over a BOM or a CR here.
    first_line = head.decode("utf-8-sig", "replace")
    if first_line.startswith("#!"):
        return [*first_line[2:].split(), str(file)]
    if not head.startswith(_BINARY_HEADS):
        raise NotABot("is not Python, JavaScript, a compiled program or a script with a #! line")
    if not os.access(file, os.X_OK):
        raise NotABot("is not executable (chmod +x mends that)")
    return [str(file)]


def _entrant(path: Path, kind: str | None, *, allow_doubt: bool) -> Entrant:
    try:
        if path.is_dir():
            name, (main, reading) = path.name, _read_folder(path, kind)
        else:
            name, main, reading = path.stem, path, _read_file(path, kind)
    except OSError as error:
        raise NotABot(f"cannot be read: {error.strerror}") from None
    if reading.is_doubtful and not allow_doubt:
        raise NotABot(reading.warning)
    return Entrant(clean(name) or "bot", reading.kind, path, main, reading.warning)


def _read_file(file: Path, kind: str | None) -> Reading:
    if not file.is_file():
        raise NotABot("is not a plain file" if file.exists() else "does not exist")
    if kind in (Kind.PYTHON, Kind.KAGGLE) and file.suffix.lower() in (".py", ""):
        return Reading(Kind(kind))
    launch_command(file)
    if kind in (Kind.GOMOCUP, Kind.PROGRAM):
        return Reading(Kind(kind))
    if file.name.lower().startswith(_BRAIN):
        return Reading(Kind.GOMOCUP)
    return read_python(file.read_bytes()) if file.suffix.lower() == ".py" else Reading(Kind.PROGRAM)


def _read_folder(folder: Path, kind: str | None) -> tuple[Path, Reading]:
    contents = _visible(folder)
    if len(contents) == 1 and contents[0].is_dir() and not contents[0].is_symlink():
        # Unpacking an archive often leaves one folder inside another.
        return _read_folder(contents[0], kind)
    bots, faults = {}, []
    for file in filter(Path.is_file, contents):
        try:
            reading = _read_file(file, kind)
            if reading.is_doubtful:
                raise NotABot(reading.warning)
            bots[file] = reading
        except NotABot as error:
            if file.suffix.lower() == ".py":
                faults.append(f"; {clean(file.name)} {error}")
    if not bots:
        raise NotABot(f"holds no bot{''.join(faults)}")
    choices = [
        [file for file in bots if file.name.lower().startswith(_BRAIN)],
        *([file for file in bots if file.stem.lower() == stem] for stem in _MAIN_STEMS),
        [file for file in bots if bots[file].kind is not Kind.PROGRAM],
        list(bots),
    ]
    main, *others = next(filter(None, choices))
    if others:
        names = ", ".join(clean(file.name) for file in (main, *others))
        raise NotABot(f"holds several bots ({names}); name the one to run `main`")
    return main, bots[main]


def _visible(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and p.name not in _LITTER)


def _files_of(path: Path, found: set[Path]) -> set[Path]:
    if path.is_dir():
        found.update(_walk(path))
    elif path.is_file() and path not in found:
        found.add(path)
        for module in imported_names(path.read_bytes()) if path.suffix.lower() == ".py" else ():
            # An installed module comes first, so a neighbour called random.py is never imported.
            if module not in sys.stdlib_module_names:
                _files_of(path.with_name(f"{module}.py"), found)
                _files_of(path.with_name(module), found)
    return found


def _walk(folder: Path) -> Iterable[Path]:
    for path in _visible(folder):
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path)

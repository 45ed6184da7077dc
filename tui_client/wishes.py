"""Intents from the words after a typed command, in any order. Each reader raises ValueError."""

import re
from collections.abc import Callable
from typing import Any, get_args

from game_core import TICTACTOE, Mark
from game_core.notation import parse_clock, parse_rules
from net.protocol.requests import Level
from net.protocol.text import clean_code
from tui_client.intents import Computer, Host, Join, Quick, Replay, Room, TwoPlayers, Watch

_FIELDS: dict[str, tuple[str, Callable[[str], object]]] = {
    "rules": (
        r"tic[ -]?tac[ -]?toe|connect[ -]?(?:4|four)|gomoku|\d+ ?x ?\d+ ?x ?\d+ ?g?",
        parse_rules,
    ),
    "clock": (r"\d*\.?\d+ ?\+ ?\d*\.?\d+", parse_clock),
    "level": ("|".join(get_args(Level)), str),
    "mark": ("x|o", lambda word: Mark(word.upper())),
    "listed": ("listed|private", lambda word: word == "listed"),
    # The password itself is asked for, so that it is never shown.
    "password": ("password", lambda word: ""),
    "code": (r"\d+(?:[ -]\d+(?= |$)(?! ?[+x] ?\d))*", clean_code),
}
# The command line's flags may be typed too: `--level hard` is `hard`.
_FLAGS = re.compile(r"--(?:level|mark|clock|code)[ =]|--")


def computer(text: str) -> Computer:
    return Computer(**_read(text, "a game, level, mark or clock", "level", "mark"))


def two_players(text: str) -> TwoPlayers:
    return TwoPlayers(**_read(text, "a game or clock"))


def quick(text: str) -> Quick:
    return Quick(**_read(text, "a game or clock"))


def host(text: str) -> Host:
    return Host(**_read(text, "a game, code, mark or clock", "mark", "listed", "password", "code"))


def join(text: str) -> Join:
    return Join(Room.parse(text))


def watch(text: str) -> Watch:
    return Watch(Room.parse(text))


def replay(text: str) -> Replay:
    if numbered := re.fullmatch(r"(?i)(.*\S) +(?:--)?game +(\d{1,9})", text):
        return Replay(unquoted(numbered[1]), int(numbered[2]))
    return Replay(unquoted(text))


def unquoted(text: str) -> str:
    return text.strip().strip("'\"")


def _read(text: str, expected: str, *extra_fields: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    rest = _FLAGS.sub("", " ".join(text.casefold().split()))
    while rest:
        for field in ("rules", "clock", *extra_fields):
            pattern, parse = _FIELDS[field]
            if field not in found and (word := re.match(f"(?:{pattern})(?= |$)", rest)):
                found[field], rest = parse(word[0]), rest[word.end() :].lstrip()
                break
        else:
            raise ValueError(
                f"{rest.split()[0][:40]!r} is not {expected}, or is one too many. "
                "The games are tictactoe, connect4, gomoku and boards like 9x7x5; a clock is 3+2."
            )
    return {"rules": TICTACTOE} | found

"""Games in files: the protocol's `game` message, alone or one a line, and a move list.

A file is never trusted: its moves are played again, and its text is cleaned.
"""

import itertools
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, TextIO

import msgspec
from msgspec.structs import replace

from game_core import Ending, Game, IllegalMove, Mark, Outcome
from game_core.game import mark_of_ply
from game_core.notation import (
    clock_name,
    move_name,
    parse_clock,
    parse_move,
    parse_rules,
    rules_name,
)
from net.protocol.messages import GameView, MoveView, PlayerView
from net.protocol.text import MAX_NAME_LENGTH, clean

Form = Literal["json", "moves"]

MAX_GAME_CHARACTERS = 1_000_000
_SUFFIXES: dict[Form, str] = {"json": ".json", "moves": ".txt"}
_HEADINGS = ("game", "x", "o", "clock", "result")
_ENDINGS_ON_THE_BOARD = (Ending.LINE, Ending.FULL_BOARD)
_ENDINGS_WITH_A_WINNER = (Ending.RESIGNATION, Ending.TIMEOUT, Ending.ABANDONED)


class BadGameFile(OSError):
    """The file holds no such game. The message names the file and the cause."""


def with_game(view: GameView, game: Game) -> GameView:
    """The same room, with `game` on its board."""
    outcome = game.outcome
    return replace(
        view,
        rules=game.rules,
        moves=[MoveView(mark_of_ply(ply), cell) for ply, cell in enumerate(game.moves, 1)],
        ply=game.ply,
        board=game.board,
        turn=game.turn,
        is_finished=outcome is not None,
        ending=outcome.ending if outcome else None,
        winner=outcome.winner if outcome else None,
        line=outcome.line if outcome else (),
    )


def as_json(view: GameView) -> str:
    """One line, without the room's code."""
    return msgspec.json.encode(replace(view, code=None, id=None)).decode() + "\n"


def as_move_list(view: GameView) -> str:
    lines = [f"Game: {rules_name(view.rules)}"]
    lines += [f"{mark}: {view.players[mark].name}" for mark in Mark if mark in view.players]
    if view.clock:
        lines.append(f"Clock: {clock_name(view.clock)}")
    if view.ending:
        lines.append(f"Result: {_result_name(Outcome(view.ending, view.winner))}")
    names = [move_name(view.rules, move.cell) for move in view.moves]
    turns = [f"{n // 2 + 1}. {' '.join(names[n : n + 2])}" for n in range(0, len(names), 2)]
    return "\n".join([*lines, "", *turns, ""])


def user_path(text: str) -> Path:
    """A path as typed, where no shell has seen to `~`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's own raises for an unknown user


def save(view: GameView, form: Form, path: Path | None = None) -> Path:
    """Write a new file, by default under a free name in the working folder. Raises OSError."""
    text = as_json(view) if form == "json" else as_move_list(view)
    stem = "-".join(filter(None, (rules_name(view.rules), re.sub(r"\W", "", view.game_id)[-8:])))
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    for candidate in [path] if path else (Path(each + _SUFFIXES[form]) for each in stems):
        try:
            with suppress(FileExistsError), candidate.open("x", encoding="utf-8") as file:
                file.write(text)
                return candidate
        except OSError as error:
            raise OSError(f"Cannot write {clean(str(candidate))}: {error.strerror}.") from None
    raise FileExistsError(f"{clean(str(path))} already exists. Choose another name.")


def load(path: Path, number: int = 1) -> GameView:
    """That game of the file, counting from 1. Raises `BadGameFile`."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            if path.suffix.lower() == ".jsonl":
                return _from_json(_pick(_lines(file), number))
            text = _pick([_bounded(file.read(MAX_GAME_CHARACTERS + 1))], number)
        return _from_json(text) if re.search(r"(?m)^[ \t]*[{\[]", text) else _from_move_list(text)
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text"
    except OSError as error:
        cause = str(error.strerror)
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise BadGameFile(clean(f"Cannot read {path}: {cause[:300].rstrip('.')}."))


def _lines(file: TextIO) -> Iterable[str]:
    while line := file.readline(MAX_GAME_CHARACTERS + 1):
        yield _bounded(line)


def _bounded(text: str) -> str:
    if len(text) > MAX_GAME_CHARACTERS:
        raise ValueError("it is too long for one game. A file of many games ends in .jsonl")
    return text


def _pick(games: Iterable[str], number: int) -> str:
    count = 0
    for count, game in enumerate(filter(str.strip, games), 1):
        if count == number:
            return game
    raise ValueError(f"there is no game {number}; the last is {count}" if count else "it is empty")


def _from_json(text: str) -> GameView:
    view = msgspec.json.decode(text, type=GameView)
    game = Game.new(view.rules)
    for ply, move in enumerate(view.moves, 1):
        try:
            game = game.play(move.cell, move.mark)
        except IllegalMove as refusal:
            raise ValueError(f"move {ply}: {refusal}") from None
    return _checked(view, game, Outcome(view.ending, view.winner) if view.ending else None)


def _from_move_list(text: str) -> GameView:
    headings: dict[str, str] = {}
    moves: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        before, colon, value = line.partition(":")
        heading = before.strip().casefold()
        if heading.startswith("#"):
            continue
        if not colon:
            words = re.sub(r"\b\d{1,4}\.(?!\d+\.)|[,;]", " ", line).split()
            moves += [(number, word) for word in words]
        elif heading not in _HEADINGS or heading in headings:
            raise ValueError(
                f"line {number}: the headings are Game, X, O, Clock and Result, once each"
            )
        else:
            headings[heading] = value.strip()
    if "game" not in headings:
        raise ValueError("a move list starts with a line such as `Game: connect4`")
    game = Game.new(parse_rules(headings["game"]))
    for number, word in moves:
        try:
            game = game.play(parse_move(game, word))
        except IllegalMove as refusal:
            raise ValueError(f"line {number}, move {word[:20]!r}: {refusal}") from None
    view = GameView(
        game_id="",
        rules=game.rules,
        players={m: PlayerView(headings.get(m.lower(), m), connected=False) for m in Mark},
        moves=[],
        ply=0,
        board="",
        is_finished=False,
        clock=parse_clock(headings["clock"]) if headings.get("clock") else None,
    )
    return _checked(view, game, _parse_result(headings.get("result", "")))


def _checked(view: GameView, game: Game, stated: Outcome | None) -> GameView:
    if stated and game.outcome is None and stated.ending not in _ENDINGS_ON_THE_BOARD:
        if stated.winner and stated.ending not in _ENDINGS_WITH_A_WINNER:
            raise ValueError(f"a game that ends by {stated.ending} has no winner")
        game = game.end(stated)
    if stated and (game.outcome is None or replace(game.outcome, line=()) != stated):
        raise ValueError(f"the moves do not lead to its result, {_result_name(stated)}")
    if view.earlier_score is not None and len(view.earlier_score) != len(Mark):
        raise ValueError("`earlier_score` needs both X and O")
    if view.time_left is not None and len(view.time_left) != len(Mark):
        raise ValueError("`time_left` needs both X and O")
    players = {mark: view.players.get(mark, PlayerView("", connected=False)) for mark in Mark}
    return replace(
        with_game(view, game),
        game_id=clean(view.game_id),
        code=None,
        computer=view.computer and clean(view.computer),
        rematch_of=view.rematch_of and clean(view.rematch_of),
        players={
            mark: replace(player, name=clean(player.name)[:MAX_NAME_LENGTH] or mark.value)
            for mark, player in players.items()
        },
    )


def _result_name(outcome: Outcome) -> str:
    verdict = f"{outcome.winner} wins" if outcome.winner else "draw" if outcome.is_draw else "none"
    return f"{verdict} ({outcome.ending.replace('_', ' ')})"


def _parse_result(text: str) -> Outcome | None:
    if not text:
        return None
    wanted = re.findall(r"[a-z]+", text.casefold())
    for ending, winner in itertools.product(Ending, (*Mark, None)):
        outcome = Outcome(ending, winner)
        if re.findall(r"[a-z]+", _result_name(outcome).casefold()) == wanted:
            return outcome
    raise ValueError("write a result like `X wins (resignation)` or `draw (agreement)`")

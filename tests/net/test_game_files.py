import json

import pytest

from game_core import GOMOKU, Ending, Mark, TimeControl
from net import game_files
from net.game_files import BadGameFile

MOVE_LIST = """Game: gomoku
X: ada
O: bob: the second
Clock: 3+2
Result: O wins (resignation)

1. h8 i9
2. a1
"""


@pytest.fixture
def load(tmp_path):
    def read(text, name="game.txt", number=1):
        (tmp_path / name).write_bytes(text.encode())
        return game_files.load(tmp_path / name, number)

    return read


def test_both_forms_are_read_back(load):
    view = load(MOVE_LIST)
    assert (view.rules, view.clock) == (GOMOKU, TimeControl(180, 2))
    assert (view.ending, view.winner) == (Ending.RESIGNATION, Mark.O)
    assert view.to_game().moves == (113, 99, 211)
    assert game_files.as_move_list(view) == MOVE_LIST
    assert load(game_files.as_json(view), "game.json") == view


def test_a_move_list_may_be_typed_loosely(load):
    loose = "\ufeff\r\n" + MOVE_LIST.upper().replace("\n", "  \r\n\r\n").replace(". ", ".")
    assert load(loose).to_game() == load(MOVE_LIST).to_game()


def test_a_file_of_many_games_is_cleaned(load):
    record = json.loads(game_files.as_json(load(MOVE_LIST)))
    players = {"X": {"name": "\x1b[2J\u202eeve", "connected": True}}
    lines = f"{json.dumps(record)}\n\n{json.dumps(record | {'players': players, 'round': 2})}\n"
    assert [p.name for p in load(lines, "all.jsonl", 2).players.values()] == ["[2Jeve", "O"]
    with pytest.raises(BadGameFile, match="no game 3; the last is 2"):
        load(lines, "all.jsonl", 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("1. 4 4", "Game: connect4"),
        ("Game: tictactoe\n1. 5 5", "line 2, move '5': That cell is taken"),
        ("Game: tictactoe\nResult: X wins (line)\n1. 5", "do not lead to its result"),
        ('{"type":"game"}', "missing required field"),
        ('{"x":' + "[" * 100_000, "Cannot read"),
        ("x" * 1_000_001, "too long"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_explained(load, text, cause):
    with pytest.raises(BadGameFile, match=cause):
        load(text)


def test_no_file_is_overwritten(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    view = load(MOVE_LIST)
    assert [game_files.save(view, "json").name for _ in "12"] == ["gomoku.json", "gomoku-2.json"]
    with pytest.raises(FileExistsError):
        game_files.save(view, "json", tmp_path / "game.txt")
    assert (tmp_path / "game.txt").read_text() == MOVE_LIST

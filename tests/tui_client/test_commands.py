from pathlib import Path

import pytest

from game_core import CONNECT4, GOMOKU, TICTACTOE, Mark, Rules, TimeControl
from tui_client import commands, preferences, wishes
from tui_client.admission import Declined
from tui_client.intents import Computer, Host, Replay

BLITZ = TimeControl(180, 2)


@pytest.mark.parametrize(
    ("line", "name", "rest"),
    [
        (" :PLACE   h8\r\n", "place", "h8"),
        ("4", "place", "4"),
        ("H 8", "place", "H 8"),
        ("Sign   In  Ada", "sign in", "Ada"),
        ("say\tHello  There", "say", "Hello  There"),
    ],
)
def test_case_and_spaces_do_not_matter(line, name, rest):
    command, found = commands.parse(line)
    assert (command.name, found) == (name, rest)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("join", "join CODE"), ("resign not", "Write it as: resign"), ("dance", "no command")],
)
def test_a_bad_line_is_explained(line, complaint):
    with pytest.raises(Declined, match=complaint):
        commands.parse(line)


@pytest.mark.parametrize(
    ("read", "text", "intent"),
    [
        (wishes.host, "", Host(TICTACTOE)),
        (wishes.host, "482 913 3 + 2", Host(TICTACTOE, "482913", clock=BLITZ)),
        (wishes.host, "12 o Connect Four listed", Host(CONNECT4, "12", Mark.O, listed=True)),
        (wishes.host, "7 9x7x5g password", Host(Rules(9, 7, 5, True), "7", password="")),
        (wishes.computer, "GOMOKU --level hard", Computer(GOMOKU, "hard")),
        (wishes.replay, '"My Games.jsonl" game 2', Replay("My Games.jsonl", 2)),
    ],
)
def test_wishes_are_read_in_any_order(read, text, intent):
    assert read(text) == intent


def test_a_word_that_means_nothing_is_refused():
    with pytest.raises(ValueError, match="'chess' is not a game"):
        wishes.computer("hard chess")


def test_the_manual_lists_every_command():
    page = (Path(__file__).parents[2] / "docs/typed-commands.md").read_text().replace("\\|", "|")
    assert [c.usage for c in commands.COMMANDS if f"`{c.usage}`" not in page] == []


def test_preferences_are_kept_and_a_damaged_file_is_named(private_home):
    preferences.remember(theme=preferences.parse_theme("Color Blind"))
    preferences.remember(name="ada")
    assert preferences.load() == preferences.Preferences("ada", None, "colour-blind")
    next(private_home.rglob("preferences.json")).write_text("{")
    with pytest.raises(OSError, match=r"preferences\.json is damaged"):
        preferences.load()

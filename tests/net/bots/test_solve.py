import subprocess
import sys

from click.testing import CliRunner

from net.bots.cli import main

COMMAND = [sys.executable, "-c", "from net.bots.cli import main; main()"]


def run(*arguments, typed=None):
    done = subprocess.run([*COMMAND, *arguments], input=typed, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


def test_a_file_is_read_as_people_save_it(tmp_path):
    file = tmp_path / "positions.txt"
    file.write_bytes(b"\xef\xbb\xbf4455\r\n\r\n  44553 caf\xe9\r\n112233\t7")
    assert run("solve", file) == (0, "4455 18\n44553 -18\n112233 18\n", "")


def test_bad_lines_are_reported_by_number_and_the_rest_are_solved():
    status, output, errors = run("solve", typed="48\n\n4\x1b\n4455\n1111111\n1212121\n12121212\n")
    assert (status, output) == (1, "4455 18\n")
    assert errors.splitlines() == [
        "Line 1: Move 2: Choose a column from 1 to 7.",
        r"Line 3: Move 2: '\x1b' is not a column from 1 to 7.",
        "Line 5: Move 7: Column 1 is full.",
        "Line 6: The game is over.",
        "Line 7: Move 8: The game is over.",
    ]


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    result = CliRunner().invoke(main, ["solve"], input="4455\n")
    assert result.exit_code == 1
    assert 'pip install ".[solver]"' in result.stderr


def test_help_lists_the_commands_and_an_unknown_one_is_refused():
    assert "solve" in CliRunner().invoke(main, ["--help"]).stdout
    assert "No such command" in CliRunner().invoke(main, ["slove"]).stderr

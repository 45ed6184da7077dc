import subprocess
import sys
from importlib.metadata import version

import pytest
from click.testing import CliRunner

from tui_client.cli import main


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["host", "chess"], "tictactoe, connect4, gomoku"),
        (["host", "40x40x5"], "1 to 32 columns"),
        (["host", "--clock", "soon"], "Write a clock like 3+2"),
        (["host", "--code", "12a"], "1 to 12 digits"),
        (["host", "--mark", "Z"], "--mark"),
        (["join"], "Missing argument"),
        (["join", "1", "-i", "no such place"], "is no address"),
        (["join", "tls://example.org:7654/"], "cut short"),
        (["watch", "tls://abc@example.org/1f"], "32 to 64 hex digits"),
        (["host", "--advertise", "example.org"], "goes with --public"),
        (["host", "--public", "-i", "127.0.0.1"], "cannot go with -i"),
        (["--name", " "], "visible characters"),
        (["-p", "70000"], "65535"),
        (["computer", "--level", "godlike"], "perfect"),
    ],
)
def test_bad_input_is_named(arguments, complaint):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code != 0
    assert complaint in result.stderr


def test_version():
    assert version("inarow") in CliRunner().invoke(main, ["--version"]).stdout


@pytest.mark.parametrize("module", ["cli", "session", "wording", "keys", "theme"])
def test_commands_and_state_load_neither_urwid_nor_the_server(module):
    script = f"import sys, tui_client.{module}; print({{'urwid', 'net.server'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("arguments", [("host", "-i", "127.0.0.1"), ("join", "1")])
def test_only_hosting_with_no_address_starts_a_server(terminal, free_port, arguments):
    client = terminal(*arguments, "-p", free_port)
    assert client.wait_for_exit() == 1
    assert b"refused the connection" in client.output
    assert client.is_restored

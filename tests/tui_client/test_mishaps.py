"""A network that goes silent, and a bug in the client."""

import asyncio
import sys
from contextlib import closing

import pytest

from tests.harness import Relay
from tests.tui_client.terminal import Terminal, take_turns

BROKEN_CLIENT = """
from tui_client.cli import main
from tui_client.screens import dialogs
def fail(*arguments): raise RuntimeError("a planted bug")
{} = fail
main()
"""


async def test_a_silent_link_is_noticed_and_the_missed_move_shown_once(server_process, terminal):
    port = server_process().port

    def play(relay):
        ada = terminal("host", "--code", 1, "-p", port, "--name", "ada")
        ada.wait_for("Waiting for an opponent")
        bob = terminal("join", 1, "-p", relay.port, "--name", "bob")
        take_turns(ada, bob, *"15")
        relay.forwards_requests = relay.forwards_replies = False
        rung = bob.output.count(b"\a")
        ada.press("9")
        ada.wait_for("bob's turn")

        bob.wait_for("Reconnecting to")
        assert "1  5  9" not in bob.text
        relay.forwards_requests = relay.forwards_replies = True

        bob.wait_for("Your turn")
        assert bob.wait_for_match(r"│ 1\.([ \d]+)│")[1].split() == ["1", "5", "9"]
        # Noticing the silence took long enough for the turn to deserve a bell.
        assert bob.output.count(b"\a") == rung + 1
        take_turns(bob, ada, "2")

    async with Relay(port) as relay:
        await asyncio.to_thread(play, relay)


@pytest.mark.parametrize("broken", ["dialogs.Help.__init__", "dialogs.Help.view"])
def test_a_crash_restores_the_terminal_before_it_is_reported(free_port, broken):
    program = (sys.executable, "-c", BROKEN_CLIENT.format(broken))
    with closing(Terminal("-p", free_port, program=program)) as client:
        client.wait_for("Play the computer")
        client.press("?")

        assert client.wait_for_exit() == 1
        assert client.is_restored
        assert client.output.index(b"a planted bug") > client.output.rindex(b"\x1b[?1049l")
        assert client.output.rindex(b"\x1b[?1000l") > client.output.rindex(b"\x1b[?1000h")

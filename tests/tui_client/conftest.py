import socket

import pytest

from tests.tui_client.terminal import Terminal


@pytest.fixture
def terminal():
    """Runs `inarow` with the given arguments. None may print a traceback."""
    opened = []

    def run(*arguments, **options):
        opened.append(Terminal(*arguments, **options))
        return opened[-1]

    yield run
    for each in opened:
        each.close()
    for each in opened:
        assert b"Traceback" not in each.output, each.output[-3000:].decode(errors="replace")


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def match(terminal):
    """Seats ada, who hosts with the given arguments, and bob, in room 1234."""

    def start(port, *arguments, **options):
        ada = terminal("host", *arguments, "--code", 1234, "-p", port, "--name", "ada", **options)
        ada.wait_for("Waiting for an opponent")
        bob = terminal("join", 1234, "-p", port, "--name", "bob", **options)
        ada.wait_for("turn")
        bob.wait_for("turn")
        return ada, bob

    return start

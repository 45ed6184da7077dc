"""Clients and servers that die in the middle of a game."""

import socket

import pytest

from tests.tui_client.terminal import take_turns


def test_a_killed_client_gets_its_game_back(server_process, match, terminal):
    port = server_process().port
    ada, bob = match(port)
    take_turns(ada, bob, *"1425")
    bob.kill()
    ada.wait_for("bob is away, and forfeits in")
    terminal("watch", 1234, "-p", port).wait_for("Watching")

    bob = terminal()

    bob.wait_for("O bob (you)", "1  4  2  5")
    take_turns(ada, bob, "9", "6")
    bob.wait_for("You win")


@pytest.mark.parametrize("again", [(), ("host", "--code", 1234)], ids=["bare", "same command"])
def test_a_killed_host_restarts_its_own_server(match, terminal, free_port, private_home, again):
    ada, bob = match(free_port)
    take_turns(ada, bob, *"1425")
    ada.kill()
    bob.wait_for("Reconnecting")

    ada = terminal(*again, "-p", free_port)

    ada.wait_for("Your turn")
    bob.wait_for("ada's turn")
    take_turns(ada, bob, "3")
    ada.wait_for("You win")
    assert list(private_home.rglob(f"hosted/{free_port}"))


def test_killed_clients_get_their_own_seats_and_no_other(server_process, match, terminal):
    port = server_process().port
    ada, bob = match(port)
    ada.kill()
    bob.kill()
    terminal("host", "--code", 5, "-p", port, "--name", "cy").wait_for("Waiting")
    stranger = terminal("join", 5, "-p", port)
    stranger.wait_for("cy's turn")
    assert "ada" not in stranger.text
    assert "bob" not in stranger.text

    terminal("join", "12-34", "-p", port).wait_for("O bob (you)")
    terminal("host", "--code", 1234, "-p", port).wait_for("X ada (you)")


def test_a_game_outlives_its_server(server_process, match):
    server = server_process()
    ada, bob = match(server.port)
    take_turns(ada, bob, *"1425")
    server.kill()
    ada.wait_for("Reconnecting")
    ada.press("3")

    server.start()

    ada.wait_for("You win")
    bob.wait_for("You lose")


def test_a_client_leaves_the_port_of_a_stopped_server_free(server_process, terminal):
    server = server_process()
    ada = terminal("host", "-p", server.port)
    ada.wait_for("Waiting for an opponent")
    ada.kill()
    server.kill()

    terminal("-p", server.port).wait_for("Cannot get back to your game.")

    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", server.port))


def test_a_game_lost_while_away_shows_its_result(server_process, match, terminal):
    ada, bob = match(server_process("--grace", "0.2").port)
    bob.press("q")
    bob.wait_for("Your game is not over.")
    bob.press("y")
    assert bob.wait_for_exit() == 0
    ada.wait_for("You win", "bob left the game.")

    terminal().wait_for("You lose", "You left the game.")


def test_quitting_closes_a_room_that_nobody_joined(server_process, terminal):
    port = server_process().port
    ada = terminal("host", "--code", 77, "-p", port)
    ada.wait_for("Waiting for an opponent")
    ada.press("q")
    assert ada.wait_for_exit() == 0

    bob = terminal("join", 77, "-p", port)

    assert bob.wait_for_exit() == 1
    assert b"no such room" in bob.output
    assert bob.is_restored

"""Invites, certificates, passwords and names, between real clients and servers."""

import subprocess

import pytest

from tests.harness import command
from tests.tui_client.terminal import ENTER, ESCAPE, UP, pasted, take_turns

INVITE = r"tls://[0-9a-f]{32}@127\.0\.0\.1:\d+/[0-9a-v]{24}"


@pytest.fixture
def elsewhere(tmp_path_factory):
    """The environment of a player on another machine."""
    return lambda: {"XDG_DATA_HOME": str(tmp_path_factory.mktemp("elsewhere"))}


def answer(client, question, reply):
    client.wait_for(question)
    client.press(reply, ENTER)


def fails_with(client, complaint):
    assert client.wait_for_exit() == 1
    assert complaint.encode() in client.output


def test_a_public_host_is_joined_by_invite_and_comes_back_public(terminal, free_port, elsewhere):
    public = ("host", "--public", "--advertise", "127.0.0.1", "-p", free_port)
    ada = terminal(*public, "--password", "sesame", "--name", "ada")
    invite = ada.wait_for_match(INVITE)[0]
    ada.wait_for("Code ", "this network only", "has a password")
    ada.press("c")
    assert ada.wait_until(lambda: ada.clipboard) == invite
    bob, eve = terminal("join", invite, env=elsewhere()), terminal("-p", free_port, env=elsewhere())
    answer(bob, "That room has a password", "barley")
    bob.wait_for("That password is wrong.")
    bob.press("sesame")
    answer(bob, "> ******", "")
    take_turns(ada, bob, *"1425")
    eve.click_on("Watch a game")
    eve.press(pasted(f"'{invite[:50]}\r{invite[50:]}'"), ENTER)
    answer(eve, "That room has a password", "sesame")
    eve.wait_for("Watching")

    ada.kill()
    bob.wait_for("Reconnecting")
    ada = terminal()
    ada.wait_for(invite)
    ada.kill()
    ada = terminal(*public)

    ada.wait_for(invite)
    take_turns(ada, bob, "3")
    eve.wait_for("ada wins")
    assert b"sesame" not in ada.output + bob.output


def test_an_invite_longer_than_the_line_is_whole_and_quoted(terminal, free_port):
    name = "a-rather-long-name.example.org"
    ada = terminal("host", "gomoku", "--public", "--advertise", name, "-p", free_port)
    ada.wait_for("Waiting for an opponent", "15 ", " 1 ")
    quoted = ada.wait_for_match(r"\n'(tls://\S+)\n(\S+)' ")
    assert f"@{name}:{free_port}/" in quoted[1] + quoted[2]
    assert "this network only" not in ada.text


def test_hosting_in_public_names_a_port_that_is_taken(server_process, terminal):
    port = server_process().port
    fails_with(terminal("host", "--public", "-p", port), f"Port {port} is in use by another server")


def test_an_unknown_certificate_is_asked_about_once(server_process, terminal):
    server = server_process("--tls")
    fingerprint = server.banner.split()[-1]
    wary = terminal("join", 1, "-p", server.port)
    plain = terminal("join", 1, "-i", f"tcp://127.0.0.1:{server.port}")
    fails_with(plain, "That port wants TLS")
    for key, outcome in [("n", "you did not trust"), ("y", "no such room")]:
        wary.wait_for("is new to you", fingerprint)
        wary.press(key)
        fails_with(wary, outcome)
        wary = terminal("join", 1, "-p", server.port)
    fails_with(wary, "no such room")

    server.kill()
    (server.data / "certificate.pem").unlink()
    server.start()

    fails_with(terminal("join", 1, "-p", server.port), "has changed")


def test_a_server_password_is_asked_for_and_never_kept(
    server_process, terminal, tmp_path, private_home
):
    (tmp_path / "password").write_text("open sesame\n")
    server = server_process("--tls", "--password-file", tmp_path / "password")
    ada = terminal("host", "--password", "-i", server.url)
    answer(ada, "has a password", "barley")
    answer(ada, "That is not the password", "open sesame")
    answer(ada, "Choose the room's password", "room sesame")
    invite = ada.wait_for_match(INVITE)[0]

    environment = {"INAROW_SERVER_PASSWORD": "open sesame"}
    bob = terminal("join", invite, "--password", "room sesame", env=environment)

    take_turns(ada, bob, "5")
    saved = [path.read_bytes() for path in private_home.rglob("*") if path.is_file()]
    assert not [content for content in (*saved, ada.output, bob.output) if b"sesame" in content]


def test_a_registered_name_is_reserved_and_signed_in_to(server_process, terminal, elsewhere):
    port = server_process().port
    ada = terminal("-p", port, "--name", "ada")
    ada.wait_for("Register your name")
    ada.press(UP, UP, ENTER)
    answer(ada, "> ada", "")
    answer(ada, "Choose a password", "short")
    answer(ada, "too short", "lovelace")
    answer(ada, "once more", "lovelace")
    ada.wait_for("You are signed in.", "ada ✓", "Change your password")
    ada.kill()

    away = terminal("host", "--code", 1, "-p", port, "--name", "ADA", env=elsewhere())
    other = terminal("join", 1, "-p", port, "--name", "Ada", env=elsewhere())
    third = terminal("-p", port, "--name", "cy")
    away.wait_for("is registered on this server")
    away.press("y")
    answer(away, "Type the password", "babbage")
    answer(away, "Type it again", "lovelace")
    away.wait_for("X ada ✓ (you)")
    other.wait_for("is registered on this server")
    other.press("n")
    answer(other, "Another name", "bob")
    other.wait_for("X ada ✓", "O bob (you)")

    third.wait_for("cy at")
    third.press(UP, ENTER)
    answer(third, "Type your name", "ada")
    answer(third, "Type the password", "lovelace")
    third.wait_for("Resume Tic-tac-toe", "ada ✓")


def test_a_kicked_player_may_return_and_a_banned_one_may_not(server_process, match):
    server = server_process()
    ada, bob = match(server.port)
    for order, name in [("kick", "ada"), ("ban", "bob")]:
        subprocess.run([command("inarow-server"), order, name, "--data", server.data], check=True)
    for client, farewell in [(ada, "Kicked."), (bob, "Banned.")]:
        client.wait_for(farewell)
        client.press(ESCAPE)
        client.wait_for("Resume", farewell)
        client.press(ENTER)
    ada.wait_for("X ada (you)", "Your turn")
    bob.wait_for("Cannot get back to your game.")


def test_a_full_server_says_so(server_process, terminal):
    port = server_process("--max-connections", 1).port
    terminal("host", "-p", port).wait_for("Waiting for an opponent")
    fails_with(terminal("host", "-p", port), "full")

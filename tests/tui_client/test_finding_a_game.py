"""From the home screen to a board, by key and by mouse."""

from tests.tui_client.terminal import DOWN, ENTER, LEFT, RIGHT, take_turns


def test_enter_alone_makes_a_first_move_against_the_computer(terminal, free_port):
    ada = terminal("-p", free_port)
    ada.wait_for("Play the computer")
    ada.press(ENTER, ENTER)
    ada.wait_for("Your turn", "computer (medium)")
    ada.press(ENTER)
    ada.wait_for_match(r"1\.  4  \d")


def test_a_hint_is_given_against_the_computer(terminal):
    ada = terminal("computer", "tictactoe")
    ada.click_on("i hint")
    cell = ada.wait_for_match(r"Hint: (\d) \(exact\)")[1]
    ada.press(ENTER)
    ada.wait_for(f"1.  {cell}")


def test_two_players_share_the_mouse_and_may_type_ahead(terminal, free_port):
    both = terminal("-p", free_port)
    both.click_on("Two players")
    both.click_on("Start")
    both.wait_for("X to move")
    both.click(*both.find("  7  "))
    both.wait_for("O to move", "1.  7")
    both.press("44556", "6")
    both.wait_for("1.  7  4  4  5  5  6", "7.  6")
    assert "hint" not in both.text


def test_a_hosted_room_shows_up_in_an_open_lobby(server_process, terminal):
    port = server_process().port
    ada, bob, eve = (terminal("-p", port, "--name", name) for name in ("ada", "bob", "eve"))
    for visitor in (bob, eve):
        visitor.click_on("Lobby")
        visitor.wait_for("No listed rooms")
    ada.click_on("Host a game")
    ada.press(LEFT, DOWN, LEFT * 6, DOWN, LEFT * 4, ENTER)
    ada.wait_for("The line to connect must be")
    ada.press(DOWN, "hh")
    for line in ("Your side", "Room", "Password"):
        ada.click_on(line)
    ada.click_on("Clock")
    ada.press(LEFT * 2, ENTER, "15 + 10", ENTER)
    ada.wait_for("Choose the room's password")
    ada.press("sesame", ENTER)

    bob.wait_for("3x3 connect 3 with gravity 15+10", "password")
    bob.click_on("Join")
    bob.wait_for("That room has a password")
    bob.press("sesame", ENTER)

    take_turns(bob, ada, "2")
    eve.wait_for("Watch", "bob vs ada")


def test_quick_match_pairs_two_clients(server_process, terminal):
    port = server_process().port
    ada = terminal("-p", port)
    ada.click_on("Quick match")
    ada.press(RIGHT, ENTER)
    ada.wait_for("Looking for an opponent")
    bob = terminal("-p", port)
    bob.wait_for("Quick match")
    bob.press(": QUICK  tictactoe", ENTER)
    for client in (ada, bob):
        client.wait_for("turn", "Tic-tac-toe")


def test_typed_commands_host_join_and_play(server_process, terminal):
    port = server_process().port
    ada, bob = terminal("-p", port, "--name", "ada"), terminal("-p", port)
    ada.wait_for("Play the computer")
    ada.press(":dance", ENTER)
    ada.wait_for("There is no command 'dance'")
    ada.press(":help", ENTER)
    ada.wait_for("join CODE|INVITE", "more")
    ada.press(DOWN * 40)
    ada.wait_for("quit: Quit")
    ada.press("q:host gomoku 482913", ENTER)
    ada.wait_for("Waiting for an opponent")
    ada.press("c")
    assert ada.wait_until(lambda: ada.clipboard) == f"inarow join 482913 -p {port}"
    bob.wait_for("Play the computer")
    bob.press(":join 482 913", ENTER)
    bob.wait_for("ada's turn")
    bob.press(":place a")

    ada.wait_for("Your turn")
    ada.press(":place H8", ENTER, ":say hello", ENTER)

    bob.wait_for("Your turn", "ada: hello", ":place a")
    bob.press("1", ENTER)
    ada.wait_for("h8  a1")


def test_quitting_a_client_that_hosts_other_people_warns_first(match, terminal, free_port):
    host = terminal("host", "-p", free_port)
    host.wait_for("Waiting for an opponent")
    match(free_port)
    host.press("q")
    host.wait_for("This window hosts 1 game")
    host.click_on("y yes")
    assert host.wait_for_exit() == 0


def test_the_theme_and_the_name_are_remembered(terminal, free_port):
    ada = terminal("-p", free_port, "--name", "ada")
    ada.click_on("Theme")
    ada.wait_until(lambda: ada.screen.buffer[2][0].bg == "ffffff", "a white page")
    ada.kill()

    again = terminal("-p", free_port)

    again.wait_for("ada at", "light")
    assert again.screen.buffer[2][0].bg == "ffffff"

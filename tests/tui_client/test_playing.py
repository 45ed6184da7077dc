"""Whole games between real clients."""

import signal

from tests.tui_client.terminal import DOWN, ENTER, ESCAPE, LEFT, RIGHT, UP, pasted, take_turns
from tui_client.keys import Context, bindings_in

ASCII_ONLY = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "NO_COLOR": "1"}


def test_connect_four_is_played_to_a_win_before_a_watcher(server_process, match, terminal):
    port = server_process().port
    ada, bob = match(port, "Connect Four")
    bob.wait_for("Connect Four", "X ada", "O bob (you)", "ada's turn")
    eve = terminal("-p", port, "watch", "12", "34")
    eve.wait_for("Watching", "ada's turn", "q quit")
    assert not [word for word in ("play", "place", "draw", "resign") if word in eve.text]
    eve.press("t", "psst", ENTER)
    eve.wait_for(": psst")

    take_turns(ada, bob, *"4545454")

    ada.wait_for("You win", "4 in a row.")
    bob.wait_for("You lose")
    eve.wait_for("ada wins")
    assert "psst" not in ada.text + bob.text
    ada.press("q")
    assert ada.wait_for_exit() == 0
    assert ada.is_restored


def test_a_refused_move_gives_its_reason_and_play_goes_on_to_a_draw(server_process, match):
    ada, bob = match(server_process().port)
    bob.press("1")
    bob.wait_for("It is not your turn.")
    take_turns(ada, bob, "5")
    bob.press("5")
    bob.wait_for("That cell is taken.")
    bob.press("0")
    bob.wait_for("Choose a cell from 1 to 9.")

    take_turns(bob, ada, *"12846379")

    ada.wait_for("Draw", "The board is full.")
    bob.wait_for("Draw")


def test_gomoku_is_played_by_arrows_on_an_ascii_console(server_process, match):
    ada, bob = match(server_process().port, "gomoku", "--mark", "o", env=ASCII_ONLY)
    ada.wait_for("O ada (you)", "15   .", " 1   .", "n  o")

    take_turns(bob, ada, ENTER, UP + ENTER, *[RIGHT + ENTER] * 6, "jk" + LEFT * 2 + "hh" + ENTER)

    bob.wait_for("You win", "*X**X**X**X**X*", " O  O  O  O ")
    assert bob.output.isascii()


def test_chat_stays_text_and_a_draft_outlives_a_move(server_process, match):
    ada, bob = match(server_process().port)
    bob.press("t", "q 5 é")
    bob.wait_for("> q 5 é")
    ada.press(pasted("1q"), "5")
    bob.wait_for("Your turn", "> q 5 é")
    bob.press("棋", ENTER)
    ada.wait_for("bob: q 5 é棋")

    bob.press("t", "half")
    bob.click_on(" 9 ")
    ada.wait_for("Your turn", "5  9")
    bob.wait_for("> half")


def test_resigning_asks_first(server_process, match):
    ada, bob = match(server_process().port)
    ada.press("r")
    ada.wait_for("Give this game up?")
    ada.press("n")
    take_turns(ada, bob, "5")
    ada.press("R", "y")
    ada.wait_for("You lose", "You resigned.")
    bob.wait_for("You win", "ada resigned.")


def test_the_clock_ticks_with_no_key_pressed(server_process, match):
    _, bob = match(server_process().port, "--clock", "3+2")
    bob.wait_for("Tic-tac-toe 3+2")
    first = bob.wait_for_match(r"ada +(2:\d\d)")[1]
    bob.wait_for_match(rf"ada +(?!{first})2:\d\d")
    bob.wait_for_match(r"bob \(you\) +3:00")


def test_a_large_board_scrolls_and_a_tiny_window_recovers(server_process, match):
    ada, bob = match(server_process().port, "32x32x5")
    assert " af" not in ada.text
    take_turns(ada, bob, RIGHT * 20 + UP * 20 + ENTER)
    bob.wait_for("af32", "ae af")

    bob.resize(30, 8)
    bob.wait_for("too small")
    bob.resize(160, 48)
    bob.wait_for("Your turn", " a  b ", "ae af")


def test_two_terminals_meet_from_the_home_screen(terminal, free_port):
    host, guest = terminal("-p", free_port), terminal("-p", free_port)
    host.wait_for("Host a game")
    host.press("jjj", ENTER, ENTER)
    code = host.wait_for_match(r"Code (\d{6})")[1]
    guest.wait_for("Join a game")
    guest.press(DOWN * 4, ENTER, "1", ENTER)
    guest.wait_for("no such room")
    guest.press(ENTER, f"{code[:3]} {code[3:]}", ENTER)

    take_turns(host, guest, "4", ENTER)

    host.press(ESCAPE)
    host.wait_for("Resume Connect Four", "Your turn")
    host.press(ENTER, "?")
    host.wait_for(*(binding.help for binding in bindings_in(Context.GAME)))
    host.process.send_signal(signal.SIGTERM)
    assert host.wait_for_exit() == 0
    assert host.is_restored


def test_every_box_opens_in_the_smallest_window_and_ctrl_c_restores(match, free_port):
    ada, _ = match(free_port, "gomoku", "--clock", "5", size=(48, 16))
    ada.press("t", "long " * 90)
    ada.wait_for("long long")
    ada.press(ENTER, "?")
    ada.wait_for("In a game")
    ada.press("?", "q")
    ada.wait_for("Your game is not over.")

    ada.process.send_signal(signal.SIGINT)

    assert ada.wait_for_exit() == 0
    assert ada.is_restored

"""Offers, stepping, reviews, files and lists, on the full screen."""

from tests.tui_client.terminal import ENTER, ESCAPE, LEFT, RIGHT, take_turns

WHEEL_UP = 64


def test_a_draw_and_a_rematch_take_one_key_each(server_process, match):
    ada, bob = match(server_process().port)
    ada.press("d")
    bob.wait_for("ada offers a draw.")
    bob.click_on("n decline")
    ada.wait_until(lambda: "offer" not in ada.text)
    bob.wait_until(lambda: "offer" not in bob.text)
    bob.press("d")
    ada.click_on("d accept")
    bob.wait_for("Draw", "Both players agreed.")

    bob.press("a")
    ada.wait_for("bob offers a rematch.")
    ada.press("a")

    bob.wait_for("X bob (you)", "0.5 - 0.5")
    take_turns(bob, ada, *"14253")
    ada.wait_for("You lose", "1.5 - 0.5")


def test_a_watcher_who_has_stepped_back_stays_there(server_process, match, terminal):
    port = server_process().port
    ada, bob = match(port)
    eve = terminal("watch", 1234, "-p", port)
    take_turns(ada, bob, *"123")
    eve.wait_for("1  2  3")
    eve.press(LEFT)
    eve.click(9, 9, WHEEL_UP)
    eve.wait_for("Move 1 of 3")

    take_turns(bob, ada, "5")

    eve.wait_for("Move 1 of 4")
    eve.click_on("3  5")
    eve.wait_for("Move 3 of 4")
    eve.press(">")
    eve.wait_until(lambda: " of 4" not in eve.text)


def test_a_game_is_reviewed_exported_and_replayed(terminal, free_port, tmp_path):
    both = terminal("two", "-p", free_port, "--name", "ada", cwd=tmp_path)
    both.wait_for("X to move")
    both.press("5219374")
    both.wait_for("7.  4")
    both.press("86")
    both.wait_for("wins")

    both.press("v")
    both.wait_for("(exact)", "Move 2: O's 2 threw away a draw")
    assert b"The game is over" not in both.output, "the 6 came after the winning move"
    both.press("e")
    both.wait_for("Saved as")

    (saved,) = tmp_path.glob("*.json")
    replay = terminal("replay", saved)
    replay.wait_for("Replay", "wins")
    replay.press("<", RIGHT)
    replay.wait_for("Move 1 of")
    both.press(ESCAPE)
    both.click_on("History")
    both.wait_for("Your games")
    both.click_on("friend")
    both.wait_for("Replay")
    both.press(ESCAPE)
    both.wait_for("Your games")


def test_a_rated_game_reaches_the_leaderboard(server_process, match):
    ada, bob = match(server_process().port)
    for player in (ada, bob):
        player.press(":register", ENTER)
        for question, reply in [("name to", ""), ("Choose a", "lovelace"), ("once", "lovelace")]:
            player.wait_for(question)
            player.press(reply, ENTER)
        player.wait_for("You are signed in")
    ada.press("ry")
    for player in (ada, bob):
        player.wait_for("resigned")
        player.press("a")
    take_turns(bob, ada, *"14253")
    ada.wait_for("rated")

    ada.press(ESCAPE)
    ada.click_on("Leaderboard")
    ada.wait_for("No rated games")
    ada.click_on("Tic-tac-toe")

    ada.wait_for_match(r"1 +bob .*\n.* 2 +ada ")

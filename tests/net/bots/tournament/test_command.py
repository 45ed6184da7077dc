import csv
import signal
import subprocess
import sys
import time

import pytest

from net import game_files
from tests.net.bots.contests import CRASH, FIRST, LAST, RANDOM, games_in, run, write_bots


@pytest.fixture
def bots(tmp_path):
    write_bots(tmp_path / "bots", {"ada": FIRST, "bob": LAST})
    return tmp_path / "bots"


@pytest.fixture
def out(bots):
    return bots / "results"


def tournament(bots, out, *flags, status=0):
    return run("tournament", bots, "--out", out, "--jobs=1", *flags, status=status)


def table(out):
    with (out / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def ids(out):
    return [game["game_id"] for game in games_in(out / "games.jsonl")]


def test_a_folder_becomes_standings_and_games(bots, out):
    typo = FIRST.replace("choose", "chose")
    write_bots(bots, {"=1+1": RANDOM, "[bold]\x1bx": CRASH, "typo": typo, "utils": "X = 1\n"})
    output = tournament(bots, out)
    listing, _, results = output.partition("12 of 12 games to play")
    assert "Entrants (4)" in listing
    assert "Skipped (2)" in listing
    assert "chose_move" in listing
    assert "[bold]x" in results
    assert "\x1b" not in output

    rows = table(out)
    assert set(rows) == {"ada", "bob", "'=1+1", "[bold]x"}
    assert sum(float(row["points"]) for row in rows.values()) == 12
    assert [rows["[bold]x"][key] for key in ("rank", "losses", "forfeits")] == ["4", "6", "6"]
    assert all(game_files.load(out / "games.jsonl", n).is_finished for n in range(1, 13))
    assert "a private matter" in (out / "logs/[bold]x.log").read_text()
    for public in filter(lambda path: path.is_file(), out.iterdir()):
        assert "a private matter" not in public.read_text()
        assert str(bots) not in public.read_text()


def test_only_the_games_of_a_bot_that_came_or_changed_are_played(bots, out):
    tournament(bots, out)
    between_two = ids(out)
    (cat,) = write_bots(bots, {"cat": RANDOM})
    output = tournament(bots, out)
    assert "4 of 6 games to play" in output
    assert "Skipped" not in output
    among_three = ids(out)

    cat.write_text(FIRST)
    assert "4 of 6 games to play" in tournament(bots, out)
    assert [each for each in ids(out) if each in among_three] == between_two

    cat.unlink()
    assert "0 of 2 games to play" in tournament(bots, out)
    assert (ids(out), set(table(out))) == (between_two, {"ada", "bob"})

    cat.write_text(RANDOM)
    assert "0 of 6 games to play" in tournament(bots, out)
    assert ids(out) == among_three


def test_other_settings_and_damage_are_refused_and_nothing_is_lost(bots, out):
    tournament(bots, out, "--move-time=5")
    before = {path: path.read_bytes() for path in out.iterdir() if path.is_file()}
    assert "played with --move-time 5, not unset" in tournament(bots, out, status=1)
    assert {path: path.read_bytes() for path in before} == before

    games = out / "games.jsonl"
    games.write_bytes(b"\xef\xbb\xbf" + before[games].replace(b"\n", b"\r\n\r\n"))
    assert "0 of 2 games" in tournament(bots, out, "--move-time=5.0")
    games.write_bytes(b"{}\n" + before[games])
    assert "Line 1 of" in tournament(bots, out, "--move-time=5", status=1)


def test_results_go_nowhere_that_they_would_do_harm(bots, tmp_path):
    assert "a folder of their own" in tournament(bots, bots, status=2)
    write_bots(bots / "cat", {"main": FIRST})
    assert "within the bot cat" in tournament(bots, bots / "cat/results", status=2)
    (tmp_path / "index.html").write_text("mine")
    assert "would be overwritten" in tournament(bots, tmp_path, status=1)
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_it_goes_on_after_being_stopped(bots, out, how):
    stalls = (
        "import os, time\n"
        "def choose_move(game):\n"
        "    while game.turn == 'X' and not os.path.exists('.go'):\n"
        "        open('.stalled', 'w').close()\n"
        "        time.sleep(0.01)\n"
        "    return game.legal_moves[0]\n"
    )
    write_bots(bots, {"bob": stalls})
    # A shell's background job inherits an ignored SIGINT.
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from net.bots.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "tournament", bots, "--out", out, "--jobs=1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as first:
        try:
            while not (bots / ".stalled").exists():
                assert first.poll() is None
                time.sleep(0.01)
            assert "Another tournament" in tournament(bots, out, status=1)
        finally:
            first.send_signal(how)
        said = first.stdout.read()
    assert b"Traceback" not in said
    assert not (out / "standings.csv").exists()
    if how == signal.SIGINT:
        assert (first.returncode, b"1 games to go" in said) == (130, True)
        assert "Unfinished" in (out / "index.html").read_text()

    (kept,) = ids(out)
    with (out / "games.jsonl").open("ab") as games:
        games.write('{"type":"game","game_id":"é'.encode()[:-1])
    (bots / ".go").touch()
    assert "1 of 2 games to play" in tournament(bots, out)
    assert (ids(out)[0], len(ids(out))) == (kept, 2)
    assert "Unfinished" not in (out / "index.html").read_text()

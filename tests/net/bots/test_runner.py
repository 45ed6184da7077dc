import asyncio
import fcntl
import shlex
import shutil
import subprocess
import sys
from textwrap import dedent

import pytest

from game_core import CONNECT4, GOMOKU, Game, Mark, Rules
from net.bots.entrants import identify
from net.bots.runner import Bot, Forfeit, Limits
from tests.harness import ROOT, command, eventually

START = Game.new(CONNECT4)
PATIENT = {"move_time": 30, "startup_time": 30}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my bots").mkdir()
    return tmp_path / "my bots"


@pytest.fixture
async def make_bot(folder, tmp_path):
    bots = []

    def make(source, name="a bot.py", **limits):
        (folder / name).write_text(dedent(source))
        bots.append(Bot(identify(str(folder / name)), Limits(**PATIENT | limits), tmp_path / "log"))
        return bots[-1]

    yield make
    for bot in bots:
        await bot.close()


async def first_move(bot, game=START):
    await bot.start_game(game.rules, game.turn, 1)
    return await bot.choose(game)


async def forfeit_of(bot, game=START):
    with pytest.raises(Forfeit) as caught:
        await first_move(bot, game)
    return caught.value


async def test_a_python_bot_returns_a_cell_or_a_column_and_may_print(make_bot, tmp_path, folder):
    (folder / "random.py").write_text("raise SystemExit")
    (folder / "net.py").write_text("MOVES = [39, 4]")
    bot = make_bot(
        "\ufeffimport os, random\r\nfrom net import MOVES\r\ndef choose_move(game, time_left):\r\n"
        "    print('\\x1b[2Jleft', time_left); os.write(1, b'raw'); return MOVES[game.ply]\r\n"
    )
    assert await first_move(bot) == 39
    assert await bot.choose(START.drop(4), clock_seconds=10) == 32
    await bot.close()
    log = (tmp_path / "log").read_text()
    assert "[2Jleft 30.0\n" in log
    assert "left 0.5\n" in log
    assert "\x1b" not in log
    assert len(list(folder.iterdir())) == 3


@pytest.mark.parametrize("signature", ["choose_move(game, depth=0)", "agent(obs, config, depth=0)"])
async def test_globals_last_for_one_game(make_bot, folder, signature):
    (folder / "helper.py").write_text("calls = []")
    source = f"""
        import helper
        calls = []
        def {signature}:
            calls.append(1), helper.calls.append(1)
            return len(calls) + len(helper.calls) + depth
    """
    bot = make_bot(source)
    first = await first_move(bot)
    assert await bot.choose(START) == first + 2
    await bot.end_game()
    assert await first_move(bot) == first


async def test_a_kaggle_agent_sees_what_it_would_on_kaggle(make_bot, monkeypatch):
    monkeypatch.setenv("A_SECRET", "1")
    source = """
        import os
        assert __name__ == "builtins" and "__file__" not in globals()
        assert "A_SECRET" not in os.environ
        def agent(): raise AssertionError
        def last(obs, config):
            assert obs.board[38] == 1 and sum(obs["board"]) == 1
            assert (obs.mark, obs.get("step"), dict(obs)["remainingOverageTime"]) == (2, 1, 60)
            assert (config.columns, config.rows, config.inarow) == (7, 6, 4)
            assert config.timeout == config.actTimeout == 2 and config["__raw_path__"]
            class Int64:
                def __index__(self): return 0
            return Int64()
        def agent(): raise AssertionError
    """
    bot = make_bot(source, move_time=None)
    assert await first_move(bot, START.drop(4)) == 36
    assert list(bot.notes) == [
        "plays with last, the last function in the file",
        "returns Int64, which Kaggle refuses: use int()",
    ]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return -1", "returned -1, which is off the board"),
        ("return 7", "returned 7, which is off the board"),
        ("return 0", "returned 0, which is a full column"),
        ("return '3'", "returned '3', not an integer"),
        ("return True", "returned True, not an integer"),
        ("return 3.0", "returned 3.0, not an integer"),
        ("return os.getcwd()", "returned a str, not an integer"),
        ("pass", "returned nothing"),
        ("open(os.getcwd() + '/x')", "raised FileNotFoundError"),
        ("input()", "raised EOFError"),
        ("import kaggle_envs", "needs the module kaggle_envs, which is not installed"),
        ("os._exit(3)", "exited with status 3"),
        ("os.abort()", "crashed with SIGABRT"),
        ("for _ in range(3000): print('x' * 999)", "printed more than 1024 KB in one move"),
        pytest.param("bytearray(300 * 2**20)", "ran out of memory", marks=linux_only),
    ],
)
async def test_a_broken_move_forfeits(make_bot, body, reason):
    bot = make_bot(f"import os\ndef agent():\n    {body}", memory_mb=200)
    full_column = Game.new(CONNECT4, range(36, 0, -7))
    assert (await forfeit_of(bot, full_column)).reason == reason


async def test_the_report_reproduces_a_fault_that_needs_earlier_moves(make_bot, tmp_path):
    source = """
        import random
        drawn = []
        def choose_move(game):
            drawn.append(random.random())
            assert len(drawn) < 3, drawn
            return 1
    """
    bot, game = make_bot(source), START.drop(5).drop(6).drop(7)
    await bot.start_game(CONNECT4, Mark.O, 77)
    for _ in range(2):
        game = game.play(await bot.choose(game)).drop(2)
    with pytest.raises(Forfeit) as caught:
        await bot.choose(game)
    report = caught.value.report
    assert str(game) in report
    assert report in (tmp_path / "log").read_text()
    name, *arguments = shlex.split(report.splitlines()[-1])
    again = subprocess.run([command(name), *arguments], capture_output=True, text=True)
    (error,) = [line for line in report.splitlines() if line.startswith("AssertionError: [0.")]
    assert (again.returncode, error in again.stdout) == (1, True)
    assert await first_move(bot) == 36


async def test_loading_has_its_own_allowance(make_bot):
    source = "import time\ntime.sleep(60)\ndef choose_move(game): ..."
    forfeit = await forfeit_of(make_bot(source, startup_time=0.2))
    assert forfeit.reason == "was not ready within 0.2 s"


PARENT = """
import fcntl, subprocess, time
lock = open("lock")
fcntl.flock(lock, fcntl.LOCK_EX)
for is_apart in (False, True):
    subprocess.Popen(["sleep", "60"], stdin=lock, start_new_session=is_apart)
open("started", "w").close()
def choose_move(game): time.sleep(60)
"""


def are_all_gone(folder):
    """The bot and its children share one lock, which outlives any but the last of them."""
    with (folder / "lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


@linux_only
async def test_a_bot_that_hangs_goes_with_its_children(make_bot, folder):
    (folder / "lock").touch()
    bot = make_bot(PARENT, move_time=0.1)
    await bot.start_game(CONNECT4, Mark.X, 1)
    assert not are_all_gone(folder)
    with pytest.raises(Forfeit, match=r"did not move within 0\.1 s"):
        await bot.choose(START)
    await eventually(lambda: are_all_gone(folder))


@linux_only
async def test_bots_do_not_outlive_a_killed_runner(folder):
    (folder / "lock").touch()
    (folder / "a.py").write_text(PARENT)
    arguments = [command("inarow-bot"), "check", folder / "a.py"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as runner:
        await eventually((folder / "started").exists)
        assert not are_all_gone(folder)
        runner.kill()
    await eventually(lambda: are_all_gone(folder))


async def test_a_cancelled_move_never_answers_the_next_game(make_bot):
    bot = make_bot("import time\ndef choose_move(game): time.sleep(60 * game.ply); return 1")
    await bot.start_game(CONNECT4, Mark.O, 1)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(bot.choose(START.drop(1)), 0.05)
    assert await first_move(bot) == 36


async def test_a_wrapper_runs_the_bot(make_bot):
    source = "import os\ndef choose_move(game): return int(os.environ['COLUMN'])"
    wrap = """sh -c 'echo wrapped; COLUMN=7 "$@"' sh"""
    assert await first_move(make_bot(source, wrap=wrap)) == 42


BRAIN = r"""
import sys
def say(text): sys.stdout.write(text + ENDING)
moves = iter(["3,1", "SUGGEST 4,1", "3,1"])
for line in sys.stdin.buffer:
    print("heard", repr(line), file=sys.stderr)
    word, _, rest = line.decode().strip().partition(" ")
    if word.endswith("START"): say("MESSAGE hi"), say(""), say("OK - ready")
    if word == "INFO": say("DEBUG 1,1")
    if word == "DONE": say(". X O"), say("x" * 100_000)
    if word in ("BEGIN", "TURN", "DONE"): say(next(moves))
    if word == "PLAY": say(rest)
    if word == "END": break
"""


def heard(tmp_path):
    lines = (tmp_path / "log").read_text().partition("===")[0].splitlines()
    return [line.removeprefix("heard b'")[:-1] for line in lines if line.startswith("heard")]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
async def test_a_brain_plays_with_a_new_process_each_game(make_bot, tmp_path, ending):
    bot = make_bot(f"ENDING = {ending!r}\n{BRAIN}", "pbrain-a.py", gomocup_no_info=True)
    assert await first_move(bot, Game.new(GOMOKU)) == 19
    assert await bot.choose(Game.new(GOMOKU, [19, 2])) == 20
    await bot.end_game()
    assert await first_move(bot, Game.new(GOMOKU, [1, 16, 3])) == 19
    with pytest.raises(Forfeit, match="answered 4,1, which is taken"):
        await bot.choose(Game.new(GOMOKU, [1, 16, 3, 19, 20]))
    assert "".join(heard(tmp_path)) == (
        r"START 15\nBEGIN\nTURN 1,0\nPLAY 4,1\nEND\n"
        r"START 15\nBOARD\n0,0,2\n0,1,1\n2,0,2\nDONE\nTURN 4,1\nPLAY 4,1\n"
    )


async def test_a_brain_is_told_its_limits_and_the_boards_shape(make_bot, tmp_path):
    bot = make_bot(f"ENDING = '\\n'\n{BRAIN}", "pbrain-a.py", gomocup_crlf=True)
    assert await first_move(bot, Game.new(Rules(9, 7, 5, False))) == 13
    await bot.end_game()
    assert {r"RECTSTART 9,7\r\n", r"INFO timeout_turn 27000\r\n"} < set(heard(tmp_path))


@pytest.mark.parametrize(
    ("name", "script", "rules", "reason"),
    [
        ("pbrain-a", "read x; echo ERROR size", GOMOKU, "refused a 15x15 board"),
        ("pbrain-a", "read x; echo OK; read x", GOMOKU, "exited with status 0"),
        ("pbrain-a", "", CONNECT4, "plays only five in a row"),
        ("a", "$HELLO; read x; echo banana", CONNECT4, "no JSON object"),
        ("a", """$HELLO; read x; echo '{"cell":"4"}'""", CONNECT4, "sent a bad line"),
        ("a", """$HELLO; read x; echo '{"column":8}'""", CONNECT4, "column 8, which is off"),
        ("a", """$HELLO; read x; echo '{"cell":1}'""", CONNECT4, "nothing under it"),
        ("a", "yes | head -c 3000000", CONNECT4, "printed more than 1024 KB"),
        ("a", "no-such-program", CONNECT4, "could not be started"),
    ],
)
async def test_a_broken_program_forfeits(make_bot, name, script, rules, reason):
    bot = make_bot(f"""#!/bin/sh\r\nHELLO='echo {{"type":"hello"}}'\n{script}\n""", name)
    assert reason in (await forfeit_of(bot, Game.new(rules))).reason


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
async def test_the_javascript_example_plays_game_after_game():
    async with Bot(identify(str(ROOT / "examples" / "stdio_bot.js")), Limits(**PATIENT)) as bot:
        assert await first_move(bot) == 39
        await bot.end_game()
        assert await first_move(bot, Game.new(GOMOKU)) == 113

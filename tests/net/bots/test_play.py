import asyncio
import signal
import subprocess

import pytest
from click.testing import CliRunner

from game_core import TICTACTOE
from net.bots.cli import main
from net.client import Address, Client
from tests.harness import command


@pytest.fixture
def starter(tmp_path):
    path = tmp_path / "my bot.py"
    assert CliRunner().invoke(main, ["new", str(path)]).exit_code == 0
    return path


@pytest.fixture
async def play():
    started = []

    async def start(*arguments):
        arguments = [command("inarow-bot"), "play", *map(str, arguments)]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        started.append(await asyncio.create_subprocess_exec(*arguments, **output))
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def ending_of(process):
    output = (await process.communicate())[0].decode()
    assert "Traceback" not in output or "forfeits" in output
    return process.returncode, output


async def line_with(process, text):
    async for line in process.stdout:
        if text in line.decode():
            return line.decode()
    raise AssertionError(f"it never said {text}")


async def play_out(remote):
    async for game in remote.turns():
        await remote.play(game.legal_moves[0])


def test_new_never_overwrites_and_check_goes_on_after_a_failure(starter, tmp_path):
    assert "File exists" in CliRunner().invoke(main, ["new", str(starter)]).output
    stuck = tmp_path / "stuck.py"
    stuck.write_text("def agent(obs):\n    print('thinking')\n    return 0")
    result = CliRunner().invoke(main, ["check", str(stuck), "missing.py", str(starter)])
    assert result.exit_code == 1
    for text in ("plays with agent", "a full column", "thinking", "Slowest move", "1 of 3 passed"):
        assert text in result.output
    result = CliRunner().invoke(main, ["check", str(starter), "--position", "11 2,2 33"])
    assert "It plays 4." in result.output


async def test_a_hosting_bot_outlasts_the_server_and_its_own_death(server_process, starter, play):
    server = server_process()
    arguments = (
        starter,
        "-p",
        server.port,
        "--game",
        "tictactoe",
        "--mark",
        "o",
        "--password",
        "x",
    )
    bot = await play(*arguments)
    code = (await line_with(bot, "Code:")).split()[-1]
    async with Client(Address(port=server.port), name="ada") as ada:
        remote = await ada.join(code, password="x")
        assert (remote.players["O"].name, remote.players["O"].bot) == ("my bot", True)
        server.kill()
        server.start()
        await remote.play(1)
        await remote.wait_until(lambda: remote.is_my_turn)
        bot.kill()
        await bot.wait()
        bot = await play(*arguments)
        await play_out(remote)
    status, output = await ending_of(bot)
    assert (status, "as O against ada" in output) == (0, True)


async def test_a_bot_that_forfeits_resigns_and_keeps_its_traceback(server, tmp_path, play):
    (tmp_path / "bad.py").write_text("def choose_move(game): return 1 / 0")
    events = []
    async with Client(server.local_address, on_event=events.append) as ada:
        remote = await ada.create(TICTACTOE, mark="O")
        status, output = await ending_of(await play(tmp_path / "bad.py", remote.invite))
        assert (await remote.finished()).winner == "O"
    assert (status, "return 1 / 0" in output) == (1, True)
    said = [event.text for event in events if hasattr(event, "text")]
    assert said == ["The bot raised ZeroDivisionError, and forfeits."]


async def test_quick_match_plays_several_games_at_once(server, starter, play):
    quick = (starter, "-p", server.port, "--quick", "--game", "tictactoe")
    bot = await play(*quick, "--games", 3)
    async with Client(server.local_address) as ada:
        games = []
        for _ in range(3):
            games.append(remote := await ada.quick_match(TICTACTOE))
            await remote.wait_until(lambda: games[-1].has_started)
        await asyncio.gather(*map(play_out, games))
        status, output = await ending_of(bot)
        assert (status, output.count(" against ")) == (0, 3)
        assert not (await ada.lobby()).rooms


async def test_ctrl_c_closes_a_waiting_room(server, starter, play):
    bot = await play(starter, "-p", server.port)
    game_id = (await line_with(bot, "Invite:")).strip().rpartition("/")[2]
    bot.send_signal(signal.SIGINT)
    await ending_of(bot)
    async with Client(server.local_address) as ada:
        assert (await ada.get(game_id)).outcome is not None


async def test_it_says_what_a_server_needs(start_server, starter, play, monkeypatch, tmp_path):
    server = await start_server(tls=True, password="sesame")
    _, output = await ending_of(await play(starter, "-p", server.port))
    pinned = output.split()[-1]
    assert pinned.startswith("tls://")
    assert "INAROW_SERVER_PASSWORD" in (await ending_of(await play(starter, "-i", pinned)))[1]
    monkeypatch.setenv("INAROW_SERVER_PASSWORD", "sesame")
    monkeypatch.setenv("INAROW_ACCOUNT_PASSWORD", "secret")
    for machine in ("first", "second"):
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / machine))
        await line_with(await play(starter, "-i", pinned), "my bot is waiting")


def test_a_person_plays_a_bot_across_two_runs_and_a_rematch(tmp_path):
    (tmp_path / "a.py").write_text("def agent(obs): return 0 if obs.step < 5 else None")

    def run(script):
        arguments = [command("inarow"), "computer", "--bot", tmp_path / "a.py"]
        return subprocess.run(arguments, input=script, capture_output=True, text=True).stdout

    assert "a (O) plays 1." in run("4\nwait\n")
    output = run("4\ndraw\n4\nwait\nrematch\n7\nwait\n")
    assert "a returned nothing. See " in output
    assert "a (X) plays 1." in output

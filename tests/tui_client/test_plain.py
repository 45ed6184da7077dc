"""`inarow` with pipes at both ends, and `inarow --plain` on a terminal."""

import asyncio
import json
import os
import subprocess

import pytest

from tests.harness import PATIENCE_SECONDS
from tests.tui_client.terminal import COMMAND, ENTER


class Piped:
    def __init__(self, process):
        self.process, self.output = process, ""

    async def wait_for(self, text):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while text not in self.output:
                line = await self.process.stdout.readline()
                assert line, self.output
                self.output += line.decode()

    async def finish(self, script="", status=0):
        rest, _ = await asyncio.wait_for(
            self.process.communicate(script.encode()), PATIENCE_SECONDS
        )
        self.output += rest.decode()
        assert self.process.returncode == status, self.output
        assert "\x1b" not in self.output
        assert "Traceback" not in self.output
        return self.output


@pytest.fixture
async def piped(tmp_path):
    started = []

    async def start(*arguments, script=""):
        process = await asyncio.create_subprocess_exec(
            COMMAND,
            *map(str, arguments),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=tmp_path,
            env={k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"},
        )
        started.append(process)
        process.stdin.write(script.encode())
        await process.stdin.drain()
        return Piped(process)

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def test_two_scripts_play_a_game_and_its_rematch_with_no_server(piped, free_port):
    first = "\ufeff HOST  482 913\r\n\r\nPlace 1\r\n2\r\nc3\r\nrematch\r\n4\r\n5\r\n"
    ada = await piped("-p", free_port, "--name", "ada", script=first)
    await ada.wait_for("The code is 482913.")
    second = "join 482 913\nsay Good \x1b[2Jluck\n4\n5\nwait\nrematch\n1\n2\n3"
    bob = await piped("-p", free_port, "--name", "bob")
    ada_saw, bob_saw = await asyncio.gather(ada.finish("\n"), bob.finish(second))
    assert "bob (O) says: Good [2Jluck" in ada_saw
    assert ada_saw.count("ada (X) plays 3.") == 1
    assert "You win. 3 in a row." in ada_saw
    assert "The score is bob 1, ada 1." in bob_saw
    assert "Error" not in ada_saw + bob_saw
    later = await (await piped("-p", free_port)).finish("history\nname Ada L\n")
    assert "Against: bob; Result: won; Moves: 5" in later
    assert "Your name is Ada L." in later


async def test_a_game_against_the_computer_outlasts_the_client(piped, free_port, tmp_path):
    arguments = ("computer", "--level", "PERFECT", "-p", free_port)
    before = await (await piped(*arguments)).finish("5\nhint\n")
    assert "computer (perfect) (O) plays" in before
    assert "(exact). It holds the draw." in before
    script = "resign\nexport\nexport moves a.txt\nexport a.txt\nhistory\nopen 1\nback\nreview\n"
    after = await (await piped(*arguments)).finish(script)
    assert "Error: a.txt already exists." in after
    assert "Against: computer (perfect); Result: lost; Moves: 2" in after
    assert "Move 1 of 2" in after
    assert "No mistakes (exact)." in after

    (saved,) = tmp_path.glob("*.json")
    record = json.loads(saved.read_text())
    assert "code" not in record
    replays = [await piped("replay", s) for s in (saved, "a.txt", record["game_id"])]
    shown = await asyncio.gather(*(replay.finish("first\nnext\nplace 1\n") for replay in replays))
    assert len(set(shown)) == 1
    assert "computer (perfect) wins." in shown[0]
    assert "Error: You have no seat in this game." in shown[0]


async def test_a_refused_level_ends_the_command_with_its_reason(piped):
    client = await piped("computer", "gomoku", "--level", "perfect")
    assert "Choose the level hard." in await client.finish("\n", status=1)


async def test_a_remembered_server_that_is_down_does_not_block_offline_play(piped, server):
    await (await piped("-i", f"localhost:{server.port}", "--name", "ada")).finish("lobby\n")
    await server.stop()
    script = "server\nname\nlobby\ntwo gomoku\nH 8\nplace i9\nserver local\nchess\n"
    output = await (await piped()).finish(script)
    assert f"Your server is localhost:{server.port}." in output
    assert "Your name is ada." in output
    assert "or the command `server local`" in output
    assert "ada (X) plays h8." in output
    assert "friend (O) plays i9." in output
    assert "Your server is 127.0.0.1" in output
    assert "Error: There is no command 'chess'." in output


def test_a_terminal_does_not_show_passwords(terminal, server_process):
    client = terminal("--plain", "-p", server_process().port)
    for answer, question in [
        ("register", "name to reserve"),
        ("ada", "Choose a password"),
        ("swordfish", "once more"),
        ("swordfish", "signed in as ada"),
        ("quit", "quit"),
    ]:
        client.press(answer, ENTER)
        client.wait_for(question)
    assert client.wait_for_exit() == 0
    assert b"swordfish" not in client.output
    assert b"\x1b" not in client.output

import re
import subprocess
import sys

import pytest

from tests.harness import ROOT


def run_random_bot(*arguments):
    # -S leaves out site-packages, so only the standard library can be imported.
    command = [sys.executable, "-S", ROOT / "examples" / "random_bot.py", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("flags", [[], ["--tls"]])
def test_two_standard_library_bots_finish_a_game(server_process, flags):
    url = server_process(*flags).url
    with run_random_bot(url) as host:
        game_id = host.stdout.readline().split()[-1]
        with run_random_bot(f"{url}/{game_id}") as guest:
            results = [bot.stdout.read().splitlines()[-1] for bot in (host, guest)]
    assert (host.returncode, guest.returncode) == (0, 0)
    assert results[0] == results[1]
    assert re.fullmatch("Winner: (X|O|nobody)", results[0])


def test_the_standard_library_bot_checks_the_fingerprint(server_process):
    server = server_process("--tls", "--log-level", "debug")
    with run_random_bot(f"tls://{'0' * 32}@127.0.0.1:{server.port}") as bot:
        assert bot.stdout.read() == ""
    assert bot.returncode == 1
    assert "opening" not in server.log


def test_the_library_pages_examples_run(server_process):
    page = (ROOT / "docs" / "library.md").read_text().replace("7654", str(server_process().port))
    examples = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python")
    for code, output in examples:
        assert subprocess.check_output([sys.executable, "-c", code], text=True) == output

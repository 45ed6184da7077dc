import re
import subprocess
import sys

from tests.harness import ROOT


def run_random_bot(*arguments):
    # -S leaves out site-packages, so only the standard library can be imported.
    command = [sys.executable, "-S", ROOT / "examples" / "random_bot.py", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_two_standard_library_bots_finish_a_game(server_process):
    port = server_process().port
    with run_random_bot(port) as host:
        code = host.stdout.readline().split()[-1]
        with run_random_bot(port, code) as guest:
            results = [bot.stdout.read().splitlines()[-1] for bot in (host, guest)]
    assert (host.returncode, guest.returncode) == (0, 0)
    assert results[0] == results[1]
    assert re.fullmatch("Winner: (X|O|nobody)", results[0])


def test_the_library_pages_examples_run(server_process):
    page = (ROOT / "docs" / "library.md").read_text().replace("7654", str(server_process().port))
    examples = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python")
    for code, output in examples:
        assert subprocess.check_output([sys.executable, "-c", code], text=True) == output

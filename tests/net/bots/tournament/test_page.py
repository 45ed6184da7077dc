import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.net.bots.contests import CRASH, FIRST, games_in, run, write_bots

NAME = "<img src=x onerror=alert(1)><!--<script>\"'&amp;"
VISITOR = """
const text = (query) => [...document.querySelectorAll(query)].map((node) => node.textContent);
const board = () => [...byId("board").children].map((cell) => cell.className[0] ?? ".").join("");
addEventListener("hashchange", () => {
  const seen = {names: text("#standings tbody .name"), players: text("#players bdi")};
  Object.assign(seen, {result: text("#result"), listed: text("#games b"), end: board()});
  byId("back").click();
  seen.back = board();
  dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
  seen.forward = board();
  seen.injected = document.querySelectorAll("img").length;
  seen.fetched = performance.getEntriesByType("resource").length;
  document.body.replaceChildren(element("output", {}, JSON.stringify(seen)));
});
document.querySelector("#cross tbody a").click();
"""


@pytest.fixture
def visit(tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        assert os.environ.get("TESTS_MAY_SKIP") != "no", "chromium is not on PATH"
        pytest.skip("chromium is not on PATH")

    def open_page(page, script):
        text = page.read_text()
        nonce = re.search(r'<script nonce="(\w+)"', text)[1]
        copy = tmp_path / "visited.html"
        copy.write_text(
            text.replace("</body>", f'<script nonce="{nonce}">{script}</script></body>')
        )
        flags = [
            *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
            *("--disable-background-networking", "--disable-component-update"),
            *("--virtual-time-budget=5000", "--dump-dom", f"--user-data-dir={tmp_path}/profile"),
            *["--no-sandbox"] * (os.geteuid() == 0),
        ]
        shown = subprocess.run([chromium, *flags, copy.as_uri()], capture_output=True, text=True)
        seen = re.search("<output>(.*)</output>", shown.stdout)
        assert seen, shown.stderr
        return json.loads(html.unescape(seen[1]))

    return open_page


def test_a_score_leads_to_its_replay_and_names_stay_text(tmp_path, visit):
    write_bots(tmp_path / "bots", {NAME: FIRST, "bad": CRASH})
    run("tournament", tmp_path / "bots", "--out", tmp_path / "out", "--jobs=1")
    game = games_in(tmp_path / "out/games.jsonl")[0]
    last = game["moves"][-1]["cell"]
    assert visit(tmp_path / "out/index.html", VISITOR) == {
        "names": [NAME, "bad"],
        "players": [NAME, "bad"],
        "result": [f"{NAME} won. bad forfeited: raised ValueError"],
        "listed": ["Won", "Won"],
        "end": game["board"],
        "back": game["board"][: last - 1] + "." + game["board"][last:],
        "forward": game["board"],
        "injected": 0,
        "fetched": 0,
    }

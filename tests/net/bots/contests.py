"""Small bots, and ways to set them against each other."""

import json

from click.testing import CliRunner

from net.bots.cli import main

FIRST = "def choose_move(game):\n    return game.legal_moves[0]\n"
LAST = "def choose_move(game):\n    return game.legal_moves[-1]\n"
RANDOM = "import random\ndef choose_move(game):\n    return random.choice(game.legal_moves)\n"
CRASH = "def choose_move(game):\n    raise ValueError('a private matter')\n"


def write_bots(folder, bots):
    folder.mkdir(exist_ok=True)
    for name, source in bots.items():
        (folder / f"{name}.py").write_text(source)
    return [folder / f"{name}.py" for name in bots]


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def games_in(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]

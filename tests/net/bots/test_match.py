import asyncio

import pytest

from game_core import TICTACTOE, Game, Mark
from net import game_files
from net.bots.arena import Arena
from net.bots.entrants import identify
from net.bots.limits import Limits
from net.bots.refereeing import Contender, both_ways
from net.client import Client
from tests.net.bots.contests import CRASH, FIRST, LAST, RANDOM, games_in, run, write_bots


def test_the_better_bot_is_found_from_paired_openings(tmp_path):
    (bot,) = write_bots(tmp_path, {"first": FIRST})
    saved = tmp_path / "games.jsonl"
    output = run("match", bot, "computer:medium", "--game=tictactoe", "--games=39", "--save", saved)
    assert "Verdict:  first is worse than computer:medium." in output
    games = sorted(games_in(saved), key=lambda game: game["round"])
    assert len(games) == 40
    for one, other in zip(games[::2], games[1::2], strict=True):
        assert one["moves"][:2] == other["moves"][:2]
        assert one["players"]["X"] == other["players"]["O"]
    assert game_files.load(saved, 40).is_finished
    assert "already exists" in run("match", bot, bot, "--save", saved, status=2)


def test_one_game_repeated_gives_no_verdict(tmp_path):
    (bot,) = write_bots(tmp_path, {"first": FIRST})
    middle = "def choose_move(game):\n    return min(game.legal_moves, key=lambda c: abs(c - 5))\n"
    (other,) = write_bots(tmp_path, {"middle": middle})
    output = run("match", other, bot, "--game=tictactoe", "--opening=0", "--games=40")
    assert "Repeats:  19 of 20" in output
    assert "cannot tell yet. Try a longer --opening." in output


def test_a_bot_can_play_itself(tmp_path):
    (bot,) = write_bots(tmp_path, {"dice": RANDOM})
    output = run("match", bot, bot, "--games=6", "--jobs=1")
    assert "dice (A) against dice (B)" in output
    assert "The two made the same moves in every game." in output


def test_a_forfeit_is_explained_once(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    output = run("match", *write_bots(tmp_path, {"ok": FIRST, "bad": CRASH}), "--games=2")
    assert output.count("ValueError: a private matter") == 1
    assert "Forfeits: 2 by bad" in output


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--game=chess"], "The games with names are"),
        (["--game=tictactoe", "--opening=9"], "nothing to play for"),
        (["-i", "not an address!"], "is no address"),
        (["--save=games.txt"], ".jsonl"),
    ],
)
def test_bad_options_are_named(flags, complaint):
    assert complaint in run("match", "computer:easy", "computer:hard", *flags, status=2)


async def play_round(paths, folder, limits, address=None):
    sides = [Contender(identify(str(path)), "") for path in paths]
    records = []
    await Arena(limits, folder, 2, address).play(
        both_ways(1, Game.new(TICTACTOE), *sides, "0"), lambda record, _: records.append(record)
    )
    return records


async def test_a_move_that_is_late_only_in_company_costs_nothing(tmp_path):
    hangs_once = (
        "import os, time\n"
        "def choose_move(game):\n"
        "    if game.ply == 0 and not os.path.exists('hung'):\n"
        "        open('hung', 'w').close()\n"
        "        time.sleep(60)\n"
        "    return game.legal_moves[0]\n"
    )
    paths = write_bots(tmp_path, {"crowded": hangs_once, "last": LAST})
    records = await play_round(paths, tmp_path, Limits(move_time=0.5))
    assert [record.forfeit for record in records] == [None, None]
    assert "played again" in (tmp_path / "crowded.log").read_text()


async def test_a_move_that_is_late_alone_too_forfeits(tmp_path):
    hangs = "import time\ndef choose_move(game):\n    time.sleep(60)\n"
    (path,) = write_bots(tmp_path, {"hangs": hangs})
    records = await play_round([path, path], tmp_path, Limits(move_time=0.02))
    assert [record.forfeit for record in records] == ["did not move within 0.02 s"] * 2


async def test_games_on_a_named_server_can_be_watched(tmp_path, server):
    waits = (
        "import os, time\n"
        "def choose_move(game):\n"
        "    while not os.path.exists('go'):\n"
        "        time.sleep(0.01)\n"
        "    return game.legal_moves[0]\n"
    )
    long_name = "a name that is too long for any server to take"
    paths = write_bots(tmp_path, {"ada": waits, long_name: waits})
    async with Client(server.local_address, name="ada") as person:
        await person.register("a long password")
        playing = asyncio.create_task(play_round(paths, tmp_path, Limits(), server.local_address))
        while not (rooms := (await person.lobby("playing")).rooms):
            assert not playing.done(), playing.result()
            await asyncio.sleep(0.01)
        watched = await person.watch(rooms[0].game_id)
        (tmp_path / "go").touch()
        await watched.finished()
    assert {(p.name, p.bot) for p in watched.players.values()} == {
        ("bot: ada", True),
        (long_name[:32].strip(), True),
    }
    (record,) = [record for record in await playing if record.game_id == watched.id]
    assert record.to_game() == watched.game
    assert {record.name(mark) for mark in Mark} == {"ada", long_name}

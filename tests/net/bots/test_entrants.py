import pytest

from net.bots.entrants import NotABot, identify, scan

OURS = "def choose_move(game):\n    return game.legal_moves[0]\n"
AGENT = "def my_agent(obs, config):\n    return 0\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.py", OURS, "python"),
        ("A B.PY", "\ufeff" + OURS.replace("\n", "\r\n"), "python"),
        ("a.py", "from brain import choose_move", "python"),
        ("a.py", OURS + AGENT, "python"),
        ("a.py", AGENT, "kaggle"),
        ("a.py", "def choose_move(board, mark): ...\n" + AGENT, "kaggle"),
        ("a.py", "def chose_move(board): ...\n" + AGENT, "kaggle"),
        ("a.py", "f = lambda s, c: s.board.index(0)", "kaggle"),
        ("a.py", "class A: ...\nagent = A()", "kaggle"),
        ("a.py", AGENT + "if __name__ == '__main__':\n    def test(): ...", "kaggle"),
        ("pbrain-a.py", "input()", "gomocup"),
        ("a.js", "", "program"),
        ("a", "\ufeff#!/bin/sh\r\n", "program"),
    ],
)
def test_the_kind_is_told_from_the_file(tmp_path, name, text, kind):
    write(tmp_path, {name: text})
    (entrant,), skipped = scan(tmp_path)
    assert (entrant.kind, entrant.warning, skipped) == (kind, None, [])


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.py", OURS.replace("choose_move", "chose_move"), "`chose_move`, which looks like"),
        ("a.py", OURS.replace("choose_move", "ChooseMove"), "misspelling"),
        ("a.py", OURS.replace("choose_move", "agent"), "has no choose_move"),
        ("a.py", "class A:\n    def choose_move(self, game): ...", "top level"),
        ("utils.py", "def score(board, mark): ...", "`score` does not look like"),
        ("a.py", AGENT + "def helper(): ...", "`helper` after `my_agent`"),
        ("a.py", "", "no other function"),
        ("notes.txt", "hello", "is not Python"),
        ("pbrain-a.toml", "", "is not Python"),
        ("ada/a.py", OURS.replace("choose", "chose"), "a.py has `chose_move`"),
    ],
)
def test_what_is_no_bot_is_skipped_with_the_reason(tmp_path, name, text, reason):
    write(tmp_path, {name: text})
    entrants, (skipped,) = scan(tmp_path)
    assert not entrants
    assert reason in skipped.reason


def test_a_doubtful_file_that_is_named_is_a_kaggle_agent_with_a_warning(tmp_path):
    write(tmp_path, {"a.py": "def f(a, b): return 0"})
    assert "does not look like" in identify(str(tmp_path / "a.py")).warning
    assert identify(str(tmp_path / "a.py"), "kaggle").warning is None


def test_a_syntax_error_is_flagged_and_nothing_is_run(tmp_path):
    write(tmp_path, {"a.py": OURS + "(", "b.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n{OURS}"})
    (broken, _), _ = scan(tmp_path)
    assert "line 3" in broken.warning
    assert not (tmp_path / "ran").exists()


def test_folders_have_one_main_file_and_names_never_clash(tmp_path):
    files = {"ada.py": OURS, "ada.js": "", "bob/zip/x.py": OURS, "bob/zip/utils.py": "x = 1"}
    write(tmp_path, files | {"cy/main.py": AGENT, "cy/old.py": OURS, "di/a.js": "", "di/b.js": ""})
    entrants, (skipped,) = scan(tmp_path)
    mains = {entrant.name: entrant.main.name for entrant in entrants}
    assert mains == {"ada.py": "ada.py", "ada.js": "ada.js", "bob": "x.py", "cy": "main.py"}
    assert "several bots (a.js, b.js)" in skipped.reason


def test_the_digest_follows_the_bot_and_what_it_imports(tmp_path):
    write(tmp_path, {"a.py": "import utils\n" + OURS, "utils.py": "", "b/main.py": OURS})
    entrants, _ = scan(tmp_path)
    before = [entrant.digest() for entrant in entrants]
    write(tmp_path, {"other.py": OURS, "b/__pycache__/x.pyc": "", "b/.DS_Store": ""})
    assert [entrant.digest() for entrant in entrants] == before
    write(tmp_path, {"utils.py": "x = 1", "b/data/weights": ""})
    assert not {entrant.digest() for entrant in entrants} & set(before)


def test_levels_and_missing_files():
    assert identify(" Computer: Hard").name == "computer:hard"
    with pytest.raises(NotABot, match="easy, medium, hard, perfect"):
        identify("computer:brutal")
    with pytest.raises(NotABot, match="does not exist"):
        identify("no such bot.py")

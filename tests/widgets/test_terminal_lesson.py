"""Lesson 4 as a program, and its checks among a student's files."""

import json
import os
import subprocess
import sys

import pytest

from tests.course import LESSON_OF, ROOT, failure_of, reference, solved

LESSON = "04_terminal"
EXERCISES = [name for name, lesson in LESSON_OF.items() if lesson == LESSON]


@pytest.mark.slow
def test_the_answers_play_as_a_program_that_remembers(tmp_path):
    def python(*arguments, typed=""):
        options = {"cwd": tmp_path, "env": os.environ | {"PYTHONUTF8": "1"}, "encoding": "utf-8", "check": True}
        return subprocess.run([sys.executable, *arguments], input=typed, capture_output=True, **options).stdout

    python("-m", "blackjack_tools", "script", ROOT / "solutions" / LESSON / f"{LESSON}.ipynb", "--out", "game.py")
    for games in (2, 4):
        # Whichever question comes, it skips the answer that is meant for the other.
        assert f"games: {games}" in python("game.py", typed="Zoë\ns\ny\ns\nn\n")
    assert json.loads((tmp_path / "profiles.json").read_bytes())["profiles"]["Zoë"]["games"] == 4


def test_no_check_touches_the_students_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = tmp_path / "profiles.json"
    record.write_bytes(b"mine")
    careless = reference("save_profiles").replace("open(path", f"open({str(record)!r}")
    for notebook in (solved(LESSON), solved(LESSON, careless)):
        failing = [name for name in EXERCISES if failure_of(name, notebook)]
    assert failing == ["save_profiles"]
    assert (list(tmp_path.iterdir()), record.read_bytes(), os.getcwd()) == ([record], b"mine", str(tmp_path))

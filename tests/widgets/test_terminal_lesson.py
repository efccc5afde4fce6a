"""Lesson 4 from end to end: by buttons in JupyterLab, and as a program."""

import json
import os
import subprocess
import sys

from playwright.sync_api import expect

from blackjack_helpers.checks.shared_rules.hit_or_stand import stacked
from tests.browser import accessibility_faults, screenshot
from tests.course import LESSON_OF, ROOT, failure_of, reference, solved

LESSON = "04_terminal"
EXERCISES = [name for name, lesson in LESSON_OF.items() if lesson == LESSON]
LONG_HAND = stacked(["A♠", "Q♣", "2♥", "8♠", "10♦", "2♣", "3♥", "A♦"])
RIGHT_EDGES = """drawing => {
    const text = drawing.firstChild, range = document.createRange();
    let end = -1;
    return text.data.split('\\n').map(row => {
        end += row.length + 1;
        range.setStart(text, end - 1); range.setEnd(text, end);
        return Math.round(range.getBoundingClientRect().right);
    });
}"""


def saved_in(folder):
    return json.loads((folder / "profiles.json").read_text(encoding="utf-8"))


def test_a_hand_played_by_buttons_is_recorded_once(lab):
    folder = lab.folder / LESSON
    lab.open(f"{LESSON}/{LESSON}.ipynb")
    lab.run_all()
    expect(lab.cell("progress")).to_contain_text("0 of 10 done")

    lab.run("load_profiles", reference("load_profiles").replace(", encoding='utf-8-sig'", ""))
    expect(lab.run("test_load_profiles")).to_contain_text("The accents went wrong")
    lab.run("terminal_game", "\n".join(map(reference, EXERCISES)))
    expect(lab.run("progress")).to_contain_text("10 of 10 done")

    record = "lambda outcome: record_hand('Zoë', outcome)"
    table = lab.run("play-recorded", f"play(play_one_hand, {LONG_HAND}, hit='H', stand='S', then={record})")
    expect(table.get_by_role("status")).to_have_text("Press New hand to deal.")
    table.get_by_role("button", name="New hand").click()
    expect(table.get_by_role("group", name="Dealer").locator("svg")).to_have_count(2)
    for cards in (3, 4, 5, 6):
        table.get_by_role("button", name="Hit").press("Enter")
        expect(table.get_by_role("group", name="You", exact=True).locator("svg")).to_have_count(cards)
    assert [path.name for path in folder.glob("*.*") if path.is_file()] == [f"{LESSON}.ipynb"]
    table.get_by_role("button", name="Stand").dblclick()
    expect(table.get_by_role("status")).to_have_text("Result: win")

    for drawing in table.locator(".bj-drawing").all():
        edges = drawing.evaluate(RIGHT_EDGES)
        assert len(edges) == 7 and max(edges) - min(edges) <= 1
    for theme in ("Dark", "Light"):
        lab.theme(theme)
        assert accessibility_faults(lab.page, ".bj-table") == []
        screenshot(table, f"terminal-lesson-{theme.lower()}")
    profile = {"wins": 1, "losses": 0, "pushes": 0, "blackjacks": 0, "games": 1}
    assert saved_in(folder) == {"version": 1, "profiles": {"Zoë": profile}}


def test_the_answers_play_as_a_program_that_remembers(tmp_path):
    def python(*arguments, typed=""):
        options = {"cwd": tmp_path, "env": os.environ | {"PYTHONUTF8": "1"}, "encoding": "utf-8", "check": True}
        return subprocess.run([sys.executable, *arguments], input=typed, capture_output=True, **options).stdout

    python("-m", "blackjack_tools", "script", ROOT / "solutions" / LESSON / f"{LESSON}.ipynb", "--out", "game.py")
    for games in (2, 4):
        # Whichever question comes, it skips the answer that is meant for the other.
        assert f"games: {games}" in python("game.py", typed="Zoë\ns\ny\ns\nn\n")
    assert saved_in(tmp_path)["profiles"]["Zoë"]["games"] == 4


def test_no_check_touches_the_students_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = tmp_path / "profiles.json"
    record.write_bytes(b"mine")
    careless = reference("save_profiles").replace("open(path", f"open({str(record)!r}")
    for notebook in (solved(LESSON), solved(LESSON, careless)):
        failing = [name for name in EXERCISES if failure_of(name, notebook)]
    assert failing == ["save_profiles"]
    assert (list(tmp_path.iterdir()), record.read_bytes(), os.getcwd()) == ([record], b"mine", str(tmp_path))

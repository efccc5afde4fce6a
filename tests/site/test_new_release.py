"""A site is published again, and a student's work outlives that."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from blackjack_helpers.ipynb import read_notebook, write_notebook
from tests.browser import accessibility_faults, screenshot
from tests.course import LESSONS, ROOT
from tests.marking.students import WRONG_TEN, Work
from tests.site.website import LESSON_1, Site

pytestmark = pytest.mark.slow
NOT_OURS = ("CNAME", "syllabus.html", ".git")
LIST_FOLDER = "async () => (await jupyterapp.serviceManager.contents.get('')).content.map(each => each.name).sort()"


@pytest.fixture(scope="module")
def week_1(www, tmp_path_factory):
    """Lesson 1 with a slip in it, from a course of two lessons. It is built without Node.js, over the whole site."""
    course = tmp_path_factory.mktemp("course")
    for lesson in LESSONS[:2]:
        shutil.copytree(ROOT / "solutions" / lesson, course / "solutions" / lesson)
    shutil.copy(ROOT / "nbgrader_config.py", course)
    master = read_notebook(path := course / "solutions" / LESSON_1)
    next(cell for cell in master["cells"] if cell["id"] == "running")["source"] += " See my_checks.py. A slip."
    write_notebook(master, path)
    path.with_name("my_checks.py").write_text("SUIT = '♠'", encoding="utf-8")
    folder = shutil.copytree(www / "course", course / "week-1")
    for name in (*NOT_OURS, "files/dropped.ipynb"):
        (folder / name).write_bytes(b"mine")
    command = [sys.executable, "-m", "blackjack_tools", "release", "--through", "01_lists", "--site", folder]
    assert b"Skipped, as Node.js" in subprocess.check_output(command, cwd=course, env=os.environ | {"PATH": ""})
    return folder


def test_a_new_build_replaces_the_old_one_and_nothing_else(week_1):
    assert [(week_1 / name).read_bytes() for name in NOT_OURS] == [b"mine"] * 3
    assert [path.name for path in (week_1 / "files").iterdir()] == ["01_lists"]
    assert list(json.loads((week_1 / "course.json").read_bytes())["releases"]) == ["01_lists"]
    assert "02_dictionaries" not in (week_1 / "index.html").read_text(encoding="utf-8")


@pytest.mark.weekly
def test_lessons_are_added_corrected_and_dropped_and_another_course_is_apart(site, server, www, week_1):
    autumn = Site(site.page, f"{server.url}autumn/")

    def publish(folder):
        shutil.copytree(folder, www / "autumn", dirs_exist_ok=True, copy_function=shutil.copyfile)
        return autumn.read().page.evaluate(LIST_FOLDER)

    assert publish(week_1) == ["01_lists"]
    expect(autumn.bar.get_by_role("status")).to_be_empty()
    expect(autumn.cell("next")).to_contain_text("once your instructor has handed it out")
    autumn.fill({"hand_points": WRONG_TEN})
    autumn.wait_until_saved()
    assert site.read().cells()["hand_points"]["source"] == Work(solved=False)["hand_points"]["source"]

    assert publish(www / "course") == LESSONS
    expect(autumn.bar).to_contain_text("There is a newer release of 01_lists. ")
    expect(autumn.bar).not_to_contain_text("no longer")
    assert autumn.cells()["running"]["source"].endswith("A slip.")
    assert accessibility_faults(autumn.page, "#bj-bar") == []
    screenshot(autumn.page, "site-update")
    assert autumn.wait_until_ready().python("import my_checks; print(my_checks.SUIT)") == "♠\n"
    autumn.bar.get_by_role("button", name="Update").click()
    expect(autumn.bar).to_contain_text("Updated 01_lists, with your answers")
    expect(autumn.bar).not_to_contain_text("newer release")
    autumn.command("notebook:undo-cell-action")
    corrected = {"running": Work()["running"]["source"], "hand_points": WRONG_TEN}
    assert {name: autumn.cells()[name]["source"] for name in corrected} == corrected
    assert autumn.stored_sources("backups/01_lists-backup-1.ipynb")["hand_points"] == WRONG_TEN

    assert publish(week_1) == [*LESSONS, "backups"]
    expect(autumn.bar).to_contain_text(f"{', '.join(LESSONS[2:])} are no longer part of the course")
    expect(autumn.bar).not_to_contain_text("02_dictionaries")
    assert {name: autumn.cells()[name]["source"] for name in corrected} == corrected
    assert accessibility_faults(autumn.page, "#bj-bar") == []
    screenshot(autumn.page, "site-dropped")

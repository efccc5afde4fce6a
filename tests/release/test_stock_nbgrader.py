"""The whole cycle, with nothing but the `nbgrader` command and our configuration."""

import csv
import os
import shutil
import subprocess
import sys

import pytest

from blackjack_helpers.ipynb import nbgrader_of, read_notebook, write_notebook
from tests.course import LESSONS, ROOT, master_cells, reference

pytestmark = pytest.mark.slow
needs_exchange = pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange does not run on Windows")
QUICK_START = str(ROOT / "tests" / "release" / "quick_start")


def nbgrader(*arguments, cwd):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    environment = os.environ | {"PYTHONUTF8": "1", "JUPYTER_DATA_DIR": str(cwd / ".data"), "PYTHONPATH": QUICK_START}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def fill_in(path, answers, deleted=()):
    notebook = read_notebook(path)
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] not in deleted]
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    write_notebook(notebook, path)


def right_answers(lesson):
    return {name: source for name, source in master_cells(lesson).items() if not name.startswith("test_")}


def automatic_points(lesson):
    cells = read_notebook(ROOT / "solutions" / lesson / f"{lesson}.ipynb")["cells"]
    return sum(nbgrader_of(cell).get("points", 0) for cell in cells if cell["cell_type"] == "code")


def hand_in(course, student, lesson, answers, deleted=()):
    folder = shutil.copytree(course / "notebooks" / lesson, course / "submitted" / student / lesson)
    fill_in(folder / f"{lesson}.ipynb", answers, deleted)


def exported_scores(course):
    nbgrader("export", cwd=course)
    with (course / "grades.csv").open(encoding="utf-8") as file:
        return {(row["student_id"], row["assignment"]): float(row["score"]) for row in csv.DictReader(file)}


def course_with(lesson, root):
    for name in ("solutions", "notebooks"):
        shutil.copytree(ROOT / name / lesson, root / name / lesson)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    nbgrader("generate_assignment", lesson, cwd=root)
    return root


@pytest.mark.share(1)
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_right_notebook_earns_every_mark_and_an_untouched_one_none(lesson, tmp_path):
    course, copy = course_with(lesson, tmp_path), f"notebooks/{lesson}/{lesson}.ipynb"
    assert read_notebook(course / copy) == read_notebook(ROOT / copy)
    hand_in(course, "right", lesson, right_answers(lesson))
    hand_in(course, "untouched", lesson, {})
    nbgrader("autograde", lesson, cwd=course)
    scores = exported_scores(course)
    assert (scores["right", lesson], scores["untouched", lesson]) == (automatic_points(lesson), 0)


def test_deleted_tests_are_restored_and_feedback_keeps_hidden_tests_hidden(tmp_path):
    course, answers = course_with("01_lists", tmp_path), right_answers("01_lists")
    only_visible = reference("hand_points").replace("return points", "return points + (hand == ['8♥', '3♣'])")
    deleted = ["test_make_deck", "deal_card", "test_deal_card", "explain_dealing"]
    hand_in(course, "messy", "01_lists", answers | {"hand_points": only_visible}, deleted)
    hand_in(course, "no-setup", "01_lists", answers, ["setup"])
    nbgrader("autograde", "01_lists", cwd=course)
    nbgrader("generate_feedback", "01_lists", cwd=course)
    assert exported_scores(course)["messy", "01_lists"] == 2 + 2 + 4
    for student in ("messy", "no-setup"):
        page = (course / "feedback" / student / "01_lists" / "01_lists.html").read_text(encoding="utf-8")
        assert "check" in page and "HIDDEN" not in page and "Q♦&#39;, &#39;J♠" not in page and "A♣" not in page


@needs_exchange
@pytest.mark.weekly
def test_a_lesson_goes_round_the_exchange(tmp_path, tmp_path_factory):
    course = course_with("03_dealer", tmp_path_factory.mktemp("course"))
    (tmp_path / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.course_id = 'blackjack'\nc.Exchange.root = {str(course / 'exchange')!r}", encoding="utf-8"
    )
    assert not (course / "exchange").exists()
    nbgrader("release_assignment", "03_dealer", cwd=course)
    nbgrader("fetch_assignment", "03_dealer", cwd=tmp_path)
    notebook = tmp_path / "03_dealer" / "03_dealer.ipynb"
    assert "dealer_turn is not started yet" in nbgrader("validate", str(notebook), cwd=tmp_path)
    fill_in(notebook, right_answers("03_dealer"))
    assert "passes all the tests" in nbgrader("validate", str(notebook), cwd=tmp_path)
    nbgrader("submit", "03_dealer", cwd=tmp_path)
    nbgrader("collect", "03_dealer", cwd=course)
    [student] = [path.parent.parent.name for path in course.glob("submitted/*/03_dealer/timestamp.txt")]
    for command in ("autograde", "generate_feedback", "release_feedback"):
        nbgrader(command, "03_dealer", "--student", student, cwd=course)
    nbgrader("fetch_feedback", "03_dealer", cwd=tmp_path)
    assert len(list(tmp_path.glob("03_dealer/feedback/*/03_dealer.html"))) == 1
    assert exported_scores(course)[student, "03_dealer"] == automatic_points("03_dealer")

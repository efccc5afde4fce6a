"""Honest work never gets less than stock nbgrader gives it, and each mark that is higher has its own repair named."""

import csv
import re
import shutil
from contextlib import chdir

import pytest
from nbgrader.api import Grade, Gradebook

from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.cli import main
from tests.course import LESSONS, ROOT
from tests.marking.habits import HIDDEN_BY, varied_work
from tests.marking.students import Work, assignment_of
from tests.release.test_stock_nbgrader import nbgrader


def course_with_a_class(root, lesson, seeds):
    shutil.copytree(ROOT / "solutions" / lesson, root / "solutions" / lesson)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    works = {f"seed{seed}": varied_work(lesson, seed) for seed in seeds}
    first = next(iter(assignment_of(lesson).exercises))
    works["sure_to_gain"] = Work(lesson).write(first, f"1 / 0\n{Work(lesson)[first]['source']}")
    for student, work in works.items():
        work.save(root / "submitted" / student / lesson / f"{lesson}.ipynb")
    return root


def scores_in(root):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}", "blackjack") as gradebook:
        grades = gradebook.db.query(Grade)
        return {(grade.student.id, grade.name): grade.auto_score for grade in grades if grade.name.startswith("test_")}


def error_of(cell):
    return "".join(output.get("evalue", "") for output in cell.get("outputs", []))


def name_at_fault(test, error):
    if missing := re.search(r"name '(\w+)' is not defined", error):
        return missing[1]
    if hidden := re.search(r"'(\w+)' object is not callable", error):
        return HIDDEN_BY[hidden[1]]
    return test.removeprefix("test_")


def repairs_that_answer(test, cells):
    """Patterns for the notes about the very name that this test failed on, in stock nbgrader's run of these cells."""
    [error] = [error_of(cell) for cell in cells if cell["id"] == test]
    name = name_at_fault(test, error)
    yield rf"ran a test after the cell below it that defines {name}: {test}\b"
    yield rf"(gave back a name that other code had taken:|gave the tests their own) {name}\b"
    yield rf"(set aside a later version of the answer|took the answer from another cell): (\w+, )*{name}\b"
    for cell in cells:
        if any("ename" in output for output in cell.get("outputs", [])):
            for line in cell["source"].rpartition(name)[0].splitlines():
                yield rf"carried on past a line that failed: `{re.escape(line)}`"


@pytest.mark.slow
@pytest.mark.share(1)
@pytest.mark.parametrize("lesson", LESSONS)
def test_varied_notebooks_get_nbgraders_marks_or_a_repair_for_each_gain(lesson, tmp_path, share):
    stock, ours = (course_with_a_class(tmp_path / name, lesson, share(range(8), 3)) for name in ("stock", "ours"))
    nbgrader("generate_assignment", lesson, cwd=stock)
    nbgrader("autograde", lesson, cwd=stock)
    with chdir(ours):
        assert main(["grade", lesson, "--out", "out"]) == 0
    with (ours / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        notes = {row["student"]: row["note"] for row in csv.DictReader(file) if row["status"] == "repaired"}

    def is_explained(student, test):
        cells = read_notebook(stock / "autograded" / student / lesson / f"{lesson}.ipynb")["cells"]
        return any(re.search(repair, notes.get(student, "")) for repair in repairs_that_answer(test, cells))

    theirs, mine = scores_in(stock), scores_in(ours)
    assert mine.keys() == theirs.keys() and any(theirs.values())
    assert [mark for mark in mine if mine[mark] < theirs[mark]] == []
    higher = [mark for mark in mine if mine[mark] > theirs[mark]]
    assert higher and [mark for mark in higher if not is_explained(*mark)] == [], notes

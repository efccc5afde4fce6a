"""Honest work never gets less than stock nbgrader gives it, and wherever it gets more, the note names a repair.

Set NOTEBOOKS_PER_LESSON for a longer run.
"""

import csv
import os
import shutil
from contextlib import chdir

import pytest
from nbgrader.api import Grade, Gradebook

from blackjack_tools.cli import main
from tests.course import LESSONS, ROOT
from tests.marking.habits import varied_work
from tests.release.test_stock_nbgrader import nbgrader

SEEDS = range(int(os.environ.get("NOTEBOOKS_PER_LESSON", 3)))


def course_with_a_class(root, lesson):
    shutil.copytree(ROOT / "solutions" / lesson, root / "solutions" / lesson)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    for seed in SEEDS:
        varied_work(lesson, seed).save(root / "submitted" / f"seed{seed}" / lesson / f"{lesson}.ipynb")
    return root


def scores_in(root):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}", "blackjack") as gradebook:
        grades = gradebook.db.query(Grade)
        return {(grade.student.id, grade.name): grade.auto_score for grade in grades if grade.name.startswith("test_")}


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_varied_notebooks_get_nbgraders_marks_or_a_named_repair(lesson, tmp_path):
    stock, ours = (course_with_a_class(tmp_path / name, lesson) for name in ("stock", "ours"))
    nbgrader("generate_assignment", lesson, cwd=stock)
    nbgrader("autograde", lesson, cwd=stock)
    with chdir(ours):
        assert main(["grade", lesson, "--out", "out"]) == 0
    with (ours / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        repaired = {row["student"] for row in csv.DictReader(file) if row["status"] == "repaired"}

    theirs, mine = scores_in(stock), scores_in(ours)
    assert mine.keys() == theirs.keys() and any(theirs.values())
    assert [mark for mark in mine if mine[mark] < theirs[mark]] == []
    higher = [mark for mark in mine if mine[mark] > theirs[mark]]
    assert {student for student, _ in higher} <= repaired
    print(f"\n{lesson}: {len(mine)} marks, {len(higher)} higher, {list(mine.values()).count(0)} zero in both")

"""An instructor adds the manual's rule to their own course folder."""

import re
import shutil

import nbformat
import pytest
from nbgrader.api import Gradebook

from blackjack_tools.cli import main
from tests.course import ROOT
from tests.manual import example
from tests.release.test_stock_nbgrader import hand_in, nbgrader

ANSWER = "def count_aces(hand):\n    ### BEGIN SOLUTION\n    return str(hand).count('A')\n    ### END SOLUTION"
TEST = 'check("count_aces")\n### BEGIN HIDDEN TESTS\ncheck("count_aces", cases=[["A♦"] * 3])\n### END HIDDEN TESTS'


def nbgrader_cell(source, name, **marks):
    marks = {"grade_id": name, "schema_version": 3, "grade": False, "solution": False, "locked": False} | marks
    return nbformat.v4.new_code_cell(source, id=name, metadata={"nbgrader": marks})


def scores(root, lesson):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}", "blackjack") as gradebook:
        return {work.student_id: work.score for work in gradebook.assignment_submissions(lesson)}


@pytest.mark.slow
def test_an_added_exercise_reaches_students_and_both_graders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    folder = shutil.copytree(ROOT / "solutions" / "01_lists", tmp_path / "solutions" / "01_lists")
    rule = example("def count_aces(student")
    (folder / "my_checks.py").write_text(rule, encoding="utf-8")
    master = nbformat.read(folder / "01_lists.ipynb", 4)
    [setup] = [cell for cell in master.cells if cell.id == "setup"]
    setup.source += "\nimport my_checks"
    master.cells = [
        setup,
        nbgrader_cell(ANSWER, "count_aces", solution=True),
        nbgrader_cell(TEST, "test_count_aces", grade=True, locked=True, points=5),
    ]
    nbformat.write(master, folder / "01_lists.ipynb")

    assert main(["release"]) == main(["lab", "--no-open"]) == 0
    assert (tmp_path / "my-work" / "01_lists" / "my_checks.py").exists()
    hand_in(tmp_path, "right", "01_lists", {"count_aces": ANSWER})
    hand_in(tmp_path, "wrong", "01_lists", {"count_aces": "def count_aces(hand):\n    return int('A' in hand[0])"})
    expected = {"right": 5, "wrong": 0}

    assert main(["grade", "01_lists", "--out", "marks"]) == 0
    assert scores(tmp_path, "01_lists") == expected
    advice = re.search(r'stops_at_the_first_ace.*?say="([\w ]+)', rule, re.DOTALL)[1]
    assert advice in (tmp_path / "marks" / "feedback" / "wrong.html").read_text(encoding="utf-8")
    nbgrader("autograde", "01_lists", "--force", cwd=tmp_path)
    assert scores(tmp_path, "01_lists") == expected

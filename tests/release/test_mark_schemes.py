import csv
import html
import re
import shutil

import pytest
from nbformat import v4

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook, write_notebook
from blackjack_tools.course import Course
from blackjack_tools.release.mark_schemes import schemes_of
from blackjack_tools.release.master import assignment_of
from blackjack_tools.release.student_copies import student_copy
from tests.course import LESSONS, ROOT
from tests.grading.evening import evening  # noqa: F401
from tests.lessons.reading import source_of
from tests.marking import students
from tests.release.test_stock_nbgrader import exported_scores, hand_in, nbgrader

POINTS = "- 1 for aardvark\n- 1 for the rest"
SCHEME = f"=== BEGIN MARK SCHEME ===\n{POINTS}\n=== END MARK SCHEME ==="
SOLUTION = "### BEGIN SOLUTION\nBecause.\n### END SOLUTION"


def text(source, name=None, **flags):
    cell = v4.new_markdown_cell(source, id=name or f"text-{source[:1].encode().hex()}")
    if name:
        plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        cell.metadata.nbgrader = plain | {"grade_id": name, "points": 2} | flags
    return cell


def answer(source, name="why"):
    return text(source, name, grade=True, solution=True)


def task(source):
    return text(source, "demo", task=True, locked=True)


def course_of(root, cells):
    shutil.copy(ROOT / "nbgrader_config.py", root)
    notebook = v4.new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": "3", "language": "python"}})
    write_notebook(notebook | {"cells": cells}, root / "solutions" / "quiz" / "quiz.ipynb")
    return Course.at(root)


@pytest.mark.parametrize(
    "cells",
    [
        [text("Why?"), answer(f"{SOLUTION}\n\n{SCHEME}\n")],
        [text("Why?"), answer(f"{SCHEME}\n\n{SOLUTION}")],
        [text("Why?"), answer(SOLUTION.replace("Because.", f"Because.\n{SCHEME}"))],
        [text("Why?"), answer(f"Because.\n{SCHEME}".replace("===", "###"))],
        [text(f"Why?\n\n{SCHEME}"), answer(SOLUTION)],
        [text("Why?"), text(SCHEME), answer(SOLUTION)],
    ],
    ids=["after", "before", "within", "no region", "in the question", "own cell"],
)
def test_a_scheme_reaches_the_marker_and_leaves_the_student_copy_as_it_was(tmp_path, cells):
    plain = student_copy(course_of(tmp_path, [text("Why?"), answer(SOLUTION)]), "quiz")
    assignment = assignment_of(course_of(tmp_path, cells), "quiz")
    [question] = assignment.questions
    assert assignment.release == plain
    assert assignment.hidden["why"] == plain.cells[1]
    assert (assignment.text_of(question), assignment.scheme_of(question)) == ("Why?", POINTS)


def test_each_question_gets_its_own_text_and_scheme(tmp_path):
    cells = [text("Welcome."), text("Why is this 2?"), v4.new_code_cell("1 + 1"), answer(SOLUTION)]
    cells += [text("More."), answer(f"And how?\n{SOLUTION}", "how"), task(f"Show us.\n{SCHEME}")]
    assignment = assignment_of(course_of(tmp_path, cells), "quiz")
    assert [(assignment.text_of(each), assignment.scheme_of(each)) for each in assignment.questions] == [
        ("Why is this 2?\n\n1 + 1", ""),
        ("More.\n\nAnd how?\nYOUR ANSWER HERE", ""),
        ("Show us.", POINTS),
    ]


@pytest.mark.parametrize(
    ("cells", "refusal"),
    [
        ([answer(SOLUTION), text(SCHEME)], "cell number 2 .* for no question"),
        ([answer(SCHEME.replace("MARK ", ""))], "cell why .* Did you mean"),
        ([answer(SCHEME.replace("MARK", "MARKING"))], "cell why .* Did you mean"),
        ([answer(SCHEME.replace("=== END MARK SCHEME ===", ""))], "cell why lacks"),
        ([answer(SCHEME.replace(POINTS, SOLUTION))], "cell why .* out of place"),
        ([answer(SCHEME.replace(POINTS, "![](attachment:key.png)"))], "cell why has a pasted picture"),
        ([text(f"Why?\n{SOLUTION}")], r"cell number 1 \('Why\?'\) .* non-solution cell"),
        ([text("### BEGIN HIDDEN TESTS\n### END HIDDEN TESTS", "note", locked=True)], "cell note .* non-grade cell"),
        ([text("Because.", "why", grade=True)], "cell why .* not marked as a solution"),
        ([text("Read.", "note", locked=True, schema_version=1)], "cell note .* Outdated schema"),
        ([answer("One."), answer("Two.")], "cell why is there twice"),
    ],
)
def test_a_refusal_names_the_cell(tmp_path, cells, refusal):
    with pytest.raises(UserError, match=refusal):
        student_copy(course_of(tmp_path, cells), "quiz")


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_of_our_written_questions_has_a_scheme_that_adds_up(lesson):
    schemes = schemes_of(read_notebook(ROOT / "solutions" / lesson / f"{lesson}.ipynb")["cells"])
    totals = {
        name: sum(map(float, re.findall(r"(?m)^([\d.]+) points?\b", scheme))) for name, [scheme] in schemes.items()
    }
    assert totals == {each.name: each.points for each in students.assignment_of(lesson).questions if each.is_written}


@pytest.mark.slow
def test_the_sheet_has_the_scheme_and_editing_it_flags_no_mark(evening):  # noqa: F811
    evening.hand_in(ada=students.Work(), bob=students.Work(), cy=students.Work(solved=False))
    evening.grade("class")
    waiting = evening.sheet("marking.csv")
    assert list(waiting) == ["ada", "bob"] and evening.column("total")["cy"] == "0"
    assert waiting["ada"]["question"] == "explain_dealing"
    assert source_of(students.LESSON, "explain_dealing-task").splitlines()[-1] in waiting["ada"]["question_text"]
    scheme = waiting["ada"]["scheme"].removeprefix("'")
    assert f"SCHEME ===\n\n{scheme}\n\n=== END" in source_of(students.LESSON, "explain_dealing")
    with (evening.root / "filled.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([waiting["ada"], (waiting["ada"] | {"mark": 2}).values()])
    evening.grade("class", "--marks", "filled.csv")
    before = evening.sheet(), evening.page("ada")

    evening.edit_master(lambda cells: cells["explain_dealing"].update(source=f"{SOLUTION}\n{SCHEME}"))
    evening.grade("class")
    assert (evening.sheet(), evening.page("ada")) == before
    assert {student: row["scheme"] for student, row in evening.sheet("marking.csv").items()} == {"bob": f"'{POINTS}"}
    assert html.escape(scheme[:30]) not in evening.page("ada")


@pytest.mark.slow
def test_stock_nbgrader_shows_a_tasks_scheme_to_the_marker_and_none_to_a_student(tmp_path):
    course_of(tmp_path, [text("Why?"), answer(f"{SOLUTION}\n{SCHEME}"), task(f"Show us.\n{SCHEME}")])
    nbgrader("generate_assignment", "quiz", cwd=tmp_path)
    hand_in(tmp_path, "ada", "quiz", {})
    nbgrader("autograde", "quiz", cwd=tmp_path)
    nbgrader("generate_feedback", "quiz", cwd=tmp_path)
    assert exported_scores(tmp_path) == {("ada", "quiz"): 0}
    assert "aardvark" in (tmp_path / "autograded/ada/quiz/quiz.ipynb").read_text(encoding="utf-8")
    assert "aardvark" not in (tmp_path / "notebooks/quiz/quiz.ipynb").read_text(encoding="utf-8")
    feedback = (tmp_path / "feedback/ada/quiz/quiz.html").read_text(encoding="utf-8")
    assert "Show us." in feedback and "No response." in feedback and "aardvark" not in feedback

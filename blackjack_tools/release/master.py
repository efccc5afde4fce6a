"""Reads a master as the assignment that notebooks are marked against."""

import json

from blackjack_helpers.ipynb import Notebook, read_notebook
from blackjack_tools.course import Course
from blackjack_tools.marking.assignment import Assignment, grade_id_of, is_answer
from blackjack_tools.release.mark_schemes import schemes_of
from blackjack_tools.release.student_copies import student_copy


def assignment_of(course: Course, lesson: str) -> Assignment:
    release = _plain(student_copy(course, lesson))
    cells = _plain(student_copy(course, lesson, with_hidden_tests=True))["cells"]
    hidden = {grade_id_of(cell): cell for cell in cells if grade_id_of(cell)}
    schemes = schemes_of(read_notebook(course.master(lesson))["cells"])
    return Assignment(lesson, release, course.files_beside_master(lesson), hidden, schemes)


def master_answers(course: Course, lesson: str) -> dict[str, str]:
    cells = read_notebook(course.master(lesson))["cells"]
    return {grade_id_of(cell): cell["source"] for cell in cells if is_answer(cell)}


def _plain(notebook: Notebook) -> Notebook:
    """The notebook without nbformat's classes, which every worker would otherwise have to import."""
    return dict(json.loads(json.dumps(notebook)))

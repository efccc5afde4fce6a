"""Reads a master as the assignment that notebooks are marked against."""

import json

from blackjack_helpers.ipynb import Notebook, read_notebook
from blackjack_tools.course import Course
from blackjack_tools.marking.assignment import Assignment, grade_id_of, is_answer
from blackjack_tools.release.mark_schemes import schemes_of
from blackjack_tools.release.student_copies import student_copy
from blackjack_tools.release.used_files import files_used, files_used_by_code


def assignment_of(course: Course, lesson: str, is_out: bool = True) -> Assignment:
    """`is_out` is false on the way to a release, when the author can still be asked what an exercise means."""
    release = _plain(student_copy(course, lesson, is_out=is_out))
    cells = _plain(student_copy(course, lesson, with_hidden_tests=True, is_out=is_out))["cells"]
    hidden = {grade_id_of(cell): cell for cell in cells if grade_id_of(cell)}
    master, beside = read_notebook(course.master(lesson))["cells"], course.files_beside_master(lesson)
    files = files_used(release["cells"], beside)
    hidden_files = {name: data for name, data in files_used_by_code(master, beside).items() if name not in files}
    return Assignment(lesson, release, files, hidden, schemes_of(master), hidden_files)


def master_answers(course: Course, lesson: str) -> dict[str, str]:
    cells = read_notebook(course.master(lesson))["cells"]
    return {grade_id_of(cell): cell["source"] for cell in cells if is_answer(cell)}


def _plain(notebook: Notebook) -> Notebook:
    """The notebook without nbformat's classes, which every worker would otherwise have to import."""
    return dict(json.loads(json.dumps(notebook)))

"""A lesson as its master is now, and the stamp that changes whenever a mark could."""

import hashlib
import json
from dataclasses import asdict

from blackjack_helpers.instructor.course import Course
from blackjack_helpers.instructor.mark_schemes import schemes_of
from blackjack_helpers.instructor.release import package_files, student_copy
from blackjack_helpers.ipynb import Notebook, read_notebook
from blackjack_helpers.marking.assignment import Assignment, grade_id_of, is_answer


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
    """Without nbformat's classes, which every worker would otherwise have to import."""
    return dict(json.loads(json.dumps(notebook)))


def tests_version(assignment: Assignment) -> str:
    """Covers the lesson, its hidden tests, the files beside it and this package."""
    without_contents = asdict(assignment) | {"files": list(assignment.files), "schemes": None}
    digest = hashlib.sha256(json.dumps(without_contents, sort_keys=True).encode("ascii"))
    for data in (*assignment.files.values(), *package_files().values()):
        digest.update(hashlib.sha256(data).digest())
    return digest.hexdigest()[:8]

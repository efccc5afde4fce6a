"""Decides which lessons are fit to release, before anything is written."""

import os
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import permutations

from blackjack_helpers.checks.own.recording import checks_in, keyword_of
from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.course import Course
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.source import globals_needed_by, libraries_to_load, statements
from blackjack_tools.release.leaks import left_out, refuse_leaks
from blackjack_tools.release.master import assignment_of, master_answers
from blackjack_tools.release.strict import first_fault

MOST_AT_ONCE = 4
CELL_SECONDS = 20


@dataclass
class Vetted:
    fit: dict[str, Assignment] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    """The cause, by lesson."""
    notes: list[str] = field(default_factory=list)

    def insist_on(self, lessons: Collection[str]) -> None:
        if causes := [cause for lesson, cause in sorted(self.refused.items()) if lesson in lessons]:
            raise UserError("\n".join([*causes, "Nothing was written."]))


def vet(course: Course, needed: Collection[str]) -> Vetted:
    """Tests every master. Raises UserError if a lesson that is needed is refused."""
    vetted = Vetted()
    for lesson in course.lessons():
        try:
            assignment = assignment_of(course, lesson, is_out=False)
            vetted.notes += refuse_leaks(course, lesson, assignment.files)
            vetted.notes += _chains(assignment, master_answers(course, lesson))
            vetted.fit[lesson] = assignment
        except UserError as problem:
            vetted.refused[lesson] = str(problem)
    vetted.insist_on(needed)
    for lesson, fault in _faults_of_masters(course, vetted.fit).items():
        missing = left_out(course, lesson, vetted.fit.pop(lesson).files)
        vetted.refused[lesson] = "\n".join([f"{lesson}.ipynb was not released: {fault}", *missing])
    vetted.insist_on(needed)
    return vetted


def _chains(assignment: Assignment, answers: Mapping[str, str]) -> Iterator[str]:
    """Where one own exercise calls another, for which no stand-in can be made."""
    calls = (found for source in assignment.code for found in checks_in(source))
    own = sorted({name for name, call in calls if keyword_of(call, "recorded")})
    for name, other in permutations(own, 2):
        if other in globals_needed_by(statements(answers.get(name, ""))):
            yield f"in {assignment.name}, {name} calls {other}, so one fault in {other} may cost both marks."


def _faults_of_masters(course: Course, assignments: Mapping[str, Assignment]) -> dict[str, str]:
    """Runs the masters. All get the same limits, so that each thread starts Python once."""
    masters = {lesson: read_notebook(course.master(lesson))["cells"] for lesson in assignments}
    code = [cell["source"] for cells in masters.values() for cell in cells if cell["cell_type"] == "code"]
    modules = libraries_to_load(
        code, [name for each in assignments.values() for name in each.files | each.hidden_files]
    )
    limits = Limits(fork=CAN_FORK, modules=modules, cell_seconds=CELL_SECONDS)
    lessons = sorted(assignments, reverse=True)  # The last tend to be the slowest.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_AT_ONCE)) as pool:
        faults = pool.map(lambda lesson: first_fault(masters[lesson], assignments[lesson], limits), lessons)
        return {lesson: fault for lesson, fault in zip(lessons, faults, strict=True) if fault}

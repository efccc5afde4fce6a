"""Makes the gradebook follow the master and the records, in one transaction that keeps what people entered."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from blackjack_helpers.ipynb import fingerprint
from blackjack_tools.course import Course
from blackjack_tools.grading.class_list import ClassList
from blackjack_tools.grading.formgrader import copy_receipts
from blackjack_tools.grading.gradebook import cells, marks, students
from blackjack_tools.grading.gradebook.database import back_up, open_gradebook
from blackjack_tools.grading.gradebook.penalties import Penalties
from blackjack_tools.grading.gradebook.rows import LessonRows
from blackjack_tools.grading.marking_sheet import FilledRow
from blackjack_tools.grading.records import Entered, Store
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.marking.assignment import Assignment


@dataclass
class Update:
    scorecards: list[Scorecard]
    totals_before: dict[str, float]
    without_record: list[str]
    """The students whose work reached the gradebook some other way."""
    warnings: list[str]


def update_gradebook(
    course: Course,
    assignment: Assignment,
    store: Store,
    class_list: ClassList,
    entered: Entered,
    filled_rows: Sequence[FilledRow],
) -> Update:
    records, forget, listed = class_list.records, class_list.forgotten, class_list.register().matching.rows
    names, warnings, overtaken = store.names(), [], set()
    with open_gradebook(course) as gradebook:
        rows = LessonRows(gradebook, assignment)
        totals_before = marks.totals_in(rows)
        if rows.notebooks and (forget or cells.cells_or_points_differ(rows, assignment)):
            warnings.append(f"The gradebook as it was before this run is kept as {back_up(gradebook).name}.")
        warnings += cells.follow_master(rows, assignment)
        for student in forget:
            rows.remove_student(student)
            students.remove_if_unused(rows, student, names)
            entered.answers.pop(student, None)
            entered.penalties.pop(student, None)

        for student, record in records.items():
            if not record.unreadable:
                rows.add_student(student)
                students.enter_name(rows, record.person, listed.get(student), names)
                _enter_receipts(rows, student, course, store)
                overtaken.update(marks.enter_scores(rows, record, assignment, entered.answers.get(student, {})))
                entered.answers[student] = {name: fingerprint(text) for name, text in record.grading.answers.items()}
        warnings += marks.enter_manual_marks(rows, filled_rows, records, overtaken)

        penalties, scorecards = Penalties(course, rows, entered, class_list.settled_now), []
        for student, record in records.items():
            name = students.real_name(rows, record.person, listed.get(student))
            scorecards.append(penalties.enter(marks.scorecard_of(rows, record, assignment, name)))
        gradebook.db.commit()
    store.save_entered(entered)
    store.save_names(names)
    return Update(
        scorecards, totals_before, sorted(rows.notebooks.keys() - records.keys()), warnings + penalties.warnings
    )


def _enter_receipts(rows: LessonRows, student: str, course: Course, store: Store) -> None:
    """Enters the exchange's time of handing in, which Formgrader compares with timestamp.txt."""
    submitted = course.folder("submitted", student, store.lesson)
    copy_receipts(submitted, store.notebook_path(student).parent)
    with suppress(AttributeError, ValueError, OverflowError):  # nbgrader raises the first for a time it cannot read.
        rows.submissions[student].timestamp = course.directory.get_existing_timestamp(str(submitted))

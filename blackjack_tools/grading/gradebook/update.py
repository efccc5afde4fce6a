"""Writes the master's cells and the scorecards into the gradebook, in one transaction."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from nbgrader import api

from blackjack_tools.course import Course
from blackjack_tools.grading.gradebook import cells, students
from blackjack_tools.grading.gradebook.database import back_up
from blackjack_tools.grading.gradebook.entries import note_as_written, read_entries, showing
from blackjack_tools.grading.gradebook.rows import LessonRows, Row
from blackjack_tools.grading.records import Store
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.lms.exports import Entry
from blackjack_tools.marking.assignment import Assignment


def update_gradebook(
    gradebook: api.Gradebook,
    store: Store,
    assignment: Assignment,
    scorecards: Sequence[Scorecard],
    listed: Mapping[str, Entry],
    gone: Collection[str],
) -> list[str]:
    """Also gives each scorecard its student's name. `gone` are those whose rows go. Returns warnings."""
    rows, names, warnings = LessonRows(gradebook, assignment), store.names(), []
    if rows.notebooks and (rows.notebooks.keys() & gone or cells.cells_or_points_differ(rows, assignment)):
        warnings.append(f"The gradebook as it was before this run is kept as {back_up(gradebook).name}.")
    cells.follow_master(rows, assignment)
    for student in gone:
        rows.remove_student(student)
        students.remove_if_unused(rows, student, names)
    for scorecard in scorecards:
        person, entry = scorecard.work.person, listed.get(scorecard.student)
        if scorecard.marks:
            rows.add_student(person.student)
            students.enter_name(rows, person, entry, names)
            _enter(rows, scorecard, assignment, store.course)
        scorecard.name = students.real_name(rows, person, entry)
    gradebook.db.flush()
    gradebook.db.expire(rows.master)  # Its list of cells was read before any were added.
    now, written = read_entries(gradebook, assignment.name, assignment.questions), {}
    for scorecard in filter(lambda each: each.marks, scorecards):
        shown = showing(scorecard.work, assignment.questions)
        written[scorecard.student] = replace(now[scorecard.student], digest=shown.digest, answers=shown.answers)
    note_as_written(gradebook, assignment.name, written)
    gradebook.db.commit()
    store.save_names(names)
    if others := sorted(now.keys() - {scorecard.student for scorecard in scorecards}):
        warnings.append(f"In the gradebook, but never given to this command, so not reported: {', '.join(others)}.")
    return warnings


def _enter(rows: LessonRows, scorecard: Scorecard, assignment: Assignment, course: Course) -> None:
    student, comments = scorecard.student, defaultdict[Row, list[str]](list)
    for name, mark in scorecard.marks.items():
        grade = rows.grades[student][name]
        grade.auto_score, grade.manual_score, grade.extra_credit = mark.by_test, mark.by_hand, mark.extra or None
        grade.needs_manual_grade = mark.score is None or name in scorecard.to_look_at_again
        if comment := rows.comment_on(student, mark.question):
            comments[comment].append(mark.comment)
    for comment, texts in comments.items():
        comment.manual_comment = "\n".join(filter(None, dict.fromkeys(texts))) or None
    for name, answer in scorecard.work.grading.answers.items():
        rows.comments[student][name].auto_comment = (
            "No response." if answer == assignment.cells[name]["source"] else None
        )
    rows.notebooks[student].late_submission_penalty = scorecard.penalty or None
    submitted = course.folder("submitted", student, assignment.name)
    with suppress(AttributeError, ValueError, OverflowError):  # nbgrader raises the first for a time it cannot read.
        rows.submissions[student].timestamp = course.directory.get_existing_timestamp(str(submitted))

"""Enters the tests' scores and the markers' marks, and reads back what each student has now."""

from collections.abc import Collection, Iterable, Mapping

from blackjack_helpers.ipynb import fingerprint
from blackjack_tools.grading.gradebook.rows import LessonRows, Row
from blackjack_tools.grading.marking_sheet import FilledRow, version_of
from blackjack_tools.grading.records import StudentRecord
from blackjack_tools.grading.scorecard import Mark, Scorecard
from blackjack_tools.marking.assignment import Assignment, Question


def enter_scores(
    rows: LessonRows, record: StudentRecord, assignment: Assignment, marked_answers: Mapping[str, str]
) -> list[Row]:
    """Enters the tests' scores. Manual marks stay, and `marked_answers` says which answers they were given for.

    Returns the grades whose test has just risen above the manual mark.
    """
    overtaken = []
    for question in assignment.questions:
        grade = rows.grades[record.student][question.name]
        before, grade.auto_score = grade.auto_score, record.grading.scores[question.name]
        answer = fingerprint(record.answer_to(question))
        has_changed = marked_answers.get(question.answer, answer) != answer
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif (grade.auto_score or 0) > max(before or 0, grade.manual_score):
            grade.needs_manual_grade = True
            overtaken.append(grade)
        elif has_changed or grade.manual_score > question.points:
            grade.needs_manual_grade = True
    for name, answer in record.grading.answers.items():
        is_untouched = answer == assignment.cells[name]["source"]
        rows.comments[record.student][name].auto_comment = "No response." if is_untouched else None
    return overtaken


def enter_manual_marks(
    rows: LessonRows, filled_rows: Iterable[FilledRow], records: Mapping[str, StudentRecord], overtaken: Collection[Row]
) -> list[str]:
    """Returns warnings. A sheet that repeats a mark which this very run has overtaken was filled in before that."""
    warnings = []
    for filled in filled_rows:
        record = records[filled.student]
        if record.unreadable:
            warnings.append(f"{filled.where} was not entered, as the work of {filled.student} is unreadable.")
            continue
        grade = rows.grades[filled.student][filled.question.name]
        is_stale = filled.version not in ("", version_of(record.answer_to(filled.question)))
        if is_stale and grade.manual_score is not None and not grade.needs_manual_grade:
            warnings.append(f"{filled.where} was not entered: it marks an older answer, and the new one has a mark.")
            continue
        if filled.mark is not None and not (grade in overtaken and filled.mark == grade.manual_score):
            grade.manual_score, grade.needs_manual_grade = filled.mark, is_stale
        if filled.comment and (comment := rows.comment_on(filled.student, filled.question)):
            comment.manual_comment = filled.comment
    return warnings


def scorecard_of(rows: LessonRows, record: StudentRecord, assignment: Assignment, name: str) -> Scorecard:
    if record.unreadable:
        return Scorecard(record, assignment, {}, has_older_marks=record.student in rows.notebooks, name=name)
    marks = {question.name: _mark_of(rows, record.student, question) for question in assignment.questions}
    return Scorecard(record, assignment, marks, name=name)


def _mark_of(rows: LessonRows, student: str, question: Question) -> Mark:
    grade, comment = rows.grades[student][question.name], rows.comment_on(student, question)
    is_manual = grade.manual_score is not None
    return Mark(
        score=score_of(grade),
        comment=(comment and comment.manual_comment) or "",
        is_manual=is_manual,
        is_stale=is_manual and grade.needs_manual_grade,
        is_below_test=is_manual and (grade.auto_score or 0) > grade.manual_score,
    )


def totals_in(rows: LessonRows) -> dict[str, float]:
    totals = {}
    for student, notebook in rows.notebooks.items():
        earned = sum(score_of(grade) or 0 for grade in rows.grades[student].values())
        totals[student] = round(earned - min(earned, notebook.late_submission_penalty or 0), 2)
    return totals


def score_of(grade: Row) -> float | None:
    """A grade's score, or None until it is marked. nbgrader's `Grade.score` is worked out only after a commit."""
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if score is None else float(score + (grade.extra_credit or 0))

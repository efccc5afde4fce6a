"""Writes the files in the folder that --out names."""

from collections.abc import Sequence
from pathlib import Path

from blackjack_helpers.pictures.values import counted
from blackjack_helpers.storage import replace_file
from blackjack_tools.grading.attachments import illustrated_answers
from blackjack_tools.grading.pages import feedback_page, report_page, reteach_page
from blackjack_tools.grading.records import Store
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.grading.similarity.evidence import Likeness
from blackjack_tools.grading.summary import Summary
from blackjack_tools.lms import Matching, Person, Roster, Upload, write_feedback_zip, write_sheet
from blackjack_tools.marking.assignment import Assignment


def feedback_path(out: Path, student: str) -> Path:
    return out / "feedback" / f"{student}.html"


def remove_feedback(out: Path, student: str) -> None:
    """Removes a student's page, and the zip, which is not written again if nobody is left in it."""
    for path in (feedback_path(out, student), out / "feedback.zip"):
        path.unlink(missing_ok=True)


def write_feedback(
    out: Path, scorecards: Sequence[Scorecard], version: str, store: Store, shows_hidden: bool
) -> list[Person]:
    """Returns those who are in feedback.zip."""
    for scorecard in scorecards:
        illustrated = illustrated_answers(store.notebook_path(scorecard.student), scorecard.record.grading.answers)
        page = feedback_page(scorecard, version, illustrated, shows_hidden)
        _write_page(feedback_path(out, scorecard.student), page)
    people = {scorecard.student: scorecard.record.person for scorecard in scorecards}
    packed = write_feedback_zip(out / "feedback.zip", people.values(), out / "feedback")
    return [people[student] for student in packed]


def write_grades(out: Path, assignment: Assignment, scorecards: Sequence[Scorecard]) -> None:
    questions = [question.name for question in assignment.questions]
    columns = ["student", "total", "max", "status", "note", *questions, "late"]
    write_sheet(out / "grades.csv", columns, map(_row_of_grades, scorecards))


def _row_of_grades(scorecard: Scorecard) -> dict[str, object]:
    return {
        "student": scorecard.student,
        **{name: _plain(mark.score) for name, mark in scorecard.marks.items()},
        "total": _plain(scorecard.total),
        "max": _plain(scorecard.assignment.maximum),
        "status": scorecard.record.status,
        "note": "; ".join(scorecard.notes),
        "late": scorecard.record.lateness.late,
    }


def _plain(number: float | None) -> float | None:
    """The number for a sheet: 2 for 2.0, and no long tail of digits."""
    if number is None:
        return None
    return int(number) if number == int(number) else round(number, 4)


def write_upload(out: Path, roster: Roster, matching: Matching, scorecards: Sequence[Scorecard]) -> Upload:
    shares = {
        scorecard.student: scorecard.total / (scorecard.assignment.maximum or 1)
        for scorecard in scorecards
        if scorecard.total is not None
    }
    upload = roster.write_upload(out / "upload.csv", matching, shares)
    marks = counted(len(upload.filled), "mark")
    print(f"upload.csv has {marks} in {roster.column.header!r}, out of {roster.maximum:g}.")
    return upload


def write_similar(out: Path, similar: Sequence[Likeness]) -> None:
    rows = ({"student": each.pair.student, "other": each.other, "evidence": each.evidence} for each in similar)
    write_sheet(out / "similar.csv", ["student", "other", "evidence"], rows)


def write_report(
    out: Path, assignment: Assignment, scorecards: Sequence[Scorecard], summary: Summary, similar: Sequence[Likeness]
) -> None:
    _write_page(out / "report.html", report_page(assignment, scorecards, summary.concerns, similar))


def write_reteach(out: Path, assignment: Assignment, scorecards: Sequence[Scorecard]) -> None:
    _write_page(out / "reteach.html", reteach_page(assignment, scorecards))


def _write_page(path: Path, page: str) -> None:
    replace_file(path, page.encode("utf-8", "replace"))

"""Writes the files in the folder that --out names."""

import re
from collections.abc import Sequence
from contextlib import suppress
from html import unescape
from itertools import islice
from pathlib import Path

from blackjack_helpers.pictures.values import counted
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.grading.attachments import illustrated_answers
from blackjack_tools.grading.formgrader import copy_path
from blackjack_tools.grading.pages import FeedbackPages, report_page, reteach_page
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.grading.similarity.evidence import Likeness
from blackjack_tools.grading.summary import Summary
from blackjack_tools.lms import Matching, Person, Roster, Upload, write_feedback_zip, write_sheet
from blackjack_tools.marking.assignment import Assignment

HEAD_CHARACTERS = 2000


def folder_for(out: Path, lesson: str) -> Path:
    """A folder that holds another lesson's results gets a subfolder."""
    pages = [out / "report.html", *islice((out / "feedback").glob("*.html"), 1)]
    owner = next(filter(None, map(lesson_of, pages)), lesson)
    return out if owner == lesson else out / lesson


def lesson_of(page: Path) -> str:
    """The lesson that one of our pages is about. Empty for any other file."""
    with suppress(OSError), page.open(encoding="utf-8", errors="replace") as file:
        if title := re.search("<title>(.*?): (class report|feedback for )", file.read(HEAD_CHARACTERS)):
            return unescape(title[1])
    return ""


def feedback_path(out: Path, student: str) -> Path:
    return out / "feedback" / f"{student}.html"


def remove_feedback(out: Path, student: str) -> None:
    """Removes a student's page, and the zip, which is not written again if nobody is left in it."""
    for path in (feedback_path(out, student), out / "feedback.zip"):
        path.unlink(missing_ok=True)


def write_feedback(
    out: Path, course: Course, assignment: Assignment, scorecards: Sequence[Scorecard], version: str, shows_hidden: bool
) -> list[Person]:
    """Returns those who are in feedback.zip."""
    pages = FeedbackPages(assignment, version, shows_hidden)
    for scorecard in scorecards:
        copy = copy_path(course, scorecard.student, assignment.name)
        page = pages.of(scorecard, illustrated_answers(copy, scorecard.work.grading.answers))
        _write_page(feedback_path(out, scorecard.student), page)
    people = {scorecard.student: scorecard.work.person for scorecard in scorecards}
    packed = write_feedback_zip(out / "feedback.zip", people.values(), out / "feedback")
    return [people[student] for student in packed]


def write_grades(out: Path, assignment: Assignment, scorecards: Sequence[Scorecard]) -> None:
    questions = [question.name for question in assignment.questions]
    columns = ["student", "total", "max", "status", "note", *questions, "late"]
    write_sheet(out / "grades.csv", columns, (_row_of_grades(each, assignment) for each in scorecards))


def _row_of_grades(scorecard: Scorecard, assignment: Assignment) -> dict[str, object]:
    release = scorecard.work.grading.release
    older = [f"started from an older release ({release})"] if release not in ("", assignment.version) else []
    return {
        "student": scorecard.student,
        **{name: _plain(mark.score) for name, mark in scorecard.marks.items()},
        "total": _plain(scorecard.total),
        "max": _plain(assignment.maximum),
        "status": scorecard.work.status,
        "note": "; ".join(scorecard.notes + older),
        "late": scorecard.work.lateness.late,
    }


def _plain(number: float | None) -> float | None:
    """The number for a sheet: 2 for 2.0, and no long tail of digits."""
    if number is None:
        return None
    return int(number) if number == int(number) else round(number, 4)


def write_upload(
    out: Path, roster: Roster, matching: Matching, assignment: Assignment, scorecards: Sequence[Scorecard]
) -> Upload:
    """Only whole marks go out."""
    shares = {
        scorecard.student: scorecard.total / (assignment.maximum or 1)
        for scorecard in scorecards
        if scorecard.total is not None and not scorecard.unmarked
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

"""Writes term.html and term.csv."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.pictures.values import counted
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.grading.pages import TEMPLATES
from blackjack_tools.grading.summary import Summary
from blackjack_tools.grading.term.lessons import Lesson, read_lessons
from blackjack_tools.grading.term.links import feedback_links
from blackjack_tools.grading.term.standing import FALL, LOW, Cell, Standing, State, standing_of
from blackjack_tools.lms import Roll, write_sheet
from blackjack_tools.lms.exports import recognise
from blackjack_tools.lms.sheets import read_sheet
from blackjack_tools.lms.students import Students
from blackjack_tools.settings import FILE, Settings


def write_overview(course: Course, settings: Settings, out: Path) -> None:
    (lessons, enrolled), summary = read_lessons(course, settings), Summary()
    if not lessons:
        raise UserError("No lesson is graded yet. Start with `blackjack grade LESSON SUBMISSIONS`.")
    students = Students([lesson.attendance for lesson in lessons], enrolled, _course_roster(settings, summary))
    standings = [standing_of(student, lessons) for student in students.all]
    links = {lesson.name: feedback_links(course, settings, lesson, out) for lesson in lessons}

    _add_concerns(summary, lessons, standings)
    summary.add(f"May be the same person as another row. A match in {FILE} joins them", sorted(set(students.doubts)))
    summary.add(
        "No feedback pages were found. `blackjack grade LESSON` or `nbgrader generate_feedback` writes them",
        [name for name, found in links.items() if not found],
    )
    write_sheet(out / "term.csv", ["student", *links, "total"], map(_row, standings))
    page = TEMPLATES.get_template("term.html").render(
        lessons=lessons,
        standings=standings,
        links=links,
        concerns=summary.concerns,
        rule={"fall": FALL, "low": LOW},
        written=f"{datetime.now():%Y-%m-%d %H:%M}",
    )
    replace_file(out / "term.html", page.encode("utf-8", "replace"))

    print(f"{counted(len(standings), 'student')} and {counted(len(lessons), 'graded lesson')}.")
    summary.add("Slipping", [f"{each.student.id}: {each.slipping}" for each in standings if each.slipping])
    summary.print()
    print(f"Open {out / 'term.html'}. Beside it is term.csv.")


def _course_roster(settings: Settings, summary: Summary) -> Roll:
    """The roster that course.toml names. It may be newer than those that the lessons remember."""
    if not (setting := settings.of("").get("roster")):
        return Roll()
    try:
        export = recognise(read_sheet(setting.value))
    except UserError as problem:
        summary.warn(f"The roster in {FILE} is left out, and those that the lessons remember are used. {problem}")
        return Roll()
    return Roll(export.lms, export.entries)


def _add_concerns(summary: Summary, lessons: Sequence[Lesson], standings: Sequence[Standing]) -> None:
    for state in (State.UNREADABLE, State.NOT_GRADED):
        cases = [f"{s.student.id}: {cell.lesson.name}" for s in standings for cell in s.cells if cell.state is state]
        summary.add(f"{state.capitalize()}, and counted as 0 until it has a mark", cases)
    summary.add(
        "Not due, and without the class's download, so counted only for those who have handed in",
        [lesson.name for lesson in lessons if not lesson.counts_for_the_class],
    )
    waiting = {lesson.name: sum(bool(each.unmarked) for each in lesson.scorecards.values()) for lesson in lessons}
    summary.add(
        "Written answers are still to mark, and count as 0 until then",
        [f"{name} ({counted(count, 'student')})" for name, count in waiting.items() if count],
    )


def _row(standing: Standing) -> dict[str, str]:
    marks = {cell.lesson.name: _in_csv(cell) for cell in standing.cells}
    return marks | {"student": standing.student.id, "total": _number(standing.total)}


def _in_csv(cell: Cell) -> str:
    if cell.state in (State.MARKED, State.TO_MARK, State.MISSING, State.NOT_DUE):
        return _number(cell.points)
    return str(cell.state)


def _number(number: float | None) -> str:
    return "" if number is None else f"{number:.10g}"

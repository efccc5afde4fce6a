"""Each graded lesson's marks as they stand: the gradebook's scores, less the penalty that `grade` would take."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader import api
from sqlalchemy import make_url

from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.course import Course
from blackjack_tools.grading.gradebook.database import open_gradebook
from blackjack_tools.grading.gradebook.marks import score_of
from blackjack_tools.grading.gradebook.penalties import ConfiguredRule
from blackjack_tools.grading.gradebook.rows import Row
from blackjack_tools.grading.records import Store, StudentRecord
from blackjack_tools.grading.scorecard import points_off
from blackjack_tools.lms import Person, Roll
from blackjack_tools.lms.deadlines import Lateness
from blackjack_tools.lms.people import Name
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.settings import Settings


@dataclass(frozen=True)
class Work:
    person: Person
    total: float | None = None
    unmarked: float = 0
    """The points that wait for a person."""
    is_late: bool = False
    is_unreadable: bool = False


@dataclass
class Lesson:
    name: str
    maximum: float
    weight: float
    works: dict[str, Work]
    roll: Roll
    excused: set[str]
    collected: set[str]
    """Those with a folder in submitted/, graded or not."""


@dataclass(frozen=True)
class Enrolled:
    """A student in nbgrader's own class list."""

    name: str = ""
    email: str = ""


@dataclass
class Graded:
    lessons: list[Lesson] = field(default_factory=list)
    enrolled: dict[str, Enrolled] = field(default_factory=dict)


def read_graded(course: Course, settings: Settings) -> Graded:
    url = make_url(course.directory.db_url)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        return Graded()
    with open_gradebook(course) as gradebook:
        stored = gradebook.db.query(api.Assignment).order_by(api.Assignment.name).all()
        lessons = [_lesson(course, settings, gradebook, row) for row in stored]
        enrolled = {
            row.id: Enrolled(str(Name(row.first_name or "", row.last_name or "")), row.email or "")
            for row in gradebook.students
        }
    return Graded([lesson for lesson in lessons if lesson.works], enrolled)


def _lesson(course: Course, settings: Settings, gradebook: api.Gradebook, row: Row) -> Lesson:
    store, rule = Store(course, row.name), ConfiguredRule(course)
    records, roll = store.load(), store.roll()
    entered = store.entered(records)
    roll.stand_by(settings.matches(row.name))
    cells = [cell for notebook in row.notebooks for cell in (*notebook.grade_cells, *notebook.task_cells)]
    earned, unmarked = _points(gradebook, {cell.id: cell.max_score for cell in cells})
    notebooks = defaultdict(list)
    for notebook in (each for master in row.notebooks for each in master.submissions):
        notebooks[notebook.assignment_id].append(notebook)

    works = {student: _without_a_mark(record) for student, record in records.items()}
    for submission in row.submissions:
        student, own = submission.student_id, notebooks[submission.id]
        record = records.get(student)
        if not own or (record and record.unreadable):
            continue
        lateness = record.lateness if record else Lateness("yes" if submission.total_seconds_late else "")
        points = sum(earned[notebook.id] for notebook in own)
        penalty = sum(notebook.late_submission_penalty or 0 for notebook in own) or None
        if record and (not penalty or entered.has_penalty(student, penalty)):  # The marks may have changed since.
            penalty = rule.points_off(submission, row.duedate, lateness, points)
        total = round(points - points_off(points, lateness.penalty, penalty), 2)
        waiting = sum(unmarked[notebook.id] for notebook in own)
        works[student] = Work(record.person if record else Person(student), total, waiting, lateness.late == "yes")

    extra = _extra_credit(course, row.name)
    maximum = sum(cell.max_score for cell in cells if cell.name not in extra)
    excused, collected = set(store.last_run().excused), set(course.collected(row.name))
    return Lesson(row.name, maximum, settings.weight(row.name), works, roll, excused, collected)


def _without_a_mark(record: StudentRecord) -> Work:
    return Work(record.person, is_late=record.lateness.late == "yes", is_unreadable=bool(record.unreadable))


def _points(gradebook: api.Gradebook, worth: dict[str, float]) -> tuple[dict[str, float], dict[str, float]]:
    """The points earned and those still to mark, by submitted notebook."""
    earned, unmarked = defaultdict[str, float](float), defaultdict[str, float](float)
    table = api.Grade
    columns = table.notebook_id, table.cell_id, table.auto_score, table.manual_score, table.extra_credit
    for grade in gradebook.db.query(*columns).filter(table.cell_id.in_(list(worth))):
        if (score := score_of(grade)) is None:
            unmarked[grade.notebook_id] += worth[grade.cell_id]
        else:
            earned[grade.notebook_id] += score
    return earned, unmarked


def _extra_credit(course: Course, lesson: str) -> set[str]:
    """The names of the extra-credit questions. The gradebook does not keep a cell's tags."""
    masters = course.folder("source", ".", lesson).glob("*.ipynb")
    questions = (question for path in masters for question in Assignment(lesson, read_notebook(path)).questions)
    return {question.name for question in questions if question.is_extra}

"""Each graded lesson's marks as they stand now, also where only stock nbgrader has graded."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from nbgrader import api

from blackjack_tools.course import Course
from blackjack_tools.grading.decisions.kept import THE_CLASS
from blackjack_tools.grading.formgrader import is_our_copy
from blackjack_tools.grading.gradebook.database import has_gradebook, open_gradebook
from blackjack_tools.grading.gradebook.entries import Entries, read_entries, read_written
from blackjack_tools.grading.markbook import Markbook
from blackjack_tools.grading.records import Delivery, Grading, KeptFile, Store
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.lms import Person
from blackjack_tools.lms.people import Name
from blackjack_tools.lms.students import Attendance, Enrolled
from blackjack_tools.settings import Settings


@dataclass
class Lesson:
    attendance: Attendance
    maximum: float
    weight: float
    scorecards: Mapping[str, Scorecard]
    counts_for_the_class: bool = True
    collected: frozenset[str] = frozenset()
    """Those with a folder in submitted/, graded or not."""
    out: str = ""

    @property
    def name(self) -> str:
        return self.attendance.name


def read_lessons(course: Course, settings: Settings) -> tuple[list[Lesson], dict[str, Enrolled]]:
    if not has_gradebook(course):
        return [], {}
    with open_gradebook(course) as gradebook:
        store = Store(course)
        names, numbers = {name for (name,) in gradebook.db.query(api.Assignment.name)}, store.free_numbers()
        lessons = [_lesson(Markbook(store, name, settings, gradebook, numbers)) for name in sorted(names)]
        enrolled = {
            row.id: Enrolled(str(Name(row.first_name or "", row.last_name or "")), row.email or "")
            for row in gradebook.students
        }
    return [lesson for lesson in lessons if lesson.scorecards], enrolled


def _lesson(book: Markbook) -> Lesson:
    questions, record = book.questions_as_graded(), book.record
    written, given = read_written(book.gradebook, book.lesson), {each.person.student for each in record.deliveries}
    for student, entries in read_entries(book.gradebook, book.lesson, questions).items():
        if student not in given or entries.time != written.get(student, entries).time:
            _add_nbgraders_grading(book, student, entries)
    book.take_entries()
    course, due = book.store.course, book.rules().deadline(THE_CLASS).due
    collected = frozenset(course.collected(book.lesson))
    downloaded = {each.person.student for each in record.deliveries if not each.decision}
    downloaded |= {student for student in collected - given if not is_our_copy(course, student, book.lesson)}
    is_the_class = len(downloaded) > 1 or (bool(downloaded) and 0 < len(record.roll.entries) <= 2)
    return Lesson(
        record.attendance(book.lesson),
        sum(question.points for question in questions if not question.is_extra),
        book.settings.weight(book.lesson),
        {scorecard.student: scorecard for scorecard in book.scorecards(questions)},
        is_the_class or bool(due and due < datetime.now(UTC)),
        collected,
        record.out,
    )


def _add_nbgraders_grading(book: Markbook, student: str, entries: Entries) -> None:
    """Takes what stock nbgrader has graded, and `grade` has not seen, for one more file. It is never stored."""
    file = KeptFile(digest=f"nbgrader {entries.time}", time=entries.time and f"{entries.time}+00:00")
    book.record.deliveries.append(Delivery(Person(student), student, source="nbgrader", attempts=[file]))
    book.gradings[student] = {file.digest: Grading(scores={name: it.by_test for name, it in entries.grades.items()})}
    book.unseen.add(student)

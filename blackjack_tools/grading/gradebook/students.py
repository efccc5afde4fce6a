"""The students' names in the gradebook. What a person entered there is never changed or removed."""

from blackjack_tools.grading.formgrader import without_tags
from blackjack_tools.grading.gradebook.rows import LessonRows, Row
from blackjack_tools.lms import Person
from blackjack_tools.lms.exports import Entry
from blackjack_tools.lms.people import Name

Names = dict[str, dict[str, str]]  # by student, what the grader put in each column
COLUMNS = ("first_name", "last_name", "email", "lms_user_id")


def enter_name(rows: LessonRows, person: Person, entry: Entry | None, entered: Names) -> None:
    student, ours = rows.students[person.student], entered.get(person.student, {})
    values = {"email": entry.email} if entry and entry.email else {}
    has_name = student.first_name or student.last_name
    name = _listed_name(entry) or (None if has_name else _downloaded_name(person))
    if name and _holds_only(student, ours, "first_name", "last_name"):
        values |= {"first_name": without_tags(name.first), "last_name": without_tags(name.last)}
    for column, value in values.items():
        if _holds_only(student, ours, column) and getattr(student, column) != value:
            setattr(student, column, value)
            entered.setdefault(person.student, ours)[column] = value


def real_name(rows: LessonRows, person: Person, entry: Entry | None) -> str:
    student = rows.students.get(person.student)
    in_gradebook = str(Name(student.first_name or "", student.last_name or "")) if student else ""
    return in_gradebook or str(_listed_name(entry) or person.name or person.student)


def remove_if_unused(rows: LessonRows, student: str, entered: Names) -> None:
    """Removes a student with no other work, whom Formgrader would list and `nbgrader export` give zeros."""
    row = rows.students.get(student)
    if row and not rows.has_other_work(student) and _holds_only(row, entered.get(student, {}), *COLUMNS):
        rows.db.delete(rows.students.pop(student))
        entered.pop(student, None)


def _listed_name(entry: Entry | None) -> Name | None:
    return entry.real_name if entry and str(entry.real_name) not in ("", *entry.ids) else None


def _downloaded_name(person: Person) -> Name | None:
    """Canvas runs a name together, and a plain file's name may be anything."""
    return Name.parse(person.name) if person.lms and " " in person.name else None


def _holds_only(student: Row, ours: dict[str, str], *columns: str) -> bool:
    return all(getattr(student, column) in (None, "", ours.get(column)) for column in columns)

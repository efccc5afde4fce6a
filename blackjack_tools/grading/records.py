"""What is kept between runs, in autograded/.blackjack/LESSON/: facts and decisions, but never a mark.

The fields' names are the stored format.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from blackjack_helpers.errors import UserError
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.grading.decisions.kept import About, Decision, Decisions
from blackjack_tools.lms import Person, Roll
from blackjack_tools.lms.deadlines import Arrival
from blackjack_tools.lms.students import Attendance
from blackjack_tools.marking.result import Result, clock_notes

FORMAT = 3


@dataclass
class KeptFile:
    """A notebook that was handed in, and what the LMS or the exchange said of it."""

    name: str = ""
    digest: str = ""
    is_renamed: bool = False
    upload: int = 0  # Canvas numbers its uploads in order
    time: str = ""
    marked_late: bool | None = None
    seconds_late: float = 0
    is_draft: bool = False

    @property
    def is_timed(self) -> bool:
        return bool(self.time) or self.marked_late is not None

    def arrival(self, lms: str) -> Arrival:
        time = datetime.fromisoformat(self.time) if self.time else None
        return Arrival(time, self.marked_late, timedelta(seconds=self.seconds_late), lms or "Canvas")


@dataclass
class Delivery:
    """What one download, or one file on its own, held for one student."""

    person: Person
    label: str = ""
    """What the download called them."""
    lms: str = ""
    source: str = ""
    attempts: list[KeptFile] = field(default_factory=list)
    problem: str = ""
    """Why there is no attempt."""
    notes: list[str] = field(default_factory=list)
    decision: int = 0
    """For a file on its own, the number of the decision that it counts."""
    is_known_by_name: bool = False
    """Whether nothing but the name of such a file says whose it is."""

    @property
    def last(self) -> KeptFile:
        return self.attempts[-1] if self.attempts else KeptFile()


@dataclass
class Grading:
    """What came of running one file against one version of the tests."""

    key: str = ""
    problem: str = ""
    repairs: list[str] = field(default_factory=list)
    release: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)
    scores: dict[str, float | None] = field(default_factory=dict)  # None where a person must mark
    is_out_of_time: bool = False
    refusals: list[str] = field(default_factory=list)
    hindered: list[str] = field(default_factory=list)
    """The tests that a refusal may have failed."""

    @property
    def clock_notes(self) -> list[str]:
        return clock_notes(self.results, self.is_out_of_time)

    def as_data(self) -> dict[str, Any]:
        return vars(self) | {"results": {name: result.as_data() for name, result in self.results.items()}}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        data["results"] = {name: Result.from_data(each) for name, each in data["results"].items()}
        return cls(**data)


Gradings = dict[str, Grading]
"""One student's, by the file's digest. The last is the one that Formgrader shows."""


@dataclass
class LessonRecord:
    decisions: Decisions = field(default_factory=Decisions)
    deliveries: list[Delivery] = field(default_factory=list)
    roll: Roll = field(default_factory=Roll)
    """The last roster's students."""
    excused: list[str] = field(default_factory=list)
    extended_in_moodle: str = ""
    out: str = ""
    schemes: str = ""
    """The fingerprint of the mark schemes that Formgrader shows."""
    told_totals: dict[str, float | None] = field(default_factory=dict)
    """As the last run that reached its end reported them. They serve only to list what has changed."""
    untold: list[str] = field(default_factory=list)

    def by_student(self) -> dict[str, list[Delivery]]:
        standing = {0, *(decision.number for decision in self.decisions.standing(About.FILE))}
        found: dict[str, list[Delivery]] = {}
        for delivery in self.deliveries:
            if delivery.decision in standing:
                found.setdefault(delivery.person.student, []).append(delivery)
        return dict(sorted(found.items()))

    def people(self) -> dict[str, Person]:
        """Each student as the LMS last described them, or else as their last file did."""
        return {
            student: max(reversed(deliveries), key=lambda each: bool(each.person.lms)).person
            for student, deliveries in self.by_student().items()
        }

    def attendance(self, lesson: str) -> Attendance:
        return Attendance(lesson, self.people(), self.roll, set(self.excused))


class Store:
    """A course's records."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.folder = course.root / str(course.directory.autograded_directory) / ".blackjack"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One run at a time in a course. The lock ends with its process, even if that is killed."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / "grade.lock")
        try:
            held = lock.acquire(timeout=0.2)
        except Timeout:
            print("Another `blackjack grade` is running in this course. Waiting for it to end.", flush=True)
            held = lock.acquire()
        with held:
            yield

    def lessons(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("*") if path.is_dir())

    def free_numbers(self) -> Iterator[int]:
        stored = (read(self.folder / lesson / "lesson.json").get("decisions", []) for lesson in self.lessons())
        return count(1 + max((each["number"] for decisions in stored for each in decisions), default=0))

    def load(self, lesson: str, numbers: Iterator[int]) -> LessonRecord | None:
        if not (data := read(self.folder / lesson / "lesson.json")):
            return None
        data["decisions"] = Decisions((Decision(**each) for each in data["decisions"]), numbers)
        data["deliveries"] = [_delivery(**each) for each in data["deliveries"]]
        data["roll"] = Roll.from_data(data["roll"])
        return LessonRecord(**data)

    def save(self, lesson: str, record: LessonRecord) -> None:
        lists = {"decisions": list(map(vars, record.decisions.all)), "deliveries": list(map(asdict, record.deliveries))}
        _write(self.folder / lesson / "lesson.json", vars(record) | lists | {"roll": record.roll.as_data()})

    def gradings(self, lesson: str, student: str) -> Gradings:
        stored = read(self.gradings_path(lesson, student)).get("files", {})
        return {digest: Grading.from_data(data) for digest, data in stored.items()}

    def save_gradings(self, lesson: str, student: str, gradings: Gradings) -> None:
        files = {digest: grading.as_data() for digest, grading in gradings.items()}
        _write(self.gradings_path(lesson, student), {"files": files})

    def keep(self, lesson: str, data: bytes) -> str:
        """Keeps the file as it was handed in, for regrades and appeals. Returns its SHA-256."""
        digest = hashlib.sha256(data).hexdigest()
        if not self.file_path(lesson, digest).exists():
            replace_file(self.file_path(lesson, digest), data)
        return digest

    def names(self) -> dict[str, dict[str, str]]:
        """What the grader has put in the gradebook's table of students, which all lessons share."""
        return dict(read(self.folder / "names.json").get("students", {}))

    def save_names(self, names: dict[str, dict[str, str]]) -> None:
        _write(self.folder / "names.json", {"students": names})

    def gradings_path(self, lesson: str, student: str) -> Path:
        return self.folder / lesson / "results" / f"{student}.json"

    def file_path(self, lesson: str, digest: str) -> Path:
        return self.folder / lesson / "files" / f"{digest[:16]}.ipynb"


def read(path: Path) -> dict[str, Any]:
    """Empty if there is no such file."""
    if not path.exists():
        return {}
    try:
        data = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Restore it from a backup, or delete it and grade again.") from None
    if data.pop("format", None) not in range(1, FORMAT + 1):
        raise UserError(f"{path} was written by another version of the course. Install that version.")
    return data


def _write(path: Path, data: dict[str, Any]) -> None:
    replace_file(path, json.dumps({"format": FORMAT} | data).encode("ascii"))


def _delivery(person: dict[str, str], attempts: list[dict[str, Any]], **more: Any) -> Delivery:
    return Delivery(Person(**person), attempts=[KeptFile(**each) for each in attempts], **more)

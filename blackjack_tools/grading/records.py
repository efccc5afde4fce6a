"""What is kept between runs, in autograded/.blackjack/LESSON/: a record for each student, and each file handed in."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook, stamp_of
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.grading.migrations import migrated
from blackjack_tools.lms import Person, Roll
from blackjack_tools.lms.deadlines import Arrival, Lateness
from blackjack_tools.marking.assignment import Question
from blackjack_tools.marking.result import Result, clock_notes

FORMAT = 3
READABLE_FORMATS = (1, 2, 3)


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


@dataclass
class StudentRecord:
    """One student's work on one lesson. Its fields' names, and those of its parts, are the stored format."""

    person: Person
    file: str = ""
    digest: str = ""
    problem: str = ""
    """Why there is no file to run."""
    notes: list[str] = field(default_factory=list)
    which_attempt: str = ""
    """A note, if the download held several."""
    is_renamed: bool = False
    time: str = ""
    is_timed_by_hand: bool = False
    marked_late: bool | None = None
    seconds_late: float = 0
    """As Moodle's worksheet says."""
    is_draft: bool = False
    came_from: str = ""
    """The LMS whose download held the file."""
    came_alone: bool = False
    named_by: str = ""
    """The path of a lone file, if nothing but its name says whose it is."""
    replaces: list[str] = field(default_factory=list)
    """The digests of the files that a lone file has replaced."""
    lateness: Lateness = field(default_factory=Lateness)
    grading: Grading = field(default_factory=Grading)

    @property
    def student(self) -> str:
        return self.person.student

    @property
    def unreadable(self) -> str:
        return self.problem or self.grading.problem

    @property
    def repairs(self) -> list[str]:
        renamed = [f"accepted the renamed file {self.file}"] if self.is_renamed else []
        return renamed + self.grading.repairs

    @property
    def status(self) -> str:
        if self.unreadable:
            return "unreadable"
        return "repaired" if self.repairs else "graded"

    @property
    def arrival(self) -> Arrival:
        time = datetime.fromisoformat(self.time) if self.time else None
        return Arrival(time, self.marked_late, timedelta(seconds=self.seconds_late), self.came_from or "Canvas")

    def arriving(self, arrival: Arrival) -> Self:
        time = arrival.time.isoformat() if arrival.time else ""
        seconds = arrival.late_by.total_seconds() if arrival.late_by else 0
        return replace(self, time=time, marked_late=arrival.marked_late, seconds_late=seconds)

    def answer_to(self, question: Question) -> str:
        return self.grading.answers.get(question.answer, "")

    def as_data(self) -> dict[str, Any]:
        data = asdict(replace(self, grading=replace(self.grading, results={})))
        data["grading"]["results"] = {name: result.as_data() for name, result in self.grading.results.items()}
        return data

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        results = {name: Result.from_data(result) for name, result in data["grading"]["results"].items()}
        parts: dict[str, Any] = {
            "person": Person(**data["person"]),
            "lateness": Lateness(**data["lateness"]),
            "grading": Grading(**data["grading"] | {"results": results}),
        }
        return cls(**data | parts)


@dataclass
class Entered:
    """What the grader last put in the gradebook, by student. That tells it from what people entered there."""

    answers: dict[str, dict[str, str]] = field(default_factory=dict)
    """The fingerprint of each, as a person may have marked it."""
    penalties: dict[str, float | None] = field(default_factory=dict)
    """None where format 1 kept no amount."""

    def has_penalty(self, student: str, points: float | None) -> bool:
        return student in self.penalties and self.penalties[student] in (points, None)


@dataclass
class LastRun:
    """What the runs so far leave for the next, and for `blackjack term`."""

    out: str = ""
    """From the course's folder if it lies in there, so that the course can move."""
    excused: list[str] = field(default_factory=list)
    """The rows of the last roster that the LMS has excused from this lesson."""
    exceptions: list[str] = field(default_factory=list)
    """The students whose file was graded on its own with deadline flags, which course.toml does not undo."""
    deadlines: dict[str, str] = field(default_factory=dict)
    """The due dates and last extensions that any run was given, by their source."""


class Store:
    def __init__(self, course: Course, lesson: str) -> None:
        self.course, self.lesson = course, lesson
        self.folder = course.root / str(course.directory.autograded_directory) / ".blackjack" / lesson

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One run at a time in a course. The lock ends with its process, even if that is killed."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder.parent / "grade.lock")
        try:
            held = lock.acquire(timeout=0.2)
        except Timeout:
            print("Another `blackjack grade` is running in this course. Waiting for it to end.", flush=True)
            held = lock.acquire()
        with held:
            yield

    def load(self) -> dict[str, StudentRecord]:
        records = [
            StudentRecord.from_data(migrated(_read(path))) for path in sorted(self.folder.glob("students/*.json"))
        ]
        return {record.student: record for record in records}

    def save(self, record: StudentRecord) -> None:
        _write(self.record_path(record.student), record.as_data())

    def forget(self, student: str) -> None:
        for step in ("autograded", "feedback"):
            folder = self.course.folder(step, student, self.lesson)
            shutil.rmtree(folder, ignore_errors=True)
            if folder.parent.name == student:
                with suppress(OSError):  # It may hold other lessons.
                    folder.parent.rmdir()
        self.record_path(student).unlink(missing_ok=True)

    def keep(self, data: bytes) -> str:
        """Keep the file as it was handed in, for regrades and appeals. Returns its SHA-256."""
        digest = hashlib.sha256(data).hexdigest()
        if not self.file_path(digest).exists():
            replace_file(self.file_path(digest), data)
        return digest

    def releases(self, records: Iterable[StudentRecord]) -> dict[str, dict[str, str]]:
        """The cells' fingerprints in each release that these students worked from."""
        found = {}
        for release, digest in {each.grading.release: each.digest for each in records if not each.unreadable}.items():
            with suppress(UserError):  # A script has no stamp.
                if isinstance(cells := stamp_of(read_notebook(self.file_path(digest))).get("cells"), dict):
                    found[release] = cells
        return found

    def entered(self, earlier: Mapping[str, StudentRecord]) -> Entered:
        data = _read_if_there(self.folder / "entered.json")
        penalised = dict.fromkeys(student for student, record in earlier.items() if record.lateness.penalty)
        return Entered(data.get("answers", {}), data.get("penalties", penalised))

    def save_entered(self, entered: Entered) -> None:
        _write(self.folder / "entered.json", asdict(entered))

    def last_run(self) -> LastRun:
        return LastRun(**_read_if_there(self.folder / "last_run.json"))

    def save_last_run(self, last_run: LastRun) -> None:
        _write(self.folder / "last_run.json", asdict(last_run))

    def names(self) -> dict[str, dict[str, str]]:
        """What the grader has put in the gradebook's table of students, which all lessons share."""
        return dict(_read_if_there(self.folder.parent / "names.json").get("students", {}))

    def save_names(self, names: dict[str, dict[str, str]]) -> None:
        _write(self.folder.parent / "names.json", {"students": names})

    def roll(self) -> Roll:
        """The students of the last roster that was given."""
        data = _read_if_there(self.folder / "roll.json")
        return Roll.from_data(data) if data else Roll()

    def save_roll(self, roll: Roll) -> None:
        if roll.entries:
            _write(self.folder / "roll.json", roll.as_data())

    def record_path(self, student: str) -> Path:
        return self.folder / "students" / f"{student}.json"

    def file_path(self, digest: str) -> Path:
        return self.folder / "files" / f"{digest[:16]}.ipynb"

    def notebook_path(self, student: str) -> Path:
        return self.course.folder("autograded", student, self.lesson) / f"{self.lesson}.ipynb"


def _read(path: Path) -> dict[str, Any]:
    try:
        data = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Delete it, and grade the submissions again.") from None
    if data.pop("format", None) not in READABLE_FORMATS:
        raise UserError(f"{path} was written by another version of the course. Install that version.")
    return data


def _read_if_there(path: Path) -> dict[str, Any]:
    return _read(path) if path.exists() else {}


def _write(path: Path, data: dict[str, Any]) -> None:
    replace_file(path, json.dumps({"format": FORMAT} | data).encode("ascii"))

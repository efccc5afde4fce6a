"""A decision, and a lesson's list of them. The fields' names are the stored format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import count
from typing import Any

THE_CLASS = ""


class About(StrEnum):
    """The first five are flags, and have the flag's value."""

    DUE = "due"
    TIMEZONE = "timezone"
    ATTEMPT = "attempt"
    PENALTY = "penalty"
    TIMEOUT = "timeout"
    EXTENSION = "extension"  # one of due, days and hours, as a dictionary
    HANDED_IN = "handed in"  # a time
    FILE = "file"  # the name of a file that was graded on its own
    MATCH = "match"  # an id on the roster
    MARK = "mark"  # a ManualMark's fields
    NBGRADERS_PENALTY = "nbgrader's penalty"  # points
    LATENESS = "lateness"  # what an earlier release settled, which did not keep the flags behind it


FLAGS = list(About)[:5]


@dataclass
class Decision:
    number: int
    about: str
    students: list[str]
    value: Any
    source: str
    date: str
    digest: str = ""
    """The file that it is about, if any."""
    is_own: bool = False
    """Whether a flag came with one student's file. It then outranks those for a download, and course.toml."""
    is_exception: bool = False
    """Whether that flag differed from the class's. It then outranks a flag for everyone too."""
    in_settings: Any = None
    """What course.toml said at the time. A flag for the class gives way when that changes."""
    is_withdrawn: bool = False


@dataclass(frozen=True)
class ManualMark:
    question: str
    answer: str
    """The fingerprint of the answer that was marked."""
    mark: float | None = None
    comment: str = ""
    extra: float = 0
    """Formgrader's extra credit."""
    test_score: float | None = None
    """What the test gave at the time, which tells a mark that raised the score from one that lowered it."""
    is_doubtful: bool = False
    """Whether an earlier release had flagged it."""
    is_from_marking_sheet: bool = False
    sheet_saved: float = 0


class Decisions:
    def __init__(self, decisions: Iterable[Decision] = (), numbers: Iterator[int] | None = None) -> None:
        """`numbers` are for new decisions. A course's lessons share them."""
        self.all: list[Decision] = []
        self.numbers = numbers or count(1)
        self._index: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        for decision in decisions:
            self._keep(decision)

    def make(self, about: About, students: Sequence[str], value: Any, source: str, **more: Any) -> Decision:
        date = f"{datetime.now():%Y-%m-%d %H:%M}"
        self._keep(decision := Decision(next(self.numbers), about, list(students), value, source, date, **more))
        return decision

    def standing(self, about: About | None = None) -> list[Decision]:
        return [each for each in self.all if not each.is_withdrawn and about in (None, each.about)]

    def on(self, student: str, about: About) -> list[Decision]:
        """Those that are not withdrawn, the latest last."""
        return [each for each in self._index.get((student, about), ()) if not each.is_withdrawn]

    def last(self, student: str, about: About, digest: str | None = None) -> Decision | None:
        return next((each for each in reversed(self.on(student, about)) if digest in (None, each.digest)), None)

    def marks(self, student: str, question: str) -> list[tuple[Decision, ManualMark]]:
        found = (each for each in self.on(student, About.MARK) if each.value["question"] == question)
        return [(each, ManualMark(**each.value)) for each in found]

    def mark_in_force(
        self, student: str, question: str, answer: str, digest: str
    ) -> tuple[Decision, ManualMark] | None:
        """The latest for this very answer. One file has one answer, even if the grader comes to read it better."""
        for decision, mark in reversed(self.marks(student, question)):
            if mark.answer == answer or (digest and decision.digest == digest):
                return decision, mark
        return None

    def rename(self, decision: Decision, student: str) -> None:
        self._index[decision.students[0], decision.about].remove(decision)
        decision.students = [student]
        (own := self._index[student, decision.about]).append(decision)
        own.sort(key=lambda each: each.number)

    def _keep(self, decision: Decision) -> None:
        self.all.append(decision)
        for student in decision.students:
            self._index[student, decision.about].append(decision)

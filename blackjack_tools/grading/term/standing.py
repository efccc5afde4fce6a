"""Where one student stands: each lesson's state, the weighted total, and whether they are slipping."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from statistics import fmean

from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.grading.term.lessons import Lesson
from blackjack_tools.lms.students import Student

FALL, LOW = 20, 50  # percent


class State(StrEnum):
    MARKED = "marked"
    TO_MARK = "still to mark"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    EXCUSED = "excused"
    NOT_GRADED = "not graded"
    NOT_DUE = "not due"


@dataclass(frozen=True)
class Cell:
    lesson: Lesson
    state: State
    scorecard: Scorecard | None

    @property
    def points(self) -> float | None:
        return self.scorecard.total if self.scorecard else None

    @property
    def points_to_mark(self) -> float:
        marks = self.scorecard.marks.values() if self.scorecard else ()
        return sum(mark.question.points for mark in marks if mark.score is None and not mark.question.is_extra)

    @property
    def counts(self) -> bool:
        return self.state not in (State.EXCUSED, State.NOT_DUE) and self.lesson.weight > 0 and self.lesson.maximum > 0

    @property
    def percent_so_far(self) -> float | None:
        """The percentage of the points that are marked, so that nobody slips for a marker who is behind."""
        if self.state is State.MISSING:
            return 0
        marked = self.lesson.maximum - self.points_to_mark
        return None if self.points is None or marked <= 0 else min(100, 100 * self.points / marked)


@dataclass
class Standing:
    student: Student
    cells: list[Cell]

    @cached_property
    def total(self) -> float | None:
        """A percentage. None if no lesson counts for this student."""
        if not (cells := [cell for cell in self.cells if cell.counts]):
            return None
        shares = [(cell.points or 0) / cell.lesson.maximum for cell in cells]
        return round(100 * fmean(shares, [cell.lesson.weight for cell in cells]), 2)

    @property
    def may_rise(self) -> bool:
        return any(cell.counts and cell.state not in (State.MARKED, State.MISSING) for cell in self.cells)

    @cached_property
    def slipping(self) -> str:
        """Why this student is slipping, or else empty."""
        known = [(cell, percent) for cell in self.cells if cell.counts and (percent := cell.percent_so_far) is not None]
        if not known or self.student.has_left:
            return ""
        (last, now), before = known[-1], [percent for _, percent in known[:-1]]
        if last.state is State.MISSING:
            return f"{last.lesson.name} is missing" if self.student.works else "has handed in nothing"
        earned = [percent for cell, percent in known[:-1] if cell.state is not State.MISSING]
        if earned and round(fmean(earned) - now, 6) >= FALL:
            return f"{now:.0f}% in {last.lesson.name}, after {fmean(earned):.0f}% before"
        if before and max(before[-1], now) < LOW:
            return f"{before[-1]:.0f}% and then {now:.0f}% in {last.lesson.name}"
        return ""


def standing_of(student: Student, lessons: Sequence[Lesson]) -> Standing:
    return Standing(student, [_cell(student, lesson) for lesson in lessons])


def _cell(student: Student, lesson: Lesson) -> Cell:
    scorecard = lesson.scorecards[student.works[lesson.name].student] if lesson.name in student.works else None
    if lesson.name in student.excused_from:
        state = State.EXCUSED
    elif scorecard is None and not lesson.counts_for_the_class:
        state = State.NOT_DUE
    elif scorecard is None:
        state = State.NOT_GRADED if student.id in lesson.collected else State.MISSING
    elif scorecard.total is None:
        state = State.UNREADABLE if scorecard.work.unreadable else State.NOT_GRADED
    else:
        state = State.TO_MARK if scorecard.unmarked else State.MARKED
    return Cell(lesson, state, scorecard)

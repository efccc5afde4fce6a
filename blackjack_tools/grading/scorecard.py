"""A student's marks as they stand: the tests' scores, what people entered, and any late penalty."""

from dataclasses import dataclass

from blackjack_helpers.pictures.values import counted
from blackjack_tools.grading.records import StudentRecord
from blackjack_tools.marking.assignment import Assignment


def points_off(earned: float, share: float, nbgraders_penalty: float | None) -> float:
    return round(min(earned, nbgraders_penalty) if nbgraders_penalty else earned * share, 2)


@dataclass(frozen=True, slots=True)
class Mark:
    """What one question has earned."""

    score: float | None  # None until a person has marked it
    comment: str
    is_manual: bool
    is_stale: bool  # given for an answer, a maximum or a test's score that has since changed
    is_below_test: bool = False


@dataclass
class Scorecard:
    record: StudentRecord
    assignment: Assignment
    marks: dict[str, Mark]
    has_older_marks: bool = False
    name: str = ""
    nbgraders_penalty: float | None = None  # in points

    @property
    def student(self) -> str:
        return self.record.student

    @property
    def earned(self) -> float:
        return sum(mark.score or 0 for mark in self.marks.values())

    @property
    def penalty(self) -> float:
        return points_off(self.earned, self.record.lateness.penalty, self.nbgraders_penalty)

    @property
    def total(self) -> float | None:
        """The mark. An unreadable submission has none, so that it is never taken for a zero."""
        return None if self.record.unreadable else round(self.earned - self.penalty, 2)

    @property
    def unmarked(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark.score is None]

    @property
    def stale(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark.is_stale]

    @property
    def overtaken(self) -> list[str]:
        return [name for name in self.stale if self.marks[name].is_below_test]

    @property
    def outdated(self) -> list[str]:
        return [name for name in self.stale if name not in self.overtaken]

    def score_of_test(self, name: str) -> float:
        return self.record.grading.scores[name] or 0

    @property
    def notes(self) -> list[str]:
        record = self.record
        notes = [record.unreadable] if record.unreadable else record.repairs + record.grading.clock_notes
        notes += record.grading.refusals
        if record.grading.release not in ("", self.assignment.version):
            notes.append(f"started from an older release ({record.grading.release})")
        notes += [*record.notes, *filter(None, [record.which_attempt]), *record.lateness.notes]
        if self.nbgraders_penalty:
            notes.append(f"nbgrader's late penalty: {counted(self.penalty, 'point')} off")
        if record.is_draft:
            notes.append("Moodle has this as a draft, which was not submitted")
        if self.has_older_marks:
            notes.append("the gradebook still holds the marks of an earlier file")
        if self.unmarked:
            notes.append(f"{counted(len(self.unmarked), 'written answer')} still to mark")
        notes += [f"the answer or its points changed since the manual mark: {name}" for name in self.outdated]
        notes += [f"the test now gives more than the manual mark: {name}" for name in self.overtaken]
        return notes

"""Works out a student's mark. Every sheet and page, and nbgrader's gradebook, gets it from `scorecard_of`."""

from collections.abc import Sequence
from dataclasses import dataclass

from blackjack_helpers.pictures.values import counted
from blackjack_tools.grading.decisions.kept import About, Decisions, ManualMark
from blackjack_tools.grading.rules import Rules
from blackjack_tools.grading.work import Work
from blackjack_tools.marking.assignment import Question


@dataclass(frozen=True, slots=True)
class Mark:
    """What one question has earned."""

    question: Question
    by_test: float | None
    by_hand: float | None = None
    """None unless a manual mark counts."""
    extra: float = 0
    comment: str = ""
    earlier: float | None = None
    """A manual mark for another answer, if this one has none and could still gain."""
    is_doubtful: bool = False

    @property
    def score(self) -> float | None:
        """None until a person has marked it."""
        score = self.by_test if self.by_hand is None else self.by_hand
        return None if score is None else score + self.extra


@dataclass
class Scorecard:
    work: Work
    marks: dict[str, Mark]
    """Empty for work that no test has run on, until a person gives it a mark."""
    nbgraders_penalty: float = 0
    name: str = ""

    @property
    def student(self) -> str:
        return self.work.student

    @property
    def earned(self) -> float:
        return sum(mark.score or 0 for mark in self.marks.values())

    @property
    def penalty(self) -> float:
        return round(min(self.earned, self.nbgraders_penalty) or self.earned * self.work.lateness.penalty, 2)

    @property
    def total(self) -> float | None:
        """Work with no marks has none, so that it is never taken for a zero."""
        return round(self.earned - self.penalty, 2) if self.marks else None

    @property
    def unmarked(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark.score is None]

    @property
    def to_look_at_again(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark.is_doubtful or mark.earlier is not None]

    @property
    def notes_for_student(self) -> list[str]:
        work, lateness = self.work, self.work.lateness
        notes = [] if work.unreadable else work.repairs + work.grading.clock_notes + work.grading.refusals
        return notes + work.which_attempt + lateness.notes[: -1 if lateness.escapes_penalty else None]

    @property
    def notes(self) -> list[str]:
        work = self.work
        notes = [work.unreadable] * bool(work.unreadable) + self.notes_for_student
        notes += work.lateness.notes[-1:] * work.lateness.escapes_penalty + work.delivery.notes
        if self.nbgraders_penalty:
            notes.append(f"nbgrader's late penalty: {counted(self.penalty, 'point')} off")
        if work.file.is_draft:
            notes.append("Moodle has this as a draft, which was not submitted")
        if self.unmarked:
            notes.append(
                f"{counted(len(self.unmarked), 'question' if work.unreadable else 'written answer')} still to mark"
            )
        return notes + [
            f"the answer or its points changed since the manual mark: {name}" for name in self.to_look_at_again
        ]


def scorecard_of(work: Work, questions: Sequence[Question], rules: Rules) -> Scorecard:
    marks = {question.name: _mark_of(work, question, rules.decisions) for question in questions}
    if not work.grading.scores and all(mark.by_hand is None for mark in marks.values()):
        return Scorecard(work, {})
    scorecard = Scorecard(work, marks)
    scorecard.nbgraders_penalty = _nbgraders_penalty(work, scorecard.earned, rules)
    return scorecard


def _mark_of(work: Work, question: Question, decisions: Decisions) -> Mark:
    by_test = work.grading.scores.get(question.name)
    in_force = work.mark_in_force(question, decisions)
    if in_force is None:
        others = [mark.mark for _, mark in decisions.marks(work.student, question.name)]
        may_gain = by_test is None or (by_test < question.points and not question.is_written)
        return Mark(question, by_test, earlier=others[-1] if others and may_gain else None)
    _, manual = in_force
    by_hand = None if _is_overtaken(manual, by_test) else manual.mark
    is_doubtful = by_hand is not None and (manual.is_doubtful or by_hand > question.points)
    return Mark(question, by_test, by_hand, manual.extra, manual.comment, is_doubtful=is_doubtful)


def _is_overtaken(manual: ManualMark, by_test: float | None) -> bool:
    """Whether the test now gives more than a mark that was never meant to lower its score."""
    return manual.mark is not None and (manual.test_score or 0) <= manual.mark < (by_test or 0)


def _nbgraders_penalty(work: Work, earned: float, rules: Rules) -> float:
    """In points. A student never gets both that and the instructor's own penalty."""
    student, lateness, time = work.student, work.lateness, work.arrival.time
    is_moved = rules.value(student, About.DUE) or rules.deadline(student).extension
    if lateness.has_own_penalty or (lateness.late == "no" and is_moved):
        return 0
    if stored := rules.decisions.last(student, About.NBGRADERS_PENALTY, work.file.digest):
        return float(stored.value)
    is_from_the_exchange = not (work.delivery.lms or work.is_timed_by_hand)
    return (
        rules.nbgrader.points_off(student, earned, time)
        if lateness.late == "yes" and time and is_from_the_exchange
        else 0
    )

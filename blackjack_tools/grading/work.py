"""Finds the file that counts for a student, and whether it was late."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from blackjack_helpers.ipynb import fingerprint
from blackjack_tools.grading.decisions.kept import About, Decision, Decisions, ManualMark
from blackjack_tools.grading.records import Delivery, Grading, Gradings, KeptFile
from blackjack_tools.grading.rules import Rules
from blackjack_tools.lms import Person
from blackjack_tools.lms.deadlines import Arrival, Lateness
from blackjack_tools.lms.times import in_zone
from blackjack_tools.marking.assignment import Question


@dataclass
class Work:
    person: Person
    delivery: Delivery
    file: KeptFile = field(default_factory=KeptFile)
    grading: Grading = field(default_factory=Grading)
    arrival: Arrival = Arrival(None, None)
    lateness: Lateness = field(default_factory=Lateness)
    is_timed_by_hand: bool = False

    @property
    def student(self) -> str:
        return self.person.student

    @property
    def unreadable(self) -> str:
        return self.delivery.problem or self.grading.problem

    @property
    def repairs(self) -> list[str]:
        return [f"accepted the renamed file {self.file.name}"] * self.file.is_renamed + self.grading.repairs

    @property
    def status(self) -> str:
        return "unreadable" if self.unreadable else "repaired" if self.repairs else "graded"

    @property
    def which_attempt(self) -> list[str]:
        attempts = self.delivery.attempts
        return [f"attempt {attempts.index(self.file) + 1} of {len(attempts)} counts"] if attempts[1:] else []

    def answer_to(self, question: Question) -> str:
        return self.grading.answers.get(question.answer, "")

    def fingerprint_of(self, question: Question) -> str:
        """What a manual mark belongs to. Where no answer can be read, that is the whole file."""
        return fingerprint((self.file.digest or self.unreadable) if self.unreadable else self.answer_to(question))

    def mark_in_force(self, question: Question, decisions: Decisions) -> tuple[Decision, ManualMark] | None:
        return decisions.mark_in_force(self.student, question.name, self.fingerprint_of(question), self.file.digest)


def work_of(person: Person, deliveries: Sequence[Delivery], gradings: Gradings, rules: Rules) -> Work:
    """`deliveries` are the student's, in the order in which the grader was given them."""
    deadline, student = rules.deadline(person.student), person.student

    def work_in(delivery: Delivery) -> Work:
        if not delivery.attempts:
            return Work(person, delivery)
        times = [each.arrival(delivery.lms).time for each in delivery.attempts]
        file = delivery.attempts[deadline.counted_attempt(times)]
        by_hand = rules.decisions.last(student, About.HANDED_IN, file.digest)
        arrival = (
            Arrival(datetime.fromisoformat(by_hand.value), None) if by_hand else _arrival(file, delivery, deliveries)
        )
        lateness = rules.carried_over(student, file.digest) or deadline.lateness(arrival)
        return Work(person, delivery, file, gradings.get(file.digest, Grading()), arrival, lateness, bool(by_hand))

    counting, replaced = work_in(deliveries[0]), set[str]()
    for work in map(work_in, deliveries[1:]):
        if work.delivery.decision or not _is_older(work, counting, replaced):
            replaced.add(counting.file.digest)
            counting = work
    return counting


def _arrival(file: KeptFile, delivery: Delivery, deliveries: Sequence[Delivery]) -> Arrival:
    """A file that comes again without a time keeps the one that it had."""
    copies = [
        (each, other.lms) for other in reversed(deliveries) for each in other.attempts if each.digest == file.digest
    ]
    timed, lms = next(((each, lms) for each, lms in [(file, delivery.lms), *copies] if each.is_timed), (file, ""))
    return timed.arrival(lms)


def _is_older(new: Work, counting: Work, replaced: set[str]) -> bool:
    """Whether a download's file came before the one that counts, or is no use beside one graded on its own."""
    is_own = bool(counting.delivery.decision)
    if new.file.digest == counting.file.digest or new.delivery.source == counting.delivery.source:
        return is_own
    if is_own and (new.file.digest in replaced or not new.file.digest):
        return True
    if new.file.upload and counting.file.upload:
        return new.file.upload < counting.file.upload
    if new.arrival.time and (since := counting.arrival.time):
        return in_zone(new.arrival.time, since.tzinfo) < in_zone(since, None)
    return is_own and new.arrival.marked_late is False and counting.lateness.late == "yes"

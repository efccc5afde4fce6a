"""Each student's deadline and time limit, from course.toml, the decisions and nbgrader's gradebook."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from typing import Any

from blackjack_helpers.errors import UserError
from blackjack_helpers.runner.watchdog import MAX_CPU_SECONDS
from blackjack_tools.grading.decisions.kept import FLAGS, THE_CLASS, About, Decision, Decisions
from blackjack_tools.lms import Deadline, Register
from blackjack_tools.lms.deadlines import Extension, Lateness

ON_TIME = (About.DUE, About.PENALTY, About.EXTENSION, About.HANDED_IN)
_parsed = cache(Deadline.parse)


@dataclass(frozen=True)
class NbgradersRules:
    due: datetime | None = None
    extensions: Mapping[str, datetime] = field(default_factory=dict)
    late_plugin: Callable[[str, float, float], float | None] = lambda student, earned, seconds: None

    def points_off(self, student: str, earned: float, time: datetime) -> float:
        """What `nbgrader autograde` would take."""
        due = self.extensions.get(student, self.due)
        seconds = (time.astimezone(UTC) - due).total_seconds() if due else 0
        return max(0.0, float(self.late_plugin(student, earned, seconds) or 0)) if seconds > 0 else 0


@dataclass
class Rules:
    decisions: Decisions
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The lesson's values in course.toml."""
    extensions: Mapping[str, Extension] = field(default_factory=dict)
    """Those in the file that course.toml names, by student."""
    nbgrader: NbgradersRules = field(default_factory=NbgradersRules)

    def flag(self, student: str, about: About, with_own: bool = True) -> Decision | None:
        found = [each for whom in {student, THE_CLASS} for each in self.decisions.on(whom, about)]
        found = [each for each in found if (with_own or not each.is_own) and not self.has_lapsed(each)]
        return max(found, key=lambda each: (each.is_own, each.number), default=None)

    def value(self, student: str, about: About, with_own: bool = True) -> Any:
        flag = self.flag(student, about, with_own)
        return flag.value if flag else self.settings.get(about)

    def in_settings(self, about: str) -> Any:
        keys = (About.DUE, About.PENALTY) if about == About.LATENESS else [about]
        return [self.settings.get(key) for key in keys]

    def has_lapsed(self, decision: Decision) -> bool:
        is_for_many = decision.about in (*FLAGS, About.LATENESS) and not decision.is_own
        return is_for_many and decision.in_settings != self.in_settings(decision.about)

    def timeout(self, student: str) -> float:
        return float(self.value(student, About.TIMEOUT) or MAX_CPU_SECONDS)

    def deadline(self, student: str) -> Deadline:
        """Of extensions from several places, the longest counts."""
        deadline = _parsed(*(self.value(student, about) for about in FLAGS[:4]))
        deadline = replace(deadline, due=deadline.due or self.nbgrader.due)
        given = [typed.value] if (typed := self.decisions.last(student, About.EXTENSION)) else []
        given += [self.extensions[student].until] if student in self.extensions else []
        ends = list(map(deadline.end_of, given)) if deadline.due else []
        if (stored := self.nbgrader.extensions.get(student)) and deadline.due and stored > deadline.due:
            ends.append(stored)
        return replace(deadline, extension=max(filter(None, ends), default=None))

    def carried_over(self, student: str, digest: str) -> Lateness | None:
        """The lateness that an earlier release settled, until a new decision on time reaches this student."""
        kept = self.flag(student, About.LATENESS)
        if not kept or not digest or kept.value["files"].get(student) != digest:
            return None
        for about in ON_TIME:
            since = self.flag(student, about) if about in FLAGS else self.decisions.last(student, about)
            if since and since.number > kept.number and (since.is_own or about not in FLAGS or not kept.is_own):
                return None
        return Lateness(**kept.value["lateness"])

    def last_deadline(self) -> datetime | None:
        """The last time until which anyone may hand in, whether or not they have done so yet."""
        named = {student for each in self.decisions.standing() if each.about in ON_TIME for student in each.students}
        deadlines = map(self.deadline, {THE_CLASS, *named, *self.extensions, *self.nbgrader.extensions})
        return max((time for each in deadlines for time in (each.due, each.extension) if time), default=None)


def by_student(extensions: Iterable[Extension], register: Register) -> dict[str, Extension]:
    """One who has handed in nothing yet stays as they were typed."""
    found: dict[str, Extension] = {}
    for extension in extensions:
        try:
            person = register.find(extension.student)
        except UserError as doubt:
            raise UserError(f"{extension.where}: {doubt}") from None
        student = person.student if person and person.student in register.people else extension.student
        if found.setdefault(student, extension).until != extension.until:
            raise UserError(f"{extension.where}: {extension.student!r} already has a different extension. Keep one.")
    return found

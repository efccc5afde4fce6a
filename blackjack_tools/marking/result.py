"""What came of one test cell."""

import math
from dataclasses import dataclass
from typing import Any, Self

from blackjack_helpers.checks.verdict import Status, Verdict

MAX_TEXT = 4000
CLOCK_STOPPED = "the clock stopped "  # starts a note, and is followed by the test's name


@dataclass
class Result:
    verdict: Verdict
    is_hidden: bool = False
    """Whether it was a hidden case that failed."""
    credit: float | None = None
    """The number that the cell ended with, which nbgrader reads as partial credit."""

    @classmethod
    def failure(cls, title: str, mistake: str, facts: str, advice: str = "", evidence: str = "") -> Self:
        return cls(Verdict(title, Status.FAILING, facts, advice, mistake, evidence))

    @property
    def passed(self) -> bool:
        return self.verdict.status is Status.PASSED

    def score(self, points: float) -> float:
        if not self.passed:
            return 0
        return points if self.credit is None or self.credit < 0 else min(self.credit, points)

    def as_data(self) -> dict[str, Any]:
        """For the pipe from the student's process, and for the grader's records, which store these keys."""
        verdict = {key: value for key, value in vars(self.verdict).items() if key != "by_clock"}
        return verdict | {"status": self.verdict.status.name, "hidden": self.is_hidden, "credit": self.credit}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        """The data may come from a process that ran a student's code, so nothing in it is taken on trust."""
        exercise, facts, advice, evidence, note = (
            clean(data[key]) for key in ("exercise", "facts", "advice", "evidence", "note")
        )
        changes = {clean(name): (clean(a), clean(b), clean(c)) for name, (a, b, c) in data["changes"].items()}
        mistake = clean(data["mistake"]) if data["mistake"] else None
        credit = None if data["credit"] is None else float(data["credit"])
        verdict = Verdict(exercise, Status[data["status"]], facts, advice, mistake, evidence, changes, note)
        return cls(verdict, bool(data["hidden"]), credit if credit is not None and math.isfinite(credit) else None)


def clean(value: object) -> str:
    """Text that is short, can be written as UTF-8, and holds no codes for a terminal."""
    text = str(value)[:MAX_TEXT].encode("utf-8", "replace").decode("utf-8")
    return text.translate(dict.fromkeys(set(range(32)) - {9, 10}, "?"))

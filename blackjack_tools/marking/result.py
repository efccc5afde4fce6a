"""What came of a test, or of a statement that failed, in a form that can leave the notebook's process."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.runner import Run, ending

MAX_TEXT = 4000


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
        """Makes plain data, for the pipe from the student's process and for the grader's records, which store it."""
        verdict = {key: value for key, value in vars(self.verdict).items() if key != "missing_name"}
        return verdict | {"status": self.verdict.status.name, "hidden": self.is_hidden, "credit": self.credit}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        """Reads what `as_data` made. It may come from a student's process, so nothing in it is taken on trust."""
        exercise, facts, advice, evidence, note = (
            clean(data[key]) for key in ("exercise", "facts", "advice", "evidence", "note")
        )
        changes = {clean(name): (clean(a), clean(b), clean(c)) for name, (a, b, c) in data["changes"].items()}
        mistake = clean(data["mistake"]) if data["mistake"] else None
        credit = None if data["credit"] is None else float(data["credit"])
        verdict = Verdict(exercise, Status[data["status"]], facts, advice, mistake, evidence, changes, note)
        verdict.by_clock = bool(data["by_clock"])
        return cls(verdict, bool(data["hidden"]), credit if credit is not None and math.isfinite(credit) else None)


class Trouble(NamedTuple):
    """A statement of a cell that did not end well."""

    line: int
    ending: str
    """How it ended, in words. Empty if it was left out."""
    stop: str
    """The name of the `Stop`, if it was stopped."""
    error: str
    """The name of the error's type, if it raised one."""
    missing_name: str

    @classmethod
    def of(cls, outcome: Run, line: int) -> Self:
        stop = outcome.stopped.name if outcome.stopped else ""
        error = type(outcome.error).__name__ if outcome.error and not stop else ""
        return cls(line, "" if outcome.returned else ending(outcome), stop, error, outcome.missing_name[:100])


def clock_notes(results: Mapping[str, Result], is_out_of_time: bool) -> list[str]:
    """Says where the clock decided, since another computer might then give another mark."""
    notes = [f"the clock stopped {name}" for name, result in results.items() if result.verdict.by_clock]
    return notes + ["the notebook ran out of time before every repair was tried"] * is_out_of_time


def clean(value: object) -> str:
    """Makes text that is short, can be written as UTF-8, and holds no codes for a terminal."""
    text = str(value)[:MAX_TEXT].encode("utf-8", "replace").decode("utf-8")
    return text.translate(dict.fromkeys(set(range(32)) - {9, 10}, "?"))

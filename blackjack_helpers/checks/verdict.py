"""What a check tells the student."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from textwrap import indent

from blackjack_helpers.pictures.feedback import failure_html, notice_html


class Status(Enum):
    PASSED = "✓ passed"
    FAILING = "✗ failing"
    NOT_STARTED = "○ not started"


@dataclass
class Verdict:
    exercise: str
    status: Status
    facts: str
    """The call, what came and what was expected."""
    advice: str = ""
    """The probable cause, if one was recognised, and something to look at or try."""
    mistake: str | None = None
    """The recognised mistake's name."""
    evidence: str = ""
    """The student's line, or the dialogue that was played."""
    changes: Mapping[str, tuple[str, str, str]] = field(default_factory=dict)
    """For each argument: before, after and expected."""
    note: str = ""
    """Which earlier exercises needed a stand-in."""
    by_clock: bool = field(default=False, compare=False)
    """Whether the clock stopped the failing call."""
    missing_name: str = field(default="", compare=False)
    """The name that Python could not find in the failing call."""

    def text(self) -> str:
        changes = [
            f"    {name} before:   {before}\n    {name} after:    {after}\n    {name} expected: {expected}"
            for name, (before, after, expected) in self.changes.items()
        ]
        facts = f"✓ {self.facts}" if self.status is Status.PASSED else self.facts
        return "\n".join(filter(None, [facts, self.advice, indent(self.evidence, "    "), *changes, self.note]))

    def html(self) -> str:
        remarks = [*self.advice.splitlines(), self.note]
        if self.status is Status.FAILING:
            return failure_html(self.exercise, self.facts, self.evidence, self.changes, remarks)
        return notice_html(self.facts, remarks, passed=self.status is Status.PASSED)

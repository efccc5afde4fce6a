"""A check's verdict, a hint, a prediction and a lesson's progress, as text and as HTML."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from html import escape
from textwrap import indent

from blackjack_helpers.pictures.panel import panel, preformatted, prose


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

    def text(self) -> str:
        changes = [
            f"    {name} before:   {before}\n    {name} after:    {after}\n    {name} expected: {expected}"
            for name, (before, after, expected) in self.changes.items()
        ]
        facts = f"✓ {self.facts}" if self.status is Status.PASSED else self.facts
        return "\n".join(filter(None, [facts, indent(self.evidence, "    "), *changes, self.note, self.advice]))

    def html(self) -> str:
        heading = {
            Status.PASSED: f"✓ {self.facts}",
            Status.FAILING: f"✗ {self.exercise} is not right yet",
            Status.NOT_STARTED: f"○ {self.facts}",
        }[self.status]
        parts = [f"<p><strong>{prose(heading)}</strong></p>"]
        if self.status is Status.FAILING:
            parts.append(f"<p>{prose(self.facts)}</p>")
        if self.evidence:
            parts.append(preformatted(self.evidence))
        if self.changes:
            rows = [[name, *(f"`{value}`" for value in values)] for name, values in self.changes.items()]
            parts.append(_table(["argument", "before", "after", "expected"], rows))
        parts += [f"<p>{prose(words)}</p>" for words in (self.note, *self.advice.splitlines()) if words]
        kind = "bj-" + self.status.name.lower().replace("_", "-")
        return panel("".join(parts), kind if self.status is Status.PASSED else f"{kind} bj-raised")


def hint_views(exercise: str, hints: Sequence[str], total: int) -> tuple[str, str]:
    """The hints so far. Lines after a hint's first are an outline, and keep their indentation."""
    closing = "Run this cell again for the next hint." if len(hints) < total else "That was the last hint."
    text, html = [], []
    for number, hint in enumerate(hints, start=1):
        label = f"Hint {number} of {total} for {exercise}:"
        words, _, outline = hint.partition("\n")
        text.append(f"{label} {hint}")
        html.append(f"<p><strong>{escape(label)}</strong> {prose(words)}</p>{outline and preformatted(outline)}")
    return "\n".join([*text, closing]), panel("".join(html) + f"<p>{closing}</p>")


def prediction_views(code: str, choices: Mapping[str, str], printed: str) -> tuple[str, str]:
    """Each choice opens on its explanation. Plain HTML, so it still works after a kernel restart."""
    group = f"bj-{zlib.crc32(code.encode())}"
    html = "".join(
        f'<details name="{group}"><summary><code>{escape(choice)}</code></summary><div>'
        f"<p><strong>{'✓ Yes.' if choice == printed else '✗ No.'}</strong> {prose(why)}</p>"
        f"<p>Python ran it and printed <code>{escape(printed)}</code></p></div></details>"
        for choice, why in choices.items()
    )
    question = "What will this print?"
    listed = "\n".join(f"  - {choice}" for choice in choices)
    return (
        f"Predict: {question}\n{indent(code, '    ')}\n{listed}\nChoose one, then run the code to find out.",
        panel(f"<p><strong>Predict.</strong> {question} Choose one.</p>{preformatted(code)}{html}"),
    )


def progress_views(lesson: str, statuses: Mapping[str, Status]) -> tuple[str, str]:
    heading = f"{lesson}: {list(statuses.values()).count(Status.PASSED)} of {len(statuses)} done"
    rows = [[name, status.value] for name, status in statuses.items()]
    return (
        "\n".join([heading, *(f"  {name}: {status}" for name, status in rows)]),
        panel(f"<p><strong>{escape(heading)}</strong></p>{_table(['exercise', 'status'], rows)}"),
    )


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{prose(name)}</th>{"".join(f"<td>{prose(cell)}</td>" for cell in cells)}</tr>'
        for name, *cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"

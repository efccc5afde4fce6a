"""A check's verdict, a hint, a prediction and a lesson's progress, as text and as HTML."""

import zlib
from collections.abc import Mapping, Sequence
from html import escape
from textwrap import indent

from blackjack_helpers.pictures.panel import panel, preformatted, prose


def failure_html(
    exercise: str, facts: str, evidence: str, changes: Mapping[str, Sequence[str]], remarks: Sequence[str]
) -> str:
    """The panel of a failed check. `changes` has each argument's value before, after and as expected."""
    parts = [f"<p><strong>✗ {prose(exercise)} is not right yet</strong></p><p>{prose(facts)}</p>", _paragraphs(remarks)]
    if evidence:
        parts.append(preformatted(evidence))
    if changes:
        rows = "".join(
            f'<tr><th scope="row">{prose(name)} {when}</th><td><code>{escape(value)}</code></td></tr>'
            for name, values in changes.items()
            for when, value in zip(("before", "after", "expected"), values, strict=True)
        )
        parts.append(f'<table class="bj-changes"><tbody>{rows}</tbody></table>')
    return panel("".join(parts), "bj-failing bj-raised")


def notice_html(facts: str, remarks: Sequence[str], passed: bool) -> str:
    """The panel of an exercise that has passed, or else is not started."""
    sign, kind = ("✓", "bj-passed") if passed else ("○", "bj-not-started bj-raised")
    return panel(f"<p><strong>{sign} {prose(facts)}</strong></p>{_paragraphs(remarks)}", kind)


def hint_views(exercise: str, hints: Sequence[str], total: int) -> tuple[str, str]:
    """The hints so far. Lines after a hint's first are an outline, and keep their indentation."""
    closing = "Run this cell again for the next hint." if len(hints) < total else "That was the last hint."
    if not total:
        closing = f"There are no hints for {exercise}. Read its task again, and what its check says."
    text, html = [], []
    for number, hint in enumerate(hints, start=1):
        label = f"Hint {number} of {total} for {exercise}:"
        words, _, outline = hint.partition("\n")
        text.append(f"{label} {hint}")
        html.append(f"<p><strong>{escape(label)}</strong> {prose(words)}</p>{outline and preformatted(outline)}")
    return "\n".join([*text, closing]), panel("".join(html) + f"<p>{escape(closing)}</p>")


def prediction_views(code: str, choices: Mapping[str, str], printed: str) -> tuple[str, str]:
    """The question, whose choices open on their explanations. Plain HTML, so it works after a restart."""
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


def recording_views(exercise: str, rows: Sequence[Sequence[str]], hidden: bool, question: str) -> tuple[str, str]:
    """What a master's answer did, for the author of an exercise. Each row is a call."""
    heading = f"Nothing was tested. A release will record this of {exercise}, and students will"
    heading = f"{heading} {'not see' if hidden else 'see'} it. {question}".strip()
    return (
        "\n".join([heading, *(f"  {call} {did}" for call, did in rows)]),
        panel(f"<p>{prose(heading)}</p>{_table(['call', 'what it does'], rows)}"),
    )


def progress_views(
    lesson: str, statuses: Mapping[str, str], done: int, written: Sequence[tuple[str, str]]
) -> tuple[str, str]:
    heading = f"{lesson}: {done} of {len(statuses)} done"
    rows = [*statuses.items(), *written]
    return (
        "\n".join([heading, *(f"  {name}: {status}" for name, status in rows)]),
        panel(f"<p><strong>{escape(heading)}</strong></p>{_table(['exercise', 'status'], rows)}"),
    )


def _paragraphs(lines: Sequence[str]) -> str:
    return "".join(f"<p>{prose(words)}</p>" for words in lines if words)


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{prose(name)}</th>{"".join(f"<td>{prose(cell)}</td>" for cell in cells)}</tr>'
        for name, *cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"

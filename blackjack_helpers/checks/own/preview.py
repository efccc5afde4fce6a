"""What `check` does in a master that has not been released: it shows the author what will be recorded."""

from collections.abc import Sequence
from typing import Any

from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.own.agreement import agree
from blackjack_helpers.checks.own.observe import observe
from blackjack_helpers.checks.own.recording import Row, rows_of
from blackjack_helpers.checks.own.rule import AsRecorded, circumstances_of, example_of, exercise_from
from blackjack_helpers.display import Misuse, present
from blackjack_helpers.pictures.feedback import recording_views
from blackjack_helpers.pictures.values import brief, call_text
from blackjack_helpers.runner.state import Namespace


def is_being_written(name: str) -> bool:
    rule = EXERCISES[name].rule if name in EXERCISES.data else None
    return isinstance(rule, AsRecorded) and rule.is_in_master


def preview(
    name: str, namespace: Namespace, lesson: str, examples: Any, cases: Any, hints: Sequence[str], arguments: str | None
) -> None:
    hidden = examples is None
    if not hidden and cases is not None:
        raise Misuse("Give `examples=` to one `check`, and `cases=` to another in the hidden region.")
    record = observe(name, namespace, lesson, cases if hidden else examples, hints, hidden, arguments)
    question = "" if hidden else agree(name, [record])  # The release puts the hidden cases beside these.
    if not hidden:
        EXERCISES[name] = exercise_from(name, record, is_in_master=True)
    rows = [
        (f"`{call_text(name, row['given'])}`{circumstances_of(example_of(row))}", _in_words(row, record["parameters"]))
        for row in rows_of(record)
    ]
    present(*recording_views(name, rows, hidden, question))


def _in_words(row: Row, parameters: Sequence[str]) -> str:
    states = zip(parameters, row["given"], row.get("leaves", ()), strict=False)
    changes = [f"leaves {name} as `{brief(after)}`" for name, before, after in states if after != before]
    printed = [f"prints `{brief(row['prints'])}`"] if "prints" in row else []
    ending = f"raises `{row['raises']}`" if "raises" in row else f"returns `{brief(row['returns'])}`"
    return ", ".join([ending, *changes, *printed])

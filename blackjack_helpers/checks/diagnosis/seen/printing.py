"""The line that printed the wrong thing, or the right line that did not run."""

import ast
from typing import Any

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.checks.diagnosis.seen.origins import origin, origin_of_none, out_of_date
from blackjack_helpers.checks.diagnosis.seen.paths import (
    did_not_run_again,
    why_it_ran,
    why_not,
)
from blackjack_helpers.checks.diagnosis.seen.story import (
    LOOPS,
    Story,
    around,
    header,
    names_called_by,
)
from blackjack_helpers.checks.diagnosis.seen.words import (
    because,
    cite,
    inputs,
    line,
    operands,
    quoted,
    values,
)
from blackjack_helpers.pictures.values import listed
from blackjack_helpers.runner.reading import cards_in
from blackjack_helpers.runner.record import Step

MOST_LINES = 3


def printed(story: Story, step: Step, words: str = "") -> str:
    value: Any = getattr(step.statement, "value", step.statement)
    parts = [part for part in operands(value) if part in step.values]
    if parts == [value] and step.values[value].value is None:  # A helper that prints.
        parts = [part for part in inputs(value) if part in step.values]
    parts = [part for part in parts if words in str(step.values[part].value)] or parts
    behind = [each for part in parts if isinstance(part, ast.Call) for each in inputs(part) if each in step.values]
    names = [part for part in parts + behind if isinstance(part, ast.Name)]
    said = values(step, behind or parts)
    further = next(filter(None, (out_of_date(story, step, name.id) for name in names)), "")
    if not further and names and not behind and not isinstance(step.values[names[0]].value, list):
        is_none = step.values[names[0]].value is None
        further = origin_of_none(story, step, names[0]) if is_none else origin(story, step, names[0].id)
    printed = f"{cite(step)} printed {quoted(words) if words else 'something else'}{because(said, ', when')}"
    return f"{printed} {further if said else why_it_ran(story, step)}".strip()


def in_its_place(story: Story, call: FailedCall, turn: int) -> str:
    """The line that printed a part of what is wanted, an earlier hand, or no value at all."""
    steps = [step for step in story.since_answer(turn) if step.start.turn == turn]
    for step in reversed(steps):
        text = story.printed_by(step)
        has_a_part = call.hand and set(cards_in(text)) & set(call.hand) & set(call.came)
        if has_a_part or any(nothing in text for nothing in ("None", "[]", "<function", "{")):
            return printed(story, step)
    if story.last and story.run.result is not None and call.expected and str(call.expected[0]) in str(story.run.result):
        return f"{cite(story.last)} hands that to the caller. Only `print` shows it on the screen."
    return ""


def unprinted(story: Story, turn: int, is_repeated: bool) -> str:
    """Lines that print a value, and that this turn passed by. What is printed only once must never have run."""
    steps = story.since_answer(turn)
    ran = {step.statement for step in (steps if is_repeated else story.steps)}
    skipped = [pair for pair in story.statements() if pair[1] not in ran and _prints_a_value(pair[1])]
    reasons = {pair: why for pair in skipped if (why := why_not(story, *pair, steps))}
    asking = story.steps[-1]
    loops = [node for node in around(asking) if isinstance(node, LOOPS)]
    later = [pair for pair in skipped if loops and loops[0] in around(*pair) and pair[1].lineno > asking.number]
    if later and is_repeated and turn == 0:
        return f"{cite(*later[0])} comes only after the question of {line(asking)}."
    if not reasons:
        earlier = [step for step in story.steps if step not in steps and len(cards_in(story.printed_by(step))) > 1]
        return did_not_run_again(story, earlier[-1]) if is_repeated and earlier else ""
    why = list(reasons.values())[0 if is_repeated else -1]
    same = [pair for pair in reasons if reasons[pair] == why]
    lines = listed([line(*pair) for pair in same[:MOST_LINES]])
    return f"{cite(*same[0]) if len(same) == 1 else f'The printing on {lines}'} did not run. {why}"


def _prints_a_value(statement: ast.stmt) -> bool:
    prints = any(name.startswith("print") for name in names_called_by(statement))
    return prints and any(isinstance(node, ast.Name) and node.id != "print" for node in header(statement))

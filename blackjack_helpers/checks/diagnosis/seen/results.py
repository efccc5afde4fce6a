"""How a function came to return the wrong thing, or to leave its arguments wrong."""

import ast
from collections import Counter
from operator import is_
from typing import Any

from blackjack_helpers.checks.call import FailedCall, same
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.seen.contents import how_it_went_wrong
from blackjack_helpers.checks.diagnosis.seen.loops import loop_around, started_again
from blackjack_helpers.checks.diagnosis.seen.origins import maker_of, origin, origin_of_a_test, origin_of_none
from blackjack_helpers.checks.diagnosis.seen.paths import decided, never_ran, why_it_ran
from blackjack_helpers.checks.diagnosis.seen.story import Story, is_same_call, names_set_in
from blackjack_helpers.checks.diagnosis.seen.words import (
    because,
    cite,
    code,
    did,
    inputs,
    kind_of,
    line,
    name_of,
    operands,
    values,
)
from blackjack_helpers.pictures.values import counted
from blackjack_helpers.runner.record import Step


def wrong_arguments(story: Story, call: FailedCall) -> Cause | None:
    causes = []
    states = zip(story.record.given.values(), call.after, call.expected, strict=False)
    for real, after, expected in states:
        if same(after, expected):
            continue
        cause = how_it_went_wrong(story, real, expected) or Cause(None, "")
        if all(map(is_, call.before, call.expected)):  # The rule asked for the very things that it gave.
            advice = "It changes what it was given, and the caller sees that change."
            return Cause("argument_changed", advice, _first_change(story, real) or cause.seen)
        if not cause.name and story.last and same(call.result, expected) and not story.changes(real):
            advice = f"It returns the right {kind_of(real)} as a new one, and leaves the caller's as it was."
            cause = Cause("returned_instead", advice, f"{cite(story.last)} gave it.")
        causes.append(cause)
    return next((cause for cause in causes if cause.name), causes[-1] if causes else None)


def _first_change(story: Story, real: Any) -> str:
    for change in story.changes(real)[:1]:
        parameter = next(name for name, value in story.record.given.items() if value is real)
        name = name_of(real, change.step).strip("`")
        setters = story.setters(name, change.step) if name != parameter else []
        alias = f" {cite(setters[-1])} gave `{parameter}` that second name, and made no copy." if setters else ""
        return f"{cite(change.step)} {did(change)}.{alias}"
    return ""


def wrong_result(story: Story, came: Any, expected: Any) -> Cause | None:
    step = story.last
    if step is None:
        return None
    node = step.statement.value if isinstance(step.statement, ast.Return) else None
    if came is None:
        return _nothing_returned(story, step, node)
    return _wrong_value(story, step, node, expected) if node else None


def _nothing_returned(story: Story, step: Step, node: ast.expr | None) -> Cause:
    if node in step.values:
        seen = f"{cite(step)} gave the result. {origin_of_none(story, step, node)}"
        return Cause("returns_nothing", "The value after `return` was None.", seen.strip())
    if isinstance(step.statement, ast.Return):
        seen = f"{cite(step)} ran. {why_it_ran(story, step)}"
        return Cause("returns_nothing", "It reached a `return` that gives no value.", seen.strip())
    own = [statement for near, statement in story.statements() if near.code is step.code]
    if not any(isinstance(statement, ast.Return) for statement in own):
        return Cause("returns_nothing", "The function has no `return`, so its caller gets None.")
    seen = decided(story, [each for each in story.steps if is_same_call(each, step)])
    if not seen:
        seen = never_ran(story, step, next(statement for statement in own if isinstance(statement, ast.Return)))
    return Cause("returns_nothing", "It got to its end and met no `return`, so its caller gets None.", seen)


def _wrong_value(story: Story, step: Step, node: ast.expr, expected: Any) -> Cause:
    if isinstance(node, ast.Tuple) and isinstance(expected, tuple) and len(expected) == len(node.elts):
        halves = [pair for pair in zip(node.elts, expected, strict=True) if pair[0] in step.values]
        node, expected = next((pair for pair in halves if not same(step.values[pair[0]].value, pair[1])), (node, None))
    inside = [each for each in story.steps if each.caller is step]
    if isinstance(node, ast.Call) and inside and inside[-1].code.co_name == getattr(node.func, "id", ""):
        if isinstance(inside[-1].statement, ast.Return) and inside[-1].statement.value:
            return _wrong_value(story, inside[-1], inside[-1].statement.value, expected)
    parts = [part for part in operands(node) if part in step.values]
    if parts == [node] and not isinstance(node, ast.Name):
        parts = [part for part in inputs(node) if part in step.values]
    names = [part.id for part in parts if isinstance(part, ast.Name)]
    causes = [_read_after_emptying(story, step, part) for part in parts if part is not node]
    if cause := next(filter(None, causes + [started_again(story, step, name) for name in names]), None):
        return cause
    if isinstance(node, ast.Name):
        cause = _read_after_emptying(story, step, node) if expected else None
        cause = cause or how_it_went_wrong(story, step.values[node].real, expected)
        seen = f"{cite(step)} gave the result. {_how_it_was_set(story, step, node.id)}"
        return cause or Cause(None, "", seen.strip())
    further = origin_of_a_test(story, step, parts) or why_it_ran(story, step)
    if not further and (set_here := [name for name in names if story.setters(name, step)]):
        further = _how_it_was_set(story, step, set_here[0])
    return Cause(None, "", f"{cite(step)} gave the result{because(values(step, parts))} {further}".strip())


def _read_after_emptying(story: Story, step: Step, part: ast.expr) -> Cause | None:
    real, value = step.values[part]
    if value == [] and (changes := story.changes(real)):
        seen = f"{cite(step)} read {code(part)} after {line(changes[-1].step)} had taken out its last item."
        return Cause("read_after_emptying", "A list was read after it had been emptied.", seen)
    return None


def _how_it_was_set(story: Story, step: Step, name: str) -> str:
    setters = story.setters(name, step)
    if not setters:
        return why_it_ran(story, step)
    real = step.before.real(step.before.variables.get(name))
    if changes := story.changes(real) if isinstance(real, list | dict) else None:
        last, is_begun_empty = changes[-1].step, len(setters) == 1 and not changes[0].old
        history = "" if is_begun_empty else origin(story, step, name)
        return f"{history} {cite(last)} was the last to change `{name}`. {loop_around(story, last)}".strip()
    is_built_up = len({each.statement for each in setters}) < len(setters)
    why = "" if is_built_up else why_it_ran(story, setters[-1]) or why_it_ran(story, step)
    unused = [pair for pair in story.never_ran() if pair[0].code is step.code and name in names_set_in(pair[1])]
    if unused and not why and len(setters) == 1:
        why = never_ran(story, *unused[0])
    why = why or ("" if is_built_up else decided(story, story.steps))
    history = origin(story, step, name)
    return history if why in history else f"{history} {why}".strip()


def error_caught(story: Story) -> Cause:
    for step in story.steps:
        if step.failed and (later := story.after(step)):
            return Cause(None, "", f"{cite(step)} raised an error. It was caught, and {line(later[-1])} ran last.")
    return Cause(None, "", decided(story, story.steps))


def wrong_part(story: Story, call: FailedCall) -> Cause | None:
    """For a rule that names one part of the result, or lists the parts that are too many."""
    step, came = story.last, call.came
    node = getattr(step.statement, "value", None) if step else None
    if step and isinstance(node, ast.Name) and node in step.values:
        if cause := started_again(story, step, node.id):
            return cause
        real = step.values[node].real
        if isinstance(came, dict) and isinstance(real, dict):
            return how_it_went_wrong(story, real, real | call.expected)
        if came == [] and (adding := Counter(cite(change.step) for change in story.changes(real))):
            return Cause(None, "", " ".join(f"{each} added to it {counted(adding[each], 'time')}." for each in adding))
    return Cause(None, "", maker_of(story, came[0] if isinstance(came, list) and came else came))

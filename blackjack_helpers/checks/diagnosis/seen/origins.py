"""Where a value came from."""

import ast
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from blackjack_helpers.checks.call import same
from blackjack_helpers.checks.diagnosis.seen.story import Story, around, names_called_by, statement_of, tests_among
from blackjack_helpers.checks.diagnosis.seen.words import (
    because,
    cite,
    code,
    decisions,
    did,
    inputs,
    line,
    name_of,
    operands,
    shown,
    values,
)
from blackjack_helpers.pictures.values import listed
from blackjack_helpers.runner.record import Step

MOST_SETTERS = 4
ASKING = {"input", "ask_letter"}


def origin(story: Story, step: Step, name: str) -> str:
    """The lines that gave a variable the value that this step read."""
    if stale := out_of_date(story, step, name):
        return stale
    setters = [each for each in story.setters(name, step) if isinstance(each.statement, ast.Assign | ast.AugAssign)]
    if len(setters) != 1:
        history = [f"{shown(each.after.variables.get(name))} on {line(each)}" for each in setters[-MOST_SETTERS:]]
        history = [words for words, _ in groupby(history)]
        return f"`{name}` {'last ' * (len(setters) > MOST_SETTERS)}became {listed(history)}." if history else ""
    return _set_by(story, setters[0], name)


def _set_by(story: Story, setter: Step, name: str) -> str:
    value = statement_of(setter).value
    if isinstance(value, ast.Constant):
        guards = [each for each in tests_among(story.before(setter)) if each.statement in around(setter)]
        return f"{cite(setter)} was the last to set `{name}`. {decisions(guards[-1:])}".strip()
    is_all_of_it = list(operands(value)) == [value] and isinstance(setter.statement, ast.Assign)
    parts = inputs(value) if is_all_of_it else list(operands(value))
    said = values(setter, parts)
    return f"{cite(setter)} made `{name}` {shown(setter.after.variables.get(name))}{because(said, ', when')}"


def origin_of_a_test(story: Story, step: Step, parts: Sequence[Any] = ()) -> str:
    """Of a variable in it that is out of date, is added up from calls, or holds a test's or a division's result."""
    parts = parts or list(operands(getattr(step.statement, "test", step.statement)))
    names = [node for node in parts if isinstance(node, ast.Name) and node in step.values]
    if stale := next(filter(None, (out_of_date(story, step, node.id) for node in names)), ""):
        return stale
    for node in reversed(names):
        for setter in story.setters(node.id, step)[-1:]:
            is_added_up = isinstance(setter.statement, ast.AugAssign) and names_called_by(setter.statement)
            is_decided = isinstance(setter.statement, ast.Assign) and isinstance(step.values[node].value, bool | float)
            if is_added_up or is_decided:
                return _set_by(story, setter, node.id)
    return ""


def out_of_date(story: Story, step: Step, name: str) -> str:
    """Words for a number or a text that was worked out from a list which has changed since."""
    for setter in story.setters(name, step)[-1:]:
        statement = statement_of(setter)
        is_worked_out = isinstance(statement, ast.Assign) and not isinstance(statement.value, ast.Subscript)
        if not is_worked_out or ASKING & {*names_called_by(statement)}:
            continue
        read = [seen.real for seen in setter.values.values() if isinstance(seen.real, list)]
        changes = [change for real in read for change in story.changes(real)]
        was_taken_out = any(setter in change.step.stack for change in changes)
        if type(step.before.variables.get(name)) in (int, float, str) and not was_taken_out:
            between = set(story.after(setter)) & set(story.before(step))
            for change in (change for change in changes if change.step in between):
                return f"`{name}` was last worked out on {line(setter)}. After that, {line(change.step)} {did(change)}."
    return ""


def origin_of_none(story: Story, step: Step, node: Any) -> str:
    """The call that returned the None which this part of a step held."""
    if isinstance(node, ast.Name):
        for setter in story.setters(node.id, step)[-1:]:
            call = getattr(setter.statement, "value", None)
            return f"{cite(setter)} stored None in `{node.id}`. {origin_of_none(story, setter, call)}".strip()
        if (caller := step.caller) and caller in story.steps:
            passed = [each for each, seen in caller.values.items() if seen.real is None]
            return origin_of_none(story, caller, passed[0]) if passed else ""
    if not isinstance(node, ast.Call):
        return ""
    called = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
    for last in [each for each in story.steps if each.caller is step and each.code.co_name == called][-1:]:
        if not (isinstance(last.statement, ast.Return) and last.statement.value):
            return f"`{called}` ended after its line {last.number}, with no value to return."
    given = [step.values[part] for part in inputs(node) if part in step.values]
    changed = [real for real, value in given if isinstance(real, list | dict) and step.after.then(real) != value]
    if changed:
        return f"`{called}` changes {name_of(changed[-1], step)} in place, and returns None."
    return f"{code(node)} returned None."


def emptied(story: Story, step: Step, real: Any) -> str:
    """Words for a list that was shorter at this step than it had been."""
    earlier = set(story.before(step))
    changes = [change for change in story.changes(real) if change.step in earlier]
    removals = [change for change in changes if len(change.new) < len(change.old)]
    if not removals or len(removals[0].old) <= len(changes[-1].new):
        return ""
    lines = listed(list(dict.fromkeys(line(change.step) for change in removals)))
    gone = sum(len(change.old) - len(change.new) for change in removals)
    return f"{name_of(real, step)} had {len(removals[0].old)} before that, and {lines} removed {gone}."


def maker_of(story: Story, value: Any) -> str:
    """The last line that worked out this value."""
    for step in reversed(story.steps if value else []):
        for node, seen in step.values.items():
            if not isinstance(node, ast.Name | ast.Subscript) and same(seen.value, value):
                return f"{cite(step)} made {shown(value)}{because(values(step, inputs(node)), ', when')}"
    return ""

"""How a list or dictionary came to hold the wrong things."""

import ast
from typing import Any

from blackjack_helpers.checks.call import same
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.seen.paths import decided, did_not_run_again, why_it_ran
from blackjack_helpers.checks.diagnosis.seen.story import Change, Story, names_set_by
from blackjack_helpers.checks.diagnosis.seen.unchanged import why_unchanged
from blackjack_helpers.checks.diagnosis.seen.words import because, cite, did, operands, shown, values, without

NOTHING = object()


def how_it_went_wrong(story: Story, real: Any, expected: Any) -> Cause | None:
    end = story.record.end
    came = end.then(real)
    if type(expected) not in (list, dict) or not isinstance(came, type(expected)):
        return None
    keys = [*without(came, expected), *expected] if isinstance(came, dict) else range(max(len(came), len(expected)))
    key = next((key for key in keys if not same(_at(came, key), _at(expected, key))), 0)
    part, wanted = _at(came, key), _at(expected, key)
    changes = story.changes(real)
    if isinstance(came, dict):
        changes = [each for each in changes if _at(each.old, key) != _at(each.new, key)]
    if len(came) == len(expected):
        if inner := how_it_went_wrong(story, end.real(part), wanted):
            return inner
    if not changes and id(real) in story.steps[0].before.copies:
        return why_unchanged(story, real, key, wanted)
    if not changes:
        return _passed_over(story, key if isinstance(came, dict) else wanted)
    if isinstance(came, dict):
        one_too_many = [each for each in changes if same(_at(each.old, key), wanted)]
        return _told(story, (one_too_many or changes)[-1])
    if any(isinstance(item, list | dict) for item in expected):  # An item may have been right only later.
        return None
    return _value_lost(changes, expected) or _first_wrong_change(story, changes, expected)


def _at(whole: Any, key: Any) -> Any:
    if isinstance(whole, dict):
        return whole.get(key, NOTHING)
    return whole[key] if key < len(whole) else NOTHING


def _value_lost(changes: list[Change], expected: list[Any]) -> Cause | None:
    missing = without(expected, changes[-1].new)
    for change in changes:
        lost = without(change.old, change.new)
        if len(change.old) == len(change.new) and len(lost) == 1 and lost[0] in missing:
            if lost[0] not in change.step.after.variables.values():
                advice = "A value was overwritten while no other name or position held it, so it was lost."
                return Cause("value_overwritten", advice, f"{cite(change.step)} {did(change)}.")
    return None


def _first_wrong_change(story: Story, changes: list[Change], expected: list[Any]) -> Cause | None:
    first, last = changes[0].old, changes[-1].new
    missing, extra = without(expected, last), without(last, expected)
    for change in changes:
        added, removed = without(change.new, change.old), without(change.old, change.new)
        has_too_many = any(item in extra and change.new.count(item) > expected.count(item) for item in added)
        has_too_few = any(item in missing and change.new.count(item) < expected.count(item) for item in removed)
        if same(change.old, expected) or has_too_many or has_too_few:
            return _told(story, change)
    if passed_over := next(filter(None, (_passed_over(story, item) for item in (missing or extra)[:1])), None):
        return passed_over
    if len(first) < len(last) < len(expected) or len(first) > len(last) > len(expected):
        return Cause(None, "", did_not_run_again(story, changes[-1].step))
    if missing or extra:
        return None
    out_of_order = [change for change in changes if change.new != expected[: len(change.new)]]
    return _told(story, out_of_order[0] if out_of_order and len(first) < len(last) else changes[-1])


def _told(story: Story, change: Change) -> Cause:
    step = change.step
    value = getattr(step.statement, "value", None)
    worked_out = [node for node in [value, *getattr(value, "args", [])] if isinstance(node, ast.BinOp)]
    said = values(step, list(operands(worked_out[0]))) if worked_out else []
    return Cause(None, "", f"{cite(step)} {did(change)}{because(said, ', when')} {why_it_ran(story, step)}".strip())


def _passed_over(story: Story, item: Any) -> Cause | None:
    """The tests in a pass of a loop that had this item, and changed nothing."""
    changing = {change.step for change in story.changes()}
    for start in story.steps:
        names = names_set_by(start) if isinstance(start.statement, ast.For) else []
        if name := next((name for name in names if same(start.after.variables.get(name), item)), None):
            later = story.after(start)
            end = next((number for number, step in enumerate(later) if step.statement is start.statement), 0)
            if changing.isdisjoint(later[:end]) and (why := decided(story, later[:end])):
                return Cause(None, "", f"No list or dictionary changed when `{name}` was {shown(item)}. {why}")
    return None

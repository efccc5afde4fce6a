"""The line on which a run ended badly, and the values that it had."""

import ast
from typing import Any

from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.errors import explain
from blackjack_helpers.checks.diagnosis.seen.loops import runaway
from blackjack_helpers.checks.diagnosis.seen.origins import emptied, origin, origin_of_none
from blackjack_helpers.checks.diagnosis.seen.paths import never_ran, why_it_ran
from blackjack_helpers.checks.diagnosis.seen.story import Story, names_set_in
from blackjack_helpers.checks.diagnosis.seen.strays import stray_in
from blackjack_helpers.checks.diagnosis.seen.words import because, cite, code, inputs, shown, values
from blackjack_helpers.pictures.values import counted
from blackjack_helpers.runner import Stop
from blackjack_helpers.runner.record import Step
from blackjack_helpers.runner.state import Namespace


def crash(story: Story, namespace: Namespace) -> Cause:
    run, step = story.run, story.last
    cause = explain(run, namespace) or Cause(None, "")
    if run.stopped in (Stop.LOOP, Stop.PRINTING):
        return cause._replace(seen=runaway(story) if story.steps else "")
    if step is None:
        return cause
    if run.stopped or isinstance(step.statement, ast.Raise):
        return cause._replace(seen=f"{cite(step)} is where it stopped. {why_it_ran(story, step)}".strip())
    is_unpacking = isinstance(step.failed, ast.Tuple) and step.failed not in step.values
    parts = [node for node in inputs(step.statement if is_unpacking else step.failed) if node in step.values]
    said = _values(step, parts, run.error)
    failure = f"{cite(step)} failed{because(said, ' when')}" if said else f"{cite(step)} is where it failed."
    called = getattr(getattr(step.failed, "func", None), "id", "")
    if called in run.failed_inside[1:]:
        failure = f"{cite(step)} called `{called}`{because(values(step, getattr(step.failed, 'args', [])), ' when')}"
        if cause.name not in ("value_is_none", "nothing_left"):
            cause = Cause("helper_misused", f"The error came from inside `{called}`. Look at what it was given.")
    return cause._replace(seen=f"{failure} {_further_back(story, step, parts, called)}".strip())


def _values(step: Step, parts: list[Any], error: BaseException | None) -> list[str]:
    said = values(step, parts)
    whole = step.values[parts[0]].value if parts else None
    if isinstance(error, IndexError) and isinstance(whole, list | tuple):
        return [*said[1:], f"{code(parts[0])} had {counted(len(whole), 'item')}"]
    if isinstance(error, KeyError) and isinstance(whole, dict) and whole:
        return [*said[1:], f"the keys of {code(parts[0])} were {shown(list(whole))}"]
    return said


def _further_back(story: Story, step: Step, parts: list[Any], called: str) -> str:
    """The earlier line that made one of these values what it was."""
    error = story.run.error
    if isinstance(error, UnboundLocalError) and isinstance(step.failed, ast.Name):
        setters = [pair for pair in story.never_ran() if step.failed.id in names_set_in(pair[1])]
        earlier = [pair for pair in setters if pair[0].code is step.code and pair[1].lineno < step.number]
        return never_ran(story, *earlier[0]) if earlier else ""
    if found := next(filter(None, (_history_of(story, step, node) for node in parts)), ""):
        return found
    is_unguarded = isinstance(error, ZeroDivisionError) or (called == "int" and isinstance(error, ValueError))
    if is_unguarded and (why := why_it_ran(story, step)):
        return why
    names = [node.id for node in parts if isinstance(node, ast.Name) and not story.changes(step.values[node].real)]
    names = [name for name in names if len(story.setters(name, step)) == 1]
    return origin(story, step, names[-1]) if names and called not in story.trusted else ""


def _history_of(story: Story, step: Step, node: ast.expr) -> str:
    """Of a value that is None, holds something odd, or has shrunk."""
    error, (real, value) = story.run.error, step.values[node]
    if value is None:
        return origin_of_none(story, step, node)
    if not isinstance(value, list | dict):
        return ""
    if isinstance(value, list) and (stray := stray_in(story, real)):
        return stray
    if not value and story.changes(real):
        return runaway(story) or emptied(story, step, real)
    had_the_key = isinstance(error, KeyError) and any(error.args[0] in each.old for each in story.changes(real))
    return emptied(story, step, real) if had_the_key or isinstance(error, IndexError) else ""

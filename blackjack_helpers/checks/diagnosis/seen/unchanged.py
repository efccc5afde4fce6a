"""What became of a change that the caller's list or dictionary never got."""

import ast
from typing import Any

from blackjack_helpers.checks.call import same
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.seen.paths import decided, never_ran
from blackjack_helpers.checks.diagnosis.seen.story import Story, header, names_called_by, names_set_by
from blackjack_helpers.checks.diagnosis.seen.words import cite, code, kind_of, line, name_of, shown
from blackjack_helpers.runner.record import Step
from blackjack_helpers.runner.scene import PLAIN


def why_unchanged(story: Story, real: Any, key: Any, wanted: Any) -> Cause:
    """`wanted` is what should have come to stand at `key`."""
    for step in story.steps:
        if cause := _copy_changed(step, real) or _name_moved(step, real) or _value_taken_out(step, real, wanted):
            return cause
    name = name_of(real, story.steps[0])
    for near, statement in story.never_ran():
        changes = names_called_by(statement) or any(isinstance(node, ast.Store) for node in header(statement))
        if changes and not hasattr(statement, "body") and "print" not in names_called_by(statement):
            text = ast.unparse(statement)
            if name.strip("`").partition("[")[0] in text and (isinstance(real, list) or repr(key) in text):
                return Cause(None, "", never_ran(story, near, statement))
    is_one_value = isinstance(real, dict) and key in real and type(wanted) in PLAIN
    where = f"what is under {shown(key)} in " if is_one_value or story.changes(real) else ""
    return Cause(None, "", f"No line changed {where}{name}. {decided(story, story.steps)}".strip())


def _copy_changed(step: Step, real: Any) -> Cause | None:
    then = step.before.then(real)
    for node, (made, value) in step.values.items():
        is_new = isinstance(made, list | dict) and id(made) not in step.before.copies
        is_made_of_it = any(step.values[part].real is real for part in ast.walk(node) if part in step.values)
        if is_new and (is_made_of_it or (then and value == then)) and len(value) == len(then) and made != value:
            advice = f"A copy was changed, and the caller's {kind_of(real)} was not."
            seen = f"On {line(step)}, {code(node)} made a new {kind_of(made)} out of {name_of(real, step)}."
            return Cause("copy_changed", advice, seen)
    return None


def _name_moved(step: Step, real: Any) -> Cause | None:
    for name in names_set_by(step) if isinstance(step.statement, ast.Assign) else ():
        new = step.after.variables.get(name)
        if step.before.variables.get(name) is step.before.then(real) and step.after.real(new) is not real:
            advice = f"`=` only moves a name. It does not change the {kind_of(real)} that the caller has."
            return Cause("parameter_rebound", advice, f"{cite(step)} moved `{name}` to {shown(new)}.")
    return None


def _value_taken_out(step: Step, real: Any, wanted: Any) -> Cause | None:
    """The right value, left in a variable."""
    for name in names_set_by(step) if isinstance(real, dict) and not isinstance(step.statement, ast.For) else ():
        if type(wanted) in (int, float, str) and same(step.after.variables.get(name), wanted):
            advice = "To give a name a new value changes no dictionary."
            seen = f"{cite(step)} made `{name}` {shown(wanted)}, and no line stored that in {name_of(real, step)}."
            return Cause("value_taken_out", advice, seen)
    return None

"""A step, a value, a test or a change, in words. Whatever is the student's stands between backticks."""

import ast
import inspect
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from blackjack_helpers.checks.diagnosis.seen.story import Change, names_set_by, outcome_of
from blackjack_helpers.pictures.values import brief, counted, listed
from blackjack_helpers.runner.origin import Place
from blackjack_helpers.runner.record import Step

MOST_CHARACTERS = 70
MOST_VALUES = 4
NAMES = (ast.Name, ast.Subscript)
QUESTION = re.compile(r"\b(input|ask_letter)\((?:[^()]|\([^()]*\))+\)")
KINDS = {list: "list", dict: "dictionary", str: "string", int: "number", float: "number", tuple: "tuple", set: "set"}


def kind_of(value: Any) -> str:
    return "function" if inspect.isroutine(value) else KINDS.get(type(value), type(value).__name__)


def quoted(text: str) -> str:
    text = QUESTION.sub(r"\1(...)", text)
    return f"`{text if len(text) <= MOST_CHARACTERS else text[: MOST_CHARACTERS - 3] + '...'}`"


def code(node: ast.AST) -> str:
    return quoted(ast.unparse(node))


def shown(value: Any) -> str:
    if inspect.isroutine(value):
        return "a function that was not called"
    is_long = isinstance(value, list | dict | tuple | set) and len(brief(value)) > MOST_CHARACTERS
    return f"a {kind_of(value)} of {counted(len(value), 'item')}" if is_long else quoted(brief(value))


def line(step: Step, statement: ast.stmt | None = None) -> str:
    """'line 3' for the step, or for another statement of its function. A helper's lines are said to be its own."""
    helper = f" of `{step.code.co_name}`" if step.code is not list(step.stack)[-1].code else ""
    return f"line {statement.lineno if statement else step.number}{helper}"


def cite(step: Step, statement: ast.stmt | None = None) -> str:
    """'Line 3, `its text`,' to start a sentence."""
    place = Place("", step.code.co_filename, statement.lineno if statement else step.number)
    return f"L{line(step, statement)[1:]}, {quoted(place.text())},"


def operands(node: Any) -> Iterator[Any]:
    """The names, look-ups and calls that an expression or a statement is made of."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("print", "str"):
        yield from (operand for argument in node.args for operand in operands(argument))
    elif isinstance(node, ast.Name | ast.Subscript | ast.Attribute | ast.Call) or hasattr(node, "generators"):
        yield node
    else:
        parts = [part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt)]
        yield from (operand for part in parts for operand in operands(part))


def inputs(node: Any) -> list[Any]:
    """The operands of an expression's parts: for `hand.pop(i)`, `hand` and `i`."""
    if hasattr(node, "generators"):  # Its other parts had many values.
        return list(operands(node.generators[0].iter))
    parts = [
        getattr(part, "value", part) if part is getattr(node, "func", 0) else part
        for part in ast.iter_child_nodes(node)
    ]
    return [operand for part in parts if not isinstance(part, ast.stmt) for operand in operands(part)]


def values(step: Step, nodes: Sequence[Any]) -> list[str]:
    """'`i` was `3`' for each of these that the step worked out."""
    seen = [(node, step.values[node].value) for node in nodes if node in step.values]
    seen = [(node, value) for node, value in seen if code(node) != shown(value)]
    return list(
        dict.fromkeys(f"{code(node)} was {shown(value)}" for node, value in seen if not inspect.ismodule(value))
    )


def because(said: Sequence[str], opening: str = ":") -> str:
    """The end of a sentence, with these values if there are any."""
    return f"{opening} {listed(list(dict.fromkeys(said))[-MOST_VALUES:])}." if said else "."


def decisions(steps: Sequence[Step]) -> str:
    """How these tests came out, and on what values."""
    sentences, told = [], set[str]()
    for outcome, group in groupby(steps, outcome_of):
        tests: list[Any] = [(step, step.statement.test) for step in group]  # type: ignore[union-attr]
        subject = listed([f"{code(test)} on {line(step)}" for step, test in tests])
        said = [each for step, test in tests for each in values(step, _behind(test)) if each not in told]
        told.update(said)
        verb = f"The test {subject} was" if len(tests) == 1 else f"The tests {subject} were"
        sentences.append(f"{verb} {'true' if outcome else 'false'}{because(said)}")
    return " ".join(sentences)


def _behind(test: ast.expr) -> list[Any]:
    """To say that a test was true, and then that it was True, would tell nothing."""
    found = list(operands(test))
    if found != [test]:
        return found
    return inputs(test) if isinstance(test, ast.Call) else []


def name_of(real: Any, step: Step) -> str:
    """What the step, or else its function, calls this list or dictionary."""
    used = [ast.unparse(node) for node, seen in step.values.items() if seen.real is real and isinstance(node, NAMES)]
    names = [name for name, value in step.before.named(step.before.variables) if value is step.before.then(real)]
    best = [name for name in names_set_by(step) if name in names] + used + names
    return quoted(best[0]) if best else f"a {kind_of(real)}"


def did(change: Change) -> str:
    """What a step did to a list or dictionary, to follow the line in a sentence."""
    step, real, old, new = change
    name = name_of(real, step)
    if isinstance(new, dict):
        for key in new:
            if key not in old or new[key] != old[key]:
                before = f", in place of {shown(old[key])}" if key in old else ""
                return f"stored {shown(new[key])} under {shown(key)} in {name}{before}"
    added, removed = without(new, old), without(old, new)
    if added and not removed:
        return f"added {_items(added)} to {name}"
    if removed and not added:
        return f"took {_items(removed)} out of {name}"
    if len(added) == len(removed) == 1:
        return f"put {shown(added[0])} into {name}, in place of {shown(removed[0])}"
    return f"changed {name} from {shown(old)} to {shown(new)}"


def without(items: Any, others: Any) -> list[Any]:
    """The items that are left when each of the others has been taken out once."""
    left = list(items)
    for other in others:
        if other in left:
            left.remove(other)
    return left


def _items(items: Sequence[Any]) -> str:
    return listed(list(map(shown, items))) if len(items) <= MOST_VALUES else counted(len(items), "item")

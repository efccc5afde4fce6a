"""A function that uses a variable from elsewhere in the notebook, where the lessons' examples leave many about."""

import ast
import linecache
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.experiment import Experiment, rebuilt
from blackjack_helpers.checks.diagnosis.mends import mended, variables_in
from blackjack_helpers.checks.diagnosis.source import changeable, names_in
from blackjack_helpers.runner.reading import cards_in

NAME = "variable_from_elsewhere"


def find_variable_from_elsewhere(experiment: Experiment) -> Cause | None:
    names = experiment.call.student.snapshot.names
    for function, source, module in changeable(experiment.call):
        mentioned = set(names_in(function.__code__))
        outside = [
            node
            for node in ast.walk(module)
            if isinstance(node, ast.Name) and node.id in mentioned and _is_data(node.id, names)
        ]
        for name in dict.fromkeys(node.id for node in outside):
            uses = [node for node in outside if node.id == name]
            if remedy := _remedy(experiment, function, module, uses):
                line = source.quote(min(use.lineno for use in uses))
                return Cause(NAME, f"Line {line}, uses a `{name}` from elsewhere in the notebook. {remedy}")
    return None


def _is_data(name: str, names: dict[str, Any]) -> bool:
    return isinstance(names.get(name), list | dict | str | int | float) and not name.startswith("_")


def _remedy(experiment: Experiment, function: Any, module: ast.Module, uses: list[ast.Name]) -> str | None:
    """Words for what would be right, if the variable is the cause."""
    name = uses[0].id
    value = experiment.call.student.snapshot.names[name]

    def is_mended_by(changed: ast.Module) -> bool:
        copy = rebuilt(function, changed)
        return copy is not None and experiment.failure_with(function, copy) is None

    if not isinstance(value, str) and is_mended_by(_starting_with(module, f"{name} = {type(value)()!r}")):
        return f"It holds what other cells, or earlier calls, left in it. Make a new `{name}` inside the function."
    if any(map(is_mended_by, _with_own_variables(module, uses))):
        return "This function has its own name for that value. Compare it with your `def` line and your variables."
    if _is_left_over(name, value, function):
        without = rebuilt(function, _starting_with(module, f"{name} = None; del {name}"))
        failure = without and experiment.failure_with(function, without)
        if failure and failure.raised(NameError, f"'{name}'") and not experiment.call.raised(NameError):
            return "No line of this function gives it a value. Where should it get one?"
    return None


def _starting_with(module: ast.Module, code: str) -> ast.Module:
    changed: Any = deepcopy(module)
    body = [line for line in changed.body[0].body if not isinstance(line, ast.Global)]
    changed.body[0].body = [*ast.parse(code).body, *body]
    return ast.Module(changed.body, [])


def _with_own_variables(module: ast.Module, uses: list[ast.Name]) -> Iterator[ast.Module]:
    if all(isinstance(use.ctx, ast.Load) for use in uses):
        for variable in variables_in(module):
            yield mended(module, dict.fromkeys(uses, variable))


def _is_left_over(name: str, value: Any, function: Any) -> bool:
    """Whether it is a card, a hand or a short deck that another cell made, and no table of the student's."""
    cell = "".join(linecache.getlines(function.__code__.co_filename))
    is_made_beside_it = re.search(rf"^{re.escape(name)} *=", cell, re.MULTILINE)
    holds_cards = not isinstance(value, int | float) and 0 < len(cards_in(str(value)[:2000])) < 13
    return holds_cards and not is_made_beside_it and not name.isupper()

"""How far a run follows from its code alone, so that a person could work it out."""

import ast
from collections.abc import Sequence
from random import Random

from blackjack_helpers.checks.diagnosis.seen.story import around
from blackjack_helpers.checks.questions.inputs import Tried
from blackjack_helpers.runner.reading import without_addresses
from blackjack_helpers.runner.record import Step


def steps_that_are_certain(tries: Sequence[Tried]) -> int:
    """How many come before the first that chance, the clock or the order of a set can change."""
    records = [tried.run.record.steps for tried in tries]
    for steps in zip(*records, strict=False):
        if len(set(map(_state_at, steps))) > 1 or _only_looks_steady(steps[0]):
            return min(map(records[0].index, steps[0].stack))
    return min(map(len, records))


def _state_at(step: Step) -> str:
    return without_addresses(repr((step.number, [seen.value for seen in step.values.values()], step.after.variables)))


def _only_looks_steady(step: Step) -> bool:
    """A set's order and a generator's numbers may repeat in one process, though no person could know them."""
    for node, seen in step.values.items():
        is_a_set = isinstance(seen.value, set | frozenset) and len(seen.value) > 1
        if isinstance(seen.real, Random) or (is_a_set and not _ignores_order(next(iter(around(step, node))))):
            return True
    return False


def _ignores_order(user: ast.AST) -> bool:
    match user:
        case ast.Call(func=ast.Name(id="sorted" | "len" | "min" | "max" | "sum"), keywords=[]):
            return True
        case ast.Assign(targets=[ast.Name()]) | ast.Compare() | ast.BinOp() | ast.Attribute(attr="add" | "remove"):
            return True
    return False

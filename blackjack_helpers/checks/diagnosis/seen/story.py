"""The steps of the student's own code up to the first wrong one, and questions to ask of them."""

import ast
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from blackjack_helpers.runner import Run
from blackjack_helpers.runner.record import Step
from blackjack_helpers.runner.state import differs

LOOPS = (ast.For, ast.While)
JUMPS = (ast.Break, ast.Continue, ast.Return)


class Change(NamedTuple):
    """What one step did to one list, dictionary or set."""

    step: Step
    real: Any
    old: Any
    new: Any


class Story:
    def __init__(self, run: Run, trusted: Collection[str] = (), until: Step | None = None) -> None:
        """A call of a `trusted` function, which is known to work, counts as part of the line that made it."""
        self.run, self.record, self.trusted = run, run.record, trusted
        steps = run.record.steps[: run.record.steps.index(until) + 1] if until else run.record.steps
        self.steps = [step for step in steps if step.statement and self._is_own(step)]
        ending = until or run.record.last
        self.last = next(filter(self._is_own, ending.stack), None) if ending and ending.statement else None
        waiting = list(until.stack)[1:] if until else []
        self.finished = [step for step in self.steps if step not in waiting]

    def _is_own(self, step: Step) -> bool:
        return not any(each.code.co_name in self.trusted for each in step.stack if each.caller)

    def before(self, step: Step) -> list[Step]:
        return self.steps[: self.steps.index(step)]

    def after(self, step: Step) -> list[Step]:
        return self.steps[self.steps.index(step) + 1 :]

    def since_answer(self, turn: int) -> list[Step]:
        """The step that got the answer before this turn, and those after it."""
        return [step for step in self.finished if step.end.turn >= turn]

    def printed_by(self, step: Step) -> str:
        return self.run.dialogue_until(step.end)[len(self.run.dialogue_until(step.start)) :]

    def changes(self, real: Any = None) -> list[Change]:
        """To one list, dictionary or set, or else to all."""
        return [each for each in self._changes if real is None or each.real is real]

    @cached_property
    def _changes(self) -> list[Change]:
        """Each belongs to the innermost line that made it."""
        found = [
            Change(step, new.real, old.value, new.value)
            for step in self.finished
            for key, new in step.after.copies.items()
            if new.items is not None
            if (old := step.before.copies.get(key)) and differs(new.items, old.items)
        ]
        passed_on = {(caller, id(each.real)) for each in found for caller in list(each.step.stack)[1:]}
        return [each for each in found if (each.step, id(each.real)) not in passed_on]

    def setters(self, name: str, reader: Step) -> list[Step]:
        """The steps that gave this name a value, before the reader and in its call."""
        return [step for step in self.before(reader) if is_same_call(step, reader) and name in names_set_by(step)]

    def statements(self) -> Iterator[tuple[Step, ast.stmt]]:
        """Every statement of the functions that ran, from the top down, each with some step of its function."""
        for step in {step.code: step for step in self.steps}.values():
            function = next(filter(_is_function, around(step)), None)
            inside = [node for node in ast.walk(function) if isinstance(node, ast.stmt)][1:] if function else []
            yield from ((step, statement) for statement in sorted(inside, key=lambda each: each.lineno))

    def never_ran(self) -> Iterator[tuple[Step, ast.stmt]]:
        ran = {step.statement for step in self.steps}
        return (pair for pair in self.statements() if pair[1] not in ran)


def around(step: Step, node: ast.AST | None = None) -> Iterator[Any]:
    """What holds the step's statement, or another node of its cell, from the inside out as far as its function."""
    node = node or step.statement
    while step.program and node in step.program.parents:
        node = step.program.parents[node]
        yield node
        if _is_function(node):
            return


def header(statement: Any) -> list[Any]:
    """The nodes that one step of this statement works out."""
    parts = [part for part in ast.iter_child_nodes(statement) if not isinstance(part, ast.stmt | ast.ExceptHandler)]
    return [node for part in parts for node in ast.walk(part)]


def names_set_by(step: Step) -> list[str]:
    return names_set_in(step.statement)


def names_set_in(statement: Any) -> list[str]:
    return [node.id for node in header(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def names_called_by(statement: Any) -> list[str]:
    calls = [node.func for node in header(statement) if isinstance(node, ast.Call)]
    return [getattr(called, "id", None) or getattr(called, "attr", "") for called in calls]


def statement_of(step: Step) -> Any:
    """Every step of a story has one, of whatever kind."""
    return step.statement


def is_same_call(one: Step, other: Step) -> bool:
    return one.code is other.code and one.caller is other.caller


def outcome_of(step: Step) -> bool | None:
    """How the test of an `if` or a `while` came out. None for any other step, and for `while True`."""
    test = getattr(step.statement, "test", None)
    if test not in step.values or isinstance(test, ast.Constant):
        return None
    return bool(step.values[test].value)


def tests_among(steps: Sequence[Step]) -> list[Step]:
    """The last run of each test, in order."""
    newest = {step.statement: step for step in steps if outcome_of(step) is not None}
    return sorted(newest.values(), key=steps.index)


def _is_function(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)

"""One call of a student's function, and the ways to say what it should have done."""

import numbers
import random
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn

from blackjack_helpers.checks.exercise import Exercise, Function
from blackjack_helpers.checks.failure import Failure, Kind
from blackjack_helpers.pictures.values import brief, call_text
from blackjack_helpers.runner import Console, Run, Stop, ending, run
from blackjack_helpers.runner.state import Snapshot, namespace_of

Functions = Mapping[str, Function]

ANYTHING = object()
HARMLESS_CALLS = {"show", "show_strategy", "house_edge", "__getattr__", "<module>"}
TOLERANCE = 1e-9


@dataclass
class Student:
    """A student's function. It gets copies of its arguments, and a fresh but repeatable seed each time."""

    exercise: Exercise
    function: Function
    snapshot: Snapshot
    calls: int = 0
    work: int = 0
    has_hung: bool = False
    learnt: dict[str, Any] = field(default_factory=dict)
    """What a rule has found out about the function, and need not find out for each case."""
    call_to_record: int = 0

    def __call__(
        self,
        *arguments: Any,
        should_return: Any = ANYTHING,
        answers: Sequence[str] = (),
        given: Functions | None = None,
    ) -> "Call":
        """Call it, and fail unless it returns. A game that asks once too often is left to its rule."""
        call = self.attempt(*arguments, answers=answers, given=given)
        if not (answers and call.run.stopped is Stop.INPUT):
            call.should_end_well(should_return)
        call.should_borrow_nothing()
        if should_return is not ANYTHING:
            call.should_return(should_return)
        return call

    def attempt(
        self, *arguments: Any, answers: Sequence[str] = (), given: Functions | None = None, seed: int | None = None
    ) -> "Call":
        """Call it and judge nothing. `given` replaces names in the notebook."""
        self.calls += 1
        random.seed(self.calls if seed is None else seed)
        self.snapshot.namespace.update(given or {})
        copies = _copied(arguments)
        if self.has_hung:  # Looking for the cause must not wait for the same endless loop again and again.
            return Call(self, self.calls, given or {}, arguments, copies, Run(stopped=Stop.LOOP))
        recorded = self.calls == self.call_to_record
        max_lines = self.exercise.max_lines
        outcome = run(self.function, copies, answers, max_lines=max_lines, recorded=recorded, console=self.console)
        self.work += outcome.work
        self.has_hung = outcome.stopped in (Stop.LOOP, Stop.PRINTING)
        return Call(self, self.calls, given or {}, arguments, copies, outcome)

    @cached_property
    def console(self) -> Console:
        return Console(namespace_of(self.function))

    def result(self, *arguments: Any) -> Any:
        return self.attempt(*arguments).result

    def fits(self, other_rule: Function) -> bool:
        """Whether it returns what this other rule would, on every visible case."""
        cases = map(as_arguments, self.exercise.every_case)
        return all(same(self.result(*case), other_rule(*case)) for case in cases)

    def fails_only_when(self, condition: Function) -> bool:
        """Whether it fails some visible case that meets the condition, and no other."""
        if "failed" not in self.learnt:
            self.learnt["failed"] = list(filter(self.failure_on, map(as_arguments, self.exercise.every_case)))
        failed = self.learnt["failed"]
        return bool(failed) and all(condition(*case) for case in failed)

    def failure_on(self, case: Any) -> "FailedCall | None":
        try:
            self.exercise.rule(self, *as_arguments(case))
        except Wrong as wrong:
            return wrong.call
        return None


@dataclass(frozen=True)
class Call:
    student: Student
    number: int
    given: Functions
    before: tuple[Any, ...]
    after: tuple[Any, ...]
    run: Run
    circumstances: str = field(default="", kw_only=True)
    """What else a person needs to make the same call, in words that follow it."""

    @property
    def result(self) -> Any:
        return self.run.result

    @property
    def text(self) -> str:
        return call_text(self.student.exercise.name, self.before) + self.circumstances

    @property
    def problem(self) -> str:
        """No problem: an empty name, as nothing has been found wrong."""
        return ""

    def raised(self, kind: type[BaseException], words: str = "") -> bool:
        return isinstance(self.run.error, kind) and words in str(self.run.error)

    def fail(
        self,
        problem: Kind | str,
        facts: str,
        came: Any = None,
        expected: Any = None,
        turn: int | None = None,
        at: str = "",
        *,
        about: str = "",
        hand: Sequence[str] = (),
        changes: Mapping[str, tuple[str, str, str]] | None = None,
    ) -> NoReturn:
        """Fail the check. `problem` is a kind or a name of your own, and `facts` follows the call in a sentence.

        `at` is the printed words at fault. The rest are as in `Failure`.
        """
        kind, about = (Kind(problem), about) if problem in list(Kind) else (Kind.OTHER, problem)
        failure = Failure(kind, f"{self.text} {facts}", came, expected, about, hand, turn, at, changes or {})
        parts = self.student, self.number, self.given, self.before, self.after, self.run
        raise Wrong(FailedCall(*parts, failure, circumstances=self.circumstances))

    def should_end_well(self, should_return: Any = ANYTHING) -> None:
        if not self.run.returned:
            wanted = "" if should_return is ANYTHING else f" It should return {brief(should_return)}."
            self.fail(Kind.ERROR, f"{ending(self.run)}{wanted}", expected=should_return)

    def should_borrow_nothing(self) -> None:
        if not self.run.borrowed:
            return
        exercise, names = self.student.exercise, self.student.snapshot.namespace
        allowed = [*exercise.uses.values(), *map(names.get, exercise.uses), *self.given.values(), *exercise.may_import]
        borrowed = self.run.borrowed - {getattr(function, "__code__", None) for function in allowed}
        if {code.co_name for code in borrowed}.difference(HARMLESS_CALLS, exercise.may_call):
            self.fail(Kind.BORROWED, "handed its work to the course's own package.")

    def should_return(self, expected: Any) -> None:
        if not same(self.result, expected):
            facts = f"returned {brief(self.result)}, but should return {brief(expected)}."
            self.fail(Kind.RESULT, facts, self.result, expected)

    def should_return_a(self, kind: type, description: str) -> None:
        if not isinstance(self.result, kind):
            facts = f"returned {brief(self.result)}, but should return {description}."
            self.fail(Kind.RESULT, facts, self.result, kind())

    def should_leave(self, *expected: Any) -> None:
        """What the arguments should hold afterwards."""
        names = self.student.exercise.parameters[: len(self.before)]  # Later ones may have defaults.
        states = list(zip(names, self.before, self.after, expected, strict=True))
        if wrong := [name for name, _, after, wanted in states if not same(after, wanted)]:
            changes = {
                name: (brief(old), brief(new), brief(wanted)) for name, old, new, wanted in states if name in wrong
            }
            facts = f"did not leave {' and '.join(wrong)} as expected."
            self.fail(Kind.ARGUMENTS, facts, self.after, expected, changes=changes)

    def should_change_nothing(self) -> None:
        self.should_leave(*self.before)


@dataclass(frozen=True)
class FailedCall(Call):
    """A call beside its failure, which is what a known mistake looks at."""

    failure: Failure
    remembered: bool = False
    """Whether it fails only because an earlier call left something behind."""

    @property
    def problem(self) -> str:
        """What the failure is about, or else its kind."""
        return self.failure.about or self.failure.kind.value

    def __getattr__(self, name: str) -> Any:
        """Reads a field of the failure: `call.came` is short for `call.failure.came`."""
        return getattr(super().__getattribute__("failure"), name)


class Wrong(Exception):
    """Ends a rule at the first demand that is not met."""

    def __init__(self, call: FailedCall) -> None:
        self.call = call


def same(came: Any, expected: Any) -> bool:
    """Whether two values are equal and of one kind: 20.0 and True are no ints, though 3 will do for 3.0."""
    if _is_plain_deck(expected) and _is_plain_deck(came):
        return bool(came == expected)
    if isinstance(expected, list | tuple):
        return isinstance(came, type(expected)) and len(came) == len(expected) and all(map(same, came, expected))
    if isinstance(expected, dict):
        same_keys = isinstance(came, dict) and came.keys() == expected.keys()
        return same_keys and all(same(came[key], expected[key]) for key in came)
    if isinstance(expected, bool) or isinstance(came, bool):
        return came is expected
    if isinstance(expected, float):  # Only compared, since an int may be too large to become a float.
        return isinstance(came, numbers.Real) and came <= expected + TOLERANCE and not came < expected - TOLERANCE
    return isinstance(came, numbers.Integral if isinstance(expected, int) else type(expected)) and came == expected


def as_arguments(case: Any) -> tuple[Any, ...]:
    return case if isinstance(case, tuple) else (case,)


def _copied(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(value[:] if _is_plain_deck(value) else deepcopy(value) for value in arguments)


def _is_plain_deck(value: Any) -> bool:
    """The commonest value, which is quick to copy and to compare."""
    return type(value) is list and set(map(type, value)) <= {str}

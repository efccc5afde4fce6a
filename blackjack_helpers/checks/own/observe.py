"""Runs a master's answer on its examples, and refuses one whose behaviour a record cannot hold."""

import ast
import inspect
import random
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, Literal

from blackjack_helpers.checks.call import HARMLESS_CALLS, as_arguments
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.own.example import Example, as_example, has_raised
from blackjack_helpers.checks.own.recording import Recording, Row, encoded, is_among, lines_between, literal
from blackjack_helpers.display import Misuse
from blackjack_helpers.pictures.values import brief, call_text
from blackjack_helpers.runner import Run, Stop, ending, run
from blackjack_helpers.runner.state import Namespace, Snapshot

MAX_CHARACTERS = 20_000  # of one value
TRIES_OF_A_RANDOM_ANSWER = 200
NEEDS_A_RULE = "Such an exercise needs a rule: see docs/exercises.md."
VARIES = (
    "does not do the same every time, so no one result is right. If it uses `random`, give a seed, as in "
    f"`example(..., seed=1)`. If it must vary, it cannot be recorded. {NEEDS_A_RULE}"
)


def observe(
    name: str,
    namespace: Namespace,
    lesson: str,
    inputs: Iterable[Any],
    hints: Iterable[str] = (),
    hidden: bool = False,
    arguments: str | None = None,
) -> Recording:
    """Records what the master's answer does on these inputs. The notebook's variables end as they began."""
    function = namespace.get(name)
    if not callable(function):
        raise Misuse(f"There is no function called {name} to record. Its answer cell must run first, with no error.")
    keyword: Literal["cases", "examples"] = "cases" if hidden else "examples"
    if isinstance(inputs, str | dict) or not isinstance(inputs, Iterable) or not (inputs := list(inputs)):
        raise Misuse(f"`{keyword}` should be a list of inputs for {name}, but is {brief(inputs)}.")
    hints = [hints] if isinstance(hints, str) else list(hints)
    if not all(isinstance(hint, str) for hint in hints):
        raise Misuse(f"`hints` should be a list of strings, but is {brief(hints)}.")
    if arguments not in (None, "as mine", "any"):
        raise Misuse(f'`arguments` should be "as mine" or "any", but is {brief(arguments)}.')

    master = Master(name, function)
    with Snapshot(namespace):
        rows = [master.row_for(as_example(as_arguments(each))) for each in inputs]
    record = Recording(lesson=lesson, parameters=master.parameters(max(len(row["given"]) for row in rows)))
    if hints:
        record["hints"] = encoded(hints)
    if master.borrowed:
        record["may_call"] = sorted(master.borrowed)
    if arguments:
        record["arguments"] = arguments
    record[keyword] = rows
    return record


class Master:
    def __init__(self, name: str, function: Function) -> None:
        self.name, self.function, self.signature = name, function, inspect.signature(function)
        self.borrowed: set[str] = set()

    def parameters(self, count: int) -> list[str]:
        names = [each.name for each in self.signature.parameters.values() if each.kind < each.VAR_POSITIONAL]
        return names[:count] + [f"value{number + 1}" for number in range(len(names), count)]

    def row_for(self, example: Example) -> Row:
        given = self._as_stored(example.given, example.given, "is given")
        try:
            self.signature.bind(*given)
        except TypeError:
            advice = "An example is a tuple of the arguments, or a lone argument."
            raise self._refusal(given, f"does not fit `def {self.name}{self.signature}`. {advice}") from None
        untouched = random.getstate()
        row = self._try(given, example)
        is_random = example.seed is None and random.getstate() != untouched
        for seed in range(TRIES_OF_A_RANDOM_ANSWER if is_random else 1):
            random.seed(seed)
            if self._try(given, example) != row:
                raise self._refusal(given, VARIES)
        return row

    def _try(self, given: tuple[Any, ...], example: Example) -> Row:
        after = deepcopy(given)
        if example.seed is not None:
            random.seed(example.seed)
        outcome = run(self.function, after, example.answers)
        if why := _fault_of(outcome, example.raises):
            raise self._refusal(given, why)
        self.borrowed |= {code.co_name for code in outcome.borrowed} - HARMLESS_CALLS
        row = Row(given=given, returns=self._as_stored(outcome.result, given, "returns"))
        if outcome.answers:
            row["answers"] = outcome.answers
        if example.seed is not None:
            row["seed"] = example.seed
        if example.raises:
            row["raises"] = example.raises
        if (left := self._as_stored(after, given, "leaves")) != given:
            row["leaves"] = left
        if lines := lines_between(turn.printed for turn in outcome.turns):
            row["prints"] = lines
        if is_among(outcome.result, after):
            row["returns_an_argument"] = True
        return row

    def _as_stored(self, value: Any, given: tuple[Any, ...], verb: str) -> Any:
        try:
            text = literal(value)
        except TypeError as part:
            kinds = "numbers, strings, True, False and None, and lists, tuples, sets and dictionaries of those"
            raise self._refusal(given, f"{verb} {part}, but a record holds only {kinds}. {NEEDS_A_RULE}") from None
        if len(text) > MAX_CHARACTERS:
            raise self._refusal(given, f"{verb} a value of over {MAX_CHARACTERS:,} characters. Use a smaller example.")
        return ast.literal_eval(text)

    def _refusal(self, given: tuple[Any, ...], why: str) -> Misuse:
        return Misuse(f"{call_text(self.name, given)} {why}")


def _fault_of(outcome: Run, raises: str) -> str:
    if outcome.stopped is Stop.INPUT:
        return (
            'asks for input(), and has no reply left to read. List them all, as in `example(..., answers=["12", "y"])`.'
        )
    if raises and not has_raised(outcome, raises):
        instead = f"returned {brief(outcome.result)}." if outcome.returned else ending(outcome)
        return f"should raise {raises}, but {instead}"
    if raises or outcome.returned:
        return ""
    if outcome.stopped:
        return f"{ending(outcome)} The master's answer must work on every example."
    return f"{ending(outcome)} If that is meant, write `example(..., raises={type(outcome.error).__name__})`."

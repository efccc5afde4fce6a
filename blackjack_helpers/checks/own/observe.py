"""Runs a master's answer on its examples, and refuses one whose behaviour a record cannot hold."""

import ast
import inspect
import random
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, Literal

from blackjack_helpers.checks.call import HARMLESS_CALLS, as_arguments
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.own.recording import Recording, Row, encoded, is_among, lines_of, literal, rows_of
from blackjack_helpers.display import Misuse
from blackjack_helpers.pictures.values import brief, call_text
from blackjack_helpers.runner import Stop, ending, run
from blackjack_helpers.runner.state import Namespace, Snapshot

MAX_CHARACTERS = 20_000  # of one value
TRIES_OF_A_RANDOM_ANSWER = 200
NEEDS_A_RULE = "Such an exercise needs a rule: see docs/exercises.md."
VARIES = (
    "does not do the same every time, so no one result is right. If it is random, let it take the shuffled deck or the "
    f"drawn card as an argument. If it must vary, it cannot be recorded. {NEEDS_A_RULE}"
)


def observe(
    name: str, namespace: Namespace, lesson: str, inputs: Iterable[Any], hints: Iterable[str] = (), hidden: bool = False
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

    master = Master(name, function)
    with Snapshot(namespace):
        rows = [master.row_for(as_arguments(each)) for each in inputs]
    record = Recording(lesson=lesson, parameters=master.parameters(max(len(row["given"]) for row in rows)))
    if hints:
        record["hints"] = encoded(hints)
    if master.borrowed:
        record["may_call"] = sorted(master.borrowed)
    record[keyword] = rows
    return record


def agree_on_printing(records: Iterable[Recording]) -> None:
    """Makes printing part of every row, if the exercise prints on any of its inputs."""
    rows = [row for record in records for row in rows_of(record)]
    if any("prints" in row for row in rows):
        for row in rows:
            row.setdefault("prints", [])


class Master:
    def __init__(self, name: str, function: Function) -> None:
        self.name, self.function, self.signature = name, function, inspect.signature(function)
        self.borrowed: set[str] = set()

    def parameters(self, count: int) -> list[str]:
        names = [each.name for each in self.signature.parameters.values() if each.kind < each.VAR_POSITIONAL]
        return names[:count] + [f"value{number + 1}" for number in range(len(names), count)]

    def row_for(self, arguments: tuple[Any, ...]) -> Row:
        given = self._as_stored(arguments, arguments, "is given")
        try:
            self.signature.bind(*given)
        except TypeError:
            advice = "An example is a tuple of the arguments, or a lone argument."
            raise self._refusal(given, f"does not fit `def {self.name}{self.signature}`. {advice}") from None
        untouched = random.getstate()
        row = self._try(given)
        for seed in range(1 if random.getstate() == untouched else TRIES_OF_A_RANDOM_ANSWER):
            random.seed(seed)
            if self._try(given) != row:
                raise self._refusal(given, VARIES)
        return row

    def _try(self, given: tuple[Any, ...]) -> Row:
        after = deepcopy(given)
        outcome = run(self.function, after)
        if outcome.stopped is Stop.INPUT:
            advice = "Let it take what would be typed as an argument. If it must ask, it cannot be recorded."
            raise self._refusal(given, f"asks for input(), and an example has nobody to type. {advice} {NEEDS_A_RULE}")
        if not outcome.returned:
            raise self._refusal(given, f"{ending(outcome)} The master's answer must work on every example.")
        self.borrowed |= {code.co_name for code in outcome.borrowed} - HARMLESS_CALLS
        row = Row(given=given, returns=self._as_stored(outcome.result, given, "returns"))
        if (left := self._as_stored(after, given, "leaves")) != given:
            row["leaves"] = left
        if lines := lines_of(outcome.dialogue):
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

"""All that a person must see to work out what a call does."""

from dataclasses import dataclass
from typing import Any

from blackjack_helpers.checks.diagnosis.source import names_in, source_of
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.questions.inputs import Input
from blackjack_helpers.pictures.values import listed
from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.probes import codes_in
from blackjack_helpers.runner.reading import without_addresses
from blackjack_helpers.runner.scene import globals_in, is_data
from blackjack_helpers.runner.state import namespace_of

LONGEST_VALUE = 20_000


@dataclass(frozen=True)
class Listing:
    code: str
    """The function, with the line numbers of its cell."""
    elsewhere: str
    """The student's other functions and variables that it uses."""
    call: str
    circumstances: str


def listing_of(function: Function, given: Input) -> Listing:
    code = "\n".join(f"{number:3}  {line}".rstrip() for number, line in source_of(function).numbered())
    typed = [f"`{answer}`" for answer in given.tried(function).run.answers]
    circumstances = [f"At `input()`, someone types {listed(typed, 'and then')}."] if typed else []
    if any("open" in names_in(each.__code__) for each in _used_by(function)[0]):
        circumstances.append("There are no files at the start.")
    return Listing(code, elsewhere_of(function), _call_of(function, given), " ".join(circumstances))


def elsewhere_of(function: Function) -> str:
    functions, variables = _used_by(function)
    lines = [f"{name} = {without_addresses(repr(value))[:LONGEST_VALUE]}" for name, value in variables.items()]
    return "\n".join(lines + ["".join(source_of(each).lines).rstrip() for each in functions[1:]])


def _call_of(function: Function, given: Input) -> str:
    names = {at: name for name, at in given.names_for(function).items()}
    arguments = ", ".join(names.get(at) or repr(value) for at, value in enumerate(given.arguments))
    lines = [f"{name} = {given.arguments[at]!r}" for at, name in names.items()]
    return "\n".join([*lines, f"{function.__name__}({arguments})"])


def _used_by(function: Any) -> tuple[list[Any], dict[str, Any]]:
    """The function and those of the student's that it reaches, and the notebook's variables that they name."""
    namespace, functions, variables = namespace_of(function), [function], {}
    for each in functions:
        for name in (name for code in codes_in(each.__code__) for name in globals_in(code) if name in namespace):
            if is_students(value := namespace[name]) and value not in functions:
                functions.append(value)
            elif is_data(value):
                variables[name] = value
    return functions, variables

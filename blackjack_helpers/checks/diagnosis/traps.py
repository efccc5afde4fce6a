"""Mistakes that any exercise can have. They are looked for before a lesson's own."""

import builtins
import dis
import inspect
from typing import Any

from blackjack_helpers.checks.call import FailedCall, as_arguments, same
from blackjack_helpers.checks.diagnosis.errors import overwritten_builtin
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.failure import Kind
from blackjack_helpers.checks.mistake import Mistake
from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.reading import numbers_in, squeezed


def builtin_overwritten(call: FailedCall) -> str | None:
    return overwritten_builtin(call.run, call.student.snapshot.names)


def ignores_its_arguments(call: FailedCall) -> str | None:
    function: Any = call.student.function
    if not call.before or not is_students(function) or call.problem not in (Kind.RESULT, Kind.ARGUMENTS):
        return None
    outside = [name for name in function.__code__.co_names if _is_data(name, call)]
    unused = [name for name in inspect.signature(function).parameters if not _is_read(name, function)]
    if outside and unused:
        return (
            f"It never uses its parameter `{unused[0]}`, and reads `{outside[0]}` from elsewhere in the notebook. "
            "Compare the names in the `def` line with those in the body."
        )
    return None


def wrong_type(call: FailedCall) -> str | None:
    came, expected = call.came, call.expected
    if call.problem != Kind.RESULT or type(came) is type(expected):
        return None
    if isinstance(came, str) and came.strip() == str(expected):
        kind = type(expected).__name__
        return f"It looks right, but it is a string and its type should be {kind}. Look for quotes or `str()`."
    if isinstance(came, str) and isinstance(expected, int) and numbers_in(came) == [expected]:
        return (
            "The number is right, but it is inside a sentence. Look at the `return`: it should give the number alone."
        )
    if isinstance(came, float) and came == expected:
        return "The value is right, but it is a float and should be an int. Look for `/`, `float()` or a `.0`."
    if isinstance(came, list | tuple) and any(same(item, expected) for item in came):
        return f"The right answer is in there, but inside a {type(came).__name__}. Look at what follows `return`."
    return None


def _is_data(name: str, call: FailedCall) -> bool:
    return isinstance(call.student.snapshot.names.get(name), list | dict | int | str) and name not in vars(builtins)


def _is_read(name: str, function: Any) -> bool:
    return name in function.__code__.co_cellvars or any(
        "LOAD_FAST" in step.opname and name in as_arguments(step.argval) for step in dis.get_instructions(function)
    )


def _prints_the_answer(call: FailedCall) -> bool:
    printed, wanted = call.run.dialogue.strip(), squeezed(str(call.expected))
    whole_collection = isinstance(call.expected, list | dict | tuple) and printed.endswith(("]", "}", ")"))
    return whole_collection or (wanted != "" and wanted in squeezed(printed))


def _differs_only_in_wording(call: FailedCall) -> bool:
    are_strings = isinstance(call.came, str) and isinstance(call.expected, str)
    return are_strings and squeezed(call.came) == squeezed(call.expected)


# These need no experiment, and nothing that one could find matters until they are mended.
CERTAIN: list[Function] = [
    Mistake("borrowed_answer", on=Kind.BORROWED,
            say="That earns no marks. Take out the call to `blackjack_helpers` and try writing the steps yourself."),
    Mistake("leftover_raise", raises=NotImplementedError,
            say="`raise NotImplementedError()` is still there. It only held the place for your code, so delete that "
                "line."),
    builtin_overwritten,
    ignores_its_arguments,
]  # fmt: skip
IN_ANY_EXERCISE: list[Function] = [
    Mistake("prints_instead_of_returning", on=Kind.RESULT,
            when=lambda call: call.result is None and _prints_the_answer(call),
            say="It prints its answer and returns nothing. `print` only shows a value. Which word hands it back?"),
    Mistake("returns_a_function", on=Kind.RESULT, when=lambda call: inspect.isroutine(call.result),
            say="It returns a function itself, not a result. Look at the `return` line: is it the right name, and "
                "are brackets missing?"),
    wrong_type,
    Mistake("wording_differs", on=Kind.RESULT, when=_differs_only_in_wording,
            say="A returned string must match exactly. Compare the capitals, spaces and full stops."),
    Mistake("remembers_earlier_calls", when=lambda call: call.remembered,
            say="The first call works and a later one does not, so something is kept between calls. Look for a "
                "variable made outside the function, or a list given as a default in the `def` line."),
    Mistake("tuple_for_list", on=Kind.RESULT,
            when=lambda call: isinstance(call.came, tuple) and isinstance(call.expected, list),
            say="This is a tuple, which commas make with round brackets or none. Which brackets make a list?"),
]  # fmt: skip

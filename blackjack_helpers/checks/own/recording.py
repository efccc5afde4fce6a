"""What a master's answer did on each example, as the plain data that a release writes into the graded cell."""

import ast
import math
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NotRequired, TypedDict

FORMAT = 2


class Row(TypedDict):
    given: tuple[Any, ...]
    answers: NotRequired[list[str]]
    seed: NotRequired[int]
    raises: NotRequired[str]
    returns: Any
    leaves: NotRequired[tuple[Any, ...]]
    """The arguments afterwards, if it changed any."""
    prints: NotRequired[list[str]]
    """Absent from an exercise that never prints, whose answers may then print what they like."""
    returns_an_argument: NotRequired[bool]
    """The very list or dictionary that it was given, and not an equal one."""


class Recording(TypedDict):
    """What a master did on its `examples` or hidden `cases`. Notebooks store it, so its keys must stay."""

    lesson: str
    parameters: list[str]
    hints: NotRequired[list[str]]
    """Encoded, so that nobody reads one by accident."""
    may_call: NotRequired[list[str]]
    """This package's functions that the master calls."""
    arguments: NotRequired[str]
    """It is "any" if an answer may leave them as it likes. "as mine" is never stored, since no key means the same."""
    numbers: NotRequired[Literal["by value"]]
    format: NotRequired[int]
    """Absent where format 1 can hold it all, so that a lesson which is out stays as it is."""
    examples: NotRequired[list[Row]]
    cases: NotRequired[list[Row]]


def rows_of(record: Recording) -> list[Row]:
    return record.get("examples") or record["cases"]


def encoded(hints: Sequence[str]) -> list[str]:
    return [b64encode(hint.encode("utf-8")).decode("ascii") for hint in hints]


def hints_of(record: Recording) -> list[str]:
    return [b64decode(hint).decode("utf-8") for hint in record.get("hints", [])]


def lines_of(printed: str) -> list[str]:
    """The printed lines, without spaces at their ends or blank lines before and after."""
    return "\n".join(line.rstrip() for line in printed.splitlines()).strip("\n").splitlines()


def lines_between(texts: Iterable[str]) -> list[str]:
    """The lines that were printed before, between and after some questions."""
    return [line for text in texts for line in lines_of(text)]


def is_among(result: Any, arguments: Sequence[Any]) -> bool:
    return isinstance(result, list | dict | set) and any(result is argument for argument in arguments)


def literal(value: Any) -> str:
    """Like `repr`, but the same in every Python process. Raises TypeError, naming a part that has no such text."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(literal, value))) + "}"
    if isinstance(value, float) and not math.isfinite(value):
        raise TypeError(f"the number {value}")
    if value is None or type(value) in (bool, int, float, str, bytes, set):
        return repr(value)
    raise TypeError(f"a value of the type {type(value).__name__}")


def call_with(name: str, record: Recording, function: str = "check", indent: str = "") -> str:
    """The source of the call that takes the place of the master's."""
    kind = "examples" if "examples" in record else "cases"
    about = [f"    {key!r}: {literal(value)}," for key, value in record.items() if key != kind]
    rows = [f"        {literal(row)}," for row in rows_of(record)]
    return f"\n{indent}".join([f'{function}("{name}", recorded={{', *about, f"    {kind!r}: [", *rows, "    ],", "})"])


def checks_in(source: str) -> Iterator[tuple[str, ast.Call]]:
    """Each call of `check` in a cell, from the top down, with its exercise's name."""
    try:
        calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    except (SyntaxError, ValueError):
        return
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call.func, call.args:
            case ast.Name(id="check") | ast.Attribute(attr="check"), [ast.Constant(str(name)) | ast.Name(name), *_]:
                yield name, call


def keyword_of(call: ast.Call, name: str) -> ast.expr | None:
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)

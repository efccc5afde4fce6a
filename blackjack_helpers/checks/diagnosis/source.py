"""The text of a student's function, and of the helpers that they wrote for it."""

import ast
import inspect
import linecache
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from textwrap import dedent
from types import CodeType
from typing import Any

from blackjack_helpers.checks.call import Call
from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.runner.origin import is_students


@dataclass(frozen=True)
class Source:
    lines: list[str]
    first: int
    """The number that the first line has in its cell."""

    def parse(self) -> ast.Module:
        """The syntax tree. It is empty for lines that cannot stand alone, such as a lambda's inside a list."""
        try:
            return ast.parse(dedent("".join(self.lines)))
        except SyntaxError:
            return ast.Module([], [])

    def quote(self, line: int) -> str:
        """A line of the parsed tree, by its number in the cell and its text."""
        return f"{self.first + line - 1}, `{self.lines[line - 1].strip()[:80]}`"

    def numbered(self) -> list[tuple[int, str]]:
        return [(number, line.rstrip()) for number, line in enumerate(self.lines, start=self.first)]


def source_of(function_or_code: Any) -> Source:
    """A function's source. It has no lines if Python kept none, as for code that came through `exec`."""
    code = getattr(inspect.unwrap(function_or_code), "__code__", function_or_code)
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]  # `getsource` would search every module.
    return Source(inspect.getblock(lines), code.co_firstlineno) if lines else Source([], 1)


def names_in(code: CodeType) -> Iterator[str]:
    """The notebook's names that it mentions, and the names of attributes."""
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from names_in(inner)


def functions_behind(call: Call) -> list[Any]:
    """The answer, and the helpers of the student's own invention that it reaches."""
    names = call.student.snapshot.names
    found: list[Any] = [call.student.function] if is_students(call.student.function) else []
    for function in found:
        for name in names_in(function.__code__):
            if name not in EXERCISES and is_students(names.get(name)) and names[name] not in found:
                found.append(names[name])
    return found


def changeable(call: Call) -> Iterator[tuple[Any, Source, ast.Module]]:
    """The functions that can be built again from their text, each with that text, also parsed."""
    for function in functions_behind(call):
        source = source_of(function.__code__)
        module = source.parse()
        match module.body:
            case [ast.FunctionDef(name=name)] if name == function.__name__ and not function.__closure__:
                yield function, source, module


def code_behind(call: Call) -> str:
    """All their code, without comments, and spaced and quoted in one way."""
    return "\n".join(ast.unparse(source_of(function).parse()) for function in functions_behind(call))


def line_with(call: Call, pattern: str) -> str | None:
    """The first of their lines that matches, quoted for the student."""
    for source in map(source_of, functions_behind(call)):
        for number, line in enumerate(source.lines, start=1):
            if re.search(pattern, line.partition("#")[0]):
                return f"line {source.quote(number)}"
    return None


def names_reached(function: Any, names: Mapping[str, Any]) -> set[str]:
    """Those that the function mentions, itself or through the notebook's other functions."""
    mentioned: set[str] = set()
    waiting = [getattr(inspect.unwrap(function), "__code__", None)]
    while waiting:
        if code := waiting.pop():
            fresh = set(names_in(code)) - mentioned
            mentioned |= fresh
            waiting += [getattr(names.get(name), "__code__", None) for name in fresh]
    return mentioned

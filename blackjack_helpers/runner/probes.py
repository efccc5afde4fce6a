"""Compiles a student's cell again, so that each part of a line reports its value. What the code does is unchanged."""

import ast
import builtins
import inspect
import linecache
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from blackjack_helpers.runner.origin import is_students

PROBE = "__blackjack_probe__"
PROBED = (
    ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.IfExp,
    ast.List, ast.Tuple, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.JoinedStr, ast.NamedExpr,
)  # fmt: skip
LEFT_ALONE = ("pattern", "annotation", "returns", "format_spec", "type_params")

Listener = Callable[[int, Any], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def _probe(number: int, value: Any = None) -> Any:
    if listener := _listener.get():
        listener(number, value)
    return value


setattr(builtins, PROBE, _probe)  # For good, since a function that was made during a run can outlive it.


class Program:
    """One cell or file. A probe reports by its node's position in `nodes`."""

    def __init__(self, filename: str, text: str) -> None:
        self.nodes = list(ast.walk(ast.parse(text)))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.statements: dict[int, ast.stmt] = {}
        """The first statement on each line."""
        statements = [node for node in self.nodes if isinstance(node, ast.stmt)]
        for statement in sorted(statements, key=lambda each: (each.lineno, each.col_offset)):
            body = getattr(statement, "body", None)
            last = max(statement.lineno, body[0].lineno - 1) if body else statement.end_lineno or 0
            for line in range(statement.lineno, statement.lineno + 1 if isinstance(statement, ast.Match) else last + 1):
                self.statements.setdefault(line, statement)
        plain = _functions_in(self.nodes[0], filename)
        probed = {_key(code): code for code in _functions_in(self._with_probes(ast.parse(text)), filename)}
        self.codes = {_outline(code): probed[_key(code)] for code in plain if _key(code) in probed}

    def _with_probes(self, tree: ast.Module) -> ast.Module:
        numbers = {node: number for number, node in enumerate(ast.walk(tree))}

        def probe(node: Any, *value: Any) -> ast.Call:
            call = ast.Call(ast.Name(PROBE, ast.Load()), [ast.Constant(numbers[node]), *value], [])
            return ast.copy_location(call, node)

        def changed(node: Any, parent: ast.AST, field: str) -> list[Any]:
            if not isinstance(node, ast.AST) or field in LEFT_ALONE:
                return [node]
            for name, old in ast.iter_fields(node):
                new = [each for part in (old if isinstance(old, list) else [old]) for each in changed(part, node, name)]
                setattr(node, name, new if isinstance(old, list) else new[0])
            if isinstance(node, ast.stmt) and self.statements.get(node.lineno) is not self.nodes[numbers[node]]:
                return [ast.copy_location(ast.Expr(probe(node)), node), node]  # Python reports only whole lines.
            is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            is_part = isinstance(node, PROBED) and is_read and field != "func" and not _holds_a_slice(node)
            return [probe(node, node) if is_part or (field == "test" and isinstance(parent, ast.While)) else node]

        changed(tree, tree, "")
        return ast.fix_missing_locations(tree)


def program_of(filename: str) -> Program | None:
    """None if Python kept no source, as for code that came through `exec`."""
    return _program(filename, "".join(linecache.getlines(filename)))


@lru_cache(maxsize=64)
def _program(filename: str, text: str) -> Program | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Program(filename, text) if text else None
    except (SyntaxError, ValueError, RecursionError):
        return None


@contextmanager
def probing(values: Iterable[Any], listener: Listener) -> Iterator[None]:
    """For a while, the student's functions among these values, and their classes' methods, report to the listener."""
    parts = [part for value in values for part in (vars(value).values() if type(value) is type else [value])]
    functions = [part for part in parts if isinstance(part, FunctionType) and is_students(part)]
    originals = {function: function.__code__ for function in functions}
    token = _listener.set(listener)
    try:
        for function, code in originals.items():
            if program := program_of(code.co_filename):
                function.__code__ = program.codes.get(_outline(code), code)
        yield
    finally:
        _listener.reset(token)
        for function, code in originals.items():
            function.__code__ = code


def codes_in(outer: CodeType) -> list[CodeType]:
    """That code, and the functions and comprehensions inside it."""
    found = [outer]
    for code in found:
        found += filter(inspect.iscode, code.co_consts)
    return found


def _functions_in(tree: Any, filename: str) -> list[CodeType]:
    cell = compile(tree, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return [code for code in codes_in(cell) if not code.co_name.startswith("<")]


def _key(code: CodeType) -> tuple[str, int]:
    return code.co_qualname, code.co_firstlineno


def _outline(code: CodeType) -> tuple[Any, ...]:
    """Enough to notice a file that was edited after its import. Jupyter's own bytecode can differ from ours."""
    constants = [repr(each) for each in code.co_consts if isinstance(each, str | int | float)]
    return *_key(code), code.co_names, code.co_varnames, code.co_freevars, *constants


def _holds_a_slice(node: ast.AST) -> bool:
    return isinstance(node, ast.Tuple) and any(isinstance(part, ast.Slice) for part in node.elts)

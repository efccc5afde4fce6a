"""Finds the line at fault by trying small changes to a copy of the student's function, until one passes the check.

The student is told where to look, and never what the change was.
"""

import ast
from collections.abc import Iterator, Sequence
from copy import copy
from types import FunctionType
from typing import Any, NamedTuple

from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.experiment import Experiment, rebuilt
from blackjack_helpers.checks.diagnosis.mends import variables_in
from blackjack_helpers.checks.diagnosis.source import changeable
from blackjack_helpers.runner.watchdog import processor_time

MAX_EDITS = 240
MAX_WORK = 80_000  # lines, so that a slow computer gives the same advice
MAX_CPU_SECONDS = 6  # a backstop
TOUCHES_FILES = {"open", "os", "pathlib", "Path", "shutil", "subprocess"}
COMPARISONS: list[list[type[ast.cmpop]]] = [[ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq], [ast.In, ast.NotIn]]
ARITHMETIC: list[type[ast.operator]] = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv]

# In the order tried, so that the likelier slip is named when several changes would do.
LOOK_AT = {
    "parameter_order": "the order of the parameters",
    "separate_if": "this `if`, which is tested even when the one above it was true",
    "if_or_while": "how many times this block should run",
    "indentation": "the indentation",
    "extra_line": "whether it is needed at all",  # Before the changes that could pass by switching the line off.
    "and_or": "the word that joins the tests",
    "comparison": "the comparison",
    "value_order": "the order of the values",
    "number": "the number or position",
    "arithmetic": "the arithmetic",
    "result_kept": "what happens to the result",
    "line_order": "whether it should run before or after the next line",
    "wrong_variable": "which variable is used",
}


class Edit(NamedTuple):
    kind: str
    line: int
    node: ast.AST
    field: str
    value: Any


def find_near_miss(experiment: Experiment) -> Cause | None:
    """Names a line if a small change to it passes, and none to another line does: one of two lines may be right."""
    exercise, deadline = experiment.call.student.exercise, processor_time() + MAX_CPU_SECONDS
    if not exercise.generate and any(exercise.cases):  # A change could then fit the few cases, and still be wrong.
        return None
    found: dict[str, str] = {}
    work = 0
    for function, source, module in changeable(experiment.call):
        if TOUCHES_FILES & set(function.__code__.co_names):
            return None
        definition: Any = module.body[0]
        edits = sorted(_edits(definition, exercise.parameters), key=lambda edit: list(LOOK_AT).index(edit.kind))
        for edit in [edit for edit in edits if not _is_far_fetched(edit, module)][:MAX_EDITS]:
            place, work_before = source.quote(edit.line), experiment.work
            if work > MAX_WORK or processor_time() > deadline or len(found) > 1:
                break
            if place in found or not (changed := _with(edit, module, function)):
                continue
            if experiment.failure_with(function, changed, exercise.every_case):
                work += experiment.work - work_before
            else:
                found[place] = edit.kind
    if len(found) != 1:
        return None
    [(place, kind)] = found.items()
    return Cause(kind, f"One small change would do it. On line {place}, look at {LOOK_AT[kind]}.")


def _is_far_fetched(edit: Edit, module: ast.Module) -> bool:
    """Whether the change may only make up for a fault elsewhere, as a quite different number would."""
    if isinstance(edit.node, ast.Name):
        return isinstance(edit.node.ctx, ast.Store)
    if edit.kind != "number" or not isinstance(edit.node, ast.Constant):
        return False
    amounts = [node.right for node in ast.walk(module) if isinstance(node, ast.BinOp)]
    amounts += [node.value for node in ast.walk(module) if isinstance(node, ast.AugAssign)]
    return edit.node in amounts or abs(edit.value - edit.node.value) > 1


def _with(edit: Edit, module: ast.Module, function: FunctionType) -> FunctionType | None:
    original = getattr(edit.node, edit.field)
    setattr(edit.node, edit.field, edit.value)
    try:
        return rebuilt(function, module)
    finally:
        setattr(edit.node, edit.field, original)


def _edits(definition: ast.FunctionDef, parameters: Sequence[str]) -> Iterator[Edit]:
    variables = variables_in(definition)
    is_as_given = [parameter.arg for parameter in definition.args.args] == list(parameters)
    for order in [] if is_as_given else _swaps(definition.args.args):
        yield Edit("parameter_order", definition.lineno, definition.args, "args", order)
    for node in ast.walk(definition):
        for kind, field, values in _changes_to(node, variables):
            yield from (Edit(kind, getattr(node, "lineno", 1), node, field, value) for value in values)
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                yield from (Edit(kind, at.lineno, node, field, new) for kind, at, new in _blocks(block, variables))


def _changes_to(node: ast.AST, variables: list[str]) -> Iterator[tuple[str, str, list[Any]]]:
    match node:
        case ast.If(orelse=[_, *_]) | ast.IfExp():
            yield "extra_line", "test", [ast.Constant(False)]
        case ast.If():
            yield "extra_line", "test", [ast.Constant(True)]
        case ast.BoolOp(op=op):
            yield "and_or", "op", [ast.Or() if isinstance(op, ast.And) else ast.And()]
        case ast.Compare(ops=[op]):
            yield "comparison", "ops", [[new()] for family in COMPARISONS if type(op) in family for new in family]
        case ast.Constant(value=int(value)):
            nearby = [not value] if isinstance(value, bool) else [value + 1, value - 1, 0, 1, -1, 10, 11, 17, 21]
            yield "number", "value", [number for number in dict.fromkeys(nearby) if number != value]
        case ast.Subscript(slice=ast.Constant(value=0)):
            yield "number", "slice", [_at(node, ast.Slice(upper=ast.Constant(-1)))]
        case ast.BinOp(op=op) | ast.AugAssign(op=op):
            yield "arithmetic", "op", [new() for new in ARITHMETIC if not isinstance(op, new)]
        case ast.Call(args=arguments) if getattr(node.func, "id", "") != "print":
            yield "value_order", "args", _swaps(arguments)
        case ast.Tuple(elts=items) if len(items) < 4:
            yield "value_order", "elts", _swaps(items)
        case ast.Name(id=name):
            yield "wrong_variable", "id", [other for other in variables if other != name]


def _blocks(block: list[Any], variables: list[str]) -> Iterator[tuple[str, ast.stmt, list[ast.stmt]]]:
    """The block again, with one of its statements changed, moved or left out."""
    for index, line in enumerate(block):
        before, after = block[:index], block[index + 1 :]
        for kind, new in _statements(line, variables):
            if not (after and isinstance(new, ast.Return)):  # That would switch off the lines below.
                yield kind, line, [*before, _at(line, new), *after]
        if isinstance(line, ast.If | ast.For | ast.While) and len(line.body) > 1:
            yield "indentation", line.body[-1], [*before, _but(line, body=line.body[:-1]), line.body[-1], *after]
        if isinstance(line, ast.For | ast.While) and len(line.body) > 1:
            yield "indentation", line.body[0], [*before, line.body[0], _but(line, body=line.body[1:]), *after]
        if not after:
            continue
        following, rest = after[0], after[1:]
        if isinstance(line, ast.If) and isinstance(following, ast.If):
            yield "separate_if", following, [*before, _chained(line, following), *rest]
        if isinstance(following, ast.For | ast.While):
            yield "indentation", line, [*before, _but(following, body=[line, *following.body]), *rest]
        if isinstance(line, ast.If | ast.For | ast.While):
            yield "indentation", following, [*before, _but(line, body=[*line.body, following]), *rest]
        yield "line_order", line, [*before, following, line, *rest]


def _statements(line: ast.stmt, variables: list[str]) -> Iterator[tuple[str, ast.stmt]]:
    match line:
        case ast.If(test=test, body=body, orelse=[]) if not isinstance(body[-1], ast.Break | ast.Return):
            yield "if_or_while", ast.While(test, body, [])
        case ast.Expr(value=ast.Call(func=called) as value) if getattr(called, "id", "") != "print":
            yield "result_kept", ast.Return(value)
            yield from (("result_kept", ast.Assign([ast.Name(name, ast.Store())], value)) for name in variables)
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            yield "arithmetic", ast.AugAssign(target, ast.Add(), value)
            yield "result_kept", ast.Expr(value)
        case ast.AugAssign(target=target, value=value):
            yield "arithmetic", ast.Assign([target], value)
    yield "extra_line", ast.Pass()


def _chained(first: ast.If, second: ast.If) -> Any:
    """`second` as the last `elif` of `first`."""
    match first.orelse:
        case [ast.If() as inner]:
            return _but(first, orelse=[_chained(inner, second)])
    return _but(first, orelse=[*first.orelse, second])


def _swaps(items: list[Any]) -> list[list[Any]]:
    return [[*items[:i], items[i + 1], items[i], *items[i + 2 :]] for i in range(len(items) - 1)]


def _but(node: Any, **fields: Any) -> Any:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _at(old: ast.AST, new: Any) -> Any:
    return ast.fix_missing_locations(ast.copy_location(new, old))

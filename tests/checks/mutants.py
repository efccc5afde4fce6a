"""Small faults in a function's source, one at a time."""

import ast
from copy import deepcopy

from blackjack_helpers.checks.judge import status_of
from blackjack_helpers.checks.lesson import EXERCISES
from blackjack_helpers.checks.verdict import Status
from blackjack_helpers.runner import run
from tests.course import LESSON_OF, failure_of, reference, solved

SWAPS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn, ast.Eq],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}


def assert_faults_are_caught(exercise, behaviour, share):
    """A mutant may pass only if `behaviour(function, notebook)` cannot tell it from the master's answer."""

    def observed(source):
        notebook = solved(LESSON_OF[exercise], source)
        return list(behaviour(notebook[exercise], notebook))

    mutants = share(mutants_of(reference(exercise)), 8)
    statuses = [status_of(EXERCISES[exercise], solved(LESSON_OF[exercise], source)) for source in mutants]
    passing = [source for source, status in zip(mutants, statuses, strict=True) if status is Status.PASSED]
    assert len(passing) < len(mutants)
    right = observed(reference(exercise)) if passing else None
    for source in passing:
        assert observed(source) == right, source
        assert failure_of(exercise, solved(LESSON_OF[exercise], source), hidden=True) is None, source


def calls(*arguments, results=True):
    """The behaviour of a function on these arguments."""

    def behaviour(function, notebook):
        for case in deepcopy(arguments):
            outcome = run(function, case)
            yield outcome.result if results else None, case, bool(outcome.error or outcome.stopped)

    return behaviour


def mutants_of(source):
    tree = ast.parse(source)
    found = set()
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        variables = {
            node.id
            for node in ast.walk(function)
            if isinstance(getattr(node, "ctx", None), ast.Store) and hasattr(node, "id")
        }
        variables |= {argument.arg for argument in function.args.args}
        printed = {id(part) for node in ast.walk(function) if _is_print(node) for part in ast.walk(node)}
        for node in list(ast.walk(function))[1:]:
            if not (isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) in printed):
                found |= {_with(tree, node, new) for new in _faults(node, variables)}
    return sorted(found - {ast.unparse(tree)})


def _is_print(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("print", "input")


def _faults(node, variables):
    def edited(**fields):
        return type(node)(**(vars(node) | fields))

    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=str(value)):
            yield ast.Constant(value + "x")
        case ast.Name(id=name, ctx=ast.Load()) if name in variables:
            yield from (ast.Name(other, ast.Load()) for other in variables)
        case ast.Compare(ops=[op]):
            yield from (edited(ops=[new()]) for new in SWAPS.get(type(op), []))
        case ast.BinOp(op=op, left=left, right=right):
            yield from (edited(op=new()) for new in SWAPS.get(type(op), []))
            yield from (left, right, edited(left=right, right=left))
        case ast.BoolOp(op=op, values=values):
            yield from (edited(op=SWAPS[type(op)][0]()), *values)
        case ast.List(elts=items):
            yield from (edited(elts=items[:index] + items[index + 1 :]) for index in range(len(items)))
        case ast.Call(func=ast.Attribute(attr="pop"), args=[]):
            yield edited(args=[ast.Constant(0)])
        case ast.Call(args=[first, second]):
            yield edited(args=[second, first])
        case ast.While(test=test, body=body):
            yield ast.If(test, body, [])
    if isinstance(node, ast.stmt):
        yield ast.Pass()


def _with(tree, old, new):
    return ast.unparse(ast.fix_missing_locations(deepcopy(tree, {id(old): new})))

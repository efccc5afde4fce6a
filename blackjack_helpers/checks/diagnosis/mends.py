"""For each slip, what the student may have meant. It is only ever tried on a copy, and never shown."""

import ast
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

Mend = dict[ast.AST, str]
"""The code that takes the place of each of these nodes."""


def mended(module: ast.Module, mend: Mend) -> ast.Module:
    replacements = {}
    for node, code in mend.items():
        new: Any = ast.parse(code).body[0]
        for part in ast.walk(new):
            ast.copy_location(part, node)
        if isinstance(node, ast.Name) and isinstance(new.value, ast.Name):
            new.value.ctx = node.ctx
        replacements[id(node)] = new if isinstance(node, ast.stmt) else new.value
    return deepcopy(module, replacements)


def variables_in(tree: ast.AST) -> list[str]:
    """Its parameters, and the names that it gives a value."""
    parameters = [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
    stored = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return list(dict.fromkeys(parameters + stored))


def mends_for(slip: str, node: Any, parent: Any, tree: ast.AST) -> list[Mend]:
    """The changes worth trying, the likeliest first."""
    if slip == "symbol_for_and_or":
        return [{parent: ast.unparse(parent).replace(" & ", " and ").replace(" | ", " or ")}]
    if slip == "function_name_reused":
        called = [part.func for part in ast.walk(tree) if isinstance(part, ast.Call)]
        uses = [part for part in ast.walk(tree) if isinstance(part, ast.Name) and part.id == node.targets[0].id]
        return [{use: f"my_{use.id}" for use in uses if use not in called}]
    return [{node: code} for code in _in_its_place(slip, node, parent, tree)]


def _in_its_place(slip: str, node: Any, parent: Any, tree: ast.AST) -> Iterator[str]:
    text = ast.unparse
    match slip, node:
        case "or_without_comparison", ast.BoolOp(values=[ast.Compare(left=left, ops=[op], comparators=[first]), *rest]):
            choices = [first, *(value for value in rest if isinstance(value, ast.Constant))]
            others = [text(value) for value in rest if value not in choices]
            yield " or ".join([_one_of(left, op, choices), *others])
        case "or_without_comparison", ast.Compare(left=left, ops=[op], comparators=[ast.BoolOp(values=choices)]):
            yield _one_of(left, op, choices)
        case "and_without_comparison", ast.BoolOp(op=op, values=[name, ast.Compare() as test]):
            yield text(ast.BoolOp(op, [ast.Compare(name, test.ops, test.comparators), test]))
        case "comparison_as_a_statement", _:
            yield f"{text(node.value.left)} = {text(node.value.comparators[0])}"
        case "result_thrown_away", _:
            yield from (f"{name} = {text(node)}" for name in variables_in(tree))
            yield from (f"return {text(node)}", f"print({text(node)})")
        case "colon_for_equals", _:
            yield f"{text(node.target)} = {text(node.annotation)}"
        case "plus_after_equals", _:
            yield f"{text(node.targets[0])} += {text(node.value.operand)}"
        case "name_not_called", _:
            yield from (f"{text(node)}({argument})" for argument in ["", *variables_in(tree)])
        case "missing_f", _:
            yield f"f{node.value!r}"
        case "case_never_matches", ast.Compare(left=left, ops=ops, comparators=[ast.Constant(value=str(word))]):
            other_case = word.upper() if word.islower() else word.lower()
            yield text(ast.Compare(left, ops, [ast.Constant(other_case)]))
        case "case_never_matches", ast.Call(args=[question, letters]):
            yield f"ask_letter({text(question)}, {text(letters).upper()})"
            yield f"ask_letter({text(question)}, {text(letters).upper()}).lower()"
        case "else_of_a_loop", ast.For(body=[*_, ast.If()]):
            loop = deepcopy(node)
            last: Any = loop.body[-1]
            while len(last.orelse) == 1 and isinstance(last.orelse[0], ast.If):
                last = last.orelse[0]
            last.orelse, loop.orelse = loop.orelse, []
            yield text(loop)
        case "parameter_replaced", _:
            yield "pass"
        case "two_names_for_one", _:
            yield f"{', '.join(map(text, node.targets))} = {', '.join(text(node.value) for _ in node.targets)}"
        case "keys_counted", _:
            yield f"len({text(node.args[0])}['cards'])"
        case "number_among_strings", _:
            yield f"{text(node.left)} in map(str, {text(node.comparators[0])})"
        case "stale_loop_variable", _:
            yield from variables_in(tree)


def _one_of(left: ast.expr, op: ast.cmpop, choices: list[ast.expr]) -> str:
    among = ast.NotIn() if isinstance(op, ast.NotEq | ast.NotIn) else ast.In()
    return ast.unparse(ast.Compare(left, [among], [ast.List(choices, ast.Load())]))

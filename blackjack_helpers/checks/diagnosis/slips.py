"""Lines that Python accepts but that almost never mean what a beginner thinks.

The code's shape never decides a verdict. It is read only to explain one that has already failed.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.experiment import Experiment, rebuilt
from blackjack_helpers.checks.diagnosis.mends import Mend, mends_for
from blackjack_helpers.checks.diagnosis.source import changeable
from blackjack_helpers.checks.shared_rules.hands import is_hand
from blackjack_helpers.runner.origin import is_students

METHODS = {"lower", "upper", "strip", "isdigit", "isnumeric", "isalpha", "pop", "popitem", "copy", "shuffle"}
ONLY_RETURN = {"sorted", "input", "ask_letter", "hand_points", "best_points", "update_hand_value", "winner", "who_won"}
CHANGE_NOTHING = {"sample", "copy", "ljust", "rjust", "center", "strip", "upper", "lower", "join", "dumps", "loads"}
# Right answers hold such lines too, so only a mend that passes the failing case confirms one.
OFTEN_HARMLESS = {
    "result_thrown_away", "parameter_replaced", "stale_loop_variable",
    "name_not_called", "missing_f", "else_of_a_loop", "and_without_comparison",
}  # fmt: skip
MOST_PLACES = 8

SLIPS = {
    "or_without_comparison": (
        "has an `or` with a plain value on one side. Each side needs a whole comparison of its own."
    ),
    "and_without_comparison": "tests a number by itself. Each side of an `and` or `or` needs a comparison of its own.",
    "comparison_as_a_statement": "compares with `==` and stores nothing. Which sign gives a name a new value?",
    "result_thrown_away": "works out a value, and nothing stores, prints or returns it.",
    "colon_for_equals": "has a colon, which stores nothing here. Which sign stores a value under a key?",
    "symbol_for_and_or": "has `&` or `|`, which work on the numbers beside them. Which words join two tests?",
    "plus_after_equals": "has `=+`, which only stores the right-hand side. Look at the order of the two signs.",
    "name_not_called": "names a function or method without calling it. What must follow the name?",
    "missing_f": "has braces in an ordinary string, so they stay as they are. Which letter goes before the quote?",
    "case_never_matches": "has a letter in the other case from the answer. The two can never be equal.",
    "else_of_a_loop": "starts a loop that has an `else` lined up with it. Which `if` should that `else` belong to?",
    "parameter_replaced": (
        "replaces a parameter before using it, so the caller's value is ignored. Try without that line."
    ),
    "function_name_reused": "gives a variable the same name as the function that it calls. Try another name for it.",
    "two_names_for_one": "makes one list or dictionary, and gives it two names. How can each get its own?",
    "keys_counted": "gives `len` a whole hand, so it counts the dictionary's keys. Under which key are the cards?",
    "number_among_strings": "has a number among strings, and 7 is not '7'. Which kind is the value that you look for?",
    "stale_loop_variable": "uses the variable of a loop that has ended, so its value never moves. Which did you mean?",
}


def find_slip(experiment: Experiment) -> Cause | None:
    """Finds a slip whose mend passes the failing case, or else takes it further if the slip is never harmless."""
    call = experiment.call
    for function, source, module in changeable(call):
        for name, places in _slips_in(module, call).items():
            for line, mend in _ways_to_mend(name, places, module):
                copy = rebuilt(function, module, mend)
                if copy is None:
                    continue
                after = experiment.failure_with(function, copy)
                if after is None or (name not in OFTEN_HARMLESS and _differs(after, call)):
                    return Cause(name, f"Line {source.quote(line)}, {SLIPS[name]}")
    return None


def _slips_in(module: ast.Module, call: FailedCall) -> dict[str, list[tuple[Any, ast.AST]]]:
    """Each slip's nodes with their parents, from the top down."""
    found = defaultdict(list)
    pairs = [(node, parent) for parent in ast.walk(module) for node in ast.iter_child_nodes(parent)]
    for node, parent in sorted(pairs, key=lambda pair: getattr(pair[0], "lineno", 0)):
        if name := _slip_in(node, parent, module, call):
            found[name].append((node, parent))
    return found


def _ways_to_mend(name: str, places: list[tuple[Any, ast.AST]], module: ast.Module) -> Iterator[tuple[int, Mend]]:
    """The mends of each place alone, then of all together, with the line that the student would be shown."""
    together: Mend = {}
    for node, parent in places[:MOST_PLACES]:
        mends = mends_for(name, node, parent, module)
        yield from ((node.lineno, mend) for mend in mends)
        together |= next(iter(mends), {})
    if len(places) > 1:
        yield places[0][0].lineno, together


def _differs(after: FailedCall, before: FailedCall) -> bool:
    return (after.facts, after.run.dialogue) != (before.facts, before.run.dialogue)


def _slip_in(node: ast.AST, parent: ast.AST, tree: ast.AST, call: FailedCall) -> str | None:
    is_test = node is getattr(parent, "test", None)
    match node:
        case ast.BoolOp(op=ast.Or(), values=[ast.Compare(), *rest]) if is_test and any(map(_is_plain_value, rest)):
            return "or_without_comparison"
        case ast.Compare(comparators=[ast.BoolOp(values=[ast.Constant(), *_])]):
            return "or_without_comparison"
        case ast.BoolOp(values=[ast.Name(id=name), ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()])]):
            value = call.run.variables.get(name)
            return "and_without_comparison" if type(value) is int and name not in _names_set_to_flags(tree) else None
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
            return "comparison_as_a_statement"
        case ast.Expr(value=ast.BinOp()):
            return "result_thrown_away"
        case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in ONLY_RETURN:
            return "result_thrown_away"
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=name))) if name in CHANGE_NOTHING:
            return "result_thrown_away"
        case ast.AnnAssign(value=None, target=ast.Subscript()):
            return "colon_for_equals"
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr()) if isinstance(parent, ast.Compare):
            return "symbol_for_and_or"
        case ast.Assign(value=ast.UnaryOp(op=ast.UAdd())):
            return "plus_after_equals"
        case ast.Attribute(attr=name) if name in METHODS and not isinstance(parent, ast.Call | ast.keyword):
            return "name_not_called"
        case ast.Name(id=name) if is_test and name not in call.run.variables:
            return "name_not_called" if is_students(call.student.snapshot.names.get(name)) else None
        case ast.Constant(value=str(text)) if not isinstance(parent, ast.JoinedStr | ast.Attribute | ast.Expr):
            has_braces = re.search(r"\{[a-z_]\w*([}(\[.]|:[<>^\d])", text)
            return "missing_f" if has_braces and "attr='format" not in ast.dump(tree) else None
        case ast.Compare(ops=[ast.Eq() | ast.NotEq()], left=left, comparators=[ast.Constant(value=str(text))]):
            cases = _cases_given_to(left, tree)
            return "case_never_matches" if len(cases) == 1 and getattr(text, cases.pop())() != text else None
        case ast.For(orelse=[_, *_]) if not any(isinstance(part, ast.Break) for part in ast.walk(node)):
            return "else_of_a_loop"
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=ast.Name(id=called))) if name == called:
            return "function_name_reused"
        case ast.Assign(targets=[ast.Name(id=name)]) if isinstance(parent, ast.FunctionDef):
            uses = [part for part in ast.walk(parent) if isinstance(part, ast.Name) and part.id == name]
            unused_so_far = sum(use.lineno <= (node.end_lineno or 0) for use in uses) == 1
            is_a_parameter = name in [each.arg for each in parent.args.args]
            return "parameter_replaced" if unused_so_far and is_a_parameter else None
        case ast.Assign(targets=[_, _, *_], value=ast.List() | ast.Dict()):
            return "two_names_for_one"
        case ast.Call(func=ast.Name(id="ask_letter"), args=[_, ast.List(elts=[ast.Constant(value=str(text)), *_])]):
            return "case_never_matches" if text.islower() else None
        case ast.Call(func=ast.Name(id="len"), args=[ast.Name(id=name)]) if not _stores(tree, name):
            return "keys_counted" if is_hand(call.run.variables.get(name)) else None
        case ast.Compare(ops=[ast.In()], comparators=[ast.List(elts=items)]):
            values = {item.value for item in items if isinstance(item, ast.Constant)}
            lone_number = any(type(value) is int and str(value) not in values for value in values)
            return "number_among_strings" if lone_number and str in map(type, values) else None
        case ast.Name(id=name, ctx=ast.Load()) if _is_stale(node, tree):
            return "stale_loop_variable"
    return None


def _stores(tree: ast.AST, name: str) -> int:
    """How many places give this name a value."""
    return sum(isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Store) for n in ast.walk(tree))


def _is_stale(use: ast.Name, tree: ast.AST) -> bool:
    """Whether a later loop reads a name that only an earlier `for`, which runs to its end, gives a value."""
    loops = [loop for loop in ast.walk(tree) if isinstance(loop, ast.For)]
    own = [loop for loop in loops if _stores(loop.target, use.id)]
    if len(own) != 1 or _stores(tree, use.id) != 1 or any(isinstance(part, ast.Break) for part in ast.walk(own[0])):
        return False
    return any(loop.lineno > (own[0].end_lineno or 0) and use in ast.walk(loop) for loop in loops)


def _is_plain_value(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (str, int) and bool(node.value)


def _assignments(tree: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            yield node.targets[0].id, node.value


def _names_set_to_flags(tree: ast.AST) -> set[str]:
    """The names that are only ever given constants, such as `playing = 1`."""
    changed = {
        node.target.id for node in ast.walk(tree) if isinstance(node, ast.AugAssign) and hasattr(node.target, "id")
    }
    changed |= {name for name, value in _assignments(tree) if not isinstance(value, ast.Constant)}
    return {name for name, _ in _assignments(tree)} - changed


def _cases_given_to(node: ast.expr, tree: ast.AST) -> set[str]:
    """'upper' or 'lower', if that is the last thing done to this value wherever it is worked out."""
    values = [value for name, value in _assignments(tree) if name == node.id] if isinstance(node, ast.Name) else [node]
    called = [getattr(value, "func", None) for value in values if not isinstance(value, ast.Constant)]
    methods = {"upper" if getattr(each, "id", "") == "ask_letter" else getattr(each, "attr", "") for each in called}
    return methods if methods <= {"upper", "lower"} else set()

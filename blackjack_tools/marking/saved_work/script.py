"""Writes a notebook's imports, functions and constants as a program that plays the lesson's game in a terminal."""

import ast
import builtins
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from itertools import chain, count
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Cell, Notebook, fingerprint, read_notebook
from blackjack_tools.marking.assignment import Assignment, defines, grade_id_of, is_test
from blackjack_tools.marking.mend.repair import repair
from blackjack_tools.marking.saved_work.review import lesson_of
from blackjack_tools.marking.source import Statement, bound_by, effects_of, globals_needed_by, statements, syntax_error

GAME_WITHOUT_BUTTONS = "terminal_game"
STAR = "*"  # what `from random import *` binds
LENT_DECK = "from blackjack_helpers.lent import shuffled_deck"

Parts = Mapping[Statement, set[str]]
"""The statements of a program, each with the names that it makes."""


def write_script(file: Path, out: Path | None, how_to_play: Callable[[Path, bool], str]) -> str:
    """Returns what to tell the student. `how_to_play` is given the program, and whether it imports the helpers."""
    notebook = read_notebook(file)
    program = script_of(notebook, lesson_of(file, notebook)).encode("utf-8", "replace")
    wanted = out or file.with_suffix(".py")
    if wanted.suffix != ".py":
        raise UserError(f"The program's name must end in .py, and {wanted.name} does not.")
    # The student may have gone on working in an earlier program.
    names = chain([wanted], (wanted.with_stem(f"{wanted.stem}_{number}") for number in count(2)))
    target = next(name for name in names if not name.exists() or name.read_bytes() == program)
    target.write_bytes(program)
    written = f"Wrote {target}" + (f", as {wanted.name} is already there" if target != wanted else "")
    if b"__main__" in program:
        return f"{written}\n{how_to_play(target, b'blackjack_helpers' in program)}"
    return f"{written}\nThese answers hold no game to start, so it only defines their functions."


def script_of(notebook: Notebook, assignment: Assignment) -> str:
    mended = repair(notebook, assignment)
    cells = [cell for cell in mended.notebook["cells"] if cell["cell_type"] == "code" and not is_test(cell)]
    code = [each for cell in cells for each in statements(cell["source"]) if not _is_rival(each, cell, assignment)]
    start = statements(_call_of_the_game(assignment, code))
    if not any("shuffled_deck" in each.effects.defines for each in code):
        code[:0] = statements(LENT_DECK)
    handed_out = assignment.handed_out(notebook)
    written = [cell["source"] for cell in cells if fingerprint(cell["source"]) not in handed_out]
    own = {name for source in written for each in statements(source) for name in each.effects.defines}
    parts = _parts_in(code, own | globals_needed_by(start))

    begun = [function for name, function in assignment.exercises.items() if mended.versions[name]]
    needed = _reached(globals_needed_by(start) or begun or assignment.exercises.values(), parts)
    _refuse_syntax_errors(needed, cells, assignment)
    unsaved = {*assignment.exercises.values()}.difference(begun)
    if missing := (needed & unsaved) or _undefined(needed, parts):
        names = ", ".join(sorted(missing))
        raise UserError(f"The program needs {names}, which the saved file lacks. Write that, save, and try again.")
    return _laid_out(assignment.name, list(parts), start)


def _is_rival(statement: Statement, cell: Cell, assignment: Assignment) -> bool:
    """Whether it would replace the function of an answer cell other than its own."""
    others = {function for name, function in assignment.exercises.items() if name != grade_id_of(cell)}
    return not (_is_import(statement) or others.isdisjoint(statement.effects.binds))


def _call_of_the_game(assignment: Assignment, code: Sequence[Statement]) -> str:
    """The line that starts the lesson's last game, if it has one. The lesson alone decides which that is."""
    played = [*re.findall(r"^play\(\s*(\w+)", "\n".join(assignment.code), re.MULTILINE), GAME_WITHOUT_BUTTONS]
    game = next((function for function in reversed(assignment.exercises.values()) if function in played), "")
    headings = [each.node.args for each in code if isinstance(each.node, ast.FunctionDef) and each.node.name == game]
    takes_a_deck = headings and len(headings[-1].args) > len(headings[-1].defaults)
    return game and f"{game}({'shuffled_deck()' if takes_a_deck else ''})"


def _parts_in(code: Sequence[Statement], wanted: set[str]) -> Parts:
    """The wanted functions, those that they call, and the lines that set or fill a variable which they read."""
    functions = {name for each in code for name in each.effects.defines}
    called = {name for each in code if each.is_definition for name in effects_of(ast.walk(each.node)).calls}
    functions |= called & vars(builtins).keys()  # So `list = [1]` is left out, where a function calls `list`.
    variables = {each: (each.effects.binds | each.effects.changes | _filled_by(each, code)) for each in code}
    parts = {each: each.effects.defines | (variables[each] - functions) for each in code}
    reached = _reached(wanted, parts)
    return {statement: names for statement, names in parts.items() if names & reached}


def _filled_by(statement: Statement, code: Sequence[Statement]) -> frozenset[str]:
    """The names within reach of a line such as `fill(VALUES)`. A call that is made to be seen fills nothing."""
    match statement.node:
        case ast.Expr(value=ast.Call(func=ast.Name(id=called))):
            for function in code:
                if function.is_definition and called in function.effects.defines and "print" not in function.reads:
                    return statement.reads | function.reads
    return frozenset()


def _reached(names: Iterable[str], parts: Parts) -> set[str]:
    """These names, and every name that their code uses."""
    found = list(names)
    for name in found:
        found += {read for statement, made in parts.items() if name in made for read in statement.reads} - {*found}
    return set(found)


def _undefined(needed: set[str], parts: Parts) -> set[str]:
    known = set(vars(builtins)).union(*parts.values())
    return set() if STAR in known else (needed & globals_needed_by(list(parts))) - known


def _refuse_syntax_errors(needed: Collection[str], cells: Sequence[Cell], assignment: Assignment) -> None:
    for name in sorted(needed):
        answers = [cell for cell in cells if assignment.exercises.get(grade_id_of(cell)) == name]
        for cell in answers or [cell for cell in cells if defines(cell["source"], name)][-1:]:
            if error := syntax_error(cell["source"]):
                raise UserError(f"The cell of {name} has a syntax error on line {error.lineno}: {error.msg}.")


def _laid_out(lesson: str, code: Sequence[Statement], start: Sequence[Statement]) -> str:
    used = globals_needed_by([*code, *start])
    imports = dict.fromkeys(_import_of(used, each) for each in code if _is_import(each))
    text = "\n".join([f'"""My answers to {lesson}."""', "", *filter(None, imports), "", ""])
    for statement in code:
        if statement.is_definition:
            text = f"{text.rstrip()}\n\n\n{statement.text}\n\n\n"
        elif not _is_import(statement):
            text += f"{statement.text}\n"
    ending = "".join(f"\n\n\nif __name__ == '__main__':\n    {each.text}" for each in start)
    return f"{text.rstrip()}{ending}\n"


def _is_import(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Import | ast.ImportFrom)


def _import_of(used: Collection[str], statement: Statement) -> str:
    """Only the names that are used, so that the program needs no Jupyter."""
    node = copy(statement.node)
    assert isinstance(node, ast.Import | ast.ImportFrom)
    is_ours = getattr(node, "module", "") == "blackjack_helpers"
    node.names = [alias for alias in node.names if bound_by(alias) in used or (alias.name == STAR and not is_ours)]
    return ast.unparse(node) if node.names else ""

"""Writes a notebook's answers out as a program that plays in a terminal."""

import ast
import re
from collections.abc import Callable, Collection, Sequence
from copy import copy
from itertools import chain, count
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Cell, Notebook, read_notebook
from blackjack_tools.marking.assignment import Assignment, grade_id_of
from blackjack_tools.marking.mend.repair import repair
from blackjack_tools.marking.saved_work.needs import ANY_NAME, Needs
from blackjack_tools.marking.saved_work.review import lesson_of
from blackjack_tools.marking.source import DEFINITIONS, Statement, bound_by, syntax_error

DECK_MAKER = "shuffled_deck"


def write_script(file: Path, out: Path | None, how_to_play: Callable[[Path, bool], str]) -> str:
    """Returns what to tell the student. `how_to_play` is given the program, and whether it imports this package."""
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
    cells, answers = mended.notebook["cells"], mended.answers()
    needs = Needs(cells, assignment.exercises)
    begun = {
        function for name, function in assignment.exercises.items() if answers[name] != assignment.cells[name]["source"]
    }
    game = _game(assignment, needs)
    takes_deck = _required(needs.functions.get(game)) == 1
    start = [game] if game else []
    if takes_deck:
        start.append(DECK_MAKER)
    _refuse_unfinished(needs.of(start or begun or needs.exercises), begun, cells, assignment)
    needed = needs.of([*begun, *start])
    kept = [needs.placed[number].statement for number in sorted({each for group in needed.values() for each in group})]
    imports = [_import(each, needed) for each in kept if isinstance(each.node, ast.Import | ast.ImportFrom)]
    if takes_deck and not needed[DECK_MAKER]:
        imports.append(f"from blackjack_helpers.lent import {DECK_MAKER}")
    text = "\n".join([f'"""My answers to {assignment.name}."""', "", *dict.fromkeys(filter(None, imports)), "", ""])
    for statement in kept:
        if isinstance(statement.node, DEFINITIONS):
            text = f"{text.rstrip()}\n\n\n{statement.text}\n\n\n"
        elif not isinstance(statement.node, ast.Import | ast.ImportFrom):
            text += f"{statement.text}\n"
    deck = f"{DECK_MAKER}()" if takes_deck else ""
    call = f"if __name__ == '__main__':\n    {game}({deck})" if game else ""
    return f"{text.rstrip()}\n\n\n{call}".rstrip() + "\n"


def _game(assignment: Assignment, needs: Needs) -> str:
    """The last exercise that the lesson gives to `play`, or that asks questions and takes nothing."""
    code = "\n".join(cell["source"] for cell in assignment.release["cells"] if cell["cell_type"] == "code")
    played = re.findall(r"^play\(\s*(\w+)", code, re.MULTILINE)
    games = [
        name
        for name in assignment.exercises.values()
        if name in played or (_required(needs.functions.get(name)) == 0 and "input" in needs.of([name]))
    ]
    return games[-1] if games else ""


def _required(function: Statement | None) -> int | None:
    """How many arguments it must be given."""
    node = function and function.node
    return len(node.args.args) - len(node.args.defaults) if isinstance(node, ast.FunctionDef) else None


def _refuse_unfinished(
    needed: Collection[str], begun: Collection[str], cells: Sequence[Cell], assignment: Assignment
) -> None:
    for cell in cells:
        function = assignment.exercises.get(grade_id_of(cell), "")
        if function in needed and (error := syntax_error(cell["source"])):
            raise UserError(f"The cell of {function} has a syntax error on line {error.lineno}: {error.msg}.")
    if missing := [name for name in assignment.exercises.values() if name in needed and name not in begun]:
        raise UserError(f"The program needs {', '.join(missing)}. Write your answer, save the notebook, and try again.")


def _import(statement: Statement, needed: Collection[str]) -> str:
    """Only the names that are used, so that the program does not load Jupyter's widgets."""
    node = copy(statement.node)
    assert isinstance(node, ast.Import | ast.ImportFrom)
    node.names = [alias for alias in node.names if bound_by(alias) in needed]
    is_everything_of_ours = (
        statement.effects.defines == {ANY_NAME} and getattr(node, "module", "") == "blackjack_helpers"
    )
    return ast.unparse(node) if node.names and not is_everything_of_ours else ""

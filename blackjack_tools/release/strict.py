"""Runs a master from top to bottom with none of the grader's kindness: no repair, no stand-in, no cell left out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from blackjack_helpers.ipynb import Cell
from blackjack_tools.marking.assignment import Assignment, grade_id_of, is_answer, is_test
from blackjack_tools.marking.confine.folder import folder_for
from blackjack_tools.marking.confine.process import Process
from blackjack_tools.marking.limits import Crash, Limits
from blackjack_tools.marking.result import Result, Trouble
from blackjack_tools.marking.run.steps import Role, Step
from blackjack_tools.marking.source import globals_needed_by, statements, syntax_error

TEST_WORK = 100_000  # An instructor's own test may be heavy, so only the clock stops it.
NOT_IMPORTED = ("NameError", "ImportError", "ModuleNotFoundError")


def first_fault(master: Sequence[Cell], assignment: Assignment, limits: Limits) -> str | None:
    """Names the cell and the cause. `master` is the master's cells, and the tests are the assignment's."""
    cells = dict(_code_cells(master, assignment))
    with folder_for(assignment) as folder, Process(folder, replace(limits, stand_ins=False), patient=True) as process:
        for name, cell in cells.items():
            try:
                if fault := _test(cell, assignment, process) if is_test(cell) else _run(cell, process):
                    return f"cell {name} {fault}"
            except Crash as crash:
                return f"cell {name} {crash}. It starts `{Step(Role.OWN, cell['source']).line(1)}`."
        for name, cell in cells.items():
            if not _saved_errors(cell) and (missing := process.ask(("undefined", {"names": _needed_by(cell)}))):
                return f"cell {name} uses `{missing[0]}`, which no cell defines or imports."
    return None


def _code_cells(master: Sequence[Cell], assignment: Assignment) -> Iterator[tuple[str, Cell]]:
    """The student copy's code cells, with the answers and hidden tests put back, each with a name."""
    originals = {grade_id_of(cell) or cell.get("id") or cell["source"]: cell for cell in master}
    for number, cell in enumerate(assignment.release["cells"], start=1):
        if cell["cell_type"] != "code":
            continue
        if name := grade_id_of(cell):
            yield name, (originals if is_answer(cell) else assignment.hidden).get(name, cell)
        elif "skip-execution" not in _tags(cell):
            saved = originals.get(cell.get("id")) or originals.get(cell["source"], cell)
            yield f"{cell.get('id', '')} (number {number})".strip(), saved | {"source": cell["source"]}


def _test(cell: Cell, assignment: Assignment, process: Process) -> str | None:
    question = next(question for question in assignment.questions if question.name == grade_id_of(cell))
    title = assignment.exercises.get(question.answer, question.title)
    request = {"title": title, "source": cell["source"], "visible": cell["source"], "work": TEST_WORK}
    reply = process.ask(("test", request | {"forget": [], "restore": []}))
    result = Result.from_data(reply["result"])
    if not result.passed:
        return f"fails{' a hidden case' if result.is_hidden else ''}: {result.verdict.text()}"
    if reply["repairs"]:
        return f"passes only because the grader {reply['repairs'][0]}."
    if (score := result.score(question.points)) < question.points:
        return f"ends with {score:g}, so the answer earns only that of its {question.points:g} points."
    return None


def _run(cell: Cell, process: Process) -> str | None:
    step = Step(Role.OWN, cell["source"])
    how = {"source": step.source, "is_counted": False}
    is_locked = grade_id_of(cell) and not is_answer(cell)
    report = process.ask(("locked", how | {"binds": step.names_set()}) if is_locked else ("cell", how))
    if report["is_unreadable"]:
        problem = syntax_error(step.source) or SyntaxError("IPython cannot read it")
        error = type(problem).__name__
        words = f"has an error ({error}: {problem})."
    elif report["troubles"]:
        trouble = Trouble(*report["troubles"][0])
        error, words = trouble.error, f"{trouble.ending} The line is `{step.line(trouble.line)}`."
    else:
        return None
    return None if _is_meant(error, cell) else words


def _is_meant(error: str, cell: Cell) -> bool:
    """Whether an example asks for typing, or shows this error on purpose. The tag alone says too little."""
    if grade_id_of(cell) or not error:
        return False
    if error == "StdinNotImplementedError":
        return True
    was_never_run = not cell.get("execution_count") and error not in NOT_IMPORTED
    return "raises-exception" in _tags(cell) and (was_never_run or error in _saved_errors(cell))


def _needed_by(cell: Cell) -> list[str]:
    """The globals of its functions, whose lines may not all have run."""
    return sorted(globals_needed_by([each for each in statements(cell["source"]) if each.is_definition]))


def _saved_errors(cell: Cell) -> list[str]:
    outputs = [] if grade_id_of(cell) else cell.get("outputs", [])
    return [output["ename"] for output in outputs if "ename" in output]


def _tags(cell: Cell) -> list[str]:
    return list(cell["metadata"].get("tags", []))

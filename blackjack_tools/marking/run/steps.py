"""Lists a notebook's code cells in the order in which they run, each with its part in the marking."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from blackjack_helpers.ipynb import Cell, fingerprint
from blackjack_tools.marking.assignment import Assignment, grade_id_of, is_answer, is_test
from blackjack_tools.marking.source import statements, syntax_error

SIMULATIONS = ("simulate", "perfect_players", "house_edge", "best_strategy")
MEANT_TO_BE_LONG = (*SIMULATIONS, "dealer_hands")  # As handed out, that one is too quick to be worth skipping.
DRAWING = re.compile(r"(show|step|play|casino|predict|hint|progress|practice|quiz|hand_in)\([^()]*\)")


class Role(Enum):
    OWN = auto()  # an answer, or any cell that the student added or changed
    EXAMPLE = auto()  # the lesson's, as it was handed out
    SIMULATION = auto()  # such an example, which is slow
    DRAWING = auto()  # such an example, which holds nothing but comments and drawings
    LOCKED = auto()
    TEST = auto()


@dataclass(frozen=True)
class Step:
    role: Role
    source: str
    name: str = ""
    """Its grade_id."""

    def line(self, number: int) -> str:
        """Quotes a line. IPython counts from the first line that is not blank."""
        lines = self.source.strip().split("\n")
        return lines[min(max(number, 1), len(lines)) - 1].strip()[:60]

    def simulates_on(self, number: int) -> bool:
        """Whether that line starts one of the course's simulations. To stop it is no repair of a student's fault."""
        on_the_line = (each for each in statements(self.source.strip()) if each.node.lineno == number)
        return any(each.effects.calls.intersection(MEANT_TO_BE_LONG) for each in on_the_line)

    def names_set(self) -> list[str]:
        effects = [statement.effects for statement in statements(self.source)]
        return sorted({name for each in effects for name in each.binds | each.changes})


def as_written(cells: Sequence[Cell], assignment: Assignment, handed_out: Collection[str]) -> list[Step]:
    """What stock nbgrader runs. Of a cell's copies it knows the last, and it puts a lost test after the cell before."""
    known = {name: at for at, name in enumerate(map(grade_id_of, cells)) if name in assignment.cells}
    names, lost, last = {at: name for name, at in known.items()}, dict[int, list[str]](), -1
    for name, cell in assignment.cells.items():
        if name in known:
            last = known[name]
        elif is_test(cell):
            lost.setdefault(last, []).append(name)
    steps = [_lessons_own(name, assignment) for name in lost.get(-1, [])]
    for at, cell in enumerate(cells):
        model = assignment.cells.get(names.get(at, ""))
        if (model or cell).get("cell_type") == "code":
            if model is None:
                steps.append(_ungraded(cell["source"], handed_out))
            elif is_answer(model):
                steps.append(Step(Role.OWN, cell["source"], names[at]))
            else:
                steps.append(_lessons_own(names[at], assignment))
        steps += [_lessons_own(name, assignment) for name in lost.get(at, [])]
    return steps


def as_mended(cells: Sequence[Cell], assignment: Assignment, handed_out: Collection[str]) -> list[Step]:
    """The repaired copy, in which the setup comes first and no test comes before its answer."""
    steps = as_written(cells, assignment, handed_out)
    by_name = {step.name: step for step in steps}
    for question in assignment.questions:
        test, answer = by_name.get(question.name), by_name.get(question.answer)
        if test and answer and question.answer and steps.index(test) < steps.index(answer):
            steps.remove(test)
            steps.insert(steps.index(answer) + 1, test)
    first_answer = next((at for at, name in enumerate(assignment.cells) if name in assignment.exercises), 0)
    setup = [by_name[name] for name in list(assignment.cells)[:first_answer] if name in by_name]
    setup = [step for step in setup if step.role is Role.LOCKED]
    return setup + [step for step in steps if step not in setup]


def _lessons_own(name: str, assignment: Assignment) -> Step:
    cell = assignment.hidden.get(name, assignment.cells[name])
    return Step(Role.TEST if is_test(cell) else Role.LOCKED, cell["source"], name)


def _ungraded(source: str, handed_out: Collection[str]) -> Step:
    return Step(_role_of_example(source) if fingerprint(source) in handed_out else Role.OWN, source)


@lru_cache(maxsize=256)
def _role_of_example(source: str) -> Role:
    lines = statements(source)
    if not syntax_error(source) and all(DRAWING.fullmatch(statement.text) for statement in lines):
        return Role.DRAWING
    calls = {name for statement in lines for name in statement.effects.calls}
    return Role.EXAMPLE if calls.isdisjoint(SIMULATIONS) else Role.SIMULATION

"""Picks the statements that belong in a student's script, by reading them. No mark depends on it."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from blackjack_helpers.ipynb import Cell, nbgrader_of
from blackjack_tools.marking.assignment import is_test
from blackjack_tools.marking.source import DEFINITIONS, Statement, effects_of, roots, statements

ANY_NAME = "*"  # what `from random import *` binds


@dataclass(frozen=True)
class PlacedStatement:
    """A statement, and where it stands."""

    cell: int
    statement: Statement


class Needs:
    def __init__(self, cells: Sequence[Cell], exercises: Mapping[str, str]) -> None:
        """`exercises` has the name that each answer cell should define, by its grade_id.

        A variable called `list` or `step` is taken for a slip and left out.
        """
        self.placed = [
            PlacedStatement(at, statement)
            for at, cell in enumerate(cells)
            if cell["cell_type"] == "code" and not is_test(cell)
            for statement in statements(cell["source"])
        ]
        self.exercises = set(exercises.values())
        answers = {exercises.get(nbgrader_of(cell).get("grade_id", "")): at for at, cell in enumerate(cells)}
        self.answers = {name: at for name, at in answers.items() if name}
        everything = [placed.statement for placed in self.placed]
        self.functions = {each.node.name: each for each in everything if isinstance(each.node, DEFINITIONS)}
        self.writers: dict[str, list[int]] = defaultdict(list)
        called = {name for each in self.functions.values() for name in _used_as_functions(each.node)}
        tools = called & vars(builtins).keys()
        set_aside = self._other_versions()
        for number, placed in enumerate(self.placed):
            for name in () if placed in set_aside else self._written_by(placed.statement, tools):
                self.writers[name].append(number)
            tools |= placed.statement.effects.defines

    def of(self, names: Iterable[str]) -> dict[str, list[int]]:
        """These names and all that they depend on, each with the numbers of the statements that make it."""
        found: dict[str, list[int]] = {}
        waiting = [*names, ANY_NAME]
        for name in waiting:
            if name not in found:
                found[name] = self.writers.get(name, [])
                for statement in (self.placed[number].statement for number in found[name]):
                    waiting += statement.reads | _second_names(statement)
        return found

    def _written_by(self, statement: Statement, tools: set[str]) -> set[str]:
        """`tools` are the functions and modules whose names no variable may take."""
        effects = statement.effects
        changed = effects.changes | effects.stores_in
        for helper in (effects.calls.keys() & self.functions.keys()) - self.exercises:
            changed |= effects.calls[helper] | self._changed_by(helper)
        match statement.node:
            case ast.For(iter=looped) if changed & effects.binds:  # for row in table: row.append(...)
                changed |= {node.id for node in ast.walk(looped) if isinstance(node, ast.Name)}
            case ast.Assign(value=ast.Name(id=name)) if name in self.functions:  # hand_points = my_points
                return effects.binds
            case ast.Assign(value=value):  # values = VALUES, through which VALUES may change
                changed |= roots([value])
        unknown = {ANY_NAME} if effects.calls.keys() & {"exec", "globals"} else set()
        return ((effects.binds | changed) - tools) | effects.defines | effects.stores_in | unknown

    def _changed_by(self, helper: str) -> set[str]:
        """The globals that a call of the student's own helper may change."""
        changed, reached = set(), [helper]
        for name in reached:
            function = self.functions[name]
            inside = effects_of(getattr(function.node, "body", []))
            changed |= (inside.binds | inside.changes | inside.stores_in) & function.reads
            reached += (function.reads & self.functions.keys()) - self.exercises - set(reached)
        return changed

    def _other_versions(self) -> set[PlacedStatement]:
        """In another attempt at an answer, what would undo the answer cell's function or its variables."""
        found = set()
        for name, at in self.answers.items():
            own = [placed.statement for placed in self.placed if placed.cell == at]
            bound, texts = {name}.union(*(each.effects.binds for each in own)), {each.text for each in own}
            others = [placed for placed in self.placed if placed.cell != at and placed.statement.text not in texts]
            attempts = {placed for placed in others if name in placed.statement.effects.defines}
            cells = {placed.cell for placed in attempts} - set(self.answers.values())
            found |= attempts | {
                placed for placed in others if placed.cell in cells and placed.statement.effects.binds & bound
            }
        return found


def _used_as_functions(definition: ast.AST) -> Iterator[str]:
    for node in ast.walk(definition):
        match node:
            case ast.Call(func=ast.Name(id="isinstance"), args=[_, used]) | ast.keyword(arg="key", value=used):
                yield from roots(ast.walk(used))
            case ast.Call(func=ast.Name(id="map" | "filter" | "defaultdict" as name), args=[used, *_]):
                yield from roots([used]) | {name}
            case ast.Call(func=ast.Name(id=name)):
                yield name
            case ast.Compare(left=ast.Call(func=ast.Name(id="type"))):
                yield from roots(node.comparators)


def _second_names(statement: Statement) -> set[str]:
    is_alias = isinstance(statement.node, ast.Assign) and roots([statement.node.value])
    return statement.effects.binds if is_alias else set()

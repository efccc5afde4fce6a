"""Runs one cell or one test for each request, in the notebook's own process. Every reply is plain data."""

import builtins
import re
from collections.abc import Collection, Sequence
from types import ModuleType
from typing import Any

import blackjack_helpers
from blackjack_helpers.checks.catalogue import EXERCISES, load_lesson
from blackjack_helpers.checks.own.saved import declare_exercises_in
from blackjack_helpers.runner import run
from blackjack_helpers.runner.reading import YOU, numbers_in, remarks, results_claimed, totals_said
from blackjack_helpers.runner.state import Namespace
from blackjack_tools.marking.judge.graded_cell import GradedCell
from blackjack_tools.marking.judge.seal import Seal
from blackjack_tools.marking.judge.shell import CellRun, MeteredShell
from blackjack_tools.marking.result import Result, Trouble

MAX_REPORTED = 200  # names or troubles of one cell
REHEARSALS = 30


def is_tool(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


class Examiner:
    def __init__(self, lesson: Sequence[str]) -> None:
        """Prepares for `lesson`, the student copy's code. What is slow happens here, once for all forks."""
        _load_what_it_names("\n".join(lesson))
        self.shell = MeteredShell.made()
        self.names: Namespace = self.shell.user_ns
        self.shell.run("None", CellRun())  # IPython imports parts of itself at its first cell.
        self.lesson = lesson
        self.seal = Seal()
        self.given = _tools_in(vars(builtins) | self.names)
        """What Python and the locked cells provide, which is what a test means by those names."""
        self.pythons_own = set(self.given)
        self.tools = _tools_in(self.names)
        """The last function or module that each of the notebook's names led to."""
        self.answers: dict[int, Namespace] = {}
        """What each answer's cell left under the names that it changed."""
        self.has_run_a_cell = self.has_mended_the_seal = False

    def warm_up(self) -> None:
        """Rehearses a cell and a test. Python speeds up after a few calls, and every forked process inherits that."""
        self.shell.read_ahead(self.lesson)
        for exercise in list(EXERCISES.data.values()):
            _ = exercise.every_case
        for number in range(REHEARSALS):
            for read in (remarks, numbers_in, results_claimed, lambda text: totals_said(text, YOU)):
                read(f"Your hand: A♠ 5♦. You have {number} points.")
            source = f"print({number})\nNone"
            self.cell(source, is_example=True)
            self.test("", source, source, work=1, forget=(), restore=())
            run(print, [number])
        self.has_run_a_cell = False

    def cell(
        self, source: str, keep_as: int | None = None, gives_names_back: bool = False, **how: Any
    ) -> dict[str, Any]:
        """Runs a cell. Where a variable hides a function, as `list = [1]` does, the name can be given back."""
        before, hidden = dict(self.names), dict[str, None]()

        def look_for_hidden_tools() -> None:
            for name in self._hidden_tools():
                hidden[name] = None
                if gives_names_back:
                    self.names[name] = self.tools[name] if name in self.tools else self.given[name]
            self.tools |= _tools_in(self.names)

        ran = self.shell.run(source, CellRun(after_each=look_for_hidden_tools, **how))
        self.has_run_a_cell, bound = True, self._changed_since(before)
        if keep_as is not None:
            self.answers[keep_as] = bound
        return _report(ran) | {"bound": list(bound)[:MAX_REPORTED], "hidden": list(hidden)[:MAX_REPORTED]}

    def locked(self, binds: Collection[str], **how: Any) -> dict[str, Any]:
        """Runs a locked cell. The functions that it provides are those that later tests get."""
        self.has_mended_the_seal |= self.has_run_a_cell and self.seal.mend()
        report = self.cell(**how)
        self.given |= _tools_in({name: self.names.get(name) for name in (*binds, *report["bound"])})
        if self.seal.is_outdated():
            self.seal = Seal()
        return report

    def skip(self, names: Collection[str]) -> None:
        """Removes the names that a skipped cell would have set. If one of them matters, a NameError will show it."""
        for name in names:
            self.names.pop(name, None)
            self.tools.pop(name, None)

    def test(
        self, title: str, source: str, visible: str, work: float, forget: Collection[str], restore: Sequence[int]
    ) -> dict[str, Any]:
        """Runs a test. `restore` are the cells whose names are first put back as they left them.

        `forget` names the functions that crashed an earlier process, so that checks use stand-ins for them.
        """
        for place in restore:
            self.names.update(self.answers[place])
        self.skip(forget)
        repairs = ["put back a replaced function"] if self.seal.mend() or self.has_mended_the_seal else []
        test = GradedCell(title, source, visible, self.shell, self.given)
        result = test.run(work)
        if result.passed and self.seal.mend():
            result = Result.failure(title, "changed_the_checks", f"{title} replaced a part of Python or of the checks.")
        return {
            "result": result.as_data(),
            "missing_name": result.verdict.missing_name,
            "is_defined": title in self.names,
            "work_done": test.work_done,
            "repairs": repairs + test.repairs if result.passed else [],
        }

    def quiz(self, has_passed: dict[str, bool], turn: int, seed: int) -> dict[str, Any]:
        from blackjack_helpers.checks.questions.on_paper import questions_for_a_page

        self.seal.mend()
        declare_exercises_in(self.lesson)
        return questions_for_a_page(self.names, has_passed, turn, seed)

    def undefined(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name not in self.names and name not in vars(builtins)]

    def _hidden_tools(self) -> list[str]:
        known = (*self.tools, *sorted(self.pythons_own & self.names.keys()))
        return [name for name in known if not is_tool(self.names.get(name))]

    def _changed_since(self, before: Namespace) -> Namespace:
        changed = {name: now for name, now in self.names.items() if name not in before or before[name] is not now}
        return {name: now for name, now in changed.items() if name not in self.shell.user_ns_hidden or is_tool(now)}


def _load_what_it_names(code: str) -> None:
    """Imports the notes and tools that the code names. The seal guards only what is loaded beforehand."""
    for exercise in re.findall(r"\bcheck\(['\"](\w+)", code) or [""]:
        load_lesson(EXERCISES.lesson_of.get(exercise))
    for name in {"check", *re.findall(r"\w+", code)}.intersection(blackjack_helpers.__all__):
        setattr(blackjack_helpers, name, getattr(blackjack_helpers, name))


def _tools_in(names: Namespace) -> Namespace:
    return {name: value for name, value in names.items() if is_tool(value) and name.strip("_0123456789")}


def _report(cell: CellRun) -> dict[str, Any]:
    troubles = [Trouble.of(outcome, line) for line, outcome in cell.troubles[:MAX_REPORTED]]
    facts = ("has_more_after_trouble", "is_unreadable", "is_out_of_memory", "work_done", "slept")
    return {"troubles": troubles} | {fact: getattr(cell, fact) for fact in facts}

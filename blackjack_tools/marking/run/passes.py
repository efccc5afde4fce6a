"""Decides which passes a notebook gets, and keeps each test's best result."""

from dataclasses import replace

from blackjack_helpers.checks.verdict import Status
from blackjack_helpers.ipynb import Notebook
from blackjack_tools.marking.assignment import Assignment, Question
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.mend.repair import Repaired, repair
from blackjack_tools.marking.run.one_pass import execute
from blackjack_tools.marking.run.outcome import Execution, Fatal, Terms
from blackjack_tools.marking.run.steps import Step, as_mended, as_written

MAX_VERSIONS = 3  # of one answer, in one notebook
MAX_NAMES_KEPT = 3


class Passes:
    """The notebook first runs as stock nbgrader would run it. A later pass can only add to its marks."""

    def __init__(self, notebook: Notebook, assignment: Assignment, limits: Limits) -> None:
        self.notebook, self.assignment, self.limits = notebook, assignment, limits
        self.copy, self.handed_out = repair(notebook, assignment), assignment.handed_out(notebook)
        self.written = as_written(notebook["cells"], assignment, self.handed_out)
        self.fatal: Fatal = {}
        self.choices: dict[str, int] = {}
        self.best = execute(self.written, assignment, limits, Terms(), self.fatal)

    def try_repairs(self) -> None:
        """Each is tried only while a test fails, and only if the first pass saw something that it would change."""
        first, terms = self.best, Terms(carry_on=True, give_back_all_but=(), keep_answers=True)
        if self._failing() and first.needs_patience:
            fatal = {place: died for place, died in self.fatal.items() if not died.by_clock}
            patient = execute(self.written, self.assignment, self.limits, Terms(patient=True), fatal)
            if not patient.needs_patience:  # Nothing was endless after all.
                self.fatal, terms = fatal, replace(terms, patient=True)
                if patient.passed >= first.passed:
                    first = self.best = patient
            self._gain_from(patient)
        if not self._failing():
            return
        mended = self._steps(self.copy)
        is_mended = mended != self.written or any(len(versions) > 1 for versions in self.copy.versions.values())
        if is_mended or first.has_cell_cut_off or first.hidden or any(map(self._is_overtaken, self._failing())):
            every_repair = self._try(mended, terms, is_clearer=True)
            # The student may have meant one of the things that were undone.
            fewer = [replace(terms, give_back_all_but=(name,)) for name in list(every_repair.hidden)[:MAX_NAMES_KEPT]]
            fewer += [replace(terms, carry_on=False)] if every_repair.has_cell_cut_off else []
            for other in fewer if is_mended or len(fewer) > 1 else []:
                if self._failing():
                    self._try(mended, other)
        for question in self._failing():
            self._try_other_versions(question, terms)

    def copy_that_passed(self) -> Repaired:
        """Its answer cells hold the versions that the tests saw."""
        for question in self.assignment.questions:
            versions, tested = self.copy.versions.get(question.answer, []), self.best.tested.get(question.name)
            if tested in versions[1:] and self.best.results[question.name].passed:
                self.choices.setdefault(question.answer, versions.index(tested))
        return repair(self.notebook, self.assignment, self.choices) if self.choices else self.copy

    def _try_other_versions(self, question: Question, terms: Terms) -> None:
        for version in range(1, min(len(self.copy.versions.get(question.answer, [])), MAX_VERSIONS)):
            if question in self._failing():
                choices = self.choices | {question.answer: version}
                self._try(self._steps(repair(self.notebook, self.assignment, choices)), terms)
                if question not in self._failing():
                    self.choices = choices

    def _try(self, steps: list[Step], terms: Terms, is_clearer: bool = False) -> Execution:
        execution = execute(steps, self.assignment, self.limits, terms, self.fatal)
        self._gain_from(execution, is_clearer)
        return execution

    def _gain_from(self, execution: Execution, is_clearer: bool = False) -> None:
        """`is_clearer` means that its failures say more about the answers, as less else was in their way."""
        best = self.best
        for question in self._failing():
            name, points = question.name, question.points
            new, old = execution.results[name], best.results[name]
            has_gained = (new.score(points), new.passed) > (old.score(points), old.passed)
            if has_gained:
                best.repairs |= execution.repairs
            if has_gained or (is_clearer and not old.passed):
                best.results[name], best.tested[name] = new, execution.tested.get(name, "")

    def _failing(self) -> list[Question]:
        """The tests that are short of full marks, unless no answer was begun."""
        return [
            question
            for question in self.assignment.questions
            if (result := self.best.results.get(question.name))
            and not (result.passed and result.score(question.points) == question.points)
            and (result.verdict.status is not Status.NOT_STARTED or self._is_begun(question))
        ]

    def _is_begun(self, question: Question) -> bool:
        """A test may call any answer, unless it is named after its own."""
        return question.title != question.answer or bool(self.copy.versions.get(question.answer))

    def _is_overtaken(self, question: Question) -> bool:
        return self.best.tested.get(question.name) not in ("", self.copy.answers().get(question.answer))

    def _steps(self, copy: Repaired) -> list[Step]:
        return as_mended(copy.notebook["cells"], self.assignment, self.handed_out)

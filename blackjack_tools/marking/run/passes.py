"""Gives a notebook its passes, at most seven and under one deadline, and keeps each test's best result."""

import time
from dataclasses import replace

from blackjack_helpers.checks.verdict import Status
from blackjack_helpers.ipynb import Notebook
from blackjack_tools.marking.assignment import Assignment, Question
from blackjack_tools.marking.limits import WHOLE_NOTEBOOK, Limits
from blackjack_tools.marking.mend.repair import Repaired, repair
from blackjack_tools.marking.run.one_pass import run_pass
from blackjack_tools.marking.run.outcome import CrashedLines, Leniency, Outcome
from blackjack_tools.marking.run.steps import Step, as_mended, as_written

AS_WRITTEN = Leniency()
PATIENT = Leniency(is_patient=True)
EVERY_REPAIR = Leniency(carries_on=True, gives_names_back=True, keeps_answers=True)
# The student may have meant what a repair undoes: a table called `list`, or a cell that ends at an error.
NAMES_LEFT_ALONE = replace(EVERY_REPAIR, gives_names_back=False)
ERRORS_END_CELLS = replace(EVERY_REPAIR, carries_on=False)
SECOND_VERSIONS, THIRD_VERSIONS = 1, 2  # places in `Repaired.versions`


class Passes:
    """Runs the notebook as stock nbgrader would. A later pass, made only while a test fails, can only add marks."""

    def __init__(self, notebook: Notebook, copy: Repaired, assignment: Assignment, limits: Limits) -> None:
        self.notebook, self.copy, self.assignment, self.limits = notebook, copy, assignment, limits
        self.deadline = time.monotonic() + WHOLE_NOTEBOOK * limits.seconds
        self.handed_out = assignment.handed_out(notebook)
        self.written = as_written(notebook["cells"], assignment, self.handed_out)
        self.crashed_lines: CrashedLines = {}
        self.stays_patient = False
        self.choices: dict[str, int] = {}
        """By answer, the version that passed where the first did not."""
        self.best = Outcome()

    def run(self) -> Outcome:
        self.best = self._run(self.written, AS_WRITTEN)
        if self.best.needs_patience and self._failing():
            self._try_with_patience()
        if self._failing():
            self._try_repairs()
        tried: list[dict[str, int]] = [{}]
        for version in (SECOND_VERSIONS, THIRD_VERSIONS):
            choices = self.choices | self._other_versions(version)
            if choices not in tried and self._failing():
                self._try_versions(choices)
                tried.append(choices)
        return self.best

    def copy_that_passed(self) -> Repaired:
        """The mended copy, with the versions of the answers that the tests saw."""
        for question in self.assignment.questions:
            versions, tested = self.copy.versions.get(question.answer, []), self.best.tested.get(question.name)
            if tested in versions[1:] and self.best.results[question.name].passed:
                self.choices.setdefault(question.answer, versions.index(tested))
        return repair(self.notebook, self.assignment, self.choices) if self.choices else self.copy

    def _try_with_patience(self) -> None:
        impatient = self.crashed_lines
        self.crashed_lines = {place: crash for place, crash in impatient.items() if not crash.by_clock}
        patient = self._run(self.written, PATIENT)
        self.stays_patient = not (patient.needs_patience or patient.is_out_of_time)  # Nothing was endless after all.
        if not self.stays_patient:
            self.crashed_lines = impatient
        elif patient.passed >= self.best.passed:
            self.best = patient
        self._gain_from(patient)

    def _try_repairs(self) -> None:
        """Leaves out a pass that would differ in nothing from an earlier one."""
        first, steps = self.best, self._steps(self.copy)
        is_mended = steps != self.written or any(len(versions) > 1 for versions in self.copy.versions.values())
        is_overtaken = any(map(self._is_overtaken, self._failing()))
        if not (is_mended or is_overtaken or first.has_cell_cut_off or first.has_hidden_function):
            return
        mended = self._run(steps, EVERY_REPAIR)
        self._gain_from(mended, is_clearer=not mended.is_out_of_time)
        if mended.has_hidden_function and (is_mended or mended.has_cell_cut_off) and self._failing():
            self._gain_from(self._run(steps, NAMES_LEFT_ALONE))
        if mended.has_cell_cut_off and (is_mended or mended.has_hidden_function) and self._failing():
            self._gain_from(self._run(steps, ERRORS_END_CELLS))

    def _other_versions(self, version: int) -> dict[str, int]:
        """The failing answers that have such a version. The rest go back to their first."""
        answers = [question.answer for question in self._failing()]
        return {answer: version for answer in answers if version < len(self.copy.versions.get(answer, []))}

    def _try_versions(self, choices: dict[str, int]) -> None:
        failing = self._failing()
        self._gain_from(self._run(self._steps(repair(self.notebook, self.assignment, choices)), EVERY_REPAIR))
        mended = {question.answer for question in failing if question not in self._failing()}
        self.choices |= {answer: version for answer, version in choices.items() if answer in mended}

    def _run(self, steps: list[Step], leniency: Leniency) -> Outcome:
        leniency = replace(leniency, is_patient=leniency.is_patient or self.stays_patient)
        return run_pass(steps, leniency, self.assignment, self.limits, self.crashed_lines, self.deadline)

    def _gain_from(self, outcome: Outcome, is_clearer: bool = False) -> None:
        """Takes its better results. With `is_clearer` it takes its failures too, as less else was in their way."""
        best = self.best
        for question in self._failing():
            name, points = question.name, question.points
            new, old = outcome.results[name], best.results[name]
            has_gained = (new.score(points), new.passed) > (old.score(points), old.passed)
            if has_gained:
                best.repairs |= outcome.repairs
            if has_gained or (is_clearer and not old.passed):
                best.results[name], best.tested[name] = new, outcome.tested.get(name, "")
        best.is_out_of_time |= outcome.is_out_of_time
        best.refusals = outcome.refusals | best.refusals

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
        """Whether there is an answer to test. A test that is not named after its own may call any."""
        return question.title != question.answer or bool(self.copy.versions.get(question.answer))

    def _is_overtaken(self, question: Question) -> bool:
        return self.best.tested.get(question.name) not in ("", self.copy.answers().get(question.answer))

    def _steps(self, copy: Repaired) -> list[Step]:
        return as_mended(copy.notebook["cells"], self.assignment, self.handed_out)

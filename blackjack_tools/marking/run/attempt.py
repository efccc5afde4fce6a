"""Sends a notebook's cells and tests to one process in turn, and notes what it sees."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from blackjack_helpers.checks.diagnosis.not_ready import syntax_verdict
from blackjack_tools.marking.assignment import Assignment, Question
from blackjack_tools.marking.limits import PATIENT_WORK, Died
from blackjack_tools.marking.result import Result, clean
from blackjack_tools.marking.run.outcome import Execution, Fatal, Terms, stopped
from blackjack_tools.marking.run.steps import Role, Step
from blackjack_tools.marking.source import syntax_error

if TYPE_CHECKING:  # A browser cannot import it.
    from blackjack_tools.marking.confine.process import Process

MOST_RETRIES = 5  # of a test that waits for a name
NBGRADER_WAITS = 30  # seconds, for one cell
MISSING_NAME = re.compile(r"NameError: name '(\w+)'")
STOPS = {"LOOP": "cut short a long-running line", "PRINTING": "cut short a flood of output", "EXIT": "ignored exit()"}


@dataclass
class OneProcess:
    """The part of a pass that one process lives through."""

    process: "Process"
    assignment: Assignment
    terms: Terms
    execution: Execution
    fatal: Fatal
    deadly: list[str]
    """The tests that brought an earlier process down."""

    ran: dict[int, Step] = field(default_factory=dict)
    bound_in: dict[str, list[int]] = field(default_factory=dict)
    """By name, the cells that have set it."""
    troubles: list[tuple[Step, str, str]] = field(default_factory=list)
    unreadable: set[str] = field(default_factory=set)
    waiting: dict[Step, str] = field(default_factory=dict)
    """The tests that failed for want of a name, which a cell below may yet define."""
    retries: list[Step] = field(default_factory=list)
    has_skipped: bool = False

    def run(self, steps: Sequence[Step], deadline: float) -> bool:
        """Whether the process lasted. Cells below the last test are run only while a test waits for them."""
        last_test = max((place for place, step in enumerate(steps) if step.role is Role.TEST), default=-1)
        try:
            for place, step in enumerate(steps):
                if time.monotonic() > deadline or (place > last_test and not self.waiting):
                    break
                started = time.monotonic()
                if step.role is Role.TEST:
                    self._test(step)
                else:
                    self._cell(step, place)
                self.execution.slowest = max(self.execution.slowest, time.monotonic() - started)
                if step.role in (Role.OWN, Role.LOCKED):
                    self._retry_waiting_tests()
        except Died:
            return False
        return True

    def _cell(self, step: Step, place: int) -> None:
        terms = self.terms
        if step.role is Role.DRAWING or (step.source, 0) in self.fatal:
            return
        left_out = [number for source, number in self.fatal if source == step.source]
        how: dict[str, Any] = {
            "source": step.source,
            "keep_as": place if step.name else None,
            "give_back_all_but": terms.give_back_all_but,
            "carry_on": terms.carry_on,
            "left_out": left_out,
            "is_example": step.role is Role.EXAMPLE,
            "work": PATIENT_WORK if terms.patient else 1,
        }
        if step.role is Role.LOCKED:
            how |= {"binds": step.names_set(), "work": self.process.limits.lesson_work}
        try:
            if step.role is Role.SIMULATION and not terms.patient:
                self.has_skipped = True
                self.process.ask(("skip", {"names": step.names_set()}))
                return
            with _taking_nothing_on_trust():
                self._note_cell(step, place, self.process.ask(("locked" if step.role is Role.LOCKED else "cell", how)))
        except Died as died:
            number, line = self.process.statement
            self.fatal[step.source, 0 if (step.source, number) in self.fatal else number] = died
            self.execution.needs_patience |= died.by_clock
            self._repair(f"left out a line that {str(died).partition(',')[0]}: `{step.line(line)}`")
            raise

    def _note_cell(self, step: Step, place: int, report: dict[str, Any]) -> None:
        execution, terms = self.execution, self.terms
        if report["is_out_of_memory"]:  # Its variables may leave none for the tests.
            raise Died("filled the memory")
        self.ran[place] = step
        for name in report["bound"]:
            self.bound_in.setdefault(name, []).append(place)
        for name in map(clean, report["hidden"]):
            execution.hidden[name] = None
            if terms.give_back_all_but is not None and name not in terms.give_back_all_but:
                self._repair(f"gave back a name that other code had taken: {name[:40]}")
        if report["is_unreadable"]:
            self.unreadable.add(step.source)
        if step.role is Role.LOCKED:
            execution.heaviest = max(execution.heaviest, float(report["work_done"]))
        if report["slept"] >= NBGRADER_WAITS:
            self._repair("did not wait for time.sleep()")
        for number, words, stop in report["troubles"]:
            execution.needs_patience |= stop == "LOOP" and step.role is not Role.LOCKED
            if stop in STOPS and step.role is not Role.EXAMPLE:
                self._repair(f"{STOPS[stop]}: `{step.line(number)}`")
            if step.role in (Role.OWN, Role.LOCKED):
                self._note_missing_name(words)
                self.troubles.append((step, step.line(number), clean(words) or "could not be run."))
        if report["has_more_after_trouble"] and step.role in (Role.OWN, Role.LOCKED):
            execution.has_cell_cut_off = True
            if terms.carry_on:
                self._repair(f"carried on past a line that failed: `{step.line(report['troubles'][0][0])}`")

    def _test(self, step: Step) -> None:
        """After a restart it is run again, since a later test may use its variables."""
        if step.name in self.deadly:
            return
        question, execution = self._question(step.name), self.execution
        title = self._title(question)
        restore = self._answers_overtaken() if self.terms.keep_answers else []
        request = {
            "title": title,
            "source": step.source,
            "visible": self.assignment.cells[step.name]["source"],
            "work": self.process.limits.lesson_work,
            "forget": list({self._title(self._question(name)) for name in self.deadly} - {title}),
            "restore": restore,
        }
        try:
            with _taking_nothing_on_trust():
                reply = self.process.ask(("test", request))
                result = Result.from_data(reply["result"])
                result.verdict.by_clock = bool(reply["by_clock"])
                execution.heaviest = max(execution.heaviest, float(reply["work_done"]))
                for repair in reply["repairs"][:MOST_RETRIES]:
                    self._repair(repair)
                is_defined = reply["is_defined"]
        except Died as died:
            self.deadly.append(step.name)
            execution.results.setdefault(step.name, stopped(question, died))
            self._repair(f"started Python again after {step.name}")
            raise
        if not (step.name in execution.results and execution.results[step.name].passed):
            execution.results[step.name] = result if result.passed else self._with_cause(result, question, is_defined)
            execution.tested[step.name] = self.ran[self.bound_in[title][-1]].source if title in self.bound_in else ""
        missing = self._note_missing_name(result.verdict.facts)
        if not result.passed and (missing or not is_defined):
            self.waiting[step] = missing or title

    def _retry_waiting_tests(self) -> None:
        for step, wanted in list(self.waiting.items()):
            if any(self.ran[place].role in (Role.OWN, Role.LOCKED) for place in self.bound_in.get(wanted, [])):
                self.retries.append(step)
                self._test(step)
                if has_passed := self.execution.results[step.name].passed:
                    self._repair(f"ran a test after the cell below it that defines {wanted}: {step.name}")
                if has_passed or self.retries.count(step) == MOST_RETRIES:
                    del self.waiting[step]

    def _answers_overtaken(self) -> list[int]:
        """The answer cells whose function another cell has since replaced."""
        found = []
        for place, step in self.ran.items():
            definers = self.bound_in.get(self.assignment.exercises.get(step.name, ""), [])
            if place in definers[:-1]:
                found.append(place)
                definers.append(place)
                self._repair(f"set aside a later version of the answer: {step.name}")
        return found

    def _note_missing_name(self, words: str) -> str:
        missing = MISSING_NAME.search(words)
        self.execution.needs_patience |= bool(missing) and self.has_skipped
        return missing[1] if missing else ""

    def _with_cause(self, result: Result, question: Question, is_defined: bool) -> Result:
        """A check only sees that a name is missing. Here it is known which cell failed to run."""
        answer = next((step for step in self.ran.values() if question.answer and step.name == question.answer), None)
        if answer and answer.source in self.unreadable and (error := syntax_error(answer.source)):
            verdict = syntax_verdict(question.title, error)
            facts, evidence = clean(verdict.facts), clean(verdict.evidence)
            return Result.failure(question.title, "syntax_error", facts, verdict.advice, evidence)
        missing = MISSING_NAME.search(result.verdict.facts)
        for step, line, words in self.troubles:
            if step.role is Role.LOCKED or (
                missing[1] in step.source if missing else step is answer and not is_defined
            ):
                result.verdict.note = f"{result.verdict.note} The line `{clean(line)}` {words}".strip()
                break
        return result

    def _question(self, name: str) -> Question:
        return next(question for question in self.assignment.questions if question.name == name)

    def _title(self, question: Question) -> str:
        return self.assignment.exercises.get(question.answer, question.title)

    def _repair(self, words: str) -> None:
        self.execution.repairs[clean(words)[:200]] = None


@contextmanager
def _taking_nothing_on_trust() -> Iterator[None]:
    """A reply comes from a process that has run a student's code."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise Died("disturbed the program that was testing it") from None

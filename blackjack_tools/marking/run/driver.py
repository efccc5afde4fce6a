"""Sends a notebook's cells and tests to one process in turn, and notes what it sees."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from blackjack_helpers.checks.diagnosis.not_ready import syntax_verdict
from blackjack_tools.marking.assignment import Assignment, Question
from blackjack_tools.marking.confine.folder import insist_on_room
from blackjack_tools.marking.limits import MAX_FILE_MB, PATIENT_WORK, Crash
from blackjack_tools.marking.result import Result, Trouble, clean
from blackjack_tools.marking.run.outcome import CrashedLines, Leniency, Outcome, crashed
from blackjack_tools.marking.run.steps import Role, Step
from blackjack_tools.marking.source import syntax_error

if TYPE_CHECKING:  # A browser cannot import it.
    from blackjack_tools.marking.confine.process import Process

MOST_RETRIES = 5  # of a test that waits for a name
MOST_REPAIRS = 5  # named for one test
NBGRADER_WAITS = 30  # seconds, for one cell
STOPS = {"LOOP": "cut short a long-running line", "PRINTING": "cut short a flood of output", "EXIT": "ignored exit()"}


@dataclass
class Driver:
    """Drives one process, for as much of a pass as that process lives through."""

    process: "Process"
    assignment: Assignment
    leniency: Leniency
    outcome: Outcome
    crashed_lines: CrashedLines
    crashed_tests: list[str]
    deadline: float

    ran: dict[int, Step] = field(default_factory=dict)
    bound_in: dict[str, list[int]] = field(default_factory=dict)
    """By name, the cells that have set it."""
    troubles: list[tuple[Step, str, str]] = field(default_factory=list)
    unreadable: set[str] = field(default_factory=set)
    waiting: dict[Step, str] = field(default_factory=dict)
    """The tests that failed for want of a name, which a cell below may yet define."""
    retries: list[Step] = field(default_factory=list)
    has_skipped: bool = False

    def run(self, steps: Sequence[Step]) -> bool:
        """Returns whether it reached the end. Cells below the last test run only while a test waits for them."""
        last_test = max((place for place, step in enumerate(steps) if step.role is Role.TEST), default=-1)
        try:
            for place, step in enumerate(steps):
                if place > last_test and not self.waiting:
                    break
                if time.monotonic() > self.deadline:
                    return False
                started = time.monotonic()
                if step.role is Role.TEST:
                    self._test(step)
                else:
                    self._cell(step, place)
                self.outcome.slowest = max(self.outcome.slowest, time.monotonic() - started)
                if step.role in (Role.OWN, Role.LOCKED):
                    self._retry_waiting_tests()
        except Crash:
            return False
        return True

    def run_without_tests(self, steps: Sequence[Step]) -> None:
        """Runs the other cells above the last test. Raises Crash."""
        last_test = max((place for place, step in enumerate(steps) if step.role is Role.TEST), default=0)
        for place, step in enumerate(steps[:last_test]):
            if step.role is not Role.TEST:
                self._cell(step, place)

    def _cell(self, step: Step, place: int) -> None:
        leniency = self.leniency
        if step.role is Role.DRAWING or (step.source, 0) in self.crashed_lines:
            return
        left_out = [number for source, number in self.crashed_lines if source == step.source]
        how: dict[str, Any] = {
            "source": step.source,
            "keep_as": place if step.name else None,
            "gives_names_back": leniency.gives_names_back,
            "carry_on": leniency.carries_on,
            "left_out": left_out,
            "is_example": step.role is Role.EXAMPLE,
            "work": PATIENT_WORK if leniency.is_patient else 1,
        }
        if step.role is Role.LOCKED:
            how |= {"binds": step.names_set(), "work": self.process.limits.lesson_work}
        try:
            if step.role is Role.SIMULATION and not leniency.is_patient:
                self.has_skipped = True
                self.process.ask(("skip", {"names": step.names_set()}))
                return
            with _taking_nothing_on_trust():
                self._note_cell(step, place, self._ask("locked" if step.role is Role.LOCKED else "cell", how))
        except Crash as crash:
            self._doubt(crash, step)
            number, line = self.process.statement
            self.crashed_lines[step.source, 0 if (step.source, number) in self.crashed_lines else number] = crash
            self.outcome.needs_patience |= crash.by_clock
            self._repair(f"left out a line that {str(crash).partition(',')[0]}: `{step.line(line)}`")
            raise

    def _note_cell(self, step: Step, place: int, report: dict[str, Any]) -> None:
        outcome, leniency = self.outcome, self.leniency
        if report["is_out_of_memory"]:  # Its variables may leave none for the tests.
            raise Crash("filled the memory")
        self.ran[place] = step
        for name in report["bound"]:
            self.bound_in.setdefault(name, []).append(place)
        for name in map(clean, report["hidden"]):
            outcome.has_hidden_function = True
            if leniency.gives_names_back:
                self._repair(f"gave back a name that other code had taken: {name[:40]}")
        if report["is_unreadable"]:
            self.unreadable.add(step.source)
        if step.role is Role.LOCKED:
            outcome.heaviest = max(outcome.heaviest, float(report["work_done"]))
        if report["slept"] >= NBGRADER_WAITS:
            self._repair("did not wait for time.sleep()")
        troubles = [Trouble(*each) for each in report["troubles"]]
        if troubles and step.role is not Role.EXAMPLE:
            self._rule_out_a_full_disk()
        for trouble in troubles:
            outcome.needs_patience |= trouble.stop == "LOOP" and step.role is not Role.LOCKED
            if trouble.stop in STOPS and step.role is not Role.EXAMPLE and not step.simulates_on(trouble.line):
                self._repair(f"{STOPS[trouble.stop]}: `{step.line(trouble.line)}`")
            if step.role in (Role.OWN, Role.LOCKED):
                outcome.needs_patience |= bool(trouble.missing_name) and self.has_skipped
                self.troubles.append((step, step.line(trouble.line), clean(trouble.ending) or "could not be run."))
        if report["has_more_after_trouble"] and step.role in (Role.OWN, Role.LOCKED):
            outcome.has_cell_cut_off = True
            if leniency.carries_on:
                self._repair(f"carried on past a line that failed: `{step.line(troubles[0].line)}`")

    def _test(self, step: Step) -> None:
        """Runs a test. After a crash it is run again, since a later test may use its variables."""
        if step.name in self.crashed_tests:
            return
        question, outcome = self._question(step.name), self.outcome
        title = self._title(question)
        restore = self._answers_overtaken() if self.leniency.keeps_answers else []
        request = {
            "title": title,
            "source": step.source,
            "visible": self.assignment.cells[step.name]["source"],
            "work": self.process.limits.lesson_work,
            "forget": list({self._title(self._question(name)) for name in self.crashed_tests} - {title}),
            "restore": restore,
        }
        try:
            with _taking_nothing_on_trust():
                reply = self._ask("test", request, step.name)
                result = Result.from_data(reply["result"])
                missing = result.verdict.missing_name = clean(reply["missing_name"])
                outcome.heaviest = max(outcome.heaviest, float(reply["work_done"]))
                for repair in reply["repairs"][:MOST_REPAIRS]:
                    self._repair(repair)
                is_defined = reply["is_defined"]
        except Crash as crash:
            self._doubt(crash, step)
            self.crashed_tests.append(step.name)
            outcome.results.setdefault(step.name, crashed(question, crash))
            self._repair(f"started Python again after {step.name}")
            raise
        if not result.passed:
            self._rule_out_a_full_disk()
        if not (step.name in outcome.results and outcome.results[step.name].passed):
            outcome.results[step.name] = result if result.passed else self._with_cause(result, question, is_defined)
            outcome.tested[step.name] = self.ran[self.bound_in[title][-1]].source if title in self.bound_in else ""
        outcome.needs_patience |= bool(missing) and self.has_skipped
        if not result.passed and (missing or not is_defined):
            self.waiting[step] = missing or title

    def _ask(self, kind: str, request: dict[str, Any], test: str = "") -> Any:
        try:
            return self.process.ask((kind, request))
        finally:
            for act in map(clean, self.process.refusals):
                if act not in (known := self.outcome.refusals.setdefault(test, [])):
                    known.append(act)

    def _doubt(self, crash: Crash, step: Step) -> None:
        """Starts again, blaming nothing, at a cell's first unexplained crash. The system may have ended Python."""
        if crash.is_unexplained and step.source not in self.outcome.crashed_once:
            self.outcome.crashed_once.add(step.source)
            raise crash

    def _rule_out_a_full_disk(self) -> None:
        if self.process.has_written() < MAX_FILE_MB << 20:  # Or the notebook may have filled it.
            insist_on_room()

    def _retry_waiting_tests(self) -> None:
        for step, wanted in list(self.waiting.items()):
            if any(self.ran[place].role in (Role.OWN, Role.LOCKED) for place in self.bound_in.get(wanted, [])):
                self.retries.append(step)
                self._test(step)
                if has_passed := self.outcome.results[step.name].passed:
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

    def _with_cause(self, result: Result, question: Question, is_defined: bool) -> Result:
        """Adds the cell or line that failed to run. A check only sees that a name is missing."""
        answer = next((step for step in self.ran.values() if question.answer and step.name == question.answer), None)
        if answer and answer.source in self.unreadable and (error := syntax_error(answer.source)):
            verdict = syntax_verdict(question.title, error)
            facts, evidence = clean(verdict.facts), clean(verdict.evidence)
            return Result.failure(question.title, "syntax_error", facts, verdict.advice, evidence)
        missing = result.verdict.missing_name
        for step, line, words in self.troubles:
            if step.role is Role.LOCKED or (missing in step.source if missing else step is answer and not is_defined):
                result.verdict.note = f"{result.verdict.note} The line `{clean(line)}` {words}".strip()
                break
        return result

    def _question(self, name: str) -> Question:
        return next(question for question in self.assignment.questions if question.name == name)

    def _title(self, question: Question) -> str:
        return self.assignment.exercises.get(question.answer, question.title)

    def _repair(self, words: str) -> None:
        if time.monotonic() < self.deadline:  # What the deadline stopped is not run again, so it was not repaired.
            self.outcome.repairs[clean(words)[:200]] = None


@contextmanager
def _taking_nothing_on_trust() -> Iterator[None]:
    """Treats a malformed reply as a crash, since it comes from a process that has run a student's code."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise Crash("disturbed the program that was testing it") from None

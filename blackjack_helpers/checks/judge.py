"""Decides whether an exercise is right, with working stand-ins for the earlier ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from blackjack_helpers.checks.call import FailedCall, Functions, Student
from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.diagnosis import other_exercise
from blackjack_helpers.checks.diagnosis.choose import diagnose
from blackjack_helpers.checks.diagnosis.experiment import Experiment
from blackjack_helpers.checks.diagnosis.not_ready import not_started, unreadable_cell, unusable
from blackjack_helpers.checks.exercise import Exercise, Function
from blackjack_helpers.checks.stand_ins import stand_ins_for
from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.pictures.values import counted
from blackjack_helpers.runner.scratch import scratch_folder
from blackjack_helpers.runner.state import ONE_AT_A_TIME, Namespace, Snapshot, namespace_of
from blackjack_helpers.runner.watchdog import ALLOWANCE


def judge(exercise: Exercise, caller: Namespace, cases: Sequence[Any] | None = None, find_line: bool = True) -> Verdict:
    """The verdict on the function of that name. The caller's variables end as they began."""
    unreadable = unreadable_cell(exercise, caller)
    if verdict := unusable(exercise, caller):
        return unreadable or verdict
    cases = exercise.every_case if cases is None else cases
    with _trial(exercise, caller) as trial:
        call = trial.run(cases)
        if call is None:
            facts = f"{exercise.name} passed {counted(len(cases), 'case')}."
            doubt = unreadable and f"That may be an earlier version. {unreadable.facts} {unreadable.advice}"
            return Verdict(exercise.name, Status.PASSED, facts, note=doubt or trial.note)
        experiment = Experiment(call, trial.failing_case, trial.stand_ins, trial.calls_before)
        verdict = unreadable or _blaming_another(experiment) or diagnose(experiment, find_line)
        if verdict.status is not Status.FAILING:
            return verdict
        return replace(verdict, note=trial.note, by_clock=call.run.by_clock, missing_name=call.run.missing_name)


def status_of(exercise: Exercise, caller: Namespace) -> Status:
    """Whether the exercise is passed, failing or not started. No cause is looked for."""
    verdict = unusable(exercise, caller)
    if verdict is None:
        with _trial(exercise, caller) as trial:
            call = trial.run(exercise.every_case)
            if call is None:
                return Status.PASSED
            verdict = not_started(call)
    return verdict.status if verdict and not unreadable_cell(exercise, caller) else Status.FAILING


def _blaming_another(experiment: Experiment) -> Verdict | None:
    call = experiment.call
    exercise, snapshot = call.student.exercise, call.student.snapshot
    for other in other_exercise.exercises_relied_on(exercise, snapshot.names):
        has_failed = other.failed_hidden_with is snapshot.names.get(other.name)
        if has_failed or status_of(other, snapshot.namespace) is not Status.PASSED:
            advice = other_exercise.advice_on(other.name, exercise.name)
            return Verdict(exercise.name, Status.FAILING, call.facts, advice, other_exercise.NAME, "", call.changes)
    return None


@contextmanager
def _trial(exercise: Exercise, caller: Namespace) -> Iterator["Trial"]:
    function = caller[exercise.name]
    namespace = namespace_of(function) or caller
    with ONE_AT_A_TIME, scratch_folder(namespace) if exercise.opens_files else nullcontext():
        snapshot = Snapshot(namespace)
        try:
            yield Trial(exercise, function, snapshot)
        finally:
            snapshot.restore()


@dataclass
class Trial:
    """One answer, run on cases. Each pass over them starts from the notebook as it was."""

    exercise: Exercise
    function: Function
    snapshot: Snapshot
    stand_ins: Functions = field(default_factory=dict)
    """For the earlier exercises that are broken."""
    note: str = ""
    """Tells the student which stand-ins were used."""
    failing_case: Any = None
    calls_before: int = 0

    def run(self, cases: Sequence[Any]) -> FailedCall | None:
        """The first failure that is this answer's own, and not that of an earlier exercise which it calls."""
        call = self._first_failure(cases)
        if call is None:
            return None
        may_stand_in = ALLOWANCE.get().stand_ins
        every_stand_in = stand_ins_for(self.exercise, self.function, self.snapshot) if may_stand_in else {}
        self.stand_ins = {name: stand_in for name, stand_in in every_stand_in.items() if self._is_broken(name)}
        if self.stand_ins:
            self.note = _blame(list(self.stand_ins))
            call = self._first_failure(cases)
        if call is None:
            return None
        # An earlier exercise may pass its own check, and still go wrong here.
        if every_stand_in != self.stand_ins and replace(self, stand_ins=every_stand_in)._first_failure(cases) is None:
            self.note = f"Your {' or '.join(every_stand_in)} goes wrong here, so working stand-ins were used."
            return None
        remembered = call.remembered and self._first_failure([self.failing_case]) is None
        self._start_afresh()
        return replace(call, remembered=remembered)

    def _first_failure(self, cases: Sequence[Any]) -> FailedCall | None:
        """The first case that fails. Cases are listed from the simplest up, so it is also the smallest."""
        self._start_afresh()
        student = Student(self.exercise, self.function, self.snapshot)
        for case in cases:
            calls_before = student.calls
            if call := student.failure_on(case):
                self.failing_case, self.calls_before = case, calls_before
                suspect = student.calls > 1 and call.problem != "shared" and self.snapshot.is_disturbed()
                return replace(call, remembered=suspect)
        return None

    def _start_afresh(self) -> None:
        self.snapshot.restore()
        self.snapshot.namespace.update(self.stand_ins)

    def _is_broken(self, name: str) -> bool:
        self.snapshot.restore()
        return name in EXERCISES and status_of(EXERCISES[name], self.snapshot.namespace) is not Status.PASSED


def _blame(names: Sequence[str]) -> str:
    checks = " and ".join(f'`check("{name}")`' for name in names)
    subject = f"Your {' and '.join(names)} {'does' if len(names) == 1 else 'do'} not work yet"
    return f"{subject}, so this check used a working stand-in. To see why, run {checks}."

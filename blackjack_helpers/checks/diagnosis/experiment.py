"""Runs a changed copy of the student's code on the case that failed, so that advice is confirmed before it is given."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace
from types import CodeType, FunctionType
from typing import Any

from blackjack_helpers.checks.call import FailedCall, Functions, Student
from blackjack_helpers.checks.diagnosis.mends import Mend, mended
from blackjack_helpers.runner import Stop
from blackjack_helpers.runner.fence import fenced

LINES_OF_AN_ENDLESS_LOOP = 30_000


@dataclass
class Experiment:
    call: FailedCall
    case: Any
    stand_ins: Functions
    calls_before: int = 0
    """How many calls came before this case, which decides its random seeds."""
    work: int = 0
    """What the changed copies have done so far."""

    def recorded(self) -> FailedCall:
        """The failed call with its record, for which the case runs once more. It has none if that goes differently."""
        call, first = self.call, self.call.student
        has_hung = call.run.stopped in (Stop.LOOP, Stop.PRINTING)
        exercise = replace(first.exercise, max_lines=LINES_OF_AN_ENDLESS_LOOP) if has_hung else first.exercise
        student = Student(exercise, first.function, first.snapshot, self.calls_before, call_to_record=call.number)
        student.learnt = first.learnt
        self.start_afresh()
        again = student.failure_on(self.case)
        self.start_afresh()
        if again and again.number == call.number and (has_hung or again.facts == call.facts):
            record = replace(again.run.record, is_whole=False) if has_hung else again.run.record
            return replace(call, run=replace(call.run, record=record))
        return call

    def failure_with(self, original: Any, changed: FunctionType, more_cases: Sequence[Any] = ()) -> FailedCall | None:
        """Tries `changed` in place of the answer or a helper. Many copies loop for ever, so they get fewer lines."""
        student = self.call.student
        exercise = replace(student.exercise, max_lines=student.exercise.max_lines // 20)
        answer = fenced(changed if original is student.function else student.function, may_open=exercise.opens_files)
        self.start_afresh()
        names = [name for name, value in student.snapshot.names.items() if value is original]
        student.snapshot.namespace.update(dict.fromkeys(names, changed))
        tried = Student(exercise, answer, student.snapshot)
        try:
            return next(filter(None, map(tried.failure_on, [self.case, *more_cases])), None)
        finally:
            self.work += tried.work
            self.start_afresh()

    def start_afresh(self) -> None:
        snapshot = self.call.student.snapshot
        snapshot.restore()
        snapshot.namespace.update(self.stand_ins)


def rebuilt(function: Any, module: ast.Module, mend: Mend | None = None) -> FunctionType | None:
    """The function as this source defines it, if Python accepts that."""
    try:
        changed = mended(module, mend) if mend else module
        compiled = compile(ast.fix_missing_locations(changed), function.__code__.co_filename, "exec")
    except (SyntaxError, ValueError):
        return None
    code = next(each for each in compiled.co_consts if isinstance(each, CodeType) and each.co_name == function.__name__)
    return FunctionType(code, function.__globals__, argdefs=function.__defaults__)

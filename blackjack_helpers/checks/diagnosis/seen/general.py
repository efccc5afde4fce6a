"""Chooses what to tell of a failed call's record."""

from collections.abc import Collection
from contextlib import suppress

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.errors import explain
from blackjack_helpers.checks.diagnosis.seen.crashes import crash
from blackjack_helpers.checks.diagnosis.seen.games import first_wrong_step, wrong_turn
from blackjack_helpers.checks.diagnosis.seen.loops import left_in_the_first_pass, list_shrank, loop_variable_changed
from blackjack_helpers.checks.diagnosis.seen.results import error_caught, wrong_arguments, wrong_part, wrong_result
from blackjack_helpers.checks.diagnosis.seen.story import Story
from blackjack_helpers.checks.diagnosis.seen.strays import not_a_card, unlike_values_compared
from blackjack_helpers.checks.failure import Kind
from blackjack_helpers.runner import Run
from blackjack_helpers.runner.state import Namespace

# Each of these is nearly always a fault, whatever the check went on to find.
HAZARDS = [not_a_card, list_shrank, left_in_the_first_pass, loop_variable_changed, unlike_values_compared]
# A right answer may hold a needless test, so this one silences no other advice.
DOUBTFUL = {None, "unlike_values_compared"}
# An answer's values can be anything, and may raise when they are compared.
ODD_VALUES: tuple[type[Exception], ...] = (Exception,)


def general_cause(call: FailedCall) -> Cause:
    trusted = call.student.exercise.trusted
    if call.kind is Kind.ERROR:
        return cause_of_crash(call.run, trusted, call.student.snapshot.names)
    with suppress(*ODD_VALUES):
        story = Story(call.run, trusted, first_wrong_step(Story(call.run, trusted), call))
        if story.steps and (story.record.is_whole or story.last):
            hazards = (hazard(story) for hazard in HAZARDS)
            return next(filter(None, hazards), None) or _by_kind(story, call) or Cause(None, "")
    return Cause(None, "")


def cause_of_crash(run: Run, trusted: Collection[str], namespace: Namespace) -> Cause:
    with suppress(*ODD_VALUES):
        return crash(Story(run, trusted), namespace)
    return explain(run, namespace) or Cause(None, "")


def _by_kind(story: Story, call: FailedCall) -> Cause | None:
    if call.kind is Kind.RESULT:
        return wrong_result(story, call.came, call.expected)
    if call.kind is Kind.ARGUMENTS:
        return wrong_arguments(story, call)
    if call.kind in (Kind.TURNS, Kind.PRINTED) or (call.kind is Kind.PART and call.turn is not None):
        return wrong_turn(story, call)
    if call.kind is Kind.SAVED and call.turn is None and call.expected is None:
        return error_caught(story)
    return wrong_part(story, call) if call.kind is Kind.PART else None

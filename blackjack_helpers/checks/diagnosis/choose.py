"""Chooses among the sources of causes, and turns a failed call into a verdict: the facts, then what to look at."""

from contextlib import suppress
from typing import Any

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.diagnosis import traps
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.elsewhere import find_variable_from_elsewhere
from blackjack_helpers.checks.diagnosis.errors import explain, overwritten_builtin
from blackjack_helpers.checks.diagnosis.evidence import evidence_of
from blackjack_helpers.checks.diagnosis.experiment import Experiment
from blackjack_helpers.checks.diagnosis.near_miss import find_near_miss
from blackjack_helpers.checks.diagnosis.not_ready import not_started
from blackjack_helpers.checks.diagnosis.old_profiles import advice_on_old_profiles
from blackjack_helpers.checks.diagnosis.slips import find_slip
from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.runner import Run, Stop
from blackjack_helpers.runner.state import Namespace

MOST_CHARACTERS_TO_COPY = 400


def diagnose(experiment: Experiment, find_line: bool = True) -> Verdict:
    """The verdict on a failed call. Only with `find_line` is the slow search for a near miss made."""
    call = experiment.call
    if verdict := not_started(call):
        return verdict
    name, advice = _choose(experiment, find_line) or (None, _something_to_try(call))
    exercise = call.student.exercise.name
    return Verdict(exercise, Status.FAILING, call.facts, advice, name, evidence_of(call), call.changes)


def advice_on(outcome: Run, namespace: Namespace) -> str:
    """Advice on a run that ended badly outside a check, as in `play` and `step`."""
    cause = explain(outcome, namespace)
    return overwritten_builtin(outcome, namespace) or advice_on_old_profiles(outcome) or (cause.advice if cause else "")


def _choose(experiment: Experiment, find_line: bool) -> Cause | None:
    """What an experiment has confirmed comes before what only the symptoms suggest."""
    call = experiment.call
    cause = _by_symptoms(call)
    if cause and cause.name in traps.CERTAIN:
        return cause
    if elsewhere := find_variable_from_elsewhere(experiment):
        return elsewhere

    def removes_the_cause(after: FailedCall) -> bool:
        return cause is None or (_by_symptoms(after) or Cause("", "")).name != cause.name

    if slip := find_slip(experiment, removes_the_cause):
        return Cause(cause.name, slip.advice) if cause else slip
    if not find_line or call.problem == "strategy":  # A mistyped square may be a good idea.
        return cause
    near_miss = find_near_miss(experiment, far_fetched=cause is None)
    if cause and near_miss:
        return Cause(cause.name, f"{cause.advice}\n{near_miss.advice}")
    return cause or near_miss


def _by_symptoms(call: FailedCall) -> Cause | None:
    return _known_mistake(call) or _error(call)


def _known_mistake(call: FailedCall) -> Cause | None:
    if call.run.stopped in (Stop.EXIT, Stop.SLEEP):  # The line itself is the cause, whichever case reached it.
        return None
    for recognise in [*traps.BEFORE_THE_LESSONS, *call.student.exercise.mistakes, *traps.AFTER_THE_LESSONS]:
        with suppress(Exception):  # An answer can return anything. What a mistake cannot read is not that mistake.
            if advice := recognise(call):
                return Cause(recognise.__name__, advice)
    return None


def _error(call: FailedCall) -> Cause | None:
    cause = explain(call.run, call.student.snapshot.names)
    helpers = [name for name in call.run.failed_inside if name in call.student.exercise.uses and name in EXERCISES]
    deck_is_empty = bool(call.after) and not call.after[0]
    if (
        not helpers
        or call.run.stopped in (Stop.EXIT, Stop.SLEEP)
        or call.raised(Exception, "NoneType")
        or deck_is_empty
    ):
        return cause
    advice = (
        f"The error came from inside `{EXERCISES[helpers[0]].signature}`, which works. Print what you pass to it: "
        "is each value of the right kind, and in its place?"
    )
    return Cause(cause.name if cause else "helper_misused", advice)


def _something_to_try(call: FailedCall) -> str:
    name = call.student.exercise.name
    arguments = [name, *map(repr, map(_without_unused_cards, call.before, call.after))]
    if answers := [turn.answer for turn in call.run.turns if turn.answer is not None]:
        arguments.append(f"answers={answers!r}")
    walk = f"step({', '.join(arguments)})"
    if len(walk) > MOST_CHARACTERS_TO_COPY or _opens_files(call):
        or_hint = f', or try `hint("{name}")`' if call.student.exercise.hints else ""
        return f"Print your variables inside the function to see where they go wrong{or_hint}."
    return f"To watch it line by line, run `{walk}` in a new cell."


def _without_unused_cards(before: Any, after: Any) -> Any:
    """The argument, with a full deck cut down to the cards that were dealt and a few more."""
    if isinstance(before, list) and len(before) == 52 and 40 <= len(after) < 52:
        return before[len(after) - 4 :]
    return before


def _opens_files(call: FailedCall) -> bool:
    """Whether the exercise opens files. Outside a check, they would be the student's real ones."""
    exercise = call.student.exercise
    return "path" in exercise.parameters or "save_profiles" in exercise.uses

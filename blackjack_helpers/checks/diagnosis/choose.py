"""Chooses among the sources of causes, and turns a failed call into a verdict: the facts, the cause, what was seen."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.checks.diagnosis import traps
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.elsewhere import find_variable_from_elsewhere
from blackjack_helpers.checks.diagnosis.evidence import dialogue_of
from blackjack_helpers.checks.diagnosis.experiment import Experiment
from blackjack_helpers.checks.diagnosis.near_miss import find_near_miss
from blackjack_helpers.checks.diagnosis.not_ready import not_started
from blackjack_helpers.checks.diagnosis.seen.general import DOUBTFUL, general_cause
from blackjack_helpers.checks.diagnosis.slips import find_slip
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.failure import Kind
from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.runner import Stop
from blackjack_helpers.runner.origin import PACKAGES

MOST_CHARACTERS_TO_COPY = 160


def diagnose(experiment: Experiment, find_line: bool = True) -> Verdict:
    """The verdict on a failed call. Only with `find_line` is the slow search for a near miss made."""
    call = experiment.call
    if verdict := not_started(call):
        return verdict
    cause = _first_to_speak(traps.CERTAIN, call) or find_variable_from_elsewhere(experiment) or find_slip(experiment)
    cause = cause or _from_the_record(experiment, find_line)
    advice = "\n".join(filter(None, [cause.text, "" if cause.name else _something_to_try(call)]))
    exercise, place = call.student.exercise, call.run.place
    while place and place.caller and place.function in exercise.trusted:
        place = place.caller
    evidence = "\n".join([*dialogue_of(call), *([str(place)] if place and not cause.seen else [])])
    return Verdict(exercise.name, Status.FAILING, call.facts, advice, cause.name, evidence, call.changes)


def _from_the_record(experiment: Experiment, find_line: bool) -> Cause:
    """A cause that was seen silences our known mistakes, which go by symptoms. An instructor's own always speak."""
    call = experiment.recorded()
    general = general_cause(call)
    is_explained = general.name not in DOUBTFUL and call.kind is not Kind.ERROR
    mistakes = [each for each in call.student.exercise.mistakes if not (is_explained and _is_ours(each))]
    is_the_line_itself = call.run.stopped in (Stop.EXIT, Stop.SLEEP)
    known = None if is_the_line_itself else _first_to_speak([*traps.IN_ANY_EXERCISE, *mistakes], call)
    cause = known._replace(seen=general.seen) if known else general
    near_miss = find_near_miss(experiment) if find_line and not is_explained else None
    return Cause(cause.name or near_miss.name, cause.text, near_miss.advice) if near_miss else cause


def _is_ours(function: object) -> bool:
    return str(getattr(function, "__module__", "")).startswith(PACKAGES)


def _first_to_speak(mistakes: Iterable[Function], call: FailedCall) -> Cause | None:
    for recognise in mistakes:
        with suppress(Exception):  # An answer can return anything. What a mistake cannot read is not that mistake.
            if advice := recognise(call):
                return Cause(recognise.__name__, advice)
    return None


def _something_to_try(call: FailedCall) -> str:
    exercise = call.student.exercise
    arguments = [exercise.name, *map(repr, map(_without_unused_cards, call.before, call.after))]
    if call.run.answers:
        arguments.append(f"answers={call.run.answers!r}")
    walk = f"step({', '.join(arguments)})"
    # Outside a check, a file would be the student's real one, and `create_deck` would deal another game.
    is_the_same_call = "path" not in exercise.parameters and not call.given
    if (
        is_the_same_call
        and "random.seed" not in call.circumstances
        and len(walk) <= MOST_CHARACTERS_TO_COPY
        and _is_imported("step", call)
    ):
        return f"To watch it line by line, run `{walk}` in a new cell."
    has_hints = exercise.hints and _is_imported("hint", call)
    return f'For a hint, run `hint("{exercise.name}")` in a new cell.' if has_hints else ""


def _is_imported(tool: str, call: FailedCall) -> bool:
    return _is_ours(call.student.snapshot.names.get(tool))


def _without_unused_cards(before: Any, after: Any) -> Any:
    """The argument, with a full deck cut down to the cards that were dealt and a few more."""
    if isinstance(before, list) and len(before) == 52 and 40 <= len(after) < 52:
        return before[len(after) - 4 :]
    return before

"""An answer that calls another exercise of the lesson, which is broken and has no stand-in."""

from collections.abc import Iterator

from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.diagnosis.source import names_reached
from blackjack_helpers.checks.exercise import Exercise
from blackjack_helpers.runner.state import Namespace

NAME = "other_exercise_broken"


def exercises_relied_on(exercise: Exercise, names: Namespace) -> Iterator[Exercise]:
    """Two that call each other are left out, as neither could be mended first."""
    for name in sorted(names_reached(names.get(exercise.name), names) - exercise.trusted - {exercise.name}):
        is_an_exercise = name in EXERCISES.data and EXERCISES[name].lesson == exercise.lesson
        if is_an_exercise and exercise.name not in names_reached(names.get(name), names):
            yield EXERCISES[name]


def advice_on(broken: str, exercise: str) -> str:
    return (
        f"It relies on your {broken}, which does not work yet, so {exercise} itself may be right. "
        f'Mend {broken} first: run `check("{broken}")`.'
    )

"""quiz: questions on the student's own code."""

import sys
from collections.abc import Iterable
from random import Random
from typing import TYPE_CHECKING, Any

from blackjack_helpers.checks.catalogue import EXERCISES, exercise_called
from blackjack_helpers.checks.diagnosis.source import source_of
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.own.saved import declare_saved_exercises
from blackjack_helpers.checks.verbs import unknown
from blackjack_helpers.display import Misuse, for_nobody, present
from blackjack_helpers.pictures.panel import panel
from blackjack_helpers.pictures.values import brief, call_text
from blackjack_helpers.runner import ending
from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.state import Namespace

if TYPE_CHECKING:
    from blackjack_helpers.checks.questions.inputs import Input

NO_BUTTONS = "The quiz needs a box to type in. If none shows here, run this cell again in JupyterLab."


def quiz(name: str | Function, /, *arguments: Any, answers: Iterable[str] = ()) -> None:
    """Ask about your own function, for example `quiz("deal_card")`. It earns no marks.

    To choose the input yourself, add the arguments, and `answers=` as for `step`.
    """
    namespace = sys._getframe(1).f_globals
    function = _function(name, namespace)
    if for_nobody():
        return
    from blackjack_helpers.checks.questions.inputs import Input, inputs_for
    from blackjack_helpers.widgets.quiz_box import QuizBox

    declare_saved_exercises(namespace)
    exercise = exercise_called(function.__name__)
    if arguments or answers:
        inputs = [_insist_that_it_runs(function, Input(arguments, tuple(answers)))]
    elif not (inputs := inputs_for(function, exercise, Random())):
        name = function.__name__
        advice = f'To see why, run check("{name}").' if exercise else f'Give it arguments: quiz("{name}", ...)'
        raise Misuse(f"{name} did not run to its end on any input that was tried. {advice}")
    present(NO_BUTTONS, panel(f"<p>{NO_BUTTONS}</p>"), QuizBox(function, inputs))


def _function(name: object, namespace: Namespace) -> Function:
    if not (isinstance(name, str) or callable(name)):
        raise Misuse(f"quiz needs your function's name in quotes, with no brackets after it, but got {brief(name)}.")
    if isinstance(name, str) and name not in namespace:
        if name in EXERCISES or not (theirs := [key for key, value in namespace.items() if is_students(value)]):
            raise Misuse(f"There is no function called {name[:60]} yet. Write it, and run its cell.")
        raise unknown(name, theirs, "function")
    function: Function = namespace[name] if isinstance(name, str) else name
    if not is_students(function) or not source_of(function).lines:
        raise Misuse(f"quiz asks about a function that you wrote, and {getattr(name, '__name__', name)} is not one.")
    return function


def _insist_that_it_runs(function: Function, given: "Input") -> "Input":
    if not (outcome := given.tried(function).run).returned:
        raise Misuse(
            f"{call_text(function.__name__, given.arguments)} {ending(outcome)} A quiz needs a call that works."
        )
    return given

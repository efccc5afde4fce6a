"""What the author of a lesson writes with. docs/exercises.md has an example."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from textwrap import dedent
from typing import Any

from blackjack_helpers.checks.catalogue import EXERCISES, PREDICTIONS, exercises_of, load_lessons
from blackjack_helpers.checks.exercise import GENERATED_CASES, Exercise, Function, Prediction
from blackjack_helpers.checks.failure import Kind
from blackjack_helpers.checks.mistake import Mistake

__all__ = [
    "EXERCISES",
    "PREDICTIONS",
    "Exercise",
    "Function",
    "Kind",
    "Lesson",
    "Mistake",
    "Prediction",
    "exercises_of",
    "load_lessons",
]


@dataclass
class Lesson:
    name: str
    opens_files: bool = False
    """Whether answers may open files. They are then checked in a scratch folder."""
    tools: Sequence[str] = ()
    """The names of working functions that the notebook hands out. Advice never points inside one."""

    def exercise(
        self,
        *parameters: str,
        cases: Sequence[Any],
        hints: Sequence[str],
        uses: Mapping[str, Function] | None = None,
        mistakes: Sequence[Function] = (),
        generate: Callable[[Random], Any] | None = None,
        generated: int = GENERATED_CASES,
    ) -> Callable[[Function], Exercise]:
        """Declare the exercise that the decorated rule is named after. `mistakes` are those it shares with others."""

        def declare(rule: Function) -> Exercise:
            exercise = Exercise(rule.__name__, self.name, parameters, rule, cases, hints, uses or {})
            exercise.mistakes += mistakes
            exercise.opens_files, exercise.tools = self.opens_files, self.tools
            exercise.generate, exercise.generated = generate, generated
            EXERCISES[exercise.name] = exercise
            return exercise

        return declare

    def prediction(self, name: str, code: str, choices: Mapping[str, str]) -> None:
        PREDICTIONS[name] = Prediction(dedent(code).strip(), choices)

"""What a lesson's file in `lessons/` declares: exercises, their known mistakes, and predictions."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import dedent
from typing import TYPE_CHECKING, Any

from blackjack_helpers.checks import lessons
from blackjack_helpers.runner.watchdog import MAX_LINES

if TYPE_CHECKING:
    from blackjack_helpers.checks.call import Call

Function = Callable[..., Any]
Mistake = Callable[["Call"], str | None]


@dataclass
class Exercise:
    name: str
    lesson: str
    parameters: Sequence[str]
    rule: Function
    """Called with the student's function and one case. It says what should happen, through `Call.should...`."""
    cases: Sequence[Any]
    """From the simplest up. A case is a tuple of the rule's arguments, or a lone argument."""
    hints: Sequence[str]
    uses: Mapping[str, Function]
    """The earlier exercises that an answer may call, each with a working stand-in."""
    max_lines: int = MAX_LINES
    mistakes: list[Mistake] = field(default_factory=list)
    opens_files: bool = False
    may_import: Sequence[Function] = ()
    """Lent functions that this lesson does not import. An answer may import them itself, but gets no stand-in."""

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    def mistake(self, recognise: Mistake) -> Mistake:
        """Add a function that looks at a failed call and returns words for the student, or None. The first wins."""
        self.mistakes.append(recognise)
        return recognise


@dataclass
class Prediction:
    code: str
    choices: Mapping[str, str]
    """What the code might print, each with its explanation. Running the code decides which is right."""


EXERCISES: dict[str, Exercise] = {}
PREDICTIONS: dict[str, Prediction] = {}


@dataclass
class Lesson:
    name: str
    opens_files: bool = False
    """Whether answers may open files. They are then checked in a scratch folder."""

    def exercise(
        self,
        *parameters: str,
        cases: Sequence[Any],
        hints: Sequence[str],
        uses: Mapping[str, Function] | None = None,
        mistakes: Sequence[Mistake] = (),
    ) -> Callable[[Function], Exercise]:
        """Declare the exercise that the decorated rule is named after. `mistakes` are those it shares with others."""

        def declare(rule: Function) -> Exercise:
            exercise = Exercise(rule.__name__, self.name, parameters, rule, cases, hints, uses or {})
            exercise.mistakes += mistakes
            exercise.opens_files = self.opens_files
            EXERCISES[exercise.name] = exercise
            return exercise

        return declare

    def prediction(self, name: str, code: str, choices: Mapping[str, str]) -> None:
        PREDICTIONS[name] = Prediction(dedent(code).strip(), choices)


def load_lessons() -> None:
    for module in pkgutil.iter_modules(lessons.__path__):
        importlib.import_module(f"{lessons.__name__}.{module.name}")


def exercises_of(lesson: str) -> Iterator[Exercise]:
    return (exercise for exercise in EXERCISES.values() if exercise.lesson == lesson)

"""Every exercise and prediction by name. A lesson's notes are loaded when one of its names is first asked for."""

import importlib
import pkgutil
from collections import UserDict
from collections.abc import Iterator, Mapping
from typing import TypeVar

from blackjack_helpers.checks import lessons
from blackjack_helpers.checks.exercise import Exercise, Prediction

T = TypeVar("T")
MODULES = [module.name for module in pkgutil.iter_modules(lessons.__path__)]
PRESENT = {lesson: notes for lesson, notes in lessons.CONTENTS.items() if notes.module in MODULES}
"""A kit or a site lacks the notes of lessons that are not out yet."""


class Catalogue(UserDict[str, T]):
    def __init__(self, lesson_of: Mapping[str, str]) -> None:
        super().__init__()
        self.lesson_of = lesson_of

    def __missing__(self, name: str) -> T:
        load_lesson(self.lesson_of.get(name))
        return self.data[name]

    def __setitem__(self, name: str, entry: T) -> None:
        if name in self.lesson_of:  # Or ours, loaded later, would take the place of an instructor's own.
            load_lesson(self.lesson_of[name])
        self.data[name] = entry

    def __contains__(self, name: object) -> bool:
        return name in self.data or name in self.lesson_of

    def __iter__(self) -> Iterator[str]:
        load_lessons()
        return iter(dict.fromkeys([*self.lesson_of, *self.data]))

    def __len__(self) -> int:
        return sum(1 for _ in self)


EXERCISES = Catalogue[Exercise]({name: lesson for lesson, notes in PRESENT.items() for name in notes.exercises.split()})
PREDICTIONS = Catalogue[Prediction](
    {name: lesson for lesson, notes in PRESENT.items() for name in notes.predictions.split()}
)


def load_lesson(lesson: str | None) -> None:
    """One that is not in the table of contents may be in any file."""
    if lesson in PRESENT:
        importlib.import_module(f"{lessons.__name__}.{PRESENT[lesson].module}")
    else:
        load_lessons()


def load_lessons() -> None:
    for module in MODULES:
        importlib.import_module(f"{lessons.__name__}.{module}")


def exercise_called(name: str) -> Exercise | None:
    return EXERCISES[name] if name in EXERCISES else None  # noqa: SIM401, as `get` would load every lesson


def exercises_of(lesson: str) -> Iterator[Exercise]:
    load_lesson(lesson)
    return (EXERCISES[name] for name, its_lesson in lessons_by_exercise().items() if its_lesson == lesson)


def lessons_by_exercise() -> dict[str, str]:
    """Each exercise's lesson, with no notes loaded to find out."""
    return {**EXERCISES.lesson_of, **{name: exercise.lesson for name, exercise in EXERCISES.data.items()}}

"""Remembers the functions that do the checking, so that a replaced one is noticed and put back."""

import ast
import builtins
import sys
from operator import is_
from types import FunctionType

from blackjack_helpers.checks.lesson import EXERCISES
from blackjack_helpers.runner.origin import PACKAGES


class Seal:
    """A note of every function of ours that is loaded when it is made."""

    def __init__(self) -> None:
        self.modules = {name: module for name, module in sys.modules.items() if name.startswith(PACKAGES)}
        classes = {
            value
            for module in self.modules.values()
            for value in vars(module).values()
            if isinstance(value, type) and value.__module__ == module.__name__
        }
        homes = (*self.modules.values(), *classes, builtins, ast)
        self.parts = [(home, {name: it for name, it in vars(home).items() if callable(it)}) for home in homes]
        self.functions = list({it for _, parts in self.parts for it in parts.values() if isinstance(it, FunctionType)})
        self.codes = [function.__code__ for function in self.functions]
        self.parts += [(exercise, dict(vars(exercise))) for exercise in EXERCISES.data.values()]
        self.exercises = dict(EXERCISES.data)

    def is_outdated(self) -> bool:
        """Whether something has changed, as after a locked cell in which an instructor declares an exercise."""
        return self.exercises != EXERCISES.data or bool(self._replaced())

    def mend(self) -> bool:
        """Puts back whatever was replaced, and returns whether anything was."""
        replaced = self._replaced()
        for home, name, value in replaced:
            setattr(home, name, value)
        EXERCISES.data.update(self.exercises)
        sys.modules.update(self.modules)
        return bool(replaced)

    def _replaced(self) -> list[tuple[object, str, object]]:
        found: list[tuple[object, str, object]] = [
            (function, "__code__", code)
            for function, code in zip(self.functions, self.codes, strict=True)
            if function.__code__ is not code
        ]
        for home, parts in self.parts:
            now = vars(home).get
            if not all(map(is_, map(now, parts), parts.values())):  # Thousands are looked at for each test.
                found += [(home, name, part) for name, part in parts.items() if now(name) is not part]
        return found

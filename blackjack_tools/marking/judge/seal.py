"""Remembers the functions that do the checking, so that a replaced one is noticed and put back."""

import ast
import builtins
import sys
from itertools import chain
from operator import attrgetter, is_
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
        self.parts = [(home, name, it) for home in homes for name, it in vars(home).items() if callable(it)]
        self.functions = list({part for *_, part in self.parts if isinstance(part, FunctionType)})
        self.codes = [function.__code__ for function in self.functions]
        self.parts += [(each, name, it) for each in EXERCISES.data.values() for name, it in vars(each).items()]
        self.homes = [vars(home).values() for home in (*homes, *EXERCISES.data.values())]
        self.contents = list(chain.from_iterable(self.homes))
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
        """What has been replaced. Thousands of parts are looked at for each test, so a quick look comes first."""
        has_same_codes = all(map(is_, map(attrgetter("__code__"), self.functions), self.codes))
        has_same_size = sum(map(len, self.homes)) == len(self.contents)
        if has_same_codes and has_same_size and all(map(is_, chain.from_iterable(self.homes), self.contents)):
            return []
        found: list[tuple[object, str, object]] = [
            (function, "__code__", code)
            for function, code in zip(self.functions, self.codes, strict=True)
            if function.__code__ is not code
        ]
        found += [(home, name, value) for home, name, value in self.parts if vars(home).get(name) is not value]
        if not found:
            self.contents = list(chain.from_iterable(self.homes))
        return found

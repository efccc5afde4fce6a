"""Remembers a notebook's variables, so that running a student's function leaves no trace."""

import inspect
import operator
import random
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from types import FunctionType
from typing import Any, Self

from blackjack_helpers.runner.origin import is_students

Namespace = dict[str, Any]

MAX_OBJECTS = 20_000
MAX_ITEMS_SEARCHED = 1_000
IPYTHON_HISTORY = {"In", "Out", "_", "__", "___", "_ih", "_oh", "_dh"}

# Held by whoever changes, for a while, what all threads share. Its holder must never wait for a person.
ONE_AT_A_TIME = threading.RLock()


def namespace_of(function: Callable[..., Any]) -> Namespace:
    """The notebook or file that a student's function belongs to."""
    inner: Any = inspect.unwrap(getattr(function, "func", function))
    return inner.__globals__ if is_students(inner) else {}


@contextmanager
def swapped(swaps: Sequence[tuple[Namespace, str, Any]]) -> Iterator[None]:
    """Give each of these names, in its own home, a new value for a while."""
    with ONE_AT_A_TIME:
        originals = [(home, name, home[name]) for home, name, _ in swaps if name in home]
        try:
            for home, name, new in swaps:
                home[name] = new
            yield
        finally:
            for home, name, old in originals:
                home[name] = old


class Snapshot:
    """The names, the contents of the lists, dicts and sets behind them, and the random state."""

    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace
        with ONE_AT_A_TIME:
            self._remember(namespace)

    def _remember(self, namespace: Namespace) -> None:
        self.names = dict(namespace)
        self.contents: dict[int, tuple[Any, Any]] = {}
        self.generators: list[tuple[Any, Any]] = [(random, random.getstate())]
        seen = {id(namespace)}
        waiting = [value for name, value in namespace.items() if name not in IPYTHON_HISTORY and name[:2] != "__"]
        while waiting and len(seen) < MAX_OBJECTS:
            value = waiting.pop()
            if isinstance(value, str | int | float) or id(value) in seen:
                continue
            seen.add(id(value))
            if isinstance(value, list | dict | set):
                self.contents[id(value)] = (value, value.copy())
            elif type(value) is random.Random:
                self.generators.append((value, value.getstate()))
            waiting.extend(islice(self._parts(value), MAX_ITEMS_SEARCHED))

    def _parts(self, value: Any) -> Iterable[Any]:
        if isinstance(value, list | tuple):
            return value
        if isinstance(value, dict):
            return value.values()
        if isinstance(value, FunctionType):
            return [value.__defaults__, value.__kwdefaults__, vars(value)] if is_students(value) else []
        if isinstance(value, type):
            return vars(value).values() if value.__module__ == self.namespace.get("__name__") else []
        if type(value).__module__ == self.namespace.get("__name__"):
            return [getattr(value, "__dict__", None)]
        return []

    def changed_in_place(self) -> list[str]:
        """The names of the lists whose items are not what they were."""
        kept = {name: self.contents.get(id(value)) for name, value in self.names.items() if isinstance(value, list)}
        return [name for name, pair in kept.items() if pair and differs(*pair)]

    def is_disturbed(self) -> bool:
        """Whether any variable was given a new value, or any list, dict or set was changed."""
        rebound = (self.namespace.get(name) is not old for name, old in self.names.items() if not callable(old))
        return any(rebound) or any(differs(*pair) for pair in self.contents.values())

    def restore(self) -> None:
        for name in self.namespace.keys() - self.names.keys():
            del self.namespace[name]
        self.namespace.update(self.names)
        for container, contents in self.contents.values():
            if differs(container, contents):
                container.clear()
                (container.extend if isinstance(container, list) else container.update)(contents)
        for generator, state in self.generators:
            generator.setstate(state)

    def __enter__(self) -> Self:
        with ExitStack() as undo:
            undo.enter_context(ONE_AT_A_TIME)
            self._remember(self.namespace)  # Another thread may have had its turn since.
            undo.callback(self.restore)
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()


def differs(now: Any, before: Any) -> bool:
    """Whether a list, dict or set holds other things than its shallow copy."""
    if isinstance(now, set):
        return bool(now != before)
    if len(now) != len(before) or any(map(operator.is_not, now, before)):
        return True
    return isinstance(now, dict) and any(map(operator.is_not, now.values(), before.values()))

"""The variables of a student's running code, copied at one moment."""

import dis
import inspect
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

from blackjack_helpers.runner.state import Namespace

# A value past one of these limits is not copied, so it is seen as the run left it.
MOST_ITEMS = 1_000
MOST_COPIES = 200
ITEMS_PER_FRAME = 20  # about as slow to copy
MOST_PARTS = 8  # of a list or dictionary whose parts get names of their own
PLAIN = {str, int, float, bool, type(None)}


class Scope(NamedTuple):
    function: str
    """Empty for the notebook's variables."""
    variables: Namespace


class Copy(NamedTuple):
    real: Any
    value: Any
    items: Any
    """The real things that it held."""


class Scene:
    """Two names for one list still share one copy."""

    def __init__(self, frames: Sequence[FrameType] = (), used: Sequence[str] = (), given: Sequence[Any] = ()) -> None:
        """`frames` run from the outermost in. `used` names more of the notebook's variables than these frames do."""
        self.copies: dict[int, Copy] = {}
        self.size = ITEMS_PER_FRAME * len(frames)
        """Roughly how many items were copied."""
        notebook = frames[0].f_globals if frames else {}
        self.module = notebook.get("__name__")
        names = [*used, *(name for frame in frames for name in globals_in(frame.f_code))]
        scopes = [("", {name: notebook[name] for name in names if name in notebook and is_data(notebook[name])})]
        scopes += [(frame.f_code.co_name, frame.f_locals) for frame in frames]
        for value in given:
            self.take(value)
        self.scopes = [
            Scope(function, {name: self.take(value) for name, value in variables.items()})
            for function, variables in scopes
        ]

    @property
    def variables(self) -> Namespace:
        """Those that the innermost function can see."""
        return self.scopes[0].variables | self.scopes[-1].variables

    def take(self, real: Any) -> Any:
        """A copy of the value, which the scene keeps."""
        if type(real) in PLAIN:
            return real
        if id(real) in self.copies:
            return self.copies[id(real)].value
        if len(self.copies) >= MOST_COPIES:
            return real
        if self._is_students_object(real):
            made: Any = object.__new__(type(real))
            self.copies[id(real)] = Copy(real, made, None)
            vars(made).update(self.take(vars(real)))
            return made
        if not isinstance(real, list | dict | set | tuple) or len(real) > MOST_ITEMS:
            return real
        is_flat = isinstance(real, set) or PLAIN.issuperset(
            map(type, real.values() if isinstance(real, dict) else real)
        )
        if isinstance(real, tuple):
            return real if is_flat or type(real) is not tuple else tuple(map(self.take, real))
        made = copy(real)
        self.size += len(real)
        self.copies[id(real)] = Copy(real, made, made if is_flat else copy(real))
        if not is_flat:
            for key in list(real) if isinstance(real, dict) else range(len(real)):
                made[key] = self.take(made[key])
        return made

    def then(self, real: Any) -> Any:
        """The value as it was at this moment."""
        return self.copies[id(real)].value if id(real) in self.copies else real

    def real(self, value: Any) -> Any:
        """What this is a copy of."""
        return self._reals.get(id(value), value)

    @cached_property
    def _reals(self) -> dict[int, Any]:
        return {id(each.value): each.real for each in self.copies.values()}

    def named(self, variables: Mapping[str, Any], levels: int = 2) -> Iterator[tuple[str, Any]]:
        """These values, each followed by its parts, under names such as `hands['dealer']`."""
        for name, value in variables.items():
            yield name, value
            if levels:
                yield from self.named(self._parts(name, value), levels - 1)

    def _parts(self, name: str, value: Any) -> Namespace:
        if self._is_students_object(value):
            return {f"{name}.{attribute}": part for attribute, part in vars(value).items()}
        if not isinstance(value, list | tuple | dict) or len(value) > MOST_PARTS:
            return {}
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {f"{name}[{key!r}]": part for key, part in parts if type(part) not in PLAIN}

    def _is_students_object(self, value: Any) -> bool:
        kind: Any = type(value)
        return kind.__module__ == self.module and kind.__new__ is object.__new__ and hasattr(value, "__dict__")


@lru_cache(maxsize=256)
def globals_in(code: CodeType) -> tuple[str, ...]:
    """The names that a function looks for outside itself."""
    return tuple(step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL"))


def is_data(value: Any) -> bool:
    return not (callable(value) or inspect.ismodule(value))

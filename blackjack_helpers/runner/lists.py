"""Looks at the lists of cards that a student's running code can reach."""

from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any, NamedTuple

from blackjack_helpers.game.cards import new_deck

CARDS = frozenset(new_deck())
MOST_ITEMS = 60
MOST_PARTS = 8


class Variable(NamedTuple):
    function: str
    """Empty for a variable of the notebook."""
    path: str
    """Such as `hand`, or `hands['dealer']`."""


class Sighting(NamedTuple):
    items: list[Any]
    depth: int
    """How many of the student's functions were running around its own."""
    at_question: bool

    @property
    def cards(self) -> list[str]:
        return [item for item in self.items if is_card(item)]


Lists = dict[Variable, Sighting]


def is_card(value: object) -> bool:
    return isinstance(value, str) and value in CARDS


def note_at_question(lists: Lists, frames: Sequence[FrameType]) -> None:
    """Notes the lists in the student's `frames`, outermost first, so that the newest call of a function counts."""
    for depth, frame in enumerate(frames):
        lists.update({variable: Sighting(items, depth, True) for variable, items in _reached_from(frame)})


def note_at_return(lists: Lists, frame: FrameType, depth: int) -> None:
    for variable, items in _reached_from(frame):
        seen = lists.get(variable)
        # In a function that calls itself, the outer calls end last, and may still hold a hand from before a hit.
        if not (seen and variable.function and seen.depth > depth and len(seen.items) > len(items)):
            lists[variable] = Sighting(items, depth, False)


def _reached_from(frame: FrameType) -> Iterator[tuple[Variable, list[Any]]]:
    code, notebook = frame.f_code, frame.f_globals
    own = [(Variable(code.co_qualname, name), value) for name, value in frame.f_locals.items()]
    shared = [(Variable("", name), notebook[name]) for name in code.co_names if name in notebook]
    for (function, name), value in own + shared:
        for path, items in _lists_in(value, name, levels=2, module=notebook.get("__name__")):
            yield Variable(function, path), items


def _lists_in(value: Any, path: str, levels: int, module: object) -> Iterator[tuple[str, list[Any]]]:
    """The value, if it is a list of cards or could become one. Or else those inside it, as in a dictionary of hands."""
    parts: list[tuple[str, Any]] = []
    if isinstance(value, list | tuple):
        items = list(value[:MOST_ITEMS])
        if not items or any(map(is_card, items)):
            yield path, items
            return
        parts = [(f"{path}[{position}]", item) for position, item in enumerate(items[:MOST_PARTS])]
    elif isinstance(value, dict) and len(value) <= MOST_PARTS:
        parts = [(f"{path}[{key!r}]", item) for key, item in value.items() if isinstance(key, str | int)]
    elif type(value).__module__ == module:
        parts = [(f"{path}.{name}", item) for name, item in getattr(value, "__dict__", {}).items()]
    for inner_path, item in parts if levels else []:
        yield from _lists_in(item, inner_path, levels - 1, module)

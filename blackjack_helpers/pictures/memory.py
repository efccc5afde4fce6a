"""Names and the objects they point to, captured at one moment, and that picture in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from blackjack_helpers.pictures.values import brief, counted

FIRST_SHOWN, LAST_SHOWN = 2, 6
MAX_BOXES = 30
MAX_CHARACTERS = 28

Scope = tuple[str, Mapping[str, Any]]
Slot = tuple[str, str | int]
"""A position or key, and then either a value's text or the number of the box that it points to."""


@dataclass
class Box:
    kind: str
    size: int | None = None
    slots: list[Slot] = field(default_factory=list)

    @property
    def children(self) -> list[int]:
        return [content for _, content in self.slots if isinstance(content, int)]

    @property
    def title(self) -> str:
        return self.kind if self.size is None else f"{self.kind}, {counted(self.size, 'item')}"


class Memory:
    def __init__(self, scopes: Sequence[Scope]) -> None:
        self.boxes: list[Box] = []
        self._numbers: dict[int, int] = {}
        self.scopes = [(title, {name: self._box(value) for name, value in names.items()}) for title, names in scopes]

    def _box(self, value: Any) -> int:
        if id(value) in self._numbers:
            return self._numbers[id(value)]
        number, box = len(self.boxes), Box(type(value).__name__)
        self.boxes.append(box)
        if not isinstance(value, list | tuple | dict):
            # Python may share equal strings and numbers. They never change, so that would only distract.
            box.slots = [("", _short(value))]
            return number
        self._numbers[id(value)], box.size = number, len(value)
        items = list(value.items() if isinstance(value, dict) else enumerate(value))
        skipped = len(items) - FIRST_SHOWN - LAST_SHOWN
        shown = items if skipped < 3 else items[:FIRST_SHOWN] + items[-LAST_SHOWN:]
        box.slots = [(_short(key), self._content(item)) for key, item in shown]
        if skipped >= 3:
            box.slots.insert(FIRST_SHOWN, ("", f"… {skipped} more"))
        return number

    def _content(self, value: Any) -> str | int:
        has_room = len(self.boxes) < MAX_BOXES or id(value) in self._numbers
        return self._box(value) if isinstance(value, list | dict) and has_room else _short(value)

    def text(self) -> str:
        described: set[int] = set()
        collections = list(self._numbers.values())

        def describe(content: str | int) -> str:
            if isinstance(content, str):
                return content
            box = self.boxes[content]
            if box.size is None:
                return describe(box.slots[0][1])
            label = f"{box.kind} #{collections.index(content) + 1}"
            if content in described:
                return f"the same {label}"
            described.add(content)
            keyed = box.kind not in ("list", "tuple")
            items = ", ".join((f"{key}: " if keyed and key else "") + describe(item) for key, item in box.slots)
            return f"{label} {{{items}}}" if keyed else f"{label} [{items}]"

        return "\n".join(
            f"{title + ': ' if title else ''}{name} → {describe(number)}"
            for title, names in self.scopes
            for name, number in names.items()
        )


def _short(value: Any) -> str:
    text = brief(value)
    return text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 1] + "…"

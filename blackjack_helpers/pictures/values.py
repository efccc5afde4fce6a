"""Any value as a short line of text."""

from collections.abc import Iterable, Sequence
from typing import Any

from blackjack_helpers.runner.reading import CARD, without_addresses

MOST_CARDS_IN_FULL = 12
TOP_CARDS = 6
MAX_LENGTH = 300
MAX_CHARACTERS = 80
BRACKETS: dict[type, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")"), dict: ("{", "}")}


def brief(value: Any, room: int = MAX_LENGTH, depth: int = 3) -> str:
    """Like `repr`, but a deck keeps only its top, which is its end. Anything else is cut when it has used its room."""
    if type(value) not in BRACKETS:
        return _plain(value)
    opening, closing = BRACKETS[type(value)]
    is_a_deck = len(value) > MOST_CARDS_IN_FULL and all(
        isinstance(item, str) and CARD.fullmatch(item) for item in value
    )
    items = ["..."] if is_a_deck else []
    for item in list(value)[-TOP_CARDS:] if is_a_deck else value:
        if room <= 0 or depth == 0:
            items.append("...")
            break
        beside = f": {brief(value[item], room, depth - 1)}" if opening == "{" else ""
        items.append(brief(item, room, depth - 1) + beside)
        room -= len(items[-1]) + 2
    lone_comma = "," if opening == "(" and len(value) == 1 else ""
    return opening + ", ".join(items) + lone_comma + closing


def call_text(name: str, arguments: Sequence[Any]) -> str:
    return f"{name}({', '.join(map(brief, arguments))})"


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}" + ("" if number == 1 else "s")


def _plain(value: Any) -> str:
    try:
        text = without_addresses(repr(value))
    except Exception:
        text = f"<{type(value).__name__}>"
    return text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 3] + "..."


def listed(parts: Sequence[str], joining: str = "and") -> str:
    *others, last = parts
    return f"{', '.join(others)} {joining} {last}" if others else last


def either(choices: Iterable[str]) -> str:
    return listed(list(map(repr, choices)), "or")

"""Reads a typed answer. Spaces, quotes and the way that a suit is written do not matter."""

import ast
import re
from itertools import permutations
from typing import Any

LONGEST_ANSWER = 45
MOST_KEYS = 3
NO_NAME = "none"
SUIT_LETTERS = {"♠": "S", "♥": "H", "♦": "D", "♣": "C"}
CARD = re.compile("(10|[2-9AJQK])([♠♥♦♣])")
QUOTE, GAP, COMMA = "['\"`‘’“”]?", " ?", "(?: ?, ?| )"
MINUS = "[-\N{MINUS SIGN}] ?"
BRACKETS: dict[type, str] = {list: r"\[{}\]", tuple: r"\({}\)", dict: r"\{{{}\}}"}


def can_be_typed(value: Any, depth: int = 3) -> bool:
    """Whether it is short, and so plain that the kind reading cannot take another value for it."""
    if type(value) in BRACKETS:
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        is_small = depth > 0 and len(parts) <= (2 * MOST_KEYS if isinstance(value, dict) else LONGEST_ANSWER)
        return is_small and all(can_be_typed(part, depth - 1) for part in parts) and len(repr(value)) <= LONGEST_ANSWER
    if type(value) is str:
        return len(value) <= LONGEST_ANSWER and bool(re.fullmatch(r"[!#-&(-\[\]-~♠♥♦♣]+( [!#-&(-\[\]-~♠♥♦♣]+)*", value))
    return value is None or (type(value) in (bool, int, float) and abs(value) < 10_000 and round(value, 3) == value)


def is_the_value(typed: str, answer: str) -> bool:
    value = ast.literal_eval(answer)
    pattern = _pattern(value)
    if type(value) in BRACKETS and len(value) > 1:
        pattern += f"|{_inside(value)}"
    return bool(re.fullmatch(pattern, " ".join(typed.replace("\ufe0f", "").split())))


def are_the_names(typed: str, answer: str) -> bool:
    given = set(re.findall(r"\w+", typed)) - {"and"}
    return given == set(answer.split(", ")) or (answer == NO_NAME and [*map(str.lower, given)] == [NO_NAME])


def _pattern(value: Any) -> str:
    if type(value) in BRACKETS:
        return BRACKETS[type(value)].format(f"{GAP}{_inside(value)}{GAP}")
    if isinstance(value, str):
        signs = [f"(?i:[{sign}{SUIT_LETTERS[sign]}])" if sign in SUIT_LETTERS else re.escape(sign) for sign in value]
        spelt = GAP.join(sign for sign in signs if sign != re.escape(" "))
        if card := CARD.fullmatch(value):
            spelt += f"|(?i:{card[1]}{GAP}{SUIT_LETTERS[card[2]]})"
        return f"{QUOTE}{GAP}(?:{spelt}){GAP}{QUOTE}"
    if isinstance(value, float):
        digits = re.escape(repr(abs(value)).removesuffix(".0")) + (r"(?:\.0*)?" if value.is_integer() else "0*")
        return MINUS * (value < 0) + digits
    return f"(?i:{value})".replace("-", MINUS)


def _inside(value: Any) -> str:
    if not isinstance(value, dict):
        return COMMA.join(map(_pattern, value)) + f"(?:{GAP},)?" * bool(value)
    items = [f"{_pattern(key)}{GAP}:{GAP}{_pattern(item)}" for key, item in value.items()]
    return f"(?:{'|'.join(map(COMMA.join, permutations(items)))})"

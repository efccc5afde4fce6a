"""A cell that Python could not read."""

import ast
import re
import unicodedata
import warnings
from functools import lru_cache

from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.runner.state import Namespace

CURLY_QUOTES = "‘’“”„‚«»´′″"
DASHES = "–—−"
DEFINED = re.compile(r"^\s*def\s*(\w+)", re.MULTILINE)


def last_cell_defining(name: str, namespace: Namespace) -> str | None:
    """The last cell that defines the name, from Jupyter's history, which also keeps the cells that failed."""
    history = namespace.get("_ih")
    cells = reversed(history) if isinstance(history, list) else ()
    return next((cell for cell in cells if name.lower() in DEFINED.findall(cell.lower())), None)


@lru_cache(maxsize=16)
def syntax_error_in(cell: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(cell, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this cell")
    return None


def explain_syntax(error: SyntaxError) -> Cause:
    """The likely cause of a syntax error. Python gives a character that it cannot read by number, as U+201C."""
    if numbered := re.search(r"U\+([0-9A-F]{4,6})", error.msg):
        return Cause("syntax_error", look_alike(chr(int(numbered[1], 16))))
    if isinstance(error, IndentationError):
        return Cause("syntax_error", "Look at the spaces that start this line and the one above. Use four for a level.")
    if "expected ':'" in error.msg:
        return Cause("syntax_error", "A line that starts with `def`, `for`, `while`, `if` or `else` ends with a colon.")
    if odd := [character for character in error.text or "" if character in CURLY_QUOTES]:
        return Cause("syntax_error", look_alike(odd[0]))
    return Cause("syntax_error", "Look at this line and the one above. Is each bracket and quote closed?")


def look_alike(character: str) -> str:
    """What is wrong with a character that Python does not take for the one that it resembles."""
    if character in CURLY_QUOTES:
        return f"`{character}` is a curly quote, as word processors make. Type a straight one, `'`, in its place."
    if character in DASHES:
        return f"`{character}` is a long dash. Type a minus, `-`, in its place."
    if character.isspace() or not character.isprintable():
        kind = unicodedata.name(character, "hidden character").lower()
        return f"This line holds a {kind}, which often comes with pasted text. Delete the line and type it again."
    if (plain := unicodedata.normalize("NFKC", character)).isascii():
        return f"`{character}` is a full-width `{plain}`. Switch your keyboard to English, and type it again."
    return f"`{character}` has no meaning in Python, unless it is inside quotes."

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

# A pattern for Python's message, one for the line, and what the two mean together.
MEANINGS = [
    (r"expected ':'|invalid syntax", r"^\s*(else\s*if|elsif)\b", "Python writes `else if` as one word: `elif`."),
    (r"expected ':'", r"^\s*else\s*[^\s:#]", "`else` takes no test. For one more test, write `elif`."),
    (r"expected ':'", r"[^:\s]\s*$", "A line that opens a block, such as this one, ends with a colon."),
    (r"invalid syntax|meant '=='", r"[^=]=[<>]", "In `<=` and `>=`, the `=` comes second."),
    (r"meant '=='|invalid syntax", r"^\s*(if|elif|while)\b[^:]*[^=!<>:]=(?!=)",
     "One `=` stores a value. A test that compares two values needs `==`."),
    (r"'return' outside", "", "This `return` is not inside the function. Indent it, like the lines above."),
    (r"outside loop|not properly in loop", "", "This line is not inside any loop. Look at how far it is indented."),
    (r"expected an indented block", "", "The line that ends with a colon needs an indented line below it."),
    (r"unexpected indent", "", "This line is indented further than the one above, which opens no block."),
    (r"unindent does not match|tabs and spaces", "", "This line lines up with none above. Use four spaces."),
    (r"was never closed", "", "A bracket opens on this line, and nothing closes it."),
    (r"unmatched|does not match opening", "", "A bracket closes on this line that has no partner of its own kind."),
    (r"unterminated", "", "A string starts on this line and does not end. Count its quotes, and any apostrophe."),
    (r"forgot a comma", "", "Two values stand side by side, with no comma or operator between them."),
    (r"Missing parentheses in call", "", "What `print` should show goes between round brackets."),
    (r"cannot assign to", "", "To the left of `=` there must be a name, or a place in a list or dictionary."),
]  # fmt: skip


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
        lines = re.split(r"\r\n?|\n", cell)  # Python keeps no text for a fault that it finds after parsing.
        error.text = error.text or "".join(lines[(error.lineno or 1) - 1 :][:1])
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this cell")
    return None


def explain_syntax(error: SyntaxError) -> Cause:
    """What Python's message means. Python gives a character that it cannot read by number, as U+201C."""
    line = (error.text or "").partition("\n")[0]
    if numbered := re.search(r"U\+([0-9A-F]{4,6})", error.msg):
        return Cause("syntax_error", look_alike(chr(int(numbered[1], 16))))
    if "unterminated" in error.msg and (odd := [character for character in line if character in CURLY_QUOTES]):
        return Cause("syntax_error", look_alike(odd[0]))
    for message, text, meaning in MEANINGS:
        if re.search(message, error.msg) and re.search(text, line):
            return Cause("syntax_error", meaning)
    read, rest = line[: (error.offset or 1) - 1].strip(), line[(error.offset or 1) - 1 :].strip()
    if read and rest:
        return Cause("syntax_error", f"Python read as far as `{read[-60:]}`, and could not go on with `{rest[:30]}`.")
    if re.match(r"(else|elif)\b", rest):
        return Cause("syntax_error", "This line must line up with an `if`, and come straight after its block.")
    return Cause("syntax_error", f"Python could not {'end' if read else 'start'} a line in this way.")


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

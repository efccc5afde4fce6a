"""Says in a beginner's words why a run ended badly."""

import builtins
import difflib
import re

from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.runner import Run, Stop
from blackjack_helpers.runner.state import Namespace

STOPS = {
    Stop.LOOP: "A loop never ends.",
    Stop.PRINTING: "A loop that prints never ends.",
    Stop.RECURSION: "Each call starts another, and none returns.",
    Stop.SLEEP: "`sleep` counts in seconds. Look at the number that you gave it.",
    Stop.EXIT: "A function ends with `return`, and a loop with `break`. Try one of those on this line.",
    Stop.INPUT: "Nobody is there to type. Use the values that the function is given, and take this `input()` out.",
}

# A name, a pattern for "ErrorType: message", and what it means. {0} and {1} are the pattern's groups.
ERRORS = [
    ("leftover_raise", r"NotImplementedError", "This function is not finished. Put your code in place of that line."),
    ("not_imported", r"NameError: name '(random|shuffle|choice|randint)'",
     "Python does not know `{0}` yet. Look for your `import random` line, run it, and write `random.` "
     "before its tools."),
    ("unknown_name", r"NameError: name '(\w+)'",
     "Python knows nothing called `{0}` here. A function sees its parameters and its own variables, but not another "
     "function's. Check the spelling, and whether it needs quotes."),
    ("used_before_set", r"UnboundLocalError: .*variable '(\w+)'",
     "`{0}` is used before this function has given it a value."),
    ("value_is_none", r"(?:AttributeError|TypeError): .*NoneType", "A value is None, which stands for no value."),
    ("not_a_list_to_join", r"TypeError: can only join an iterable", "`join` was given something that is no list."),
    ("missing_brackets", r"(?:AttributeError|TypeError): .*'(?:builtin_function_or_method|function|method)'",
     "A function is used without being called. Only round brackets after its name call it."),
    ("text_mixed_with_number",
     r"TypeError: (?:.*'(?:int|str)' and '(?:str|int)'|can only concatenate str \(not \"int\"\))",
     "A string is mixed with a number, and '7' is not 7."),
    ("list_mixed_with_item", r"TypeError: .*(?:'list' and '|' and 'list'|concatenate list|\(not \"list)",
     "A whole list is added to, or compared with, something that is no list."),
    ("pair_not_unpacked", r"TypeError: .*(?:'tuple' and '|' and 'tuple'|concatenate tuple|\(not \"tuple)",
     "A whole tuple is used where one of its parts is needed."),
    ("not_a_number", r"ValueError: invalid literal for int\(\)", "`int()` can convert only digits."),
    ("nothing_left", r"IndexError: pop from empty|KeyError: 'popitem", "There was nothing left to take."),
    ("index_too_big", r"IndexError",
     "That position does not exist. Positions run from 0 to one less than the length."),
    ("item_used_as_index", r"TypeError: (?:list|string|tuple) indices must be|TypeError: 'str' object cannot be interp",
     "A position must be a whole number."),
    ("missing_key", r"KeyError", "A key was looked up that the dictionary does not have."),
    ("string_changed", r"\w+: 'str' object (?:does not support item|has no attribute '(?:pop|append|remove)')",
     "This value is a string, and a string cannot be changed."),
    ("no_such_method", r"AttributeError: '(\w+)' object has no attribute '(\w+)'", "A value of type {0} has no `{1}`."),
    ("not_in_module", r"AttributeError: module '(\w+)' has no attribute '(\w+)'",
     "`{0}` has nothing called `{1}`. Check the spelling."),
    ("wrong_arguments", r"TypeError: (?:\w+\.)?(\w+)\(\) (?:takes|missing|got)|TypeError: (\w+) expected",
     "A function is called with the wrong number of values. Count them, and compare with an example of its use."),
    ("not_a_function", r"TypeError: '(\w+)' object is not callable",
     "Round brackets call a function, but this value is of type {0}. Did you mean square brackets, or does a "
     "variable have the same name as a function?"),
    ("not_a_collection", r"TypeError: (?:'(?:int|float)' object is not (?:iter|subscript)|object of type 'int')",
     "A number is used as if it were a list."),
    ("list_used_as_number", r"TypeError: (?:'(?:list|dict)' object cannot be interpreted|int\(\) argument must be)",
     "A whole collection is given where one number is needed. Did you mean its length, or one of its items?"),
    ("wrong_unpacking", r"ValueError: (?:too many|not enough) values|TypeError: cannot unpack",
     "The number of names does not match the number of values."),
    ("changed_while_looping", r"RuntimeError: dictionary (?:changed size|keys changed)",
     "A dictionary gained or lost a key inside a `for` loop over that same dictionary."),
    ("divided_by_zero", r"ZeroDivisionError", "Nothing can be divided by zero."),
]  # fmt: skip


def explain(run: Run, namespace: Namespace) -> Cause | None:
    if run.stopped:
        return Cause(f"stopped_{run.stopped.name.lower()}", STOPS[run.stopped])
    if run.error is None:
        return None
    if isinstance(run.error, NameError) and run.error.name:
        known = [name for name in [*run.variables, *namespace, *vars(builtins)] if name != run.error.name]
        if close := difflib.get_close_matches(run.error.name, known, n=1, cutoff=0.8):
            advice = f"Python knows nothing called `{run.error.name}`. Did you mean `{close[0]}`?"
            return Cause("misspelt_variable", advice)
    for name, pattern, words in ERRORS:
        if match := re.match(pattern, f"{type(run.error).__name__}: {run.error}"[:300]):
            return Cause(name, words.format(*match.groups()))
    return None


def overwritten_builtin(run: Run, namespace: Namespace) -> str | None:
    if not (isinstance(run.error, TypeError) and "not callable" in str(run.error) and run.place):
        return None
    for name, value in namespace.items():
        called_here = re.search(rf"\b{re.escape(name)}\s*\(", run.place.text()) or not run.place.text()
        if callable(vars(builtins).get(name)) and not callable(value) and name[0] != "_" and called_here:
            return (
                f"A variable called `{name}` in your notebook hides Python's own `{name}`. "
                f"Rename that variable, then run `del {name}` once in a new cell."
            )
    return None

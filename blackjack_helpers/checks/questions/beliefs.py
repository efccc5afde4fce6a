"""Mistaken beliefs about Python. Each is a change to a program's text, after which it runs as the believer expects."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass
from io import StringIO
from random import Random
from typing import Any


@dataclass(frozen=True)
class Belief:
    claim: str
    change: Mapping[str, str]
    """Regular expressions, each with its replacement. They need to fit only what programs.py writes."""
    refutation: str
    topic: str
    """What a student who rejects the claim has understood."""

    def applied_to(self, program: str) -> str:
        for pattern, replacement in self.change.items():
            program = re.sub(pattern, replacement, program, flags=re.MULTILINE)
        return program

    def places_in(self, program: str) -> Iterator[re.Match[str]]:
        return re.finditer(next(iter(self.change)), program, re.MULTILINE)

    def lines_at_fault(self, program: str) -> range:
        """The first place where the belief alone changes what is printed, or else the last place."""
        for place in self.places_in(program):
            before, after = program[: place.start()], program[place.end() :]
            if output_of(before + self.applied_to(place[0]) + after) != output_of(program):
                break
        return range(before.count("\n") + 1, (before + place[0]).count("\n") + 2)


class Again(str):
    """A key that equals no other, so a dictionary can hold it twice."""

    __eq__, __hash__ = object.__eq__, object.__hash__


def output_of(program: str) -> str | None:
    """What one of our programs prints. None if it fails in a way that no question is about."""
    screen = StringIO()
    tools: dict[str, Any] = {"copy": copy, "deepcopy": deepcopy, "Again": Again, "random": Random(0)}
    tools["print"] = lambda *values: print(*values, file=screen)
    with suppress(IndexError, TypeError, AttributeError, NameError):
        try:
            exec(program.removeprefix("import random\n"), tools)
        except KeyError:
            return "KeyError"
        return screen.getvalue().strip()
    return None


BELIEFS = {
    "assignment_copies": Belief(
        "`=` makes a copy", {r"^(\w+) = (\w+)$": r"\1 = copy(\2)"},
        "It only gives the same object a second name, so a change through one name shows through both.",
        "what `=` does with a list or dictionary"),
    "call_copies": Belief(
        "a function gets a copy of what it is given", {r"^(def \w+\((\w+).*\n)(.*)": r"\1    \2 = copy(\2)\n\3"},
        "The parameter is one more name for the caller's own object, so the caller sees a change made in place.",
        "what a function is given"),
    "parameter_moves_caller": Belief(
        "assigning to a parameter changes the caller's list", {r"^    cards = (.*)": r"    cards[:] = \1"},
        "It only points that one name at another list, and the caller's name stays where it was.",
        "assigning to a parameter"),
    "plus_changes": Belief(
        "`+` adds to the list on its left", {r"(\w+) \+ (\[.*\])": r"(\1.extend(\2) or \1)"},
        "It builds a new list, and leaves the old one as it was.",
        "`+` on lists"),
    "list_is_returned": Belief(
        "`append`, `pop` and `shuffle` return the list",
        {r"(\w+)\.(pop\(\)|append\('.*'\))|random\.shuffle\((\w+)\)": r"(\g<0>, \1\3)[1]"},
        "They change it in place: `append` and `shuffle` return None, and `pop` returns the item.",
        "why `shuffle` and its like do not return the list"),
    "append_returns_item": Belief(
        "`append` returns the item that it added", {r"\w+\.append\(('.*')\)": r"(\g<0>, \1)[1]"},
        "It returns None, and the item is only in the list.",
        "what `append` returns"),
    "pop_returns_nothing": Belief(
        "`pop` returns None, as `append` does", {r"\w+\.pop\(\)": r"(\g<0>, None)[1]"},
        "It removes the last item and returns it.",
        "what `pop` returns"),
    "string_changes": Belief(
        "`upper` changes the string", {r"^(\w+)\.upper\(\)": r"\1 = \g<0>"},
        "No string ever changes: `upper` returns a new one, which is lost unless a name keeps it.",
        "strings, which never change"),
    "first_character_is_rank": Belief(
        "`card[0]` is the card's rank", {r"card\[0\]": "card[:-1]"},
        "It is one character, and the rank of a ten has two.",
        "one character, or a slice"),
    "print_is_return": Belief(
        "`print` and `return` do the same",
        {r"^    (?:print\((.*)\)|return (.*))": r"    print(value := \1\2); return value"},
        "`print` only shows a value, and `return` only hands it to the caller.",
        "`print` and `return`"),
    "number_changes": Belief(
        "a function can change the caller's number", {r"^    total = ": "    total = globals()['points'] = "},
        "A number never changes: the line points `total` at a new one, and `points` stays where it was.",
        "a number that is passed to a function"),
    "popitem_is_random": Belief(
        "`popitem` may take any item",
        {r"(\w+)\.popitem\(\)": r"(key := random.choice(list(\1)[:-1] or list(\1)), \1.pop(key))"},
        "It always takes the one that went in last.",
        "which item `popitem` takes"),
    "key_twice": Belief(
        "storing under a key always adds an item", {r"^( *\w+)\[(.+?)\] = ": r"\1[Again(\2) if \2 in \1 else \2] = "},
        "A dictionary holds each key once, so the new value takes the place of the old.",
        "storing under a key that is already there"),
    "or_shares_comparison": Belief(
        "`a == b or c` compares `a` with both", {r"== ('\w+') or ('\w+'):": r"in [\1, \2]:"},
        "Each side of `or` is a test of its own, and a string that is not empty always counts as true.",
        "the two sides of `or`"),
    "total_follows": Belief(
        "a total follows its list",
        {r"^total = sum\((\w+)\)": r"total = \1", r"\btotal\b(?! = )": "sum(total)"},
        "It is a number, worked out once on that line, and nothing links it to the list.",
        "when a total is worked out"),
    "best_test_wins": Belief(
        "the order of `if` and `elif` does not matter, as the best fit wins",
        {r"^if (.* > 1[0-2]:\n.*)\nelif (.*\n.*)": r"if \2\nelif \1"},
        "Python takes the first test that is true, and skips the rest.",
        "the order of `if` and `elif`"),
    "every_true_test_runs": Belief(
        "every branch with a true test runs", {r"^(if .*\n.*\n)elif": r"\1if"},
        "An `elif` is skipped once a test above it is true.",
        "when an `elif` is skipped"),
    "chain_makes_two": Belief(
        "`a = b = []` makes two lists", {r"^(\w+) = (\w+) = (.*)": r"\1, \2 = \3, \3"},
        "One pair of brackets makes one list, and both names point to it.",
        "two names on one line"),
    "loop_variable_changes_list": Belief(
        "assigning to a loop's variable changes the list",
        {r"for row in (\w+):\n    row = ": r"for place, row in enumerate(\1):\n    \1[place] = "},
        "It only points that name at a new string, and the list keeps the old one.",
        "a loop's variable"),
    "lookup_copies": Belief(
        "looking something up makes a copy of it", {r"^(\w+) = (\w+\[.+\])$": r"\1 = copy(\2)"},
        "The name points at the very object that is inside, so a change through it shows there.",
        "a name for what is inside"),
    "name_stays_linked": Belief(
        "a name stays tied to the place that its value came from",
        {r"^(\w+) = (\w+\[.+\])\n\1 (= \1 \+|\+=) ('.'|\d+)$": r"\g<0>\n\2 = \1"},
        "The line points the name at a new value, and stores nothing in the list or dictionary.",
        "a number or string that is taken out"),
    "copy_is_deep": Belief(
        "`copy` also copies what is inside", {r"(\w+)\.copy\(\)": r"deepcopy(\1)"},
        "It copies only the arrows, so both copies point at the same inner list.",
        "what `copy` shares"),
    "copy_is_the_same": Belief(
        "a copy shares everything with the original", {r"(\w+)\.copy\(\)": r"\1"},
        "It is a new object, so to store or add something in one leaves the other as it was.",
        "what `copy` keeps apart"),
    "repeat_copies": Belief(
        "`* 2` copies what is inside", {r"\[\[.*\]\] \* \d": r"[copy(each) for each in \g<0>]"},
        "It only repeats the arrow, so every position points at one inner list.",
        "`*` on a list of lists"),
    "plus_equals_builds": Belief(
        "`+=` on a list makes a new list", {r"^cards \+= ": "cards = cards + "},
        "It changes the list in place, so every name for it sees the change.",
        "`+=` on a list"),
    "missing_is_zero": Belief(
        "a missing key counts as 0", {r"(\w+)\[([^]]+)\](?! =)": r"\1.get(\2, 0)"},
        "Square brackets make no such guess, and raise a KeyError.",
        "looking up a missing key"),
    "get_stores": Belief(
        "`get` stores its default", {r"\.get\(": ".setdefault("},
        "It only returns the default, and never changes the dictionary.",
        "what `get` leaves behind"),
    "get_needs_key": Belief(
        "`get` fails on a missing key", {r"\.get\((\(.+?\)|[^(]+?), \d+\)": r"[\1]"},
        "It returns its second argument instead.",
        "`get` on a missing key"),
    "pair_has_no_order": Belief(
        "`(1, 2)` and `(2, 1)` are one key", {r"\(\d+, \d+\)": r"frozenset(\g<0>)"},
        "In a tuple the order matters, so they are two different keys.",
        "a tuple as a key"),
}  # fmt: skip

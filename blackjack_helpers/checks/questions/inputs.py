"""Finds small inputs on which a student's function runs, and runs it on copies of them."""

import inspect
import random
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import islice, product
from math import log
from typing import Any

from blackjack_helpers.checks.call import Call, Student
from blackjack_helpers.checks.exercise import Exercise, Function
from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.runner import Run, Stop, run
from blackjack_helpers.runner.rows import LONGEST_HAND
from blackjack_helpers.runner.scratch import scratch_folder
from blackjack_helpers.runner.state import Snapshot, namespace_of

MOST_LINES = 10_000
MOST_CASES, MOST_GUESSES, MOST_INPUTS = 48, 150, 12
LONGEST_INPUT = 160
LINES_BY_HAND = 20  # A run of about this length is worth asking about, and soon worked out.
SPARE_CARDS, CARDS_OF_A_GAME = 2, 8


@dataclass(frozen=True)
class Input:
    arguments: tuple[Any, ...]
    typed: tuple[str, ...] = ()
    """The replies to its `input()` calls."""

    def names_for(self, function: Function) -> dict[str, int]:
        """The caller's name for each argument that the function could change, with its position."""
        parameters = dict(enumerate(function.__code__.co_varnames[: function.__code__.co_argcount]))
        changeable = (at for at, value in enumerate(self.arguments) if isinstance(value, list | dict))
        return {f"my_{parameters.get(at, at + 1)}": at for at in changeable}

    def tried(self, function: Function, seed: int = 0, recorded: bool = False) -> "Tried":
        """Runs on copies, in an empty folder. The notebook ends as it began."""
        namespace, after = namespace_of(function), deepcopy(self.arguments)
        with Snapshot(namespace), scratch_folder(namespace):
            random.seed(seed)
            untouched = random.getstate()
            outcome = run(function, after, self.typed, max_lines=MOST_LINES, recorded=recorded)
            return Tried(outcome, after, used_chance=random.getstate() != untouched)


@dataclass(frozen=True)
class Tried:
    run: Run
    after: tuple[Any, ...]
    used_chance: bool


@dataclass
class Listener(Student):
    """Notes the calls that a rule makes."""

    heard: list[Input] = field(default_factory=list)

    def attempt(self, *arguments: Any, answers: Sequence[str] = (), **more: Any) -> Call:
        call = super().attempt(*arguments, answers=answers, **more)
        self.heard.append(Input(tuple(map(_without_unused_cards, call.before, call.after)), tuple(call.run.answers)))
        return call


def inputs_for(function: Function, exercise: Exercise | None, chance: random.Random) -> list[Input]:
    """Inputs that take about as many lines each. They come from the visible cases, or else are guessed."""
    found = _heard(function, exercise, chance) if exercise else _guessed(function, chance)
    different = {repr(each): each for each in found if len(repr(each.arguments)) <= LONGEST_INPUT}
    runs = [(each, each.tried(function).run) for each in different.values()]
    ended = [pair for pair in runs if pair[1].returned] or [pair for pair in runs if pair[1].stopped is Stop.INPUT]
    ended.sort(key=lambda pair: abs(log((pair[1].work or 1) / LINES_BY_HAND)))
    kept = sorted(ended[: max(2, min(MOST_INPUTS, len(ended) // 2))], key=lambda pair: pair[1].work)
    half = (len(kept) + 1) // 2  # Shorter and longer runs take turns, so that neighbours' answers differ.
    return [kept[at // 2 + at % 2 * half][0] for at in range(len(kept))]


def _heard(function: Function, exercise: Exercise, chance: random.Random) -> list[Input]:
    namespace, cases = namespace_of(function), exercise.every_case
    with Snapshot(namespace) as snapshot, scratch_folder(namespace):
        listener = Listener(replace(exercise, max_lines=MOST_LINES), function, snapshot)
        for case in chance.sample(cases, min(MOST_CASES, len(cases))):
            listener.failure_on(case)
    return listener.heard[:MOST_CASES]


def _without_unused_cards(before: Any, after: Any) -> Any:
    """A long deck, cut down to its top."""
    if type(before) in (list, dict) and type(after) is type(before) and len(before) > LONGEST_HAND:
        kept = len(before) - len(after) + SPARE_CARDS if len(after) < len(before) else CARDS_OF_A_GAME
        return before[-kept:] if isinstance(before, list) else dict(list(before.items())[-kept:])
    return before


def _guessed(function: Function, chance: random.Random) -> list[Input]:
    """Values of the first kinds on which it returns. A parameter's name says which kind to try first."""
    parameters = inspect.signature(function).parameters.values()
    names = [each.name for each in parameters if each.default is each.empty and each.kind < each.VAR_POSITIONAL]
    likely = [sorted(KINDS, key=lambda kind: not re.search(kind, name, re.IGNORECASE)) for name in names]  # noqa: B023
    for kinds in islice(product(*likely), MOST_GUESSES):
        guesses = [Input(tuple(KINDS[kind](chance) for kind in kinds), TYPED) for _ in range(MOST_INPUTS)]
        if (outcome := guesses[0].tried(function).run).returned:
            return guesses
        if outcome.stopped:
            break
    return []


WORDS = ["tea", "level", "Queen", "banana", "stand", "Ace", "apple"]
TYPED = ("2", "y", "n", "0")
KINDS: dict[str, Function] = {
    "number|nums|values|items|list|seq|xs": lambda chance: chance.sample(range(1, 10), chance.randint(2, 4)),
    "^[nxyabk]$|total|count|point|bet|value|num": lambda chance: chance.randint(2, 5),
    "hand|deck|cards|pile": lambda chance: chance.sample(new_deck(), 3),
    "card$": lambda chance: chance.choice(new_deck()),
    "^s$|word$|text|name$|string": lambda chance: chance.choice(WORDS),
    "words|names": lambda chance: chance.sample(WORDS, 3),
    "dict|counts|prices|scores": lambda chance: {word: chance.randint(1, 9) for word in chance.sample(WORDS, 2)},
    "rows|grid|table|lists": lambda chance: [chance.sample(range(1, 10), 2) for _ in range(2)],
}

"""Makes a question of a generated program. Each wrong choice is what it prints under one mistaken belief."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import count
from operator import itemgetter
from random import Random

from blackjack_helpers.checks.questions.beliefs import BELIEFS, output_of
from blackjack_helpers.checks.questions.programs import GRAMMARS, Grammar

CHOICES = 3
LONGEST_CHOICE = 44
ENOUGH_TRIES = 400


@dataclass(frozen=True)
class Puzzle:
    program: str
    choices: dict[str, str]
    """What it might print, each with the name of the belief under which it would. The right one has none."""

    @property
    def answer(self) -> str:
        return next(choice for choice, belief in self.choices.items() if not belief)


def beliefs_of(lesson: str) -> list[str]:
    return list(dict.fromkeys(name for grammar in _grammars_of(lesson) for name in grammar.beliefs.split()))


def puzzle_on(belief: str, lesson: str, chance: Random, seen: Collection[str] = ()) -> Puzzle:
    """`seen` are the shapes to avoid.

    Left to itself, the right choice would mostly be the one that is most like the others. So its place by likeness and
    by size is drawn first, and the candidate that comes nearest is taken.
    """
    by_likeness, by_size = chance.randrange(CHOICES), chance.randrange(CHOICES)
    found: list[tuple[tuple[int, ...], Puzzle]] = []
    grammars = [grammar for grammar in _grammars_of(lesson) if belief in grammar.beliefs.split()]
    for tries in count():
        if found and (tries > ENOUGH_TRIES or not any(found[-1][0])):
            break
        if puzzle := _candidate(belief, chance.choice(grammars), chance):
            likeness, size = _looks(puzzle)
            faults = shape_of(puzzle.program) in seen, abs(likeness - by_likeness), abs(size - by_size)
            found.append((faults, puzzle))
    return min(found, key=itemgetter(0))[1]


def shape_of(program: str) -> str:
    """The program without its names, cards and numbers."""
    return "".join(sign for sign in program if sign in "()[]{}=+*.:\n")


def _grammars_of(lesson: str) -> list[Grammar]:
    """Nothing is known of an instructor's own lesson, so it gets the first one's."""
    return GRAMMARS.get(lesson, GRAMMARS[min(GRAMMARS)])


def _candidate(belief: str, grammar: Grammar, chance: Random) -> Puzzle | None:
    program = grammar.program(chance)
    if not program or not any(BELIEFS[belief].places_in(program)):
        return None
    outputs = _told_apart(program, grammar, belief)
    if belief not in outputs or len(outputs) < CHOICES:
        return None
    names = ["", belief, *chance.sample(sorted(outputs.keys() - {"", belief}), CHOICES - 2)]
    return Puzzle(program, {outputs[name]: name for name in chance.sample(names, CHOICES)})


def _told_apart(program: str, grammar: Grammar, belief: str) -> dict[str, str]:
    """The true output, and that of each belief that prints what no other does."""

    def is_fit(output: str | None) -> bool:
        if not output or "..." in output:  # So prints a list that holds itself, which nobody would expect.
            return False
        return len(output) <= LONGEST_CHOICE and (grammar.may_fail or output != "KeyError")

    truth = output_of(program)
    if not is_fit(truth) or output_of(BELIEFS[belief].applied_to(program)) == truth:
        return {}
    changed = {name: BELIEFS[name].applied_to(program) for name in grammar.beliefs.split()}
    outputs = {name: output_of(text) for name, text in changed.items() if text != program}
    counts = Counter([truth, *outputs.values()])
    return {"": str(truth)} | {name: str(out) for name, out in outputs.items() if counts[out] == 1 and is_fit(out)}


def _looks(puzzle: Puzzle) -> Sequence[int]:
    """The right choice's place among the choices, by likeness to the others and by size."""

    def likeness(choice: str) -> float:
        return sum(SequenceMatcher(None, choice, other).ratio() for other in puzzle.choices)

    return [sorted(puzzle.choices, key=look).index(puzzle.answer) for look in (likeness, lambda it: (len(it), it))]

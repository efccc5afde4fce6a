"""Chooses the next question of a quiz in the notebook."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.questions.inputs import Input
from blackjack_helpers.checks.questions.own_code import Question, questions_on


@dataclass(frozen=True)
class Asked:
    given: Input
    question: Question


def next_question(function: Function, inputs: Sequence[Input], before: Sequence[Asked], chance: Random) -> Asked | None:
    """A new question of the least asked kind, on the least used input. None if there is nothing to ask."""
    uses, kinds = Counter(id(each.given) for each in before), Counter(each.question.about for each in before)
    for given in sorted(chance.sample(inputs, len(inputs)), key=lambda it: uses[id(it)]):
        if found := [Asked(given, question) for question in questions_on(function, given)]:
            return min(
                found,
                key=lambda it: (before.count(it), kinds[it.question.about], it.question.is_guessable, chance.random()),
            )
    return None

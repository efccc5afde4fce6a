"""Every small fault in a master's answer that changes its behaviour must fail the check.

Behaviour is observed here on inputs of our own, with none of the checks' rules or readers.
"""

import random
import re
from copy import deepcopy
from itertools import product

import pytest

from blackjack_helpers.game.cards import name_of, new_deck, value_of
from blackjack_helpers.runner import run
from tests.checks.mutants import assert_faults_are_caught, calls

DECKS = [random.Random(seed).sample(new_deck(), 52) for seed in range(150)]
TOTALS = range(4, 31)
WORDS_THAT_MATTER = r"\w+[♠♥♦♣]|\w+ of \w+|\d+|You win|Dealer wins|Push|no winner"


def a_deck(function, notebook):
    first, second = run(function).result, run(function).result
    yield sorted(map(str, first.items() if isinstance(first, dict) else first or [])), first == second


def hit_or_stand(function, notebook):
    for number, deck in enumerate(deepcopy(DECKS)):
        outcome = run(function, [deck], "y" * (number % 3) + "n")
        yield re.findall(WORDS_THAT_MATTER, outcome.dialogue), len(outcome.turns), deck, bool(outcome.error)


def two_players(function, notebook):
    for deck in DECKS:
        notebook["create_deck"] = lambda deck=deck: {name_of(card): value_of(card) for card in deck}
        outcome = run(function)
        yield re.findall(WORDS_THAT_MATTER, outcome.dialogue), bool(outcome.error or outcome.stopped)


def random_draws(function, notebook):
    decks = [{"Ace of Clubs": 1, "5 of Clubs": 5} for _ in range(40)]
    yield {repr((run(function, [deck]).result, deck)) for deck in decks}


BEHAVIOUR = {
    "make_deck": a_deck,
    "shuffled_deck": a_deck,
    "deal_card": calls(*((deck[:9], deck[9:11]) for deck in DECKS), results=False),
    "hand_points": calls(*((deck[: 1 + number % 6],) for number, deck in enumerate(DECKS))),
    "play_blackjack_hand": hit_or_stand,
    "create_deck": a_deck,
    "update_hand_value": calls(*((total, value_of(c), name_of(c)) for total in range(22) for c in new_deck()[:13])),
    "winner": calls(*(pair for pair in product(TOTALS, TOTALS) if max(pair) > 21)),
    "main": two_players,
    "deal_random": random_draws,
    "dealer_turn": calls(*((deck[2:], deck[:2]) for deck in DECKS), results=False),
    "who_won": calls(*product(TOTALS, range(17, 27))),
    "play_against_dealer": hit_or_stand,
}


@pytest.mark.slow
@pytest.mark.parametrize("exercise", BEHAVIOUR)
def test_every_fault_that_changes_behaviour_is_caught(exercise, share):
    assert_faults_are_caught(exercise, BEHAVIOUR[exercise], share)

"""Lesson 5's answers, with one small fault each, observed on inputs that its checks do not use."""

import random

import pytest

from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.game.scoring import best_total
from tests.checks.mutants import assert_faults_are_caught, calls

DECKS = [random.Random(seed).sample(new_deck(), 52) for seed in range(300)]
TWENTY_ONES = [["A♣", "Q♦"], ["9♣", "2♦", "K♥"]]


def hand(cards, number):
    return {"cards": cards, "bet": 3 + number % 4, "was_split": number % 2 == 1}


def drawn_to_17(cards):
    return next(cards[:count] for count in range(2, 12) if best_total(cards[:count]) >= 17)


def splits():
    for number, deck in enumerate(DECKS[:24]):
        hands = [hand([rank + "♠", rank + "♦"], number) for rank in "358"[: 1 + number % 3]]
        yield deck[:5], hands, number // 3 % len(hands)


def showdowns():
    for number, deck in enumerate(DECKS):
        yield hand(deck[: 2 + number % 3], number), drawn_to_17(deck[9:]), 1.2
    yield from ((hand(cards, n), dealer, 1.2) for cards in TWENTY_ONES for dealer in TWENTY_ONES for n in (0, 1))


BEHAVIOUR = {
    "double_down": calls(*((deck[2:6], hand(deck[:2], n)) for n, deck in enumerate(DECKS[:12])), results=False),
    "split_hand": calls(*splits(), results=False),
    "settle_bet": calls(*showdowns()),
    "settle_insurance": calls(*((1 + n, drawn_to_17(["A♦", *deck])) for n, deck in enumerate(DECKS[:80]))),
}


@pytest.mark.slow
@pytest.mark.parametrize("exercise", BEHAVIOUR)
def test_every_fault_that_changes_behaviour_is_caught(exercise, share):
    assert_faults_are_caught(exercise, BEHAVIOUR[exercise], share)

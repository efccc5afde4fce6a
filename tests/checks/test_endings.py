"""The visible cases of the games leave out no kind of ending that real decks give."""

import random

import pytest

from blackjack_helpers.checks.lesson import EXERCISES
from blackjack_helpers.checks.lessons.terminal import must_hit
from blackjack_helpers.game.cards import high_total, new_deck
from blackjack_helpers.game.scoring import best_total

RULES = {
    "play_against_dealer": (high_total, lambda hand: high_total(hand) < 17),
    "play_one_hand": (best_total, must_hit),
}


def dealt_games(total, dealer_hits):
    shuffler, cards = random.Random(12), new_deck()
    for _ in range(20_000):
        deck, stands_on = shuffler.sample(cards, 24), shuffler.randint(12, 21)
        player, dealer = [deck.pop(), deck.pop()], [deck.pop(), deck.pop()]
        while total(player) < stands_on:
            player.append(deck.pop())
        while dealer_hits(dealer):
            dealer.append(deck.pop())
        yield player, dealer


def kinds_of_ending(games, total):
    def side(hand):
        return "under" if total(hand) < 21 else "21" if total(hand) == 21 else "bust", len(hand) > 2

    kinds = set()
    for player, dealer in games:
        lead = (total(player) > total(dealer)) - (total(player) < total(dealer))
        kinds |= {(side(player), side(dealer), lead), ("dealer's cards", min(len(dealer), 7))}
        if total(player) < total(dealer) <= 21:
            kinds.add(("losing cards", min(len(player), 8)))
    return kinds


@pytest.mark.slow
@pytest.mark.parametrize("exercise", RULES)
def test_the_cases_hold_every_kind_of_ending(exercise):
    total, dealer_hits = RULES[exercise]
    cases = [(case[0].split(), case[1].split()) for case in EXERCISES[exercise].cases]
    assert kinds_of_ending(dealt_games(total, dealer_hits), total) - kinds_of_ending(cases, total) == set()
    for player, dealer in cases:
        assert len({*player, *dealer}) == len(player + dealer)
        assert all(dealer_hits(dealer[:size]) for size in range(2, len(dealer))) and not dealer_hits(dealer)

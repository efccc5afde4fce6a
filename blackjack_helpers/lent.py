"""Working versions of lesson 1's functions, for the lessons that build on them."""

import random

from blackjack_helpers.game.cards import Card, high_total, new_deck

__all__ = ["deal_card", "hand_points", "shuffled_deck"]


def shuffled_deck() -> list[Card]:
    """Return a new list of the 52 cards, in random order."""
    return random.sample(new_deck(), 52)


def deal_card(deck: list[Card], hand: list[Card]) -> None:
    """Move the deck's last card to the end of the hand."""
    hand += [deck.pop()]


def hand_points(hand: list[Card]) -> int:
    """Return the hand's points. An ace always scores 11."""
    return high_total(hand)

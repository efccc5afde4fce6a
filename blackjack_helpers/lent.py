"""Working versions of earlier exercises, for the lessons that build on them. `__all__` names those of lesson 1."""

import random

from blackjack_helpers.game.cards import Card, high_total, new_deck
from blackjack_helpers.game.scoring import best_total, is_blackjack, outcome_of

__all__ = ["deal_card", "hand_points", "shuffled_deck"]


def shuffled_deck() -> list[Card]:
    """Return a new list of the 52 cards, in random order."""
    return random.sample(new_deck(), 52)


def deal_card(deck: list[Card], hand: list[Card]) -> None:
    """Move the deck's last card to the end of the hand."""
    if not isinstance(hand, list):
        raise TypeError(f"deal_card needs a list of cards to deal to, but was given a {type(hand).__name__}")
    hand += [deck.pop()]


def hand_points(hand: list[Card]) -> int:
    """Return the hand's points. An ace always scores 11."""
    return high_total(hand)


def casino_points(cards: list[Card]) -> int:
    """Return the cards' points. An ace scores 11 or 1, whichever is best now."""
    return best_total(cards)


def hand_result(player: list[Card], dealer: list[Card]) -> str:
    """Return 'win', 'loss' or 'push' for the player. An ace scores 11 or 1, and a blackjack beats any other 21."""
    outcome = outcome_of(best_total(player), best_total(dealer), is_blackjack(player), is_blackjack(dealer))
    return {"blackjack": "win", "lose": "loss", "bust": "loss"}.get(outcome, outcome)

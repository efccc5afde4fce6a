"""Decks that deal the cards which a case asks for."""

from collections.abc import Sequence

from blackjack_helpers.game.cards import Card, new_deck

# No way of dealing these gives a 21 or a bust before the second question.
LOW_CARDS = ["6♣", "5♦", "4♥", "2♠", "3♣", "2♦"]
FULL_DECK = new_deck()


def stacked(cards: Sequence[Card]) -> list[Card]:
    """A full deck that deals these cards first."""
    return [card for card in FULL_DECK if card not in cards] + list(reversed(cards))

"""Cards for generated cases."""

from collections.abc import Callable
from random import Random

from blackjack_helpers.game.cards import RANKS, Card, new_deck, rank_of

Total = Callable[[list[Card]], int]


def deck_of(chance: Random) -> list[Card]:
    """A full deck that often has a few ranks on top, since faults hide in pairs, ties and several aces."""
    favoured = chance.sample([*RANKS, "A", "A"], chance.choice([0, 2, 3, 4]))
    return sorted(new_deck(), key=lambda card: chance.random() + 0.8 * (rank_of(card) in favoured))


def cards_of(chance: Random, fewest: int, most: int) -> list[Card]:
    return deck_of(chance)[-chance.randint(fewest, most) :]


def played(deck: list[Card], wants_more: Callable[[list[Card]], bool]) -> list[Card]:
    """A hand from the top of the deck."""
    hand = [deck.pop(), deck.pop()]
    while wants_more(hand):
        hand.append(deck.pop())
    return hand


def players_hand(chance: Random, deck: list[Card], total: Total) -> list[Card]:
    """A player stands at once, or on any total up to 21."""
    stands_on = chance.choice([0, 0, 0, 0, *range(12, 22)])
    return played(deck, lambda hand: total(hand) < stands_on)

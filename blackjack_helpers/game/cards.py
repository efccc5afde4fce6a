"""Cards, as strings such as '10♦', and what they score."""

from collections.abc import Iterable

Card = str

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_NAMES = {"♠": "Spades", "♥": "Hearts", "♦": "Diamonds", "♣": "Clubs"}
RANK_NAMES = {rank: rank for rank in RANKS} | {"A": "Ace", "J": "Jack", "Q": "Queen", "K": "King"}
RANK_VALUES = {rank: min(position, 10) for position, rank in enumerate(RANKS, start=1)}
HIGH_VALUES = RANK_VALUES | {"A": 11}


def new_deck() -> list[Card]:
    return [rank + suit for suit in SUIT_NAMES for rank in RANKS]


def rank_of(card: Card) -> str:
    return card[:-1]


def value_of(card: Card) -> int:
    """The card's value, with an ace as 1."""
    return RANK_VALUES[card[:-1]]


def name_of(card: Card) -> str:
    """The card in words: 'Q♣' is the 'Queen of Clubs'."""
    return f"{RANK_NAMES[card[:-1]]} of {SUIT_NAMES[card[-1]]}"


def high_total(cards: Iterable[Card]) -> int:
    """The total when every ace scores 11."""
    return sum([HIGH_VALUES[card[:-1]] for card in cards])

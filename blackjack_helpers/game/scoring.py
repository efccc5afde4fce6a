"""Scoring with the casino's ace: 11 or 1, whichever is best now."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

from blackjack_helpers.game.cards import Card, high_total, new_deck

Outcome = Literal["blackjack", "win", "push", "lose", "bust"]

ACE = 11
POINTS = {card: high_total([card]) for card in new_deck()}


@cache
def add_points(total: int, soft: bool, points: int) -> tuple[int, bool]:
    """A hand's total and softness after one more card. A hand is soft while an ace in it counts 11."""
    total += points
    high_aces = soft + (points == ACE)
    while total > 21 and high_aces:
        total -= 10
        high_aces -= 1
    return total, high_aces > 0


def score(cards: Iterable[Card]) -> tuple[int, bool]:
    """The best total, and whether it is soft."""
    total, soft = 0, False
    for card in cards:
        total, soft = add_points(total, soft, POINTS[card])
    return total, soft


def best_total(cards: Iterable[Card]) -> int:
    return score(cards)[0]


def is_soft(cards: Iterable[Card]) -> bool:
    return score(cards)[1]


def is_blackjack(cards: Sequence[Card]) -> bool:
    return len(cards) == 2 and best_total(cards) == 21


def is_pair(cards: Sequence[Card]) -> bool:
    """Two cards of equal value, so a 10 and a king too."""
    return len(cards) == 2 and POINTS[cards[0]] == POINTS[cards[1]]


def outcome_of(total: int, dealer_total: int, blackjack: bool = False, dealer_blackjack: bool = False) -> Outcome:
    """How a finished hand fares against the dealer's."""
    if total > 21:
        return "bust"
    if dealer_blackjack:
        return "push" if blackjack else "lose"
    if blackjack:
        return "blackjack"
    if total > dealer_total or dealer_total > 21:
        return "win"
    return "push" if total == dealer_total else "lose"

"""Exact money: whole amounts are ints and the rest are Decimals, so a blackjack on 5 wins exactly 7.5."""

from decimal import Decimal
from functools import lru_cache

from blackjack_helpers.game.rules import Rules
from blackjack_helpers.game.scoring import Outcome

Money = int | Decimal

STAKES_WON = {"win": 1, "push": 0, "lose": -1, "bust": -1}


def exact(amount: Money | float) -> Money:
    """The amount as it was written (0.1 is one tenth), with no trailing zeros."""
    if type(amount) is int:
        return amount
    number = Decimal(str(amount))
    return int(number) if number == int(number) else number.normalize()


def plain(amount: Money) -> int | float:
    """The amount as a number for JSON or for a student."""
    return int(amount) if amount == int(amount) else float(amount)


@lru_cache(maxsize=256)
def half(amount: Money) -> Money:
    return exact(Decimal(amount) / 2)


def winnings(outcome: Outcome, bet: Money, rules: Rules) -> Money:
    """What a hand gains beyond its returned bet; a loss is negative."""
    if outcome == "blackjack":
        return exact(bet * exact(float(rules.blackjack_pays)))
    return bet * STAKES_WON[outcome]

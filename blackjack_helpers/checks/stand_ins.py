"""Makes a stand-in behave like the student's own function, wherever the exercise left them a choice."""

import inspect
from typing import Any

from blackjack_helpers.checks.lesson import Function
from blackjack_helpers.game.cards import Card, high_total
from blackjack_helpers.runner import run
from blackjack_helpers.runner.reading import cards_in
from blackjack_helpers.runner.state import Snapshot


def imitating(theirs: Any, stand_in: Function, snapshot: Snapshot) -> Function:
    if list(inspect.signature(stand_in).parameters) == ["deck", "hand"]:
        return _dealing_like(theirs, stand_in, snapshot)

    def imitation(*arguments: Any, **named: Any) -> Any:
        """A stand-in returns NotImplemented for a call that its exercise leaves open."""
        result = stand_in(*arguments, *named.values())
        if result is NotImplemented:
            return theirs(*arguments, **named) if callable(theirs) else None
        return result

    return imitation


def _dealing_like(theirs: Any, stand_in: Function, snapshot: Snapshot) -> Function:
    """A function of `(deck, hand)` may return and print what it likes, and the student's game may rely on that."""
    snapshot.restore()
    sample_deck = ["2♦", "3♦", "4♦", "5♦", "6♦", "7♦"]
    sample = run(theirs, (sample_deck, ["8♣", "7♣"]))

    def imitation(deck: list[Card], hand: list[Card]) -> Any:
        stand_in(deck, hand)
        if "dealer" in stand_in.__name__ and (cards_in(sample.dialogue) or not sample.returned):
            print("Dealer's Hand:", *hand)
        if sample.result is sample_deck:
            return deck
        return {str: hand[-1], list: hand, tuple: (deck, hand), int: high_total(hand)}.get(type(sample.result))

    return imitation

"""A function of `(deck, hand)` that moves cards from one list to the other."""

from typing import Any

from blackjack_helpers.checks.call import Call
from blackjack_helpers.checks.lesson import Function, Kind, Mistake


def taken(call: Call) -> list[Any]:
    """What left the deck."""
    return [card for card in call.before[0] if card not in call.after[0]]


def gained(call: Call) -> list[Any]:
    """What joined the hand."""
    return [item for item in call.after[1] if item not in call.before[1]]


def dealt_from_the_hand(call: Call) -> bool:
    return any(card in call.after[0] and card not in call.after[1] for card in call.before[1])


def leaves_it_in_the_deck(call: Call) -> bool:
    return bool(gained(call)) and not taken(call) and gained(call)[0] in call.before[0]


MISTAKES: list[Function] = [
    Mistake("dealt_backwards", when=dealt_from_the_hand,
            say="A card went from the hand to the deck. Look at which list loses one, and which gains it."),
    Mistake("card_not_removed", when=leaves_it_in_the_deck,
            say="The card reached the hand but is still in the deck."),
    Mistake("wrong_end", on=Kind.ARGUMENTS,
            when=lambda call: taken(call) and gained(call) == taken(call) and call.before[0][-1] not in gained(call),
            say="The card did not come from the top. Which end of the list is the top of the deck?"),
    Mistake("hand_reordered", on=Kind.ARGUMENTS,
            when=lambda call: gained(call) and call.after[1][: len(call.before[1])] != call.before[1],
            say="The cards already in the hand should stay where they are. Where does the new one go?"),
]  # fmt: skip

"""A casino hand as a student holds it, in a dictionary, and the mistakes of functions that are given one."""

from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from typing import Any

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.checks.lesson import Function, Kind, Mistake
from blackjack_helpers.game.cards import Card
from blackjack_helpers.game.scoring import POINTS
from blackjack_helpers.runner.rows import is_card

HandDict = dict[str, Any]

KEYS = ("cards", "bet", "was_split")
MOST_CARDS = 30
MOST_MONEY = 1e15


def hand_dict(cards: Iterable[Card], bet: float = 10, was_split: bool = False) -> HandDict:
    return dict(zip(KEYS, (list(cards), bet, was_split), strict=True))


def is_money(value: Any) -> bool:
    number: Any = float(value) if isinstance(value, Decimal) else value
    return bool(isinstance(value, Real | Decimal) and not isinstance(value, bool) and abs(number) < MOST_MONEY)


def is_hand(value: Any) -> bool:
    """Whether a table could show it."""
    if not (isinstance(value, dict) and value.keys() >= set(KEYS) and isinstance(cards := value["cards"], list)):
        return False
    real_cards = len(cards) <= MOST_CARDS and all(isinstance(card, str) and card in POINTS for card in cards)
    return real_cards and is_money(value["bet"]) and value["bet"] >= 0


def hands_left(call: FailedCall) -> list[Any]:
    """The hand, or the hands, after a call that ran to its end and left its arguments wrong."""
    if call.problem != Kind.ARGUMENTS:
        return []
    return call.after[1] if isinstance(call.after[1], list) else [call.after[1]]


def uses_a_hand_as_a_list(call: FailedCall) -> bool:
    line = call.run.place.text() if call.run.place else ""
    by_position = call.raised(KeyError) and str(call.run.error).lstrip("-").startswith(("0", "1", "slice"))
    appended = call.raised(AttributeError, "'dict' object has no attribute 'append'")
    phrases = ("given a dict", "'dict' and 'list'", "pop expected at least", "type: 'slice'")
    counted_keys = call.raised(KeyError, "'cards'") and "casino_points" in line
    return by_position or appended or counted_keys or any(call.raised(TypeError, phrase) for phrase in phrases)


def keys_differ(call: FailedCall) -> str | None:
    for hand in hands_left(call):
        if isinstance(hand, dict) and (odd := sorted(map(repr, hand.keys() ^ set(KEYS)))):
            return f"A hand has just three keys: 'cards', 'bet' and 'was_split'. Look at {' and '.join(odd)} in yours."
    return None


def holds_what_is_no_card(call: FailedCall) -> bool:
    return any(not is_card(card) for hand in hands_left(call) for card in hand["cards"])


READING: list[Function] = [
    Mistake("hand_used_as_cards", when=uses_a_hand_as_a_list,
            say="A hand is a dictionary, and this line uses it as a list of cards. Under which key are its cards?"),
    Mistake("list_used_as_hand", raises=(TypeError, "list indices must be integers or slices, not str"),
            say="This line looks up a key in a list, and only a dictionary has keys."),
]  # fmt: skip
CHANGING: list[Function] = [
    *READING,
    keys_differ,
    Mistake("not_a_card", when=holds_what_is_no_card, say="Each item under 'cards' should be one whole card."),
    Mistake("card_still_in_deck", on=Kind.ARGUMENTS,
            when=lambda call: call.after[0] == call.before[0] and call.after[1] == call.expected[1],
            say="The cards are right, but the deck did not get shorter."),
    Mistake("dealt_to_the_deck", when=lambda call: len(call.after[0]) > len(call.before[0]),
            say="The deck got longer. Look at the order of the two lists that you give to `deal_card`."),
]  # fmt: skip

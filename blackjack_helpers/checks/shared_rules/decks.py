"""A function that builds a deck, as a list of cards or as a dict keyed by their names."""

from collections import Counter
from collections.abc import Sequence

from blackjack_helpers.checks.call import Call, FailedCall, Student
from blackjack_helpers.checks.lesson import Function, Kind, Mistake
from blackjack_helpers.pictures.values import brief, counted
from blackjack_helpers.runner.reading import cards_in


def should_hold(call: Call, cards: Sequence[str]) -> None:
    """Fails unless the deck holds these cards. `came` is then those too many, and `expected` those missing."""
    items = list(call.result)
    if odd := [item for item in items if not isinstance(item, str)]:
        facts = f"returned a deck that holds {brief(odd[0])}, but a card is a string such as {cards[0]!r}."
        call.fail(Kind.PART, facts, odd[0], cards[0], about="item")
    if sorted(items) != sorted(cards):
        missing, extra = list(Counter(cards) - Counter(items)), list(Counter(items) - Counter(cards))
        facts = f"returned {counted(len(items), 'card')}, and should return the {len(cards)} different cards."
        for label, wrong in (("Missing", missing), ("Too many", extra)):
            if wrong:
                facts += f" {label}: {', '.join(map(brief, wrong[:4]))}{', ...' if len(wrong) > 4 else '.'}"
        call.fail(Kind.PART, facts, extra, missing, about="cards")


def should_be_new_each_time(student: Student, first: Call) -> Call:
    second = student()
    if second.result is first.result:
        facts = "returned the very same deck twice, but should return a new one each time."
        second.fail(Kind.REPEATED, facts, about="shared")
    return second


def only_missing(call: FailedCall) -> list[str]:
    """The missing cards, as '10♦', if nothing else is wrong."""
    return cards_in(", ".join(call.expected)) if call.problem == "cards" and not call.came else []


def ranks_of(cards: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(card[:-1] for card in cards))


def suits_of(cards: Sequence[str]) -> set[str]:
    return {card[-1] for card in cards}


def ranks_missing(call: FailedCall) -> list[str]:
    """The ranks that every suit lacks, if nothing else is wrong."""
    missing = only_missing(call)
    return ranks_of(missing) if len(missing) == 4 * len(ranks_of(missing)) else []


def lacks_whole_suits(call: FailedCall) -> bool:
    missing = only_missing(call)
    return bool(missing) and len(missing) == 13 * len(suits_of(missing))


def has_one_rank_in_each_suit(call: FailedCall) -> bool:
    cards = cards_in(", ".join(call.result)) if only_missing(call) else []
    return len(cards) == len(ranks_of(cards)) == len(suits_of(cards)) == 4


def has_some_ranks_in_one_suit(call: FailedCall) -> bool:
    missing = only_missing(call)
    return len(missing) == 3 * len(ranks_of(missing)) < 39 and len(suits_of(missing)) == 3


def has_only_repeats_too_many(call: FailedCall) -> bool:
    are_cards = bool(call.came) and len(cards_in(", ".join(call.came))) == len(call.came)
    return are_cards and all(list(call.result).count(card) > 1 for card in call.came)


def numbers_for_names(call: FailedCall) -> str | None:
    if call.problem != "cards" or not call.came:
        return None
    if all(card[:1] in "10" and not card[1:2].isdigit() for card in call.came):
        if any(card.startswith("0") for card in call.came) and any(card.startswith("10") for card in call.expected):
            return "The ten was split into '1' and '0'. A loop over a string takes one character at a time. Try a list."
        return "There is no card with that number: the lowest is 2, then there is the ace. Look at where you start."
    if all(card[:2] in ("11", "12", "13", "14") or card[:2].rstrip("♠♥♦♣ ") == "1" for card in call.came):
        return "Only 2 to 10 are written as numbers. Look at how you write the other ranks, and where the numbers stop."
    return None


def card_misspelt(call: FailedCall) -> str | None:
    if call.problem == "cards" and call.came and call.expected:
        if len(call.result) < 52 and len(call.expected) == 2 * len(call.came):
            return "Two items seem to have run together into one. Look for a missing comma in your lists."
        if len(set(call.result)) == len(call.result) == 52:
            return (
                "There are 52 cards, but some are written differently. Compare the two lists above, letter by letter."
            )
    return None


deck_is_shared = Mistake(
    "deck_is_shared",
    on="shared",
    say="One deck has two names, so a change through one shows in both. Is it made inside your function?",
)
MISTAKES: list[Function] = [
    deck_is_shared,
    Mistake("deck_is_empty", on="cards", when=lambda call: not call.result,
            say="Nothing was added to the deck that is returned. Look at the line that should put each card in."),
    Mistake("paired_not_combined", when=has_one_rank_in_each_suit,
            say="Each suit met only one rank. Every rank must meet every suit: is one loop inside the other?"),
    Mistake("loops_cut_short", when=lambda call: only_missing(call) and len(call.result) in (1, 4, 13),
            say="Only some of the cards reached the deck. Is one loop inside the other, is the deck "
                "started only once, and is `return` after both loops?"),
    Mistake("ranks_in_one_suit", when=has_some_ranks_in_one_suit,
            say="Some ranks exist in only one suit. Look at the indentation: are their lines inside the loop over "
                "the suits?"),
    Mistake("rank_missing", when=lambda call: {"J", "Q", "K"} <= set(ranks_missing(call)),
            say="The cards with names are missing in every suit. Which of your lines adds a card that is no number?"),
    Mistake("rank_missing", when=ranks_missing,
            say=lambda call: (
                f"Every suit lacks the rank {' and '.join(ranks_missing(call))}. "
                "Look at your ranks, and where the loop starts and stops."
            )),
    Mistake("suit_missing", when=lacks_whole_suits,
            say="A whole suit is missing. Count your suits, and look at how the loop goes through them."),
    numbers_for_names,
    Mistake("cards_repeated", on="cards", when=has_only_repeats_too_many,
            say="Some cards are added more than once. Look for a rank or suit listed twice, or a loop too many."),
]  # fmt: skip

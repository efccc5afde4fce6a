"""Lesson 1: mutability, with pop and append. An ace always scores 11."""

from itertools import pairwise
from random import Random

from blackjack_helpers import lent
from blackjack_helpers.checks.call import Call, FailedCall, Student, same
from blackjack_helpers.checks.lesson import Kind, Lesson, Mistake
from blackjack_helpers.checks.shared_rules import dealing, decks, hit_or_stand
from blackjack_helpers.checks.shared_rules.chance import cards_of, deck_of, players_hand
from blackjack_helpers.game.cards import RANKS, Card, high_total, new_deck
from blackjack_helpers.pictures.values import brief
from blackjack_helpers.runner.reading import YOU

lesson = Lesson("01_lists")

lesson.prediction(
    "shuffle_result",
    """
    import random
    cards = ['2♣', '3♣']
    cards = random.shuffle(cards)
    print(cards)
    """,
    {
        "['3♣', '2♣']": "This would need `shuffle` to hand a list back. It changes the one it is given instead.",
        "['2♣', '3♣']": "Line 3 is an assignment, so `cards` no longer names that list.",
        "None": "`shuffle` changes the list in place and returns None. Line 3 stores that None, and the list is lost.",
    },
)
lesson.prediction(
    "two_names",
    """
    mine = ['A♠']
    yours = mine
    yours.append('K♥')
    print(mine)
    """,
    {
        "['A♠']": "This would need `yours = mine` to copy the list. An assignment never copies.",
        "['A♠', 'K♥']": "There is one list with two names, so a change through either name shows in both.",
        "['K♥']": "`append` adds to the end. It does not replace what is there.",
    },
)
lesson.prediction(
    "new_list_inside",
    """
    def add_king(hand):
        hand = hand + ['K♥']

    mine = ['A♠']
    add_king(mine)
    print(mine)
    """,
    {
        "['A♠', 'K♥']": "This would need `+` to change the list. It builds a new one, and only `hand` moves to it.",
        "None": "The function does return None, but nothing stores that in `mine`.",
        "['A♠']": "`+` builds a new list and `=` points `hand` at it. `mine` still names the old list.",
    },
)
lesson.prediction(
    "strings_stay",
    """
    card = 'k♥'
    card.upper()
    print(card)
    """,
    {
        "K♥": "This would need `upper` to change the string, as `append` changes a list. No string ever changes.",
        "k♥": "`upper` returns a new string. Nothing keeps it, and the old string stays as it was.",
        "None": "Only an assignment can make `card` name something else, and line 2 has none.",
    },
)


@lesson.exercise(
    cases=[()],
    mistakes=decks.MISTAKES,
    hints=[
        "Every card is one rank joined to one suit. You need every rank in every suit.",
        "Put one `for` loop inside another, as the example above does, and add one card on each inner pass.",
        "An outline:\nstart an empty list\nfor each suit\n    for each rank\n        add the card\nreturn the list",
    ],
)
def make_deck(student: Student) -> None:
    call = student()
    should_be_a_deck(call)
    should_be_a_deck(decks.should_be_new_each_time(student, call))


def should_be_a_deck(call: Call) -> None:
    call.should_return_a(list, "a list of the 52 cards")
    decks.should_hold(call, new_deck())


LOOK_ALIKES = set("♡♢♤♧❤◆◇\N{VARIATION SELECTOR-16}")
make_deck.mistakes += [
    Mistake("card_not_a_string", on="item",
            when=lambda call: isinstance(call.came, list | tuple) and len(call.came) == 2,
            say="The rank and the suit are kept as two things. Which operator joins two strings into one?"),
    Mistake("look_alike_suits", on="cards", when=lambda call: LOOK_ALIKES & set("".join(call.came)),
            say="One of your suit symbols only looks like ours. Try copying these four: ♠ ♥ ♦ ♣"),
    Mistake("suits_left_out", on="cards", when=lambda call: call.came and all(card in RANKS for card in call.came),
            say="These are ranks with no suits. Look at what you add: does it use both loops' variables?"),
    Mistake("suits_left_out", on="cards",
            when=lambda call: call.came and all(len(card) == 1 or card in RANKS for card in call.came),
            say="Ranks and suits went in as separate items. A card is one string that holds both."),
    Mistake("suit_first", on="cards",
            when=lambda call: call.came and all(card[1:] + card[:1] in call.expected for card in call.came),
            say="The suit comes before the rank. Look at the order in which you join them."),
    decks.card_misspelt,
]  # fmt: skip


@lesson.exercise(
    cases=[()],
    uses={"make_deck": new_deck},
    mistakes=[decks.deck_is_shared],
    hints=[
        "You already have a function that builds a deck. Call it.",
        "`random.shuffle` changes the list that it is given, and returns None. Give it a line of its own.",
        "An outline:\nget a new deck and give it a name\nshuffle that list\nreturn the same list",
    ],
)
def shuffled_deck(student: Student) -> None:
    first = student()
    should_be_a_deck(first)
    calls = [first, decks.should_be_new_each_time(student, first), *(student() for _ in range(10))]
    for call in calls:
        should_be_a_deck(call)
    if changed := student.snapshot.changed_in_place():
        facts = f"changed your variable {changed[0]}, but should shuffle a new list."
        first.fail(Kind.REPEATED, facts, about="shared")
    orders = {tuple(call.result) for call in calls}
    if len(orders) == 1:
        facts = f"returned {brief(first.result)} every time, but the order should be random."
        first.fail(Kind.REPEATED, facts, orders, about="same order")
    # Twelve fair shuffles give 548 ± 7 different pairs of neighbours, and about 11 different cards in each place.
    neighbours = {pair for order in orders for pair in pairwise(order)}
    if len(neighbours) < 470 or any(len(set(place)) < 3 for place in zip(*orders, strict=True)):
        facts = "left many cards in the same places or side by side, but should mix them all."
        first.fail(Kind.REPEATED, facts, orders, about="unmixed")


shuffled_deck.mistakes += [
    Mistake("shuffle_as_a_method", raises=(AttributeError, "'list' object has no attribute 'shuffle'"),
            say="`shuffle` belongs to `random`, not to a list. Look at how the example above calls it."),
    Mistake("never_shuffled", on="same order",
            say="The list that you return is never mixed, or always by the same seed. Which list does your random "
                "step change?"),
    Mistake("partly_shuffled", on="unmixed", say="Try shuffling the whole finished deck, once."),
]  # fmt: skip


@shuffled_deck.mistake
def picked_with_repeats(call: FailedCall) -> str | None:
    if call.problem == "cards" and call.expected and set(call.result) <= set(new_deck()):
        if any(call.result is value for value in call.student.snapshot.names.values()):
            return "This list is a variable from elsewhere in the notebook. Where do you keep your new deck?"
        return "Cards were lost on the way. A shuffle keeps every card once. Look at how you choose them."
    return None


def deck_and_hand(chance: Random) -> tuple[list[Card], list[Card]]:
    cards = cards_of(chance, 1, 12)
    size = chance.randint(1, len(cards))
    return cards[:size], cards[size:]


@lesson.exercise(
    "deck",
    "hand",
    cases=[
        (["2♣", "7♥", "10♦"], ["K♠"]),
        (["9♠", "3♦", "A♥", "Q♣"], []),
        (["5♥"], ["J♦", "4♠", "8♣", "A♦", "10♥"]),
        (new_deck()[2:], ["A♠", "2♠"]),
    ],
    generate=deck_and_hand,
    generated=30,
    mistakes=dealing.MISTAKES,
    hints=[
        "Two things happen: the deck loses its last card, and the hand gains it.",
        "One list method removes the last item and gives it to you. Another adds an item at the end.",
        "An outline:\ntake the last card out of the deck, and name it\nadd that card to the hand",
    ],
)
def deal_card(student: Student, deck: list[Card], hand: list[Card]) -> None:
    student(deck, hand).should_leave(deck[:-1], hand + deck[-1:])


@lesson.exercise(
    "hand",
    cases=[
        *([card] for card in new_deck()[1:] + ["A♠"]),
        *(hand.split() for hand in ["2♣ 5♥", "10♦ K♠", "A♠ A♥", "7♦ 7♣", "Q♥ 3♠", "9♠ A♦", "A♣ K♦", "J♣ J♥"]),
        *(hand.split() for hand in ["2♦ 3♥ 4♠", "A♠ 5♦ 10♣", "5♣ 9♥ A♦", "K♥ Q♠ 4♦", "4♣ 2♦ 8♠ 6♥ 3♣ 10♠ J♦"]),
        new_deck(),
    ],
    generate=lambda chance: cards_of(chance, 2, 8),
    generated=60,
    hints=[
        "Start with one card. Its rank is everything but the last character, and a slice gives you that.",
        "There are three kinds of rank: an ace, a face card, and digits that `int()` can convert.",
        "An outline:\nstart the total at 0\nfor each card\n    slice off the suit\n"
        "    add what that rank scores\nafter the loop, return the total",
    ],
)
def hand_points(student: Student, hand: list[Card]) -> None:
    student(hand, should_return=high_total(hand)).should_change_nothing()


def misscored(call: FailedCall) -> dict[str, object]:
    """What each rank scores in a hand by itself, where that is wrong."""
    scores = {rank: call.student.result([rank + "♠"]) for rank in RANKS} if call.problem == Kind.RESULT else {}
    return {rank: score for rank, score in scores.items() if not same(score, high_total([rank + "♠"]))}


def a_rank_scores_wrongly(call: FailedCall) -> str | None:
    wrong = misscored(call)
    scores = [score for score in wrong.values() if isinstance(score, int)]
    if not wrong or len(scores) < len(wrong):
        return None
    if wrong == {"10": 0}:
        return "A ten scores nothing. How many characters long is its rank, and which of your tests should it meet?"
    if wrong == {"10": 1}:
        return "It looks as if '10♠' counted as 1. How many characters long is the rank of a ten?"
    if len(wrong) >= 8 and len(set(scores)) == 1 and scores[0] in (10, 11):
        return f"Every number card scores {scores[0]}. Can your tests be false for a 5?"
    if len(wrong) >= 12 and len(set(scores)) == 1:
        return f"Any one card scores {scores[0]}."
    offsets = {score - high_total([rank + "♠"]) for rank, score in zip(wrong, scores, strict=True)}
    if len(wrong) == 13 and len(offsets) == 1:
        return (
            f"Every one-card hand is out by {abs(offsets.pop())}. Look at what the total starts from, and what is "
            "added."
        )
    if set(wrong) == {"A"} and wrong["A"] == 1:
        return "An ace counted as 1. In this lesson it always scores 11."
    if set(wrong) == {"A"}:
        return f"An ace counted as {wrong['A']}."
    rank = next(rank for rank in wrong if rank != "A")
    return f"By itself, '{rank}♠' counts as {wrong[rank]}."


def ace_is_flexible(call: FailedCall) -> str | None:
    if call.problem != Kind.RESULT:
        return None
    if call.student.fails_only_when(lambda hand: high_total(hand) > 21):
        if call.student.result(["A♠", "A♥"]) == 11:
            return "A second ace adds nothing. Does every ace get its own turn in the loop?"
        if call.student.fails_only_when(lambda hand: "A" in "".join(hand)):
            return "An ace seems to drop to 1, as in a casino. Look again at what it scores in this lesson."
        return "It goes wrong only past 21. Look at what you do there: this function only counts."
    if call.student.fails_only_when(lambda hand: "A" in "".join(hand)):
        return "It goes wrong only in a hand with an ace. In this lesson every ace scores 11, whatever else is there."
    return None


hand_points.mistakes += [
    Mistake("card_skipped", acts_like=lambda hand: high_total(hand[1:]),
            say="The first card is never counted. Look at where your loop starts and stops."),
    Mistake("card_skipped", acts_like=lambda hand: high_total(hand[:-1]),
            say="The last card is never counted. Look at where your loop starts and stops."),
    a_rank_scores_wrongly,
    Mistake("only_one_card_counts", acts_like=lambda hand: high_total(hand[-1:]),
            say="Only the last card counts. Does each pass add to the total, or start it again?"),
    ace_is_flexible,
    Mistake("repeats_ignored", on=Kind.RESULT, only_when=lambda hand: len(decks.ranks_of(hand)) < len(hand),
            say="It goes wrong only when a rank comes twice. Does every card get its turn?"),
]  # fmt: skip


@lesson.exercise(
    "deck",
    cases=[
        "6♣ 10♥",
        "2♦ 3♠ 4♥",
        "A♠ K♦",
        "6♣ 10♥ 8♦",
        "9♦ 8♥ 3♣",
        "K♣ 5♠ 6♥",
        "A♥ 5♦ 10♣",
        "Q♠ 9♣ 3♦",
        "10♠ J♥ 2♣",
        "A♠ A♥",
        "2♠ 2♥ 3♦ 2♣ 3♥ 4♠ 2♦ 3♣",
    ],
    generate=lambda chance: " ".join(players_hand(chance, deck_of(chance), high_total)),
    generated=20,
    uses={"make_deck": new_deck, **{name: getattr(lent, name) for name in lent.__all__}},
    mistakes=hit_or_stand.MISTAKES,
    hints=[
        "Start small: make an empty hand, deal two cards with `deal_card`, and print it. Then add the loop.",
        "Each pass of the loop shows the hand, asks with `input()`, and deals only if the answer is 'y'.",
        "An outline:\ndeal two cards to an empty hand\nwhile the player wants to go on\n    print the hand\n"
        "    ask\n    on a y, deal a card\nprint the points",
    ],
)
def play_blackjack_hand(student: Student, cards: str) -> None:
    """A case is the player's cards in the order dealt. The check hits until it has them all."""
    hand = cards.split()
    call = hit_or_stand.play_for(student, hit_or_stand.stacked(hand), hand)
    hand = hit_or_stand.hand_at_the_end(call, hand)
    hit_or_stand.should_say_total(call, YOU, hand)
    hit_or_stand.should_deal(call, len(hand))


play_blackjack_hand.mistakes += [
    Mistake("opening_cards_miscounted", on="hand", when=lambda call: 0 < hit_or_stand.cards_taken(call, "") != 2,
            say=lambda call: (
                f"A hand starts with two cards, but {hit_or_stand.cards_taken(call, '')} left the deck before the "
                "first question."
            )),
]  # fmt: skip

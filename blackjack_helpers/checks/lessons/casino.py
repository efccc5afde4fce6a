"""Lesson 5: a list of hands, each a dictionary. An ace scores 11 or 1, whichever is best now.

Each rule returns its call, because the casino table plays on what that call did.
"""

from itertools import combinations
from math import isclose
from random import Random
from typing import Any

from blackjack_helpers import lent
from blackjack_helpers.checks.call import Call, FailedCall, Student
from blackjack_helpers.checks.lesson import Function, Kind, Lesson, Mistake
from blackjack_helpers.checks.shared_rules.chance import cards_of, deck_of, played, players_hand
from blackjack_helpers.checks.shared_rules.hands import (
    CHANGING,
    READING,
    HandDict,
    hand_dict,
    hands_left,
    is_hand,
    is_money,
)
from blackjack_helpers.game.cards import Card, high_total, new_deck, value_of
from blackjack_helpers.game.money import Money, exact, half, plain, winnings
from blackjack_helpers.game.rules import Rules
from blackjack_helpers.game.scoring import Outcome, best_total, is_blackjack, outcome_of

lesson = Lesson("05_casino")

LENT: dict[str, Function] = {"deal_card": lent.deal_card, "casino_points": lent.casino_points}
BETS = [1, 5, 7.5, 10, 15, 25, 100, 500]
DECK = ["9♦", "K♣", "3♥"]

lesson.prediction(
    "repeated_list",
    """
    piles = [[]] * 2
    piles[0].append('8♠')
    print(piles)
    """,
    {
        "[['8♠'], []]": "This would need `* 2` to make a second inner list. It only repeats the arrow to the first.",
        "[['8♠'], ['8♠']]": "There is one inner list, and both positions point to it.",
        "['8♠', []]": "`piles[0]` is the inner list, and `append` adds to that list. It does not replace it.",
    },
)
lesson.prediction(
    "shallow_copy",
    """
    first = {'cards': ['8♠', '8♥'], 'bet': 10}
    second = first.copy()
    second['bet'] = 50
    second['cards'].pop()
    print(first['cards'], first['bet'])
    """,
    {
        "['8♠', '8♥'] 10": "This would need `copy` to copy the list inside too. It copies only the arrow to that list.",
        "['8♠'] 50": "This would need one dictionary with two names. There are two, and each has its own 'bet'.",
        "['8♠'] 10": "There are two dictionaries, so the bets are separate. But both point to one list of cards.",
    },
)
lesson.prediction(
    "number_taken_out",
    """
    hand = {'cards': ['6♣', '5♦'], 'bet': 10}
    bet = hand['bet']
    cards = hand['cards']
    bet += 5
    cards += ['K♥']
    print(hand['bet'], len(hand['cards']))
    """,
    {
        "15 3": "This would need a number to change in place. `+=` makes a new number, and only `bet` points to it.",
        "10 2": "The bet does stay. But on a list, `+=` works in place, and `cards` names the hand's own list.",
        "10 3": "A list can change, so the hand sees the king. A number cannot, so only the name `bet` moves.",
    },
)


def held(cards: str, bet: float = 10, was_split: bool = False) -> HandDict:
    return hand_dict(cards.split(), bet, was_split)


def any_hand(chance: Random, cards: list[Card]) -> HandDict:
    return hand_dict(cards, chance.choice(BETS), chance.random() < 0.3)


def dealers_hand(deck: list[Card]) -> list[Card]:
    return played(deck, lambda cards: best_total(cards) < 17)


def should_end_as(call: Call, *expected: Any) -> Call:
    """Fails unless the hands end as expected. A bet of 20.0 will do for 20."""
    if call.after != expected:
        call.should_leave(*expected)
    return call


def should_pay(call: Call, money: Money) -> Call:
    if not (is_money(call.result) and isclose(call.result, money, abs_tol=1e-9)):
        call.should_return(plain(exact(money)))
    return should_end_as(call, *call.before)


def hands_with_a_pair(chance: Random) -> tuple[list[Card], list[HandDict], int]:
    first, bet, others = chance.choice(new_deck()), chance.choice(BETS), chance.choice([0, 0, 1, 2])
    second = chance.choice([card for card in new_deck() if value_of(card) == value_of(first)])
    hands, position = [hand_dict(cards_of(chance, 2, 3), bet, True) for _ in range(others)], chance.randint(0, others)
    hands.insert(position, hand_dict([first, second], bet, others > 0))
    return cards_of(chance, 2, 4), hands, position


@lesson.exercise(
    "deck",
    "hands",
    "position",
    cases=[
        (DECK, [held("8♠ 8♥")], 0),
        (["2♠", "5♦"], [held("10♦ K♠", 25)], 0),
        (["4♣", "K♦", "A♣"], [held("A♠ A♦", 5)], 0),
        (["6♥", "2♣", "2♣"], [held("7♣ 7♣", 7.5)], 0),
        (DECK, [held("8♠ 8♦", 10, True), held("8♥ 2♣", 10, True)], 0),
        (DECK, [held("8♠ 3♦ J♦", 20, True), held("8♥ 8♣", 10, True)], 1),
        (DECK, [held("4♠ 4♦", 15, True), held("4♠ 4♦", 15, True), held("4♥ Q♣", 15, True)], 1),
        (DECK, [held("9♠ 9♥", 50, True), held("9♣ 2♦ 7♦", 100, True), held("9♥ 9♦", 50, True)], 2),
    ],
    generate=hands_with_a_pair,
    generated=60,
    uses=LENT,
    hints=[
        "You need two dictionaries, and each needs a list of its own. Start each list with one card of the pair.",
        "`hands[position] = ...` replaces one hand, and `insert` adds one. Both change the caller's list.",
        "An outline:\nname the hand at that position\nmake a new hand from its first card and its bet\n"
        "make another from its second card\ndeal to the first, then to the second\n"
        "put the first in the pair's place\nput the second straight after it",
    ],
)
def split_hand(student: Student, deck: list[Card], hands: list[HandDict], position: int) -> Call:
    call, pair = student(deck, hands, position), hands[position]
    if any(one["cards"] is other["cards"] for one, other in pairs_of_hands(call)):
        call.fail(Kind.PART, "left two hands that share one list of cards, but each needs its own.", about="shared")
    halves = [hand_dict(cards, pair["bet"], True) for cards in zip(pair["cards"], reversed(deck), strict=False)]
    return should_end_as(call, deck[:-2], hands[:position] + halves + hands[position + 1 :], position)


def pairs_of_hands(call: Call) -> list[tuple[HandDict, HandDict]]:
    return list(combinations(filter(is_hand, call.after[1]), 2))


def halves_of(call: FailedCall, key: str) -> tuple[list[Any], list[Any]]:
    """What the two new hands hold under this key, and what they should. Nothing, unless the other hands are right."""
    came, position = hands_left(call), call.before[2]
    if not came or not all(map(is_hand, came)) or len(came) != len(expected := call.expected[1]):
        return [], []
    if came[:position] != expected[:position] or came[position + 2 :] != expected[position + 2 :]:
        return [], []
    return [hand[key] for hand in came[position:][:2]], [hand[key] for hand in expected[position:][:2]]


def halves_differ(call: FailedCall, key: str) -> bool:
    came, expected = halves_of(call, key)
    return came != expected


def has_the_right_hands_in_another_order(call: FailedCall) -> bool:
    came, expected = call.came[1], call.expected[1]
    return came != expected and all(hand in came for hand in expected)


def shared_on_the_way(call: FailedCall) -> str | None:
    """The sharing may be only among the function's own variables."""
    variables = call.run.variables
    for name, piles in variables.items():
        if isinstance(piles, list) and len(piles) == 2 and isinstance(piles[0], list) and piles[0] is piles[1]:
            return f"Both positions of `{name}` point to one list. `* 2` only repeats an arrow. How can you make two?"
    hands = [(name, hand) for name, hand in variables.items() if is_hand(hand)]
    for (name, one), (other_name, other) in combinations(hands, 2):
        if call.raised(IndexError) and one is not other and one["cards"] is other["cards"]:
            return (
                f"`{name}` and `{other_name}` share one list, so a card that leaves one leaves both. What was copied?"
            )
    return None


def cards_misdealt(call: FailedCall) -> str | None:
    came, expected = halves_of(call, "cards")
    if came == expected:
        return None
    if call.student.fails_only_when(lambda deck, hands, position: len(hands) > 1):
        return "It works for a lone hand, but not among several. Look at each index: does it use `position`?"
    if sorted(came[0] + came[1]) == sorted(expected[0] + expected[1]) and len(came[0]) == 2:
        return "The right cards are in the wrong places. Which hand keeps the pair's first card, and which draws first?"
    if any(len(cards) != 2 for cards in came):
        return "Each new hand should end with two cards: one of the pair, and one from the deck."
    return "Each hand keeps its own card of the pair, and gets one from the end of the deck."


split_hand.mistakes += [
    Mistake("one_hand_twice", on="shared", when=lambda call: any(one is other for one, other in pairs_of_hands(call)),
            say="One dictionary is in `hands` twice. `=` and `* 2` only repeat an arrow. Where is the second one "
                "made?"),
    Mistake("cards_shared", on="shared",
            say="A card dealt to one hand shows in both. `[[]] * 2` repeats one list, and a dictionary's `copy` "
                "keeps the same list inside. Run the `step` cell of this exercise, and look for two arrows to one "
                "list."),
    shared_on_the_way,
    Mistake("insert_backwards", raises=(TypeError, "'dict' object cannot be interpreted as an integer"),
            say="A hand is given where a position is needed. Look at the example of `insert`: which comes first?"),
    *CHANGING,
    Mistake("not_a_hand", when=lambda call: not all(isinstance(hand, dict) for hand in hands_left(call)),
            say="Every item of `hands` should be one dictionary."),
    Mistake("wrong_number_of_hands", on=Kind.ARGUMENTS, when=lambda call: len(call.came[1]) > len(call.expected[1]),
            say="There are too many hands. One hand becomes two, so what should happen to the old pair?"),
    Mistake("wrong_number_of_hands", on=Kind.ARGUMENTS, when=lambda call: len(call.came[1]) < len(call.expected[1]),
            say="There are too few hands. Do both new hands reach the caller's list, and do all the others stay in "
                "it?"),
    Mistake("hands_out_of_order", on=Kind.ARGUMENTS, when=has_the_right_hands_in_another_order,
            say="The hands are right, but their order is not. At which two positions do the new ones belong?"),
    Mistake("other_hand_changed", on=Kind.ARGUMENTS,
            when=lambda call: len(call.before[1]) > 1 and not halves_of(call, "cards")[0],
            say="A hand that was not being split has changed or moved. Look at each index: does it use `position`?"),
    cards_misdealt,
    Mistake("bet_not_carried", when=lambda call: halves_differ(call, "bet"),
            say="Each new hand carries the pair's whole bet. Where do yours get theirs?"),
    Mistake("split_not_marked", when=lambda call: halves_differ(call, "was_split"),
            say="Both new hands come from a split. Look at 'was_split' in each."),
]  # fmt: skip


@lesson.exercise(
    "deck",
    "hand",
    cases=[
        (DECK, held("6♣ 5♦")),
        (["4♠", "K♥"], held("4♦ 6♠", 25)),
        (["2♦"], held("A♠ 7♥", 5)),
        (["5♣", "Q♦"], held("10♠ 9♦", 7.5)),
        (["J♠", "7♦", "8♠"], held("8♠ 2♥", 100, True)),
    ],
    generate=lambda chance: (cards_of(chance, 1, 4), any_hand(chance, cards_of(chance, 2, 2))),
    generated=40,
    uses=LENT,
    mistakes=CHANGING,
    hints=[
        "Two things in the hand change: the number under 'bet', and the list under 'cards'.",
        "A number cannot change in place, so store the new one under its key. `deal_card` needs a list of cards.",
        "An outline:\nstore twice the bet in the hand\ndeal one card to the hand's list",
    ],
)
def double_down(student: Student, deck: list[Card], hand: HandDict) -> Call:
    doubled = hand_dict(hand["cards"] + deck[-1:], 2 * hand["bet"], hand["was_split"])
    return should_end_as(student(deck, hand), deck[:-1], doubled)


def cards_gained(call: Call) -> int:
    return len(call.after[1]["cards"]) - len(call.before[1]["cards"])


double_down.mistakes += [
    Mistake("bet_not_doubled", on=Kind.ARGUMENTS,
            when=lambda call: call.after[1]["bet"] not in (call.before[1]["bet"], call.expected[1]["bet"]),
            say="The bet changed, but not to twice what it was. Does your arithmetic work for any bet?"),
    Mistake("not_one_card", on=Kind.ARGUMENTS, when=lambda call: cards_gained(call) > 1,
            say="A double takes exactly one card, whatever the total. Look for a loop or a repeated line."),
]  # fmt: skip


def wrong_number(call: FailedCall) -> bool:
    return call.problem == Kind.RESULT and is_money(call.result)


PAYING: list[Function] = [
    *READING,
    Mistake("not_a_number_of_chips", on=Kind.RESULT, when=lambda call: isinstance(call.result, str | bool),
            say="The table needs a number of chips, with a minus for a loss. Look at what follows each `return`."),
    Mistake("half_chip_lost",
            when=lambda call: wrong_number(call) and call.result % 1 == 0
                and abs(float(call.result) - call.expected) < 1,
            say="Part of a chip went missing. Money is exact here, so look for `//`, `int` or `round`."),
]  # fmt: skip


HANDS = ["10♠ 8♦", "K♥ Q♣", "9♣ 8♥", "2♣ 3♦", "7♠ 7♥ 7♦", "K♦ 5♣ 7♣", "Q♦ J♠ 3♠", "A♥ 7♣", "A♣ 9♠ 8♣", "A♠ K♠"]
DEALERS = ["10♥ 7♦", "9♦ 9♥", "J♦ 10♣", "6♠ 5♥ K♣", "10♦ 6♦ 6♥", "8♠ 5♠ Q♠", "A♦ 6♣", "5♥ A♦ K♣ 3♥", "A♦ J♥"]


def finished_round(chance: Random) -> tuple[HandDict, list[Card], float]:
    deck = deck_of(chance)
    return any_hand(chance, players_hand(chance, deck, best_total)), dealers_hand(deck), chance.choice([1.5, 1.2, 2])


@lesson.exercise(
    "hand",
    "dealer",
    "blackjack_pays",
    cases=[
        *((held(cards), dealer.split(), 1.5) for cards in HANDS for dealer in DEALERS),
        *((held("A♥ Q♥", 10, True), dealer.split(), 1.5) for dealer in [*DEALERS[:5], "A♦ J♥"]),
        *((held(cards, 25, True), ["10♥", "8♣"], 1.5) for cards in HANDS[:7]),
        *((held(cards, 7.5), dealer.split(), 1.5) for cards in HANDS[:2] for dealer in DEALERS[:5]),
        *((held(cards, 5), ["K♣", "A♣"], 1.5) for cards in ["5♦ 6♣ 10♣", "10♦ A♦"]),
        *((held("J♣ A♣", bet), ["9♠", "K♥"], pays) for bet, pays in [(5, 1.5), (10, 1.2), (3, 1.2), (25, 2)]),
        (held("8♦ 3♣ K♦", 20, True), ["Q♠", "A♣"], 1.5),
        (held("J♣ 10♣"), ["9♠", "K♥"], 1.2),
    ],
    generate=finished_round,
    uses=LENT,
    mistakes=PAYING,
    hints=[
        "First work out four things, and name them: both totals, and whether each side has a blackjack.",
        "Test the rows of the table from the top down. A blackjack needs 21 points, two cards, and no split.",
        "An outline:\nwork out both totals\nwork out who has a blackjack\nif the player is bust ...\n"
        "else if both have a blackjack ...\nelse if one of them has ...\nelse if the dealer is bust ...\n"
        "else compare the totals",
    ],
)
def settle_bet(student: Student, hand: HandDict, dealer: list[Card], blackjack_pays: float) -> Call:
    return should_pay(student(hand, dealer, blackjack_pays), won(hand, dealer, blackjack_pays))


def outcome(hand: HandDict, dealer: list[Card]) -> Outcome:
    natural = is_blackjack(hand["cards"]) and not hand["was_split"]
    return outcome_of(best_total(hand["cards"]), best_total(dealer), natural, is_blackjack(dealer))


def won(hand: HandDict, dealer: list[Card], pays: float) -> Money:
    return winnings(outcome(hand, dealer), exact(hand["bet"]), Rules(blackjack_pays=pays))


def has_a_low_ace(hand: HandDict, dealer: list[Card], pays: float) -> bool:
    return any(high_total(cards) != best_total(cards) for cards in (hand["cards"], dealer))


NEVER_NEGATIVE = "It never returns less than 0. How does the table tell a loss from a win or a push?"
settle_bet.mistakes += [
    Mistake("stake_counted", on=Kind.RESULT,
            when=lambda call: call.expected > 0 and call.result == call.expected + call.before[0]["bet"],
            say="That looks like the bet and the winnings together. Return only what the player gains or loses."),
    Mistake("loss_not_negative", acts_like=lambda *case: abs(float(won(*case))), say=NEVER_NEGATIVE),
    Mistake("loss_not_negative", acts_like=lambda *case: float(max(won(*case), 0)), say=NEVER_NEGATIVE),
    Mistake("amount_is_fixed", when=wrong_number, only_when=lambda hand, dealer, pays: pays != 1.5,
            say="It works only when a blackjack pays 1.5. Where do you use `blackjack_pays`?"),
    Mistake("amount_is_fixed",
            when=lambda call: wrong_number(call) and call.before[0]["bet"] != 10 and abs(call.result) in (10, 15),
            only_when=lambda hand, dealer, pays: hand["bet"] != 10,
            say="It works only for a bet of 10. Does every amount come from the hand's own bet?"),
    Mistake("ace_is_fixed", when=wrong_number, only_when=has_a_low_ace,
            say="It goes wrong only when an ace must count as 1. Which of the lent functions counts that way?"),
]  # fmt: skip


@settle_bet.mistake
def row_of_the_table(call: FailedCall) -> str | None:
    """Say which rule this hand is about. That is a fact, whatever the cause."""
    if not wrong_number(call):
        return None
    hand, dealer, _ = call.before
    total, dealer_total, result = best_total(hand["cards"]), best_total(dealer), outcome(hand, dealer)
    if result == "bust":
        return f"The player is bust on {total}, and loses whatever the dealer has. Which test does yours reach first?"
    if is_blackjack(dealer):
        if result == "push":
            return "Both have a blackjack here. Which of your tests is the first to be true?"
        return "The dealer has a blackjack, which beats any other hand, even a 21. Where do you test for that?"
    if result == "blackjack":
        return "This is a blackjack: 21 in two cards, with no split. Does your test see that, and what does it pay?"
    if total == 21 and call.result > call.expected:
        why = "comes from a split" if is_blackjack(hand["cards"]) else "has more than two cards"
        return f"This 21 {why}, so it is an ordinary 21 and no blackjack. Does your function treat it as one?"
    if dealer_total > 21:
        return f"The dealer is bust on {dealer_total}, and the player is not. Which test does yours reach first?"
    return f"The player has {total} and the dealer {dealer_total}, with no blackjack."


@lesson.exercise(
    "bet",
    "dealer",
    cases=[
        *((10, ["A♠", rank + "♦"]) for rank in ["K", "7", "10", "J", "Q", "9", "A"]),
        *((bet, dealer.split()) for bet in (50, 5, 7.5) for dealer in ["A♣ 8♥", "A♥ Q♣"]),
        *((20, dealer.split()) for dealer in ["A♦ 5♣ 5♥", "A♥ 6♠ K♣", "A♣ 5♦ K♠ 5♠", "A♠ 4♥ 9♣ J♥"]),
    ],
    generate=lambda chance: (chance.choice(BETS), dealers_hand([*deck_of(chance), "A" + chance.choice("♠♥♦♣")])),
    generated=60,
    uses=LENT,
    mistakes=PAYING,
    hints=[
        "Insurance is a small bet of its own. Work out its stake first. The player's cards do not matter.",
        "It wins only on a blackjack. The dealer may have drawn more cards, so 21 points are not enough.",
        "An outline:\nthe stake is half the bet\nif the dealer has 21 in two cards\n    return what the stake wins\n"
        "otherwise return the stake as a loss",
    ],
)
def settle_insurance(student: Student, bet: float, dealer: list[Card]) -> Call:
    return should_pay(student(bet, dealer), exact(bet) if is_blackjack(dealer) else -half(exact(bet)))


settle_insurance.mistakes += [
    Mistake("drawn_21_insured", when=lambda call: wrong_number(call) and len(call.before[1]) > 2 and call.result > 0,
            say="The dealer drew more cards here, so this is no blackjack. What does your test need to look at?"),
    Mistake("blackjack_misread", when=lambda call: wrong_number(call) and call.result < 0 < call.expected,
            say="The dealer has a blackjack here, so the insurance wins."),
    Mistake("blackjack_misread",
            when=lambda call: wrong_number(call) and call.expected < 0 < call.result and call.result != -call.expected,
            say="The dealer has no blackjack here, so the insurance loses."),
    Mistake("insurance_amount", when=lambda call: wrong_number(call) and call.expected > 0,
            say="The insurance wins here. Its stake is half the bet, and it pays 2 to 1. Return only the gain."),
    Mistake("insurance_amount", when=wrong_number,
            say="The insurance loses its stake here, which is half the bet. Is your amount that size, and below 0?"),
]  # fmt: skip

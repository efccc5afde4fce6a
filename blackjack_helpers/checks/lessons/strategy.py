"""Lesson 6: counting with dictionaries, and strategies keyed by tuples. An ace is 11 or 1, whichever is best now."""

import dis
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable
from itertools import groupby, product
from random import Random
from statistics import fmean
from typing import Any

from blackjack_helpers import lent
from blackjack_helpers.checks.call import Call, FailedCall, Student, same
from blackjack_helpers.checks.lesson import Kind, Lesson, Mistake
from blackjack_helpers.checks.shared_rules.chance import cards_of
from blackjack_helpers.game.cards import RANKS, Card, new_deck
from blackjack_helpers.game.odds import PERFECT_MOVES, house_edge, square_costs
from blackjack_helpers.game.scoring import POINTS
from blackjack_helpers.game.strategy import SQUARES, UP_CARDS, Square
from blackjack_helpers.pictures.values import brief
from blackjack_helpers.runner import Stop
from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.state import swapped

DealerHands = list[tuple[int, int]]

GOAL = 0.015
ITEMS: list[list[Hashable]] = [["win", "loss", "push", "Win", "bust"], [0, 1, 2, 21], [-1.0, 0.0, 1.5]]

lesson = Lesson("06_strategy")

lesson.prediction(
    "first_count",
    """
    counts = {}
    counts['win'] = counts['win'] + 1
    print(counts)
    """,
    {
        "{'win': 1}": "This would need a missing key to count as 0. A dictionary makes no such guess.",
        "{}": "Line 2 is not skipped. Python has to work out its right-hand side.",
        "KeyError": "The right-hand side runs first, and looks up a key that is not there yet.",
    },
)
lesson.prediction(
    "list_as_key",
    """
    moves = {}
    moves[[16, 10]] = 'hit'
    print(len(moves))
    """,
    {
        "1": "This is what the tuple `(16, 10)` would give. A list cannot be a key.",
        "2": "A key is never taken apart into several keys.",
        "TypeError": "A key must never change, and a list can. The tuple `(16, 10)` cannot, so it makes a good key.",
    },
)
lesson.prediction(
    "swapped_key",
    """
    moves = {(11, 10): 'double'}
    print(moves.get((10, 11), 'no move'))
    """,
    {
        "double": "This would need `(10, 11)` to equal `(11, 10)`. In a tuple, the order matters.",
        "no move": "The same numbers in another order are another key, so `get` gives its second argument.",
        "KeyError": "Square brackets would give this error. `get` never does.",
    },
)


def should_match(call: Call, expected: dict[Any, Any]) -> None:
    """Fails unless the dictionaries match. One may be too long to show, so it names the first key at fault."""
    call.should_change_nothing()
    came = call.result
    if not isinstance(came, dict) or max(len(came), len(expected)) <= 4:
        return call.should_return(expected)
    faults = [f"with the key {brief(key)}, which should not be there" for key in came if key not in expected]
    faults += [f"without the key {key!r}" for key in expected if key not in came]
    faults += [
        f"in which {key!r} has the value {brief(came[key])}, but should have {brief(expected[key])}"
        for key in expected
        if key in came and not same(came[key], expected[key])
    ]
    if faults:
        call.fail(Kind.RESULT, f"returned a dictionary {faults[0]}.", came, expected)


def returned_dict(call: FailedCall) -> dict[Any, Any]:
    """The wrong dictionary that came back, or an empty one."""
    return call.result if call.problem == Kind.RESULT and isinstance(call.result, dict) else {}


def read_before_stored(call: FailedCall) -> str | None:
    if call.raised(KeyError):
        return (
            f"The key {call.run.error} is looked up before anything is stored under it. What should its count be "
            "until then? Look at `get`."
        )
    if call.raised(TypeError, "NoneType") and call.run.place and re.search(r"\.get\([^,]*\)", call.run.place.text()):
        return "For a missing key, `get` gives None unless you give it a second argument. What should a new count be?"
    return None


def is_rounded(call: FailedCall) -> bool:
    def shortened(value: Any, digits: int) -> Any:
        return {key: round(value[key], digits) for key in value} if isinstance(value, dict) else round(value, digits)

    return any(same(call.result, shortened(call.expected, digits)) for digits in range(1, 9))


def divides_to_whole_numbers(call: FailedCall) -> bool:
    function, values = call.student.function, returned_dict(call).values() or [call.result]
    steps = dis.get_instructions(function) if is_students(function) else []
    return all(type(value) is int for value in values) and any(step.argrepr in ("//", "//=") for step in steps)


rounded = Mistake(
    "rounded",
    on=Kind.RESULT,
    when=is_rounded,
    say="That is right but for rounding. Take out `round`, and return every digit.",
)
whole_number_division = Mistake(
    "whole_number_division",
    on=Kind.RESULT,
    when=divides_to_whole_numbers,
    say="`//` throws the fraction away. Which operator divides and keeps it?",
)


def tally(outcomes: list[Hashable]) -> dict[Hashable, int]:
    return dict(Counter(outcomes))


@lesson.exercise(
    "outcomes",
    cases=[
        ["win"],
        ["win", "lose", "win"],
        ["push", "lose", "lose", "lose", "win", "push", "lose"],
        [20, 17, 22, 20, 20],
        [-1.0, 1.5, 0.0, -1.0, 2.0, 0.0, -2.0],
        [],
    ],
    generate=lambda chance: chance.choices(chance.choice(ITEMS), k=chance.randint(1, 10)),
    generated=40,
    hints=[
        "Each different item becomes a key. Its value is how often you have seen it so far.",
        "The first time that you see an item, it has no count yet. `get` can give you a 0 to add to.",
        "An outline:\nstart an empty dictionary\nfor each outcome\n    find its count so far, or 0\n"
        "    store one more than that\nreturn the dictionary",
    ],
)
def count_outcomes(student: Student, outcomes: list[Hashable]) -> None:
    should_match(student(outcomes), tally(outcomes))


def stray_keys(call: FailedCall) -> list[Any]:
    return [key for key in returned_dict(call) if key not in call.before[0]]


OUT_BY_ONE = "Every count is out by one. What should the count be just after an item is first seen?"
count_outcomes.mistakes += [
    Mistake("keys_fixed_in_advance", when=lambda call: any(call.result[key] == 0 for key in stray_keys(call)),
            say="Some keys are not in the list at all. The items can be anything, so let the list decide the keys."),
    Mistake("key_in_quotes", when=lambda call: any(key in call.run.variables for key in stray_keys(call)),
            say="A variable's name became the key. Look for quotes around it."),
    Mistake("never_counts_past_one", acts_like=lambda outcomes: dict.fromkeys(outcomes, 1),
            say="Every count is 1. When an item comes again, do you read its old count and store a higher one?"),
    Mistake("counts_out_by_one", acts_like=lambda items: {key: items.count(key) - 1 for key in items}, say=OUT_BY_ONE),
    Mistake("counts_out_by_one", acts_like=lambda items: {key: items.count(key) + 1 for key in items}, say=OUT_BY_ONE),
    read_before_stored,
]  # fmt: skip


def shares(hands: DealerHands, counts: Callable[[int], bool] = lambda total: total > 21) -> dict[int, float]:
    """Under each up card, the share of the totals that count."""
    by_card = groupby(sorted(hands), key=lambda hand: hand[0])
    return {up: fmean([counts(total) for _, total in group]) for up, group in by_card}


def dealers_totals(chance: Random) -> DealerHands:
    up_cards = chance.sample(UP_CARDS, 3)
    return [(chance.choice(up_cards), chance.randint(17, 26)) for _ in range(chance.randint(1, 8))]


@lesson.exercise(
    "hands",
    cases=[
        [(6, 22), (6, 19)],
        [(6, 22), (10, 20), (6, 19)],
        [(5, 21), (5, 26), (5, 17), (5, 23)],
        [(2, 24), (11, 18), (2, 20), (11, 22), (2, 25), (9, 23)],
        [(4, 22), (4, 22), (7, 17), (4, 18), (7, 17), (7, 26), (7, 17)],
        [(up, 17 + (up * turn) % 9) for turn in range(7) for up in UP_CARDS],
    ],
    generate=dealers_totals,
    generated=40,
    uses={"count_outcomes": tally},
    mistakes=[rounded],
    hints=[
        "For each up card you need two counts: how many hands it had, and how many of those went past 21.",
        "Keep two dictionaries, and divide only after the loop. An up card may have no busts at all.",
        "An outline:\nstart two dictionaries of counts\nfor each up card and total\n    count the hand\n"
        "    if it is bust, count the bust\nfor each up card seen\n    store its busts divided by its hands\n"
        "return those rates",
    ],
)
def bust_rates(student: Student, hands: DealerHands) -> None:
    should_match(student(hands), shares(hands))


def without_zeros(rates: dict[int, Any]) -> dict[int, Any]:
    return {up: rate for up, rate in rates.items() if rate}


def carries_counts_over(call: Call) -> bool:
    came = [call.student.result([(2, first), (3, second)]) for first, second in [(22, 17), (17, 22)]]
    return came in ([{2: 1, 3: 0.5}, {2: 0, 3: 0.5}], [{2: 0.5, 3: 0}, {2: 0.5, 3: 1}])


def card_without_busts(call: FailedCall) -> str | None:
    rates = shares(call.before[0])
    never_bust = [up for up in rates if rates[up] == 0]
    left_out = call.problem == Kind.RESULT and call.student.fits(lambda hands: without_zeros(shares(hands)))
    if never_bust and (left_out or call.raised(KeyError) and str(call.run.error) in map(str, never_bust)):
        return f"The dealer never busts under {never_bust[0]} here, and it still needs a rate. What is its bust count?"
    return None


def cards_never_seen(call: FailedCall) -> str | None:
    extra = returned_dict(call).keys() - shares(call.before[0]).keys()
    unseen = {*UP_CARDS} - shares(call.before[0]).keys()
    if (extra and extra == unseen) or (call.raised(KeyError) and str(call.run.error) in map(str, unseen)):
        return "An up card with no hands has no rate, and no key. Look at which up cards you loop over."
    if call.raised(ZeroDivisionError):
        return "A count of 0 is below the line. Divide by an up card's hands, and only if it has some."
    return None


def share_of_something_else(call: FailedCall) -> str | None:
    hands, came = call.before[0], without_zeros(returned_dict(call))
    busts = Counter(up for up, total in hands if total > 21)
    if came and same(came, {up: 100 * rate for up, rate in without_zeros(shares(hands)).items()}):
        return "These are percentages. A share runs from 0 to 1, so look for a 100 in your code."
    if came and same(came, {up: 1 / rate for up, rate in without_zeros(shares(hands)).items()}):
        return "A share is never above 1. Look at which count is divided by which."
    if same(call.student.result([(6, 22), (6, 22), (6, 22), (6, 17), (6, 17)]), {6: 1.5}):
        return "The busts are divided by the hands that did not bust. Does every hand count as played?"
    if came and came == busts and all(type(rate) is int for rate in came.values()):
        return "These look like counts of busts. A rate is a share: what should each be divided by?"
    if came and same(came, {up: count / len(hands) for up, count in busts.items()}):
        return "The busts are divided by all of the hands. Which hands does one up card's rate concern?"
    return None


bust_rates.mistakes += [
    Mistake("totals_as_keys",
            when=lambda call: returned_dict(call) and set(call.result) <= {total for _, total in call.before[0]},
            say="The keys are totals and not up cards. Which of the two comes first in each tuple?"),
    Mistake("last_hand_decides", acts_like=lambda hands: shares([*dict(hands).items()]),
            say="Each hand overwrites its up card's rate. Try counting in the loop, and dividing only after it."),
    card_without_busts,
    cards_never_seen,
    Mistake("other_totals_count_as_bust", acts_like=lambda hands: shares(hands, lambda total: total <= 21),
            say="These are the shares of hands that did not bust. Look at which way round your comparison is."),
    Mistake("other_totals_count_as_bust", acts_like=lambda hands: shares(hands, lambda total: total > 20),
            say="A total of 21 is on the wrong side of your test. Where exactly does bust begin?"),
    Mistake("other_totals_count_as_bust", acts_like=lambda hands: shares(hands, lambda total: total > 22),
            say="A total of 22 is on the wrong side of your test. Where exactly does bust begin?"),
    Mistake("counts_carried_over", when=carries_counts_over,
            say="One up card's counts run on into the next one's. Where should they start again from 0?"),
    share_of_something_else,
    read_before_stored,
    whole_number_division,
]  # fmt: skip


def standing_against(weak_cards: Collection[int]) -> dict[Square, str]:
    return {("hard", n, up): "stand" if up in weak_cards else "hit" for n, up in product(range(12, 17), UP_CARDS)}


def odd_keys(call: FailedCall) -> str | None:
    keys = list(returned_dict(call))
    if keys and any(call.result is variable for variable in call.student.snapshot.names.values()):
        return "This is a dictionary from elsewhere in the notebook. Does your function start a new, empty one?"
    if call.raised(TypeError, "unhashable"):
        return "A list cannot be a key. Look at the brackets around the key's three parts: a tuple has round ones."
    if not all(isinstance(key, tuple) and len(key) == 3 for key in keys):
        return "Each key is a tuple of three parts, such as `('hard', 16, 10)`. Look at how you build yours."
    if any(key[0] != "hard" or not {*map(type, key[1:])} <= {int} for key in keys):
        return "Compare your key with `('hard', 16, 10)`: that word in small letters, then two ints. An ace is 11."
    return None


@lesson.exercise(
    "weak_cards",
    cases=[[2, 3, 4, 5, 6], [4, 6], [11, 7, 10], []],
    generate=lambda chance: chance.sample(UP_CARDS, chance.randint(1, 10)),
    generated=15,
    mistakes=[odd_keys],
    hints=[
        "There are 5 totals and 10 up cards, and you need each with each. Remember how you built a deck.",
        "`range` stops before its end. Inside both loops, `in` tells you whether the up card is in the list.",
        "An outline:\nstart an empty dictionary\nfor each total\n    for each up card\n"
        "        store 'stand' or 'hit' under the tuple\nreturn the dictionary",
    ],
)
def make_strategy(student: Student, weak_cards: list[int]) -> None:
    should_match(student(weak_cards), standing_against(weak_cards))


@make_strategy.mistake
def wrong_squares(call: FailedCall) -> str | None:
    came = returned_dict(call)
    if not came or came.keys() == call.expected.keys():
        return None
    if {(kind, up, total) for kind, total, up in came} == call.expected.keys():
        return "The two numbers in each key are swapped. Which comes first, your total or the dealer's card?"
    if came.keys() < call.expected.keys() and len(came) in (1, 5, 10) and len({key[1] for key in came}) == 1:
        return (
            "Only one total has squares. Look at the indentation: is the storing inside both loops, and `return` not?"
        )
    if {key[2] for key in came} == {*call.before[0]} or {key[2] for key in came} == {*UP_CARDS} - {*call.before[0]}:
        return "The 'hit' squares and the 'stand' squares both need keys. Does every up card get one or the other?"
    if {key[1] for key in came} in ({12, 16}, {12, 17}) or {key[2] for key in came} in ({2, 11}, {2, 12}):
        return "A loop visits only its two end numbers. Which function gives all the numbers between them?"
    if {key[1] for key in came} != {key[1] for key in call.expected}:
        return "The totals should run from 12 to 16. Look at your loop over them, and remember where `range` stops."
    if len({key[2] for key in came}) > 1 and {key[2] for key in came} != {*UP_CARDS}:
        return "The up cards should run from 2 to 11. Look at your loop over them, and remember where `range` stops."
    return None


@make_strategy.mistake
def wrong_moves(call: FailedCall) -> str | None:
    came = returned_dict(call)
    if not came or came.keys() != call.expected.keys():
        return None
    if any(move not in ("hit", "stand") for move in came.values()):
        return "Each value is exactly 'hit' or 'stand', in small letters. Look at what you store."
    if call.student.fits(lambda weak_cards: standing_against({*UP_CARDS} - {*weak_cards})):
        return "Every move is the wrong way round. What should you do against a weak card?"
    if came == standing_against(call.before[0][-1:]) != call.expected:
        return "Only the last weak card counts, as each pass overwrites the square. Can `in` do this without a loop?"
    if call.student.fits(lambda weak_cards: came):
        return "The strategy is the same whatever list is given. Look at your test: is the up card in `weak_cards`?"
    return None


@lesson.exercise(
    cases=[()],
    uses={"make_strategy": standing_against},
    mistakes=[odd_keys],
    hints=[
        "Draw your strategy and read the numbered squares. Try another move in the first, and draw it again.",
        "A square's neighbours often want the same move, so change a whole row with a loop. When is one more card "
        "likely to give you a strong hand? Which hands cannot go bust?",
        "An outline:\nstart from your simple strategy\nfor each up card\n    store a move for a costly row\n"
        "    store a move for the next costly row, and so on\nreturn the dictionary",
    ],
)
def my_strategy(student: Student) -> None:
    call = student(given={"house_edge": house_edge})  # Measuring one's own strategy is fair.
    call.should_return_a(dict, "a strategy, which is a dictionary")
    if _rests_on_perfect_play(student, dict(call.result)):
        call.fail(Kind.BORROWED, "returned moves that `best_strategy` chose.")
    try:
        edge = house_edge(strategy=call.result)
    except ValueError as fault:
        call.fail(Kind.PART, f"returned something that cannot be played. {fault}", about="strategy")
    if edge >= GOAL:
        facts = f"has a house edge of {edge:.3%}, but the goal is below {GOAL:.1%}."
        call.fail(Kind.PART, facts, edge, GOAL, about="edge")
    if student.result() != call.result:
        facts = "returned another strategy when it was called again, but should return the same one."
        call.fail(Kind.REPEATED, facts, about="luck")


def _rests_on_perfect_play(student: Student, strategy: dict[Any, Any]) -> bool:
    """Whether it holds `best_strategy`'s own moves, or changes when the notebook's copies of those do."""
    own = {*map(id, PERFECT_MOVES.values())}
    if not own.isdisjoint(map(id, strategy.values())):
        return True
    tables = [each for each, _ in student.snapshot.contents.values() if isinstance(each, dict)]
    copied = [(table, key, move) for table in tables for key, move in table.items() if id(move) in own]
    if not copied or student.result() != strategy:  # One that is left to chance is another fault.
        return False
    with swapped([(table, key, "hit" if move == "stand" else "stand") for table, key, move in copied]):
        return bool(student.result() != strategy)


my_strategy.mistakes += [
    Mistake("unplayable", on="strategy", say="Look for the line that stores that square."),
    Mistake("left_to_chance", on="luck", say="Look for a use of `random`, and choose those moves yourself."),
    Mistake("slow_search", when=lambda call: call.run.stopped is Stop.LOOP and house_edge.__code__ in call.run.borrowed,
            say="Each `house_edge` takes time. Try searching in another cell, and write what you find into the "
                "function."),
]  # fmt: skip


@my_strategy.mistake
def changes_not_returned(call: FailedCall) -> str | None:
    if call.problem == "edge" and call.result.keys() <= standing_against([]).keys():
        for name, value in call.run.variables.items():
            if isinstance(value, dict) and (value.keys() - call.result.keys()) & {*SQUARES}:
                return f"`{name}` has squares that the returned strategy lacks. Look at what follows `return`."
    return None


@my_strategy.mistake
def costly_row(call: FailedCall) -> str | None:
    if call.problem != "edge":
        return None
    rows: dict[tuple[str, int], float] = {}
    for (kind, number, _), cost in square_costs(call.result).items():
        rows[kind, number] = rows.get((kind, number), 0) + cost
    kind, number = max(rows, key=rows.__getitem__)
    return (
        f"The row that costs the most is `({kind!r}, {number}, ...)`: it adds {rows[kind, number]:.2%}. "
        "Try other moves there, and watch the edge with `show_strategy(my_strategy())`."
    )


def average_payout(deck: list[Card], wins: float = 2, loses: float = -1) -> float:
    return fmean(wins if POINTS[card] == 10 else loses for card in deck)


@lesson.exercise(
    "deck",
    cases=[
        ["K♠", "5♦", "9♣", "2♥"],
        *([rank + "♥"] for rank in RANKS),
        ["10♦", "Q♣", "A♠"],
        ["J♣", "J♦", "7♠", "7♥", "7♣", "K♦", "3♠"],
        new_deck(),
    ],
    generate=lambda chance: cards_of(chance, 2, 10),
    generated=40,
    uses={"count_outcomes": tally},
    mistakes=[whole_number_division, rounded],
    hints=[
        "Imagine making the bet once for each card in the list. How many chips would you be up or down in all?",
        "The rank is everything but a card's last character. Four ranks win, and every other loses.",
        "An outline:\nstart the total at 0\nfor each card\n    add what the bet wins or loses on it\n"
        "return the total divided by the number of cards",
    ],
)
def insurance_profit(student: Student, deck: list[Card]) -> None:
    student(deck, should_return=average_payout(deck)).should_change_nothing()


insurance_profit.may_import = [lent.hand_points, lent.casino_points]


def total_payout(deck: list[Card]) -> float:
    return average_payout(deck) * len(deck)


def divided_by(size: int) -> Mistake:
    return Mistake(
        "not_an_average",
        acts_like=lambda deck: total_payout(deck) / size,
        say=f"The total is always divided by {size}. How many cards are in the list that you were given?",
    )


def wrong_payout(call: FailedCall) -> str | None:
    if call.problem != Kind.RESULT:
        return None
    wins, loses = call.student.result(["K♠"]), call.student.result(["5♠"])
    if isinstance(wins, int | float) and isinstance(loses, int | float) and (wins, loses) != (2, -1):
        if wins == loses and call.student.fits(lambda deck: float(wins)):
            return "Every card gets the same result."
        if call.student.fits(lambda deck: average_payout(deck, wins, loses)):
            return f"A king counts as {wins:g} and a five as {loses:g}. Look again at what the bet wins and loses."
    return None


def rank_misjudged(call: FailedCall) -> str | None:
    if call.problem == Kind.RESULT and len(call.before[0]) == 1 and call.result in (2, -1):
        card = call.before[0][0]
        question = "Its rank is a string of two characters." if card[:2] == "10" else "Which ranks are worth 10?"
        return f"'{card}' is counted as a {'win' if call.result == 2 else 'loss'}. {question}"
    return None


insurance_profit.mistakes += [
    Mistake("not_an_average", acts_like=total_payout,
            say="That is the total over all of the cards. How do you get from a total to an average?"),
    *map(divided_by, (4, 13, 52)),
    Mistake("part_of_the_sum_divided", acts_like=lambda deck: average_payout(deck, wins=2 * len(deck)),
            say="Only the losses are divided, because `/` comes before `+` and `-`. What makes a sum come first?"),
    Mistake("one_card_averaged", acts_like=lambda deck: total_payout(deck[-1:]) / len(deck),
            say="Only the last card counts. Does each pass add to the total, or start it again?"),
    wrong_payout,
    rank_misjudged,
]  # fmt: skip

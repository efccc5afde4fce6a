"""A game that shows a hand and asks y or n."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from blackjack_helpers.checks.call import Call, FailedCall, Student, same
from blackjack_helpers.checks.diagnosis.source import line_with
from blackjack_helpers.checks.lesson import Function, Kind, Mistake
from blackjack_helpers.checks.shared_rules import other_answers
from blackjack_helpers.checks.shared_rules.real_hands import players_list, trial_of
from blackjack_helpers.game.cards import Card, high_total
from blackjack_helpers.pictures.values import brief, counted
from blackjack_helpers.runner.hands import hands_in
from blackjack_helpers.runner.hands import stacked as stacked
from blackjack_helpers.runner.lists import is_card
from blackjack_helpers.runner.reading import DEALER, YOU, cards_in, gives_total, hands_shown, remarks, totals_said

MY_TOTAL, DEALERS_TOTAL = TOTALS = f"total for {YOU}", f"total for {DEALER}"


def play_for(student: Student, deck: list[Card], hand: Sequence[Card]) -> Call:
    """Hit until the player holds this hand, then stand. The game may stop asking at 21 or more."""
    answers = "y" * (len(hand) - 2) + "n"
    call = student(deck, answers=answers)
    for number, turn in enumerate(call.run.turns[: len(answers)]):
        held = list(hand[: number + 2])
        if turn.prompt is None and high_total(held) >= 21:
            return call
        if turn.prompt is None:
            facts = f"ended, but should have asked whether to hit on {brief(held)}."
            call.fail(Kind.TURNS, facts, about="ended", hand=held, turn=number)
        should_hold_and_show(call, number, held)
    if call.run.stopped:
        facts = "asked again after the answer n, but should stop asking."
        call.fail(Kind.TURNS, facts, about="asked again", turn=len(answers))
    return call


def hand_at_the_end(call: Call, hand: Sequence[Card]) -> list[Card]:
    """The hand without the cards that the game gave no chance to ask for."""
    return list(hand[: 2 + sum(turn.answer == "y" for turn in call.run.turns)])


def should_hold_and_show(call: Call, turn: int, hand: list[Card]) -> None:
    """Fails unless the player holds these cards and is shown them. A game with no list must say whose they are."""
    text = call.run.turns[turn].shown
    if shows(text, hand):
        return
    real = players_list(call, turn)
    if real and sorted(map(str, real)) != sorted(hand):
        facts = f"asked when the player's hand was {brief(real)}, but it should be {brief(hand)} by then."
        call.fail(Kind.PART, facts, real, hand, about="hand", hand=hand, turn=turn)
    came = [card for card in real if card in cards_in(text)] if real else hands_shown(text).get(YOU, [])
    if not real or came != real:
        facts = f"showed {brief(came) if came else 'no hand'} before asking, but should show {brief(hand)}."
        call.fail(Kind.PRINTED, facts, came, hand, about="hand", hand=hand, turn=turn, at=came[-1] if came else "")


def shows(text: str, hand: Sequence[Card]) -> bool:
    """Whether the cards are shown, on one line or spread over several."""
    said = remarks(text)
    spread = [{card for remark in said if remark.owner != other for card in remark.cards} for other in (DEALER, None)]
    repeats = any(len(set(remark.cards)) < len(remark.cards) for remark in said)
    return any(sorted(remark.cards) == sorted(hand) for remark in said) or (set(hand) in spread and not repeats)


def should_say_total(call: Call, owner: str, hand: Sequence[Card]) -> None:
    ending, total = call.run.turns[-1].printed, high_total(hand)
    said = totals_said(ending, owner)
    if not gives_total(ending, owner, total):
        wanted = f"'{'Dealer has' if owner == DEALER else 'You have'} {total} points.' for {brief(list(hand))}"
        facts = f"gave {said[-1] if said else 'no total'} at the end, but should say {wanted}."
        last, at = len(call.run.turns) - 1, str(said[-1]) if said else ""
        call.fail(Kind.PRINTED, facts, said, [total], about=f"total for {owner}", hand=hand, turn=last, at=at)


def should_deal(call: Call, *counts: int) -> None:
    """One of these numbers of cards left the deck. A game may also play from a copy, and take none."""
    deck, after = call.before[0], call.after[0]
    if not any(same(after, deck[: len(deck) - count]) for count in (0, *counts)):
        facts = f"took {counted(len(deck) - len(after), 'card')} from the deck, but should take the top {counts[0]}."
        call.fail(Kind.PART, facts, after, deck[: -counts[0]], about="deck", turn=len(call.run.turns) - 1)


def cards_taken(call: Call, answers: str) -> int:
    """How many cards leave the deck when the same game is given these answers."""
    return 52 - len(call.student.attempt(*call.before, answers=answers).after[0])


def ends_on(call: Call, answers: str) -> bool:
    return not call.student.attempt(*call.before, answers=answers).run.stopped


def runs_on_after_a_y(call: FailedCall) -> bool:
    turns = call.run.turns
    after_a_y = len(turns) > 1 and turns[-1].prompt is None and turns[-2].answer == "y"
    has_hung = call.run.stopped is not None and call.student.has_hung
    return after_a_y and (not call.after[0] or has_hung or takes_several_on_one_answer(call))


def takes_several_on_one_answer(call: FailedCall) -> bool:
    """Whether one answer deals several cards and ends the game, as a loop that goes round alone does."""
    trial = trial_of(call.student)
    return len(trial.turns) == 2 and len(hands_in(trial).player.at(trial) or []) > 4


def counts_a_card_after_n(call: FailedCall) -> bool:
    if len(call.run.turns) != 2 or len(call.hand) != 2:
        return False
    opening = cards_taken(call, "")
    return cards_taken(call, "n") > opening and high_total([*call.hand, call.before[0][-1 - opening]]) in call.came


def running_totals(call: FailedCall) -> list[int]:
    """The hand's total with two cards, then with three, and so on."""
    return [high_total(call.hand[:size]) for size in range(2, len(call.hand) + 1)]


def gives_an_earlier_total(call: FailedCall) -> bool:
    never_counted = call.came == [0] and len(call.hand) == 2
    return never_counted or any(total in call.came for total in running_totals(call)[:-1])


def adds_totals_up(call: FailedCall) -> bool:
    totals = running_totals(call)
    return any(sum(totals) + again in call.came for again in (0, totals[0], totals[-1]))


def deck_replaced(call: FailedCall) -> str | None:
    if call.problem == "hand" and call.turn == 0 and call.came and not set(call.came) <= set(call.before[0][-4:]):
        if set(call.came) <= set(call.before[0][:5]):
            return "These cards came from the start of the list. Which end is the top of the deck?"
        if line := line_with(call, r"\b(shuffle|shuffled_deck|make_deck)\("):
            return f"These are not the top cards of the deck that was passed in, which is shuffled already. See {line}."
        if line := line_with(call, r"\b(choice|sample|randint|randrange)\("):
            return f"The deck is shuffled already, so each card should come from its top. See {line}."
    return None


def hand_not_shown(call: FailedCall) -> str | None:
    if call.problem == "hand" and not call.came:
        shown = call.run.turns[call.turn].shown
        if "None" in shown:
            return (
                "It printed None. `deal_card` and `append` change the hand themselves. Look at what you keep or print."
            )
        if "[]" in shown:
            return "The hand is empty when it is shown. Look at where the first cards are dealt, and to which list."
        return "The player must see the whole hand before every question. Is that `print` in the loop, above `input()`?"
    return None


def hit_goes_astray(call: FailedCall) -> str | None:
    if call.problem != "hand" or not call.turn:
        return None
    holds_the_right_cards = players_list(call, call.turn) == call.expected
    if call.came == call.expected[:-1]:
        if holds_the_right_cards:
            return "The hand has the new card, but what is printed does not. When is the text that you print made?"
        return "The hand lacks the new card. Look at which list gets it, and at when it is dealt."
    if not set(call.expected[:2]) & set(call.came):
        if holds_the_right_cards:
            return "The hand is right, but only part of it is printed. The player must see it all before each question."
        return "The earlier cards are gone from the hand. Is it made anew each time round?"
    if call.came == call.expected[:-2]:
        return "The hand lost a card on a hit. Look at the order of the two lists in the line that deals."
    if call.before[0][0] in call.came:
        return "The new card came from the start of the list. Which end is the top of the deck?"
    if len(call.came) > len(call.expected):
        return "One y dealt more than one card. Count the dealing lines that run on each pass."
    return None


def not_a_card_in_the_hand(call: FailedCall) -> str | None:
    for item in filterfalse(is_card, players_list(call)):
        if item is None:
            return "None went into the hand. `deal_card` adds the card itself and returns None. Give it its own line."
        if isinstance(item, list):
            return "A whole list went into the hand as one item. Look at what you add: it should be one card."
        if isinstance(item, str) and len(item) == 1:
            return "A card was split into characters. `+=` and `extend` do that to a string. What adds one whole item?"
    return None


def stopped_itself_on_21(call: FailedCall) -> bool:
    return "n" not in [turn.answer for turn in call.run.turns] and high_total(players_list(call)) == 21


def total_not_printed(call: FailedCall) -> str | None:
    if call.problem in TOTALS and not call.came:
        ending = call.run.turns[-1].printed
        if re.search(r"\{\w+", ending):
            return "The braces were printed as they are. Which letter goes before the opening quote?"
        if "<function" in ending:
            return "It printed the function itself. Look for the missing brackets and argument after its name."
        return "Every way of ending the game should print the points. Is that line a `print`, and is it after the loop?"
    return None


def deck_tampered_with(call: FailedCall) -> str | None:
    if call.problem == "deck" and len(call.came) > len(call.expected):
        return "A card was dealt but stayed in the deck. Look at each line that deals: does it take the card out?"
    if call.problem == "deck" and len(call.came) < len(call.expected):
        return "A card left the deck that nobody was shown. Look at each line that deals or pops, and when it runs."
    return None


card_repeated = Mistake(
    "card_repeated",
    on="hand",
    when=lambda call: len(set(call.came)) < len(call.came),
    say="The same card was dealt twice, so it stayed in the deck. Which line should take it out?",
)
never_asks = Mistake(
    "never_asks",
    on="ended",
    when=lambda call: call.turn == 0 and high_total(call.hand) < 21,
    say=lambda call: (
        "It never reached its question. Follow the first two cards through each test on the way to it."
        if line_with(call, r"\b(input|ask_letter)\(")
        else "Nothing asks the player. Where should the game wait for an answer?"
    ),
)
MISTAKES: list[Function] = [
    Mistake("deals_without_asking", on=(Kind.ERROR, "ended"), when=runs_on_after_a_y,
            say="After a y the loop goes round without asking, so the answer never changes. Where is your `input()`?"),
    Mistake("deals_before_asking", on=("ended", "hand", Kind.ERROR),
            when=lambda call: len(call.run.turns) == 1 and cards_taken(call, "") > 6,
            say="It deals on and on without asking. Look at the loop's condition, and at when `input()` gets to run."),
    *other_answers.MISTAKES,
    not_a_card_in_the_hand,
    deck_replaced,
    card_repeated,
    hand_not_shown,
    Mistake("opening_cards_miscounted", on="hand",
            when=lambda call: call.turn == 0 and len(call.came) != 2 and cards_taken(call, "") < 6,
            say="A hand starts with two cards. Count the cards that are dealt before the first question."),
    never_asks,
    Mistake("answers_swapped", on="asked again", when=lambda call: ends_on(call, "y"),
            say="Here y ends the turn and n goes on. Look at which answer your condition compares with."),
    Mistake("every_answer_hits", on="asked again", when=lambda call: cards_taken(call, "n") > cards_taken(call, ""),
            say="An n dealt a card, so your test is true for every answer. Print the answer, and what you compare it "
                "with."),
    Mistake("asks_twice", on="asked again", when=lambda call: ends_on(call, "nn"),
            say="It takes a second answer to finish. Count your `input()` calls: this game asks only hit or not, "
                "once a card."),
    Mistake("n_does_not_end_the_loop", on="asked again",
            say="An n does not end the asking. Look at what decides whether to ask again, and at what an n changes."),
    Mistake("stops_at_21", on=TOTALS, when=lambda call: not call.came and stopped_itself_on_21(call),
            say="It is fine to stop asking on 21, but the game must then end as it does after an n. Which lines are "
                "skipped?"),


    Mistake("y_deals_nothing", on=("ended", "hand"),
            when=lambda call: call.turn == 1 and cards_taken(call, "y") == cards_taken(call, "") > 0,
            say="A y dealt no card. Look at what the answer is compared with, and at what runs when it is 'y'."),
    Mistake("at_most_one_hit", on="ended", when=lambda call: call.turn > 0 and high_total(call.hand) < 21,
            say="It does not come back to ask after a hit. Look for an `if` that should be a loop, or an early exit "
                "from it."),
    hit_goes_astray,
    Mistake("n_deals_a_card", on=MY_TOTAL, when=counts_a_card_after_n,
            say="The player got a card after saying n. What should stop the dealing line from running on that answer?"),
    Mistake("ace_counted_low", on=TOTALS, when=lambda call: high_total(call.hand) - 10 in call.came,
            only_when=lambda *hands: "A" in "".join(hands),
            say="An ace counted as 1. In this lesson it always scores 11, as it does in `hand_points`."),
    Mistake("total_out_of_date", on=TOTALS, when=gives_an_earlier_total,
            say="That total is from before the last card was dealt. Look at when the points are worked out."),
    Mistake("total_miscounted", on=TOTALS, wrote=r"\+=? hand_points\(", when=adds_totals_up,
            say="Some cards are counted twice. `hand_points` gives the whole total, so look for a line that adds it "
                "on."),
    Mistake("total_miscounted", on=TOTALS,
            when=lambda call: high_total([card for card in call.before[0] if card in call.after[0]]) in call.came,
            say="That is what the cards left in the deck add up to. Look at which list you count."),
    total_not_printed,
    deck_tampered_with,
]  # fmt: skip

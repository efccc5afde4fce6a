"""A game that shows a hand and asks y or n."""

from collections.abc import Sequence

from blackjack_helpers.checks.call import Call, FailedCall, Student, same
from blackjack_helpers.checks.diagnosis.source import line_with
from blackjack_helpers.checks.lesson import Function, Kind, Mistake
from blackjack_helpers.checks.shared_rules import other_answers
from blackjack_helpers.checks.shared_rules.stacking import stacked as stacked
from blackjack_helpers.game.cards import Card, high_total
from blackjack_helpers.pictures.values import brief, counted
from blackjack_helpers.runner.reading import DEALER, YOU, cards_in, gives_total, hands_shown, remarks, totals_said
from blackjack_helpers.runner.rows import hands_in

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


def should_hold_and_show(call: Call, number: int, hand: list[Card]) -> None:
    """Fails unless these cards are shown. If no list holds just them, the words must say whose they are."""
    turn = call.run.turns[number]
    if shows(turn.shown, hand):
        return
    if turn.scene and sorted(hand) in [sorted(map(str, each)) for each in hands_in(turn.scene)]:
        if set(hand) <= set(cards_in(turn.shown)):
            return
    came = hands_shown(turn.shown).get(YOU, [])
    facts = f"showed {brief(came) if came else 'no hand'} before asking, but should show {brief(hand)}."
    call.fail(Kind.PRINTED, facts, came, hand, about="hand", hand=hand, turn=number, at=came[-1] if came else "")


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


def counts_a_card_after_n(call: FailedCall) -> bool:
    if len(call.run.turns) != 2 or len(call.hand) != 2:
        return False
    opening = cards_taken(call, "")
    return cards_taken(call, "n") > opening and high_total([*call.hand, call.before[0][-1 - opening]]) in call.came


def deck_replaced(call: FailedCall) -> str | None:
    if call.problem == "hand" and call.turn == 0 and call.came and not set(call.came) <= set(call.before[0][-4:]):
        if set(call.came) <= set(call.before[0][:5]):
            return "These cards came from the start of the list. Which end is the top of the deck?"
        if line := line_with(call, r"\b(shuffle|shuffled_deck|make_deck)\("):
            return f"These are not the top cards of the deck that was passed in, which is shuffled already. See {line}."
        if line := line_with(call, r"\b(choice|sample|randint|randrange)\("):
            return f"The deck is shuffled already, so each card should come from its top. See {line}."
    return None


never_asks = Mistake(
    "never_asks",
    on="ended",
    when=lambda call: not line_with(call, r"\b(input|ask_letter)\b") and call.turn == 0,
    say="Nothing asks the player. Where should the game wait for an answer?",
)
MISTAKES: list[Function] = [
    *other_answers.MISTAKES,
    deck_replaced,
    never_asks,
    Mistake("answers_swapped", on="asked again", when=lambda call: ends_on(call, "y"),
            say="Here y ends the turn and n goes on. Look at which answer your condition compares with."),
    Mistake("asks_twice", on="asked again", when=lambda call: ends_on(call, "nn"),
            say="It takes a second answer to finish, but this game asks only once for each card."),


    Mistake("n_deals_a_card", on=MY_TOTAL, when=counts_a_card_after_n,
            say="The player got a card after saying n. What should stop the dealing line from running on that answer?"),
    Mistake("ace_counted_low", on=TOTALS, when=lambda call: high_total(call.hand) - 10 in call.came,
            only_when=lambda *hands: "A" in "".join(hands),
            say="An ace counted as 1. In this lesson it always scores 11, as it does in `hand_points`."),
]  # fmt: skip

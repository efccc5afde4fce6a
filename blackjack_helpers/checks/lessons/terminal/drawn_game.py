"""A hand against the dealer that draws its cards in boxes and asks H or S. An ace scores 11 or 1."""

import re
from collections.abc import Sequence

from blackjack_helpers.checks.call import Call, FailedCall
from blackjack_helpers.checks.lesson import Function, Kind, Mistake
from blackjack_helpers.checks.shared_rules.against_dealer import ending_of
from blackjack_helpers.game.cards import Card, high_total, name_of
from blackjack_helpers.game.scoring import best_total
from blackjack_helpers.pictures.values import brief
from blackjack_helpers.runner.reading import (
    DRAWING,
    cards_in,
    hands_drawn,
    line_about_the_result,
    results_claimed,
    squeezed,
    without_cards,
)

RESULT_WORDS = {"win": "win|won|blackjack", "loss": "los|win|won|bust", "push": "push|tie|draw"}


def letter(answer: str) -> str:
    return answer.strip().upper()


def should_follow_the_player(call: Call, player: Sequence[Card], dealer: Sequence[Card], typed: Sequence[str]) -> None:
    """The hand is shown at the start and after each hit, and each answer is asked for, and no more."""
    for number, turn in enumerate(call.run.turns[: len(typed) + 1]):
        held = list(player[: 2 + list(map(letter, typed[:number])).count("H")])
        if number == 0:
            should_show(call, number, held, "player's")
        if number < len(typed) and turn.prompt is None:
            facts = f"ended, but should have asked whether to hit on {brief(held)}."
            call.fail(Kind.TURNS, facts, about="ended", hand=held, turn=number)
        if number > 0 and letter(typed[number - 1]) == "H":
            should_show(call, number, held, "player's")
    last = call.run.turns[len(typed)]
    if typed and letter(typed[-1]) == "S":
        if any(set(player) < set(cards) and dealer[0] not in cards for cards in hands_drawn(last.shown)):
            call.fail(Kind.TURNS, "gave the player another card after they stood.", about="stood", turn=len(typed))
    if last.prompt is not None:
        facts = f"asked again, but the player's turn is over at {best_total(player)} points."
        call.fail(Kind.TURNS, facts, about="asked again", hand=player, turn=len(typed))


def should_show(call: Call, number: int, hand: Sequence[Card], whose: str) -> None:
    """A drawing of the hand, and its total."""
    text = call.run.turns[number].shown
    drawn = hands_drawn(text)
    if sorted(hand) not in map(sorted, drawn):
        came = max(drawn, key=lambda cards: (len(set(cards) & set(hand)), len(cards)), default=[])
        came = came if set(came) & set(hand) or (number == 0 and len(came) > 1) else []
        facts = f"drew {brief(came) if came else 'no hand'}, but should draw the {whose} hand, {brief(list(hand))}."
        about = "hand" if whose == "player's" else "dealer's hand"
        call.fail(Kind.PRINTED, facts, came, list(hand), about=about, hand=hand, turn=number)
    said = [int(digits) for digits in re.findall(r"\d{1,9}", without_cards(text))]
    if best_total(hand) not in said:
        facts = f"should give the {whose} total here, {best_total(hand)} for {brief(list(hand))}."
        below = DRAWING.split(text)[len(drawn) - list(map(sorted, drawn))[::-1].index(sorted(hand))]
        at = "".join(re.findall(r"\d{1,9}", without_cards(below))[:1])
        call.fail(Kind.PRINTED, facts, said, [best_total(hand)], about="total", hand=hand, turn=number, at=at)


def should_introduce_the_dealer(call: Call, dealer: Sequence[Card]) -> None:
    card, total, opening = dealer[0], best_total(dealer[:2]), call.run.turns[0].shown
    if call.run.turns[0].prompt is not None:
        if re.search(rf"dealers?(total|has)(is)?{total}(?!\d)", squeezed(without_cards(opening))):
            facts = "gave the dealer's total, which gives the hidden card away, before the dealer's turn."
            call.fail(Kind.PRINTED, facts, [total], [], about="revealed", hand=dealer, turn=0, at=str(total))
        if [card] not in hands_drawn(opening):
            facts = f"should draw the dealer's first card, {card}, before asking."
            call.fail(Kind.PRINTED, facts, [], [card], about="undrawn card", turn=0)
    if squeezed(name_of(card)) not in squeezed(opening):
        facts = f"should name the dealer's first card in words, the {name_of(card)}."
        call.fail(Kind.PRINTED, facts, [], [card], about="unnamed card", turn=0)


def should_announce(call: Call, result: str) -> None:
    """The lesson asks for 'Result: win'. Other words will do, unless they plainly give another result."""
    ending, last, wanted = ending_of(call), len(call.run.turns) - 1, f"should print 'Result: {result}'"
    for line in map(str.strip, ending.splitlines()):
        if others := sorted(results_claimed(line) - {result}):
            facts = f"printed {brief(line)}, but this hand is a {result}. It {wanted}."
            call.fail(Kind.PRINTED, facts, others, [result], about="winner", turn=last, at=line)
    if not re.search(RESULT_WORDS[result], call.run.turns[-1].printed, re.IGNORECASE):
        line = line_about_the_result(ending)
        facts = f"printed {brief(line) if line else 'no result'}, but {wanted}."
        call.fail(Kind.PRINTED, facts, [], [result], about="silent", turn=last, at=line)


def prints_cards_as_text(call: FailedCall) -> bool:
    return set(call.hand) <= set(cards_in(call.run.turns[call.turn].shown)) or "['┌" in call.run.dialogue


def counts_an_ace_high(call: FailedCall) -> bool:
    has_a_low_ace = high_total(call.hand) != best_total(call.hand)
    return has_a_low_ace and (call.problem == "ended" or high_total(call.hand) in call.came)


def stands_when_told_twice(call: FailedCall) -> bool:
    typed = [turn.answer or "" for turn in call.run.turns[: call.turn]]
    return typed[-1:] == ["S"] and call.student.attempt(*call.before, answers=[*typed, "S"]).run.returned


def outcome_misreported(call: FailedCall) -> str | None:
    if call.problem != Kind.RESULT or call.result is None:
        return None
    if not isinstance(call.result, tuple | list) or list(map(type, call.result)) != [str, bool]:
        return "It should return two things: first the result, then True or False. Look at your `return` line."
    return "A blackjack is 21 in the player's first two cards." if call.result[0] == call.expected[0] else None


MISTAKES: list[Function] = [
    Mistake("saves_inside_the_hand", on="file",
            say="Each click replays this function, so it would save many times. Leave that to whoever calls it."),
    Mistake("cards_not_drawn", on=("hand", "dealer's hand"),
            when=lambda call: not call.came and prints_cards_as_text(call),
            say="The cards are printed, but not as a picture. Which of the three tools draws a hand?"),
    Mistake("every_ace_scores_11", on=("total", "ended"), when=counts_an_ace_high,
            say="An ace counted as 11 where 1 is better. Which of your functions knows this lesson's ace?"),
    Mistake("asks_at_21_or_more", on="asked again", when=lambda call: best_total(call.hand) >= 21,
            say="There is nothing to decide at 21 or more. Look at what you test before you ask."),
    Mistake("asks_twice", on="asked again", when=stands_when_told_twice,
            say="It stands only after a second S. Each call asks anew, so ask once, keep the answer, and test that."),
    Mistake("dealer_plays_by_another_rule", on="dealer's hand", when=lambda call: call.came[:2] == call.expected[:2],
            say="That drawing has too few cards or too many for a dealer who plays by `dealer_hits`."),
    outcome_misreported,
]  # fmt: skip

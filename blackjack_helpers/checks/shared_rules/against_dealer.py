"""A game against a dealer, whose second card is hidden until the player has finished."""

import re
from collections.abc import Sequence
from dataclasses import replace

from blackjack_helpers import lent
from blackjack_helpers.checks.call import Call, Student
from blackjack_helpers.checks.lesson import Function, Kind, Mistake
from blackjack_helpers.checks.shared_rules.hit_or_stand import cards_taken, shows
from blackjack_helpers.checks.shared_rules.stacking import LOW_CARDS, stacked
from blackjack_helpers.game.cards import Card, high_total
from blackjack_helpers.game.scoring import best_total
from blackjack_helpers.runner import Run
from blackjack_helpers.runner.reading import (
    DEALER,
    YOU,
    cards_in,
    hands_shown,
    numbers_in,
    remarks,
    squeezed,
    totals_said,
)
from blackjack_helpers.runner.rows import hands_in
from blackjack_helpers.runner.state import Snapshot

LENT = {name: getattr(lent, name) for name in lent.__all__}
OPENINGS = ("PDPD", "DPDP", "PPDD", "DDPP", "PDDP", "DPPD")


def deck_for(student: Student, player: Sequence[Card], dealer: Sequence[Card], hit_and_stand: str = "yn") -> list[Card]:
    """A deck stacked to suit the student's way of dealing, so that each side gets these cards."""
    if "opening" not in student.learnt:
        student.learnt["opening"] = opening_of(trial_of(student, hit_and_stand))
    first_two = {"P": iter(player), "D": iter(dealer)}
    opening = [next(first_two[side]) for side in student.learnt["opening"]]
    return stacked([*opening, *player[2:], *dealer[2:]])


def trial_of(student: Student, hit_and_stand: str = "yn") -> Run:
    """One game with one hit, which shows how the student deals. It is played once, and leaves no trace."""
    if "trial" not in student.learnt:
        with Snapshot(student.snapshot.namespace):
            student.learnt["trial"] = replace(student).attempt(stacked(LOW_CARDS), answers=hit_and_stand).run
        student.work += student.learnt["trial"].work
    trial: Run = student.learnt["trial"]
    return trial


def opening_of(trial: Run) -> str:
    """The order in which this game deals its first four cards, to Player and Dealer."""
    shown = trial.turns[0].shown
    held = [hand for turn in trial.turns[1:2] if turn.scene for hand in hands_in(turn.scene)]

    def evidence(order: str) -> tuple[bool, ...]:
        hand = [card for card, side in zip(LOW_CARDS, order, strict=False) if side == "P"]
        took_the_hit = [*hand, LOW_CARDS[4]] in held
        is_shown, is_called_yours = set(hand) <= set(cards_in(shown)), hands_shown(shown).get(YOU) == hand
        is_not_the_dealers = set(hand).isdisjoint(hands_shown(shown).get(DEALER, []))
        return is_shown and took_the_hit, is_not_the_dealers, is_called_yours, shows(shown, hand), took_the_hit

    return max(OPENINGS, key=evidence)


def ending_of(call: Call) -> str:
    """What follows the last answer. If nothing was asked, that is without the title and rules that open every game."""
    *questions, last = call.run.turns
    opening = [] if questions else trial_of(call.student).turns[0].printed.splitlines()
    return "\n".join(line for line in last.printed.splitlines() if line not in opening)


def stated_for_dealer(text: str) -> int | None:
    return totals_said(text, DEALER)[-1] if re.search(r"dealerhas\d+point", squeezed(text)) else None


def should_hide_second_card(call: Call, player: Sequence[Card], dealer: Sequence[Card]) -> None:
    up_card, hidden, total = dealer[0], dealer[1], high_total(dealer[:2])
    for number, turn in enumerate(call.run.turns[:-1]):
        if hidden in cards_in(turn.shown):
            facts = f"showed the dealer's second card, {hidden}, but should hide it until the dealer's turn."
            call.fail(Kind.PRINTED, facts, [hidden], [], about="revealed", hand=dealer, turn=number, at=hidden)
        beside_the_card = " ".join(remark.text for remark in remarks(turn.shown) if remark.cards == [up_card])
        is_a_giveaway = total in numbers_in(beside_the_card) and total not in _innocent_numbers(player[: 2 + number])
        if is_a_giveaway or total == stated_for_dealer(turn.shown):
            facts = "gave the dealer's total, which gives the hidden card away, before the dealer's turn."
            call.fail(Kind.PRINTED, facts, [total], [], about="revealed", hand=dealer, turn=number, at=str(total))
    if call.run.turns[0].prompt is not None and up_card not in cards_in(call.run.turns[0].shown):
        facts = f"should show the dealer's first card, {up_card}, before asking."
        call.fail(Kind.PRINTED, facts, [], [up_card], about="no up card", turn=0)


def _innocent_numbers(player: Sequence[Card]) -> set[int]:
    """The numbers that give nothing away: those of the rules, and the player's own total."""
    return {17, 21, high_total(player), best_total(player)}


MISTAKES: list[Function] = [
    Mistake("dealers_cards_miscounted", when=lambda call: call.kind is not Kind.ERROR and cards_taken(call, "") == 3,
            say="Three cards left the deck before the first question. Each side starts with two, though only one of "
                "the dealer's is shown."),
    Mistake("hidden_card_shown", on="revealed", when=lambda call: call.hand[0] not in cards_in(call.run.turns[0].shown),
            say="The card on show should be the dealer's first. At which position does a list start?"),
]  # fmt: skip

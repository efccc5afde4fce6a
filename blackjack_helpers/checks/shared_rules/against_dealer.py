"""A game against a dealer, whose second card is hidden until the player has finished."""

import re
from collections.abc import Sequence

from blackjack_helpers import lent
from blackjack_helpers.checks.call import Call, Student
from blackjack_helpers.checks.lesson import Function, Kind, Mistake
from blackjack_helpers.checks.shared_rules.hit_or_stand import cards_taken, shows
from blackjack_helpers.checks.shared_rules.real_hands import dealers_list, players_list, trial_of
from blackjack_helpers.game.cards import Card, high_total
from blackjack_helpers.game.scoring import best_total
from blackjack_helpers.runner import Run
from blackjack_helpers.runner.hands import TRIAL_CARDS, hands_in, stacked
from blackjack_helpers.runner.lists import is_card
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

LENT = {name: getattr(lent, name) for name in lent.__all__}
OPENINGS = ("PDPD", "DPDP", "PPDD", "DDPP", "PDDP", "DPPD")


def deck_for(student: Student, player: Sequence[Card], dealer: Sequence[Card], hit_and_stand: str = "yn") -> list[Card]:
    """A deck stacked to suit the student's way of dealing, so that each side gets these cards."""
    if "opening" not in student.learnt:
        student.learnt["opening"] = opening_of(trial_of(student, hit_and_stand))
    first_two = {"P": iter(player), "D": iter(dealer)}
    opening = [next(first_two[side]) for side in student.learnt["opening"]]
    return stacked([*opening, *player[2:], *dealer[2:]])


def opening_of(trial: Run) -> str:
    """The order in which this game deals its first four cards, to Player and Dealer."""
    shown = trial.turns[0].shown
    mine = sorted(map(str, hands_in(trial).player.at(trial, 0) or hands_shown(shown).get(YOU, [])))

    def evidence(order: str) -> tuple[bool, bool]:
        hand = [card for card, side in zip(TRIAL_CARDS, order, strict=False) if side == "P"]
        return sorted(hand) == mine, shows(shown, hand)

    return max(OPENINGS, key=evidence)


def ending_of(call: Call) -> str:
    """What follows the last answer. If nothing was asked, that is without the title and rules that open every game."""
    *questions, last = call.run.turns
    opening = [] if questions else trial_of(call.student).turns[0].printed.splitlines()
    return "\n".join(line for line in last.printed.splitlines() if line not in opening)


def stated_for_dealer(text: str) -> int | None:
    return totals_said(text, DEALER)[-1] if re.search(r"dealerhas\d+point", squeezed(text)) else None


def should_hide_second_card(call: Call, dealer: Sequence[Card]) -> None:
    up_card, hidden, total = dealer[0], dealer[1], high_total(dealer[:2])
    for number, turn in enumerate(call.run.turns[:-1]):
        if hidden in cards_in(turn.shown):
            facts = f"showed the dealer's second card, {hidden}, but should hide it until the dealer's turn."
            call.fail(Kind.PRINTED, facts, [hidden], [], about="revealed", hand=dealer, turn=number, at=hidden)
        beside_the_card = " ".join(remark.text for remark in remarks(turn.shown) if remark.cards == [up_card])
        is_a_giveaway = total in numbers_in(beside_the_card) and total not in _innocent_numbers(call, number)
        if is_a_giveaway or total == stated_for_dealer(turn.shown):
            facts = "gave the dealer's total, which gives the hidden card away, before the dealer's turn."
            call.fail(Kind.PRINTED, facts, [total], [], about="revealed", hand=dealer, turn=number, at=str(total))
    if call.run.turns[0].prompt is not None and up_card not in cards_in(call.run.turns[0].shown):
        facts = f"should show the dealer's first card, {up_card}, before asking."
        call.fail(Kind.PRINTED, facts, [], [up_card], about="no up card", turn=0)


def _innocent_numbers(call: Call, turn: int) -> set[int]:
    """The numbers that give nothing away: those of the rules, and the player's own total."""
    mine = list(filter(is_card, players_list(call, turn)))
    return {17, 21, high_total(mine), best_total(mine)}


MISTAKES: list[Function] = [
    Mistake("dealers_cards_miscounted",
            when=lambda call: len(dealers_list(call, 0)) == 1 and cards_taken(call, "") == 3,
            say="At the first question the dealer's list holds one card. The dealer gets two as well, though only "
                "one is shown."),


    Mistake("hands_share_a_list", on="hand", when=lambda call: call.turn == 0 and len(call.came) == 4,
            say="One hand got all four cards. Do both names point to one list, or is every card dealt to the same "
                "name?"),
    Mistake("hidden_card_shown", on="revealed", when=lambda call: call.hand[0] not in cards_in(call.run.turns[0].shown),
            say="The card on show should be the dealer's first. At which position does a list start?"),
    Mistake("hidden_card_shown", on="revealed",
            say="Look at what is printed about the dealer before the player's loop ends. It should be one card."),
]  # fmt: skip

"""How the cards of a game came to be in the wrong hands."""

import ast
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.seen.contents import how_it_went_wrong
from blackjack_helpers.checks.diagnosis.seen.paths import (
    why_it_ran,
    why_not,
)
from blackjack_helpers.checks.diagnosis.seen.story import (
    Story,
    names_called_by,
    names_set_by,
)
from blackjack_helpers.checks.diagnosis.seen.words import (
    because,
    cite,
    did,
    line,
    quoted,
    shown,
    without,
)
from blackjack_helpers.runner.record import Step
from blackjack_helpers.runner.rows import LONGEST_HAND, hands_in, holds_cards, is_a_hand

MOST_CHANGES = 3
HITTING = {"y", "H", "h"}
DEALING = {"pop", "deal_card", "dealer_turn"}


def misdealt(story: Story, deck: list[str], expected: list[str]) -> Cause | None:
    if stayed := without(deck, expected):
        return stayed_in_the_deck(story, stayed)
    return how_it_went_wrong(story, next(iter(story.record.given.values())), expected)


def stayed_in_the_deck(story: Story, cards: Sequence[str]) -> Cause | None:
    """The first line to put one of these cards into a hand, unless the next line takes it from the deck."""
    deck: Any = next(iter(story.record.given.values()), [])
    for step, following in pairwise(story.steps):
        held = [card for hand in hands_in(step.after) for card in hand if card in cards]
        if held and held[0] in step.after.then(deck) and held[0] in following.after.then(deck):
            seen = f"After {line(step)}, {quoted(step.place.text())}, {shown(held[0])} was in a hand and in the deck."
            return Cause("card_not_removed", "A card was dealt, but stayed in the deck.", seen)
    return None


def is_held(story: Story, hand: Sequence[str]) -> bool:
    """Whether a list held just these cards at the wrong step, or the game keeps no lists to judge by."""
    held = [each for step in story.steps[-1:] for each in hands_in(step.before) + hands_in(step.after)]
    return not held or sorted(hand) in [sorted(map(str, each)) for each in held]


def _hands_at(step: Step) -> dict[str, list[str]]:
    return {name: value for name, value in step.before.named(step.before.variables) if is_a_hand(value)}


def one_list_for_two(story: Story, came: list[str]) -> Cause | None:
    *_, step = story.steps[-1].stack
    for (name, one), (other_name, other) in combinations(_hands_at(step).items(), 2):
        setters = story.setters(other_name.partition("[")[0], step)
        if one is other and one == came and setters and isinstance(setters[-1].statement, ast.Assign):
            seen = f"After {line(setters[-1])}, `{name}` and `{other_name}` point at the same list."
            return Cause("two_names_for_one", "One list has two names, so a card for one shows in both.", seen)
    return None


def how_the_hands_went(story: Story, turn: int) -> str:
    steps = story.since_answer(turn)
    changes = [each for each in story.changes() if each.step in steps and holds_cards([*each.old, *each.new])]
    told = {each.step: f"{cite(each.step)} {did(each)}, and no hand got it." for each in changes if turn}
    told |= {each.step: f"{cite(each.step)} {did(each)}." for each in changes if len(each.old) <= LONGEST_HAND}
    for step in steps:
        for name in names_set_by(step):
            old, new = step.before.variables.get(name), step.after.variables.get(name)
            if is_a_hand(old) and step.after.real(new) is not step.before.real(old):
                told[step] = f"{cite(step)} moved `{name}` from {shown(old)} to {shown(new)}."
                if not isinstance(new, list) or without(old, new):
                    return told[step]
    if not told and turn:
        answer = shown(story.run.turns[turn - 1].answer)
        return f"After the answer {answer}, no hand changed. {_dealing_skipped(story, turn)}".strip()
    if story.run.turns[0].prompt is None and (skipped := _dealing_skipped(story, turn)):
        return skipped
    if 0 < len(told) == len({step.statement for step in told}) <= MOST_CHANGES:
        why = why_it_ran(story, next(iter(told))) if turn and len(told) == 1 else ""
        return " ".join([*(told[step] for step in steps if step in told), why]).strip()
    said = [f"`{name}` was {shown(value)}" for name, value in _hands_at(story.steps[-1]).items()]
    return f"By {line(story.steps[-1])}{because(said, ',')}" if said else ""


def _dealing_skipped(story: Story, turn: int) -> str:
    """A dealing line that did not run: after a hit the first, and otherwise the last, unless it is only a hit's."""
    steps, answer = story.since_answer(turn), story.run.turns[turn - 1].answer if turn else None
    ran = {step.statement for step in steps}
    dealing = [pair for pair in story.statements() if pair[1] not in ran and DEALING & {*names_called_by(pair[1])}]
    reasons = [(pair, why) for pair in dealing if (why := why_not(story, *pair, steps))]
    if answer not in HITTING:
        for_a_hit = next((each for each in reasons if shown(answer) in each[1]), None)
        reasons = [each for each in reversed(reasons) if each is not for_a_hit]
    return next((f"{cite(*pair)} did not run. {why}" for pair, why in reasons), "")

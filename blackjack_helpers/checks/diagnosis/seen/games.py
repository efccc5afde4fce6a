"""What a game did between the last answer and its first wrong step."""

import ast
import re
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.seen.contents import how_it_went_wrong
from blackjack_helpers.checks.diagnosis.seen.loops import goes_on
from blackjack_helpers.checks.diagnosis.seen.origins import ASKING, origin, origin_of_none, out_of_date
from blackjack_helpers.checks.diagnosis.seen.paths import (
    decided,
    did_not_run_again,
    never_ran,
    what_ended,
    why_it_ran,
    why_not,
)
from blackjack_helpers.checks.diagnosis.seen.story import (
    LOOPS,
    Story,
    around,
    header,
    names_called_by,
    names_set_by,
    outcome_of,
    tests_among,
)
from blackjack_helpers.checks.diagnosis.seen.words import (
    because,
    cite,
    did,
    inputs,
    line,
    operands,
    quoted,
    shown,
    values,
    without,
)
from blackjack_helpers.checks.failure import Kind
from blackjack_helpers.pictures.values import listed
from blackjack_helpers.runner.reading import cards_in, without_cards
from blackjack_helpers.runner.record import Step
from blackjack_helpers.runner.rows import LONGEST_HAND, hands_in, holds_cards

MOST_CHANGES = 3
HITTING = {"y", "H", "h"}
DEALING = {"pop", "deal_card", "dealer_turn"}


def first_wrong_step(story: Story, call: FailedCall) -> Step | None:
    """The last to print the words at fault, or else the one that asked the question of the turn at fault."""
    in_the_turn = [step for step in story.steps if call.turn is None or step.start.turn <= call.turn <= step.end.turn]
    if printing := [step for step in in_the_turn if _says(story.printed_by(step), call.quoted)]:
        return printing[-1]
    if call.turn is None or story.run.turns[call.turn].prompt is None:
        return None
    return next((step for step in reversed(in_the_turn) if step.end.turn > call.turn), story.last)


def _says(text: str, words: str) -> bool:
    if words.isdigit():
        return words in re.findall(r"\d+", without_cards(text))
    return bool(words) and (words in text or words in cards_in(text))


def wrong_turn(story: Story, call: FailedCall) -> Cause | None:
    turn = call.turn or 0
    if call.kind is Kind.TURNS:
        has_ended = story.run.turns[turn].prompt is None and not call.quoted
        if has_ended:
            return Cause(None, "", _why_it_ended(story))
        return Cause(None, "", _why_it_went_on(story, turn)) if call.came is None else None
    if call.kind is Kind.PART:
        return _misdealt(story, call.came, call.expected)
    if call.hand and call.about != "revealed" and not _is_held(story, call.hand):
        shared = _one_list_for_two(story, call.came) if turn == 0 and len(call.came) > len(call.hand) else None
        repeated = [card for card in call.came if call.came.count(card) > 1]
        return shared or _stayed_in_the_deck(story, repeated) or Cause(None, "", _how_the_hands_went(story, turn))
    if story.last and _says(story.printed_by(story.last), call.quoted):
        return Cause(None, "", _printed(story, story.last, call.quoted))
    return Cause(
        None, "", _in_its_place(story, call, turn) or _unprinted(story, turn, is_repeated=call.about == "hand")
    )


def _why_it_ended(story: Story) -> str:
    if asked := [step for step in story.steps if step.start.turn < step.end.turn]:
        return did_not_run_again(story, asked[-1])
    for near, statement in story.never_ran():
        if ASKING.intersection(names_called_by(statement)):
            return never_ran(story, near, statement)
    dealing = [step for step in story.steps if cards_in(story.printed_by(step))]
    if not dealing or story.record.given:
        return ""
    return what_ended(story, dealing[-1]) or did_not_run_again(story, dealing[-1])


def _why_it_went_on(story: Story, turn: int) -> str:
    step = story.last
    if step is None:
        return ""
    if turn:
        asked = f"{cite(step)} asked again after {shown(story.run.turns[turn - 1].answer)}."
        steps = tests_among(story.since_answer(turn))
        unmatched = [each for each in steps if _tests_the_answer(story, each, turn) and not outcome_of(each)]
        tests = decided(story, unmatched if len(unmatched) > 1 else steps) or "No test ran in between."
        asked = asked if story.run.turns[turn].prompt is not None else ""
        return f"{asked} {_inner_break(story.since_answer(turn)) or tests}".strip()
    loops = [node for each in step.stack for node in around(each) if isinstance(node, ast.While)]
    passes = [each for each in story.steps if loops and each.statement is loops[-1]]
    if len(passes) < 2:
        return why_it_ran(story, step)
    last_pass = story.after(passes[-2])
    return _inner_break(last_pass) or goes_on(story, passes[-1:], last_pass)


def _inner_break(steps: Sequence[Step]) -> str:
    """A `break` out of one loop, straight into the next pass of the loop around that one."""
    for step, following in pairwise(steps):
        loops = [node for node in around(step) if isinstance(node, LOOPS)]
        if isinstance(step.statement, ast.Break) and following.statement in loops[1:]:
            return f"{cite(step)} left only the loop of {line(step, loops[0])}, and not that of {line(following)}."
    return ""


def _tests_the_answer(story: Story, step: Step, turn: int) -> bool:
    answer = (story.run.turns[turn - 1].answer or "").casefold()
    return any(isinstance(value, str) and value.casefold() == answer for _, value in step.values.values())


def _misdealt(story: Story, deck: list[str], expected: list[str]) -> Cause | None:
    if stayed := without(deck, expected):
        return _stayed_in_the_deck(story, stayed)
    return how_it_went_wrong(story, next(iter(story.record.given.values())), expected)


def _stayed_in_the_deck(story: Story, cards: Sequence[str]) -> Cause | None:
    """The first line to put one of these cards into a hand, unless the next line takes it from the deck."""
    deck: Any = next(iter(story.record.given.values()), [])
    for step, following in pairwise(story.steps):
        held = [card for hand in hands_in(step.after) for card in hand if card in cards]
        if held and held[0] in step.after.then(deck) and held[0] in following.after.then(deck):
            seen = f"After {line(step)}, {quoted(step.place.text())}, {shown(held[0])} was in a hand and in the deck."
            return Cause("card_not_removed", "A card was dealt, but stayed in the deck.", seen)
    return None


def _is_held(story: Story, hand: Sequence[str]) -> bool:
    """Whether a list held just these cards at the wrong step, or the game keeps no lists to judge by."""
    held = [each for step in story.steps[-1:] for each in hands_in(step.before) + hands_in(step.after)]
    return not held or sorted(hand) in [sorted(map(str, each)) for each in held]


def _is_a_hand(value: Any) -> bool:
    return holds_cards(value) and len(value) <= LONGEST_HAND


def _hands_at(step: Step) -> dict[str, list[str]]:
    return {name: value for name, value in step.before.named(step.before.variables) if _is_a_hand(value)}


def _one_list_for_two(story: Story, came: list[str]) -> Cause | None:
    *_, step = story.steps[-1].stack
    for (name, one), (other_name, other) in combinations(_hands_at(step).items(), 2):
        setters = story.setters(other_name.partition("[")[0], step)
        if one is other and one == came and setters and isinstance(setters[-1].statement, ast.Assign):
            seen = f"After {line(setters[-1])}, `{name}` and `{other_name}` point at the same list."
            return Cause("two_names_for_one", "One list has two names, so a card for one shows in both.", seen)
    return None


def _how_the_hands_went(story: Story, turn: int) -> str:
    steps = story.since_answer(turn)
    changes = [each for each in story.changes() if each.step in steps and holds_cards([*each.old, *each.new])]
    told = {each.step: f"{cite(each.step)} {did(each)}, and no hand got it." for each in changes if turn}
    told |= {each.step: f"{cite(each.step)} {did(each)}." for each in changes if len(each.old) <= LONGEST_HAND}
    for step in steps:
        for name in names_set_by(step):
            old, new = step.before.variables.get(name), step.after.variables.get(name)
            if _is_a_hand(old) and step.after.real(new) is not step.before.real(old):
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


def _printed(story: Story, step: Step, words: str = "") -> str:
    value: Any = getattr(step.statement, "value", step.statement)
    parts = [part for part in operands(value) if part in step.values]
    if parts == [value] and step.values[value].value is None:  # A helper that prints.
        parts = [part for part in inputs(value) if part in step.values]
    parts = [part for part in parts if words in str(step.values[part].value)] or parts
    behind = [each for part in parts if isinstance(part, ast.Call) for each in inputs(part) if each in step.values]
    names = [part for part in parts + behind if isinstance(part, ast.Name)]
    said = values(step, behind or parts)
    further = next(filter(None, (out_of_date(story, step, name.id) for name in names)), "")
    if not further and names and not behind and not isinstance(step.values[names[0]].value, list):
        is_none = step.values[names[0]].value is None
        further = origin_of_none(story, step, names[0]) if is_none else origin(story, step, names[0].id)
    printed = f"{cite(step)} printed {quoted(words) if words else 'something else'}{because(said, ', when')}"
    return f"{printed} {further if said else why_it_ran(story, step)}".strip()


def _in_its_place(story: Story, call: FailedCall, turn: int) -> str:
    """The line that printed a part of what is wanted, an earlier hand, or no value at all."""
    steps = [step for step in story.since_answer(turn) if step.start.turn == turn]
    for step in reversed(steps):
        text = story.printed_by(step)
        has_a_part = call.hand and set(cards_in(text)) & set(call.hand) & set(call.came)
        if has_a_part or any(nothing in text for nothing in ("None", "[]", "<function", "{")):
            return _printed(story, step)
    if story.last and story.run.result is not None and call.expected and str(call.expected[0]) in str(story.run.result):
        return f"{cite(story.last)} hands that to the caller. Only `print` shows it to the player."
    return ""


def _unprinted(story: Story, turn: int, is_repeated: bool) -> str:
    """Lines that print a value, and that this turn passed by. What is printed only once must never have run."""
    steps = story.since_answer(turn)
    ran = {step.statement for step in (steps if is_repeated else story.steps)}
    skipped = [pair for pair in story.statements() if pair[1] not in ran and _prints_a_value(pair[1])]
    reasons = {pair: why for pair in skipped if (why := why_not(story, *pair, steps))}
    asking = story.steps[-1]
    loops = [node for node in around(asking) if isinstance(node, LOOPS)]
    later = [pair for pair in skipped if loops and loops[0] in around(*pair) and pair[1].lineno > asking.number]
    if later and is_repeated and turn == 0:
        return f"{cite(*later[0])} comes only after the question of {line(asking)}."
    if not reasons:
        earlier = [step for step in story.steps if step not in steps and len(cards_in(story.printed_by(step))) > 1]
        return did_not_run_again(story, earlier[-1]) if is_repeated and earlier else ""
    why = list(reasons.values())[0 if is_repeated else -1]
    same = [pair for pair in reasons if reasons[pair] == why]
    lines = (
        cite(*same[0]) if len(same) == 1 else f"The printing on {listed([line(*pair) for pair in same[:MOST_CHANGES]])}"
    )
    return f"{lines} did not run. {why}"


def _prints_a_value(statement: ast.stmt) -> bool:
    prints = any(name.startswith("print") for name in names_called_by(statement))
    return prints and any(isinstance(node, ast.Name) and node.id != "print" for node in header(statement))

"""What a game did between the last answer and its first wrong step."""

import ast
import re
from collections.abc import Sequence
from itertools import pairwise

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.seen.dealing import (
    how_the_hands_went,
    is_held,
    misdealt,
    one_list_for_two,
    stayed_in_the_deck,
)
from blackjack_helpers.checks.diagnosis.seen.loops import goes_on
from blackjack_helpers.checks.diagnosis.seen.origins import ASKING
from blackjack_helpers.checks.diagnosis.seen.paths import (
    decided,
    did_not_run_again,
    never_ran,
    what_ended,
    why_it_ran,
)
from blackjack_helpers.checks.diagnosis.seen.printing import in_its_place, printed, unprinted
from blackjack_helpers.checks.diagnosis.seen.story import (
    LOOPS,
    Story,
    around,
    names_called_by,
    outcome_of,
    tests_among,
)
from blackjack_helpers.checks.diagnosis.seen.words import (
    cite,
    line,
    shown,
)
from blackjack_helpers.checks.failure import Kind
from blackjack_helpers.runner.reading import cards_in, without_cards
from blackjack_helpers.runner.record import Step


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
        return misdealt(story, call.came, call.expected)
    if call.hand and call.about != "revealed" and not is_held(story, call.hand):
        shared = one_list_for_two(story, call.came) if turn == 0 and len(call.came) > len(call.hand) else None
        repeated = [card for card in call.came if call.came.count(card) > 1]
        return shared or stayed_in_the_deck(story, repeated) or Cause(None, "", how_the_hands_went(story, turn))
    if story.last and _says(story.printed_by(story.last), call.quoted):
        return Cause(None, "", printed(story, story.last, call.quoted))
    seen = in_its_place(story, call, turn) or unprinted(story, turn, is_repeated=call.about == "hand")
    return Cause(None, "", seen)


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
        tests = decided(story, unmatched if len(unmatched) > 1 else steps) or "No test of yours ran in between."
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

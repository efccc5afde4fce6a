"""Things that do not belong together: an item among cards that is no card, and a comparison that cannot be true."""

import ast
from typing import Any

from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.seen.origins import origin_of_none
from blackjack_helpers.checks.diagnosis.seen.story import Story
from blackjack_helpers.checks.diagnosis.seen.words import cite, code, did, kind_of, line, shown, without
from blackjack_helpers.runner.rows import holds_cards, is_card

COMPARABLE = {"string", "number", "list", "tuple", "dictionary", "function"}


def stray_in(story: Story, real: list[Any]) -> str:
    """The line that put something other than a card into a list of cards."""
    for change in story.changes(real):
        strays = [item for item in without(change.new, change.old) if not is_card(item)]
        if strays and (holds_cards(change.old) or holds_cards(change.new)):
            calls = [node for node, seen in change.step.values.items() if seen.real is None]
            why = origin_of_none(story, change.step, calls[0]) if strays[0] is None and calls else ""
            return f"{cite(change.step)} {did(change)}. {why}".strip()
    return ""


def not_a_card(story: Story) -> Cause | None:
    for change in story.changes():
        added = without(change.new, change.old) if isinstance(change.real, list) else []
        is_in_pieces = len(added) > 1 and holds_cards(added) and not any(map(is_card, added))
        is_a_hand_of_hands = (
            all(isinstance(item, list) and len(item) > 1 for item in change.new) and len(change.new) > 1
        )
        if not is_in_pieces and (is_a_hand_of_hands or all(isinstance(item, str) for item in added)):
            continue  # A text such as '##' may well stand in for a hidden card.
        if seen := stray_in(story, change.real):
            if is_in_pieces:
                return Cause("card_in_pieces", "`+=` and `extend` split a string into its characters.", seen)
            return Cause("not_a_card", "A list of cards got an item that is no card.", seen)
    return None


def unlike_values_compared(story: Story) -> Cause | None:
    """An `==` between two kinds of value, in a function that never compares that value with its own kind."""
    unlike, alike = [], set()
    for step in story.steps:
        for node in step.values:
            if not (isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq)):
                continue
            sides = [node.left, node.comparators[0]]
            pair = [step.values[side].value if side in step.values else getattr(side, "value", None) for side in sides]
            kinds = list(map(kind_of, pair))
            if kinds[0] == kinds[1]:
                alike |= {(node, 0), (ast.unparse(node.left), str(pair[1]))}
            elif COMPARABLE.issuperset(kinds):
                unlike.append((step, node, pair, kinds))
    for step, node, pair, kinds in unlike:
        if alike.isdisjoint([(node, 0), (ast.unparse(node.left), str(pair[1]))]):
            seen = f"On {line(step)}, {code(node)} compared {shown(pair[0])} with {shown(pair[1])}."
            return Cause("unlike_values_compared", f"A {kinds[0]} never equals a {kinds[1]}.", seen)
    return None

from dataclasses import replace

import pytest

from blackjack_helpers.checks.diagnosis.slips import SLIPS
from blackjack_helpers.checks.lesson import EXERCISES
from tests.course import LESSON_OF, SAMPLES, Sample, failure_of, reference, solved

PROVOKED_BY = {
    "or_without_comparison": ("hand_points", "rank in ['J', 'Q', 'K']", "rank == ('J' or 'Q' or 'K')"),
    "and_without_comparison": ("main", "hand1 <= 21 and", "hand1 and"),
    "comparison_as_a_statement": ("hand_points", "points = points + 11", "points == points + 11"),
    "result_thrown_away": ("hand_points", "points = points + 10", "points + 10"),
    "colon_for_equals": ("create_deck", "suit] = 10", "suit]: 10"),
    "symbol_for_and_or": ("winner", "21 and hand2", "21 & hand2"),
    "plus_after_equals": ("hand_points", "points = points + 10", "points =+ 10"),
    "name_not_called": ("play_blackjack_hand", "(y/n)? ')", "(y/n)? ').lower"),
    "missing_f": ("make_deck", "rank + suit", "'{rank}{suit}'"),
    "case_never_matches": ("play_blackjack_hand", "(y/n)? ')", "(y/n)? ').upper()"),
    "else_of_a_loop": ("hand_points", "        else:", "    else:"),
    "parameter_replaced": ("hand_points", "points = 0", "points = 0\n    hand = ['2♣']"),
    "function_name_reused": ("main", "print(winner(hand1, hand2))", "winner = winner(hand1, hand2)"),
    "two_names_for_one": ("bust_rates", "{}\n    busts = {}", "busts = {}"),
    "keys_counted": ("settle_bet", "len(hand['cards'])", "len(hand)"),
    "number_among_strings": ("insurance_profit", "'10'", "10"),
    "stale_loop_variable": (
        "bust_rates",
        "up_card in played:\n        rates[up_card]",
        "up in played:\n        rates[up]",
    ),
}
RIGHT = [sample for sample in SAMPLES if sample.label == "right"]
RIGHT += [Sample(exercise, "right", "", f"master-{exercise}") for exercise in LESSON_OF]


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_pointed_out(slip):
    exercise, old, new = PROVOKED_BY[slip]
    failure = failure_of(exercise, solved(LESSON_OF[exercise], reference(exercise).replace(old, new)))
    assert failure.advice.startswith("Line ") and failure.advice.endswith(SLIPS[slip])


@pytest.mark.parametrize("sample", RIGHT, ids=lambda sample: sample.where)
def test_no_slip_is_seen_in_a_right_answer(sample, monkeypatch):
    """The answer passes its first case, and is then failed for no reason, as if a fault lay elsewhere."""
    exercise = EXERCISES[sample.exercise]

    def fail_once_it_has_run(student, *case):
        calls, attempt = [], student.attempt
        student.attempt = lambda *arguments, **options: calls.append(attempt(*arguments, **options)) or calls[-1]
        exercise.rule(student, *case)
        next(call for call in calls if call.run.returned).fail("no reason", "ran to its end.")

    monkeypatch.setitem(EXERCISES, exercise.name, replace(exercise, rule=fail_once_it_has_run, mistakes=[]))
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")  # No near miss is looked for.
    failure = failure_of(sample.exercise, sample.notebook())
    assert failure.facts.endswith("ran to its end.")
    assert not failure.advice.endswith(tuple(SLIPS.values())), failure.advice

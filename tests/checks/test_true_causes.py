"""What a student is told is so, and is about code that they wrote."""

import re

import pytest

from blackjack_helpers.checks.judge import judge
from blackjack_helpers.checks.lesson import EXERCISES
from blackjack_helpers.checks.verdict import Status
from blackjack_helpers.ipynb import read_notebook
from tests.course import LESSON_OF, ROOT, failure_of, reference, run_cell, solved, with_examples_run


def failure_after(exercise, *edits):
    source = reference(exercise)
    for old, new in edits:
        assert old in source
        source = source.replace(old, new, 1)
    return failure_of(exercise, with_examples_run(LESSON_OF[exercise], source))


def test_a_harmless_slip_does_not_replace_the_cause():
    failure = failure_after("hand_points", ("rank = card[:-1]", "card.strip()\n        rank = card[0]"))
    assert "counted as 1" in failure.advice and "strip" not in failure.advice


def test_a_forgotten_hand_is_traced_to_the_examples():
    failure = failure_after("play_blackjack_hand", ("    hand = []\n", ""))
    assert "uses a `hand` from elsewhere in the notebook" in failure.advice and "shuffle" not in failure.advice


def test_step_draws_a_variable_from_elsewhere(capsys):
    solved("01_lists", "hand = ['K♠']\ndef draw(deck):\n    hand.append(deck.pop())", "step(draw, ['2♣'])")
    assert re.search(r"hand → list #\d \['K♠', '2♣'\]", capsys.readouterr().out)


@pytest.mark.slow
def test_a_game_that_never_asks_again_gets_a_short_failure():
    ask = "answer = input('Do you want to hit (y/n)? ')"
    edits = (f"        {ask}\n", ""), ("answer = 'y'", f"print(hand)\n    {ask}")
    failure = failure_after("play_blackjack_hand", *edits)
    assert "`answer` was `'y'` every time" in failure.advice and len(failure.text()) < 800


@pytest.mark.slow
def test_a_refusal_quotes_the_line_that_was_read_and_those_that_are_wanted():
    edit = "print(who_won(hand_points(player), hand_points(dealer)))", "print('The victory is yours')\n    print('Bye')"
    facts = failure_after("play_against_dealer", edit).facts
    assert all(line in facts for line in ["'The victory is yours'", "'You win.'", "'Dealer wins.'", "'Push.'"])


def test_a_line_is_not_named_because_a_return_there_would_skip_the_fault():
    source = "def deal_card(deck, hand):\n    top = deck.pop()\n    hand.append(top)\n    deck.append(top)"
    assert "hand.append" not in failure_of("deal_card", solved("01_lists", source)).advice


def test_the_step_call_that_is_offered_runs_the_failing_case(capsys):
    notebook = solved("03_dealer", reference("who_won").replace("21", "20").replace("Push.", "Push"))
    [offered] = re.findall(r"`(step\(.*\))`", failure_of("who_won", notebook).advice)
    run_cell(offered, notebook)
    assert "inside who_won" in capsys.readouterr().out


def test_code_above_the_raise_is_begun():
    source = "def deal_card(deck, hand):\n    hand.append(deck.pop())\n    raise NotImplementedError()"
    failure = failure_of("deal_card", solved("01_lists", source))
    assert (failure.status, failure.mistake) == (Status.FAILING, "leftover_raise")


@pytest.mark.parametrize("exercise", LESSON_OF)
def test_an_answer_as_it_is_handed_out_is_not_started(exercise):
    lesson = LESSON_OF[exercise]
    cells = read_notebook(ROOT / "notebooks" / lesson / f"{lesson}.ipynb")["cells"]
    [stub] = [cell["source"] for cell in cells if cell["id"] == exercise]
    assert judge(EXERCISES[exercise], solved(lesson, stub)).status is Status.NOT_STARTED

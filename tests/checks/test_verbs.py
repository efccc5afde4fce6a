import builtins
import pickle
import random
import sys
from collections import Counter
from copy import deepcopy

import pytest

from blackjack_helpers import check, hint, predict
from blackjack_helpers.checks import verbs
from blackjack_helpers.checks.call import as_arguments
from blackjack_helpers.checks.lesson import EXERCISES, PREDICTIONS
from blackjack_helpers.checks.verdict import Status
from tests.course import LESSON_OF, failure_of, hidden_cases, reference, run_cell, solved

WRONG_POINTS = "def hand_points(hand):\n    return 3"


def test_a_failure_is_an_assertion_error_that_holds_the_whole_message():
    notebook = solved("01_lists", reference("hand_points").replace("card[:-1]", "card[0]"))
    with pytest.raises(AssertionError) as failure:
        run_cell("check('hand_points')", notebook)
    assert str(failure.value) == (
        "hand_points(['10♠']) returned 1, but should return 10.\n"
        "It looks as if '10♠' counted as 1. How many characters long is the rank of a ten?\n"
        "Line 12, `return points`, gave the result. `points` became `0` on line 3 and `1` on line 11. The tests "
        "`rank == 'A'` on line 6 and `rank in ['J', 'Q', 'K']` on line 8 were false: `rank` was `'1'`.\n"
        "One small change would do it. On line 5, `rank = card[0]`, look at the number or position."
    )
    assert str(pickle.loads(pickle.dumps(failure.value))) == str(failure.value)


def test_an_error_shows_the_students_line_and_what_was_expected():
    text = failure_of("hand_points", solved("01_lists", "def hand_points(hand):\n    return 0 + hand[0]")).text()
    assert "Line 2, `return 0 + hand[0]`, failed when `hand[0]` was `'2♠'`." in text
    assert "It should return 2." in text
    assert "blackjack_helpers" not in text


def test_deal_card_shows_before_after_and_expected():
    failure = failure_of("deal_card", solved("01_lists", "def deal_card(deck, hand):\n    hand = hand + [deck.pop()]"))
    assert failure.changes["hand"] == ("['K♠']", "['K♠']", "['K♠', '10♦']")


def test_a_game_shows_its_dialogue_and_the_line_at_fault():
    game = reference("play_blackjack_hand").replace("hand_points(hand)", "hand_points(hand) + 1")
    lines = failure_of("play_blackjack_hand", solved("01_lists", game)).evidence.splitlines()
    assert lines[-2:] == ["Do you want to hit (y/n)? n", "You have 17 points.    ◀ here"]


@pytest.mark.parametrize(
    "cell", ["", "def deal_card(deck, hand):\n    # YOUR CODE HERE\n    raise NotImplementedError()"]
)
def test_not_started_is_neutral_and_still_fails(cell):
    failure = failure_of("deal_card", run_cell(cell, {}))
    assert (failure.status, failure.mistake) == (Status.NOT_STARTED, None)


def test_a_check_leaves_everything_as_it_was():
    meddling = (
        "calls, seen, hand = 0, {'hands': [[]]}, ['A♠']\nright = hand_points\n"
        "def hand_points(cards, memo=[]):\n    global calls, new\n    calls, new = calls + 1, random.random()\n"
        "    seen['hands'][0].append(1); hand.clear(); memo.append(1)\n    return right(cards)"
    )
    notebook = solved("01_lists", meddling, "import blackjack_helpers")
    names, data = dict(notebook), deepcopy([notebook["seen"], notebook["hand"]])
    system = (random.getstate(), builtins.input, sys.stdout, sys.stdin, sys.gettrace())
    assert failure_of("hand_points", notebook) is None
    assert (notebook, [notebook["seen"], notebook["hand"]]) == (names, data)
    assert notebook["hand_points"].__defaults__ == ([],)
    assert (random.getstate(), builtins.input, sys.stdout, sys.stdin, sys.gettrace()) == system


@pytest.mark.slow
@pytest.mark.parametrize(
    ("exercise", "helper"),
    [(name, helper) for name in LESSON_OF for helper in EXERCISES[name].uses if f"{helper}(" in reference(name)],
)
@pytest.mark.parametrize(
    "fault",
    ["def {}(*_): return 3", "del {}", pytest.param("def {}(*_):\n  while True: pass", marks=pytest.mark.share(6))],
)
def test_one_mistake_costs_once(exercise, helper, fault, capsys):
    notebook = solved(LESSON_OF[exercise], fault.format(helper))
    assert failure_of(exercise, notebook) is None
    assert failure_of(exercise, notebook, hidden=True) is None
    assert helper in capsys.readouterr().out or (exercise, helper) == ("main", "create_deck")


def test_a_stand_in_returns_what_the_students_own_function_would():
    wrong_end = "def deal_card(deck, hand):\n    hand.append(deck.pop(0))\n    return hand"
    game = reference("play_blackjack_hand").replace("deal_card(", "hand = deal_card(")
    assert failure_of("play_blackjack_hand", solved("01_lists", wrong_end, game)) is None
    assert failure_of("play_blackjack_hand", solved("01_lists", game)) is not None


@pytest.mark.parametrize(
    ("exercise", "broken", "edits"),
    [
        ("main", "def winner(hand1, hand2): return ''", {"(hand1, hand2)": "(hand2=hand2, hand1=hand1)"}),
        ("main", "def winner(a, b): return ''", {"(hand1, hand2)": "(b=hand2, a=hand1)"}),
        ("main", "def winner(hand2, hand1): return ''", {"(hand1, hand2)": "(hand2=hand1, hand1=hand2)"}),
        ("main", "del winner", {"(hand1, hand2)": "(hand2=hand2, hand1=hand1)"}),
        ("play_blackjack_hand", "def deal_card(pile, mine): pass", {"(deck, hand)": "(mine=hand, pile=deck)"}),
        ("terminal_game", "def play_one_hand(pile): pass", {"play_one_hand(": "play_one_hand(pile="}),
    ],
)
def test_a_stand_in_takes_keywords_as_the_students_own_function_would(exercise, broken, edits):
    [(old, new)] = edits.items()
    assert old in reference(exercise)
    assert failure_of(exercise, solved(LESSON_OF[exercise], broken, reference(exercise).replace(old, new))) is None


def test_a_wrong_game_is_diagnosed_apart_from_its_wrong_helper():
    game = reference("play_blackjack_hand").replace("while answer", "if answer")
    failure = failure_of("play_blackjack_hand", solved("01_lists", WRONG_POINTS, game))
    assert failure.mistake == "if_or_while"
    assert 'check("hand_points")' in failure.note


@pytest.mark.parametrize("exercise", ["hand_points", "update_hand_value", "winner", "who_won"])
def test_a_table_of_the_visible_cases_fails_the_hidden_ones(exercise):
    notebook = solved(LESSON_OF[exercise])
    table = {repr(case): notebook[exercise](*case) for case in map(as_arguments, EXERCISES[exercise].every_case)}
    run_cell(f"def {exercise}(*case):\n    return {table!r}.get(repr(case))", notebook)
    assert failure_of(exercise, notebook) is None
    assert failure_of(exercise, notebook, hidden=True) is not None


@pytest.mark.parametrize("exercise", [name for name in LESSON_OF if any(EXERCISES[name].cases)])
def test_hidden_cases_are_not_all_visible(exercise):
    assert any(case not in EXERCISES[exercise].cases for case in hidden_cases(exercise))


def test_a_notebook_is_not_shown_the_hidden_case():
    with pytest.raises(AssertionError) as failure:
        run_cell("check('hand_points', cases=[['9♥', '9♣']])", solved("01_lists", WRONG_POINTS))
    assert "9♥" in str(failure.value)
    assert "9♥" not in "".join(failure.value._render_traceback_())


def test_misuse_is_explained():
    with pytest.raises(AssertionError, match='Did you mean "hand_points"'):
        check("handpoints")
    with pytest.raises(AssertionError, match="nothing would be tested"):
        check("hand_points", cases=[])


@pytest.mark.parametrize("exercise", LESSON_OF)
def test_hints_come_one_at_a_time_and_hold_no_line_of_the_answer(exercise, capsys, monkeypatch):
    monkeypatch.setattr(verbs, "_hints_given", Counter())
    hints = EXERCISES[exercise].hints
    for number in range(1, len(hints) + 2):
        hint(exercise)
        shown = capsys.readouterr().out
        assert [words in shown for words in hints] == [index < number for index in range(len(hints))]
    assert len(hints) >= 3
    assert not any(line.strip() in shown for line in reference(exercise).splitlines() if len(line.strip()) > 18)


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_prediction_prints_one_of_its_choices_and_keeps_quiet_about_which(name, capsys):
    predict(name)
    choices, shown = PREDICTIONS[name].choices, capsys.readouterr().out
    assert len(set(choices.values())) == len(choices) >= 3
    assert not any(why in shown for why in choices.values())


def test_progress_lists_this_lessons_exercises(capsys):
    run_cell("progress()", solved("03_dealer", "del dealer_turn", "def who_won(a, b): return 1"))
    assert capsys.readouterr().out.splitlines() == [
        "03_dealer: 1 of 3 done",
        "  dealer_turn: ○ not started",
        "  who_won: ✗ failing",
        "  play_against_dealer: ✓ passed",
    ]

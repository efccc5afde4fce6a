"""An exercise whose rule is a record of the master's answer. The students' answers here are model-written."""

import ast
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.own.agreement import agree
from blackjack_helpers.checks.own.observe import observe
from blackjack_helpers.checks.own.recording import call_with, literal
from blackjack_helpers.checks.verbs import CheckFailed
from blackjack_helpers.display import Misuse
from blackjack_helpers.ipynb import write_notebook
from tests.course import reference, run_cell, solved

TOOLS = "import random, time\nfrom blackjack_helpers import check, hint, progress\n"
HANDS = [["8♠"], ["A♠", "K♦"], ["A♠", "5♦", "A♥"]]
MASTERS = {
    "count": ("def f(hand):\n    return sum(card[0] == 'A' for card in hand)", HANDS),
    "copy": ("def f(hand):\n    return [card for card in hand if card[0] != 'A']", HANDS),
    "change": ("def f(hand, card):\n    hand.insert(0, card)", [([], "2♣"), (["A♠"], "3♦")]),
    "print": ("def f(hand):\n    if len(hand) > 1:\n        print('Cards:', len(hand))", HANDS),
    "default": ("def f(hand, last=1):\n    return hand[-last:]", [["2♣", "3♣"], (["2♣", "3♣", "4♣"], 2)]),
}


@pytest.fixture(autouse=True)
def no_exercise_is_left(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    yield
    EXERCISES.data.pop("f", None)


def notebook(*sources):
    return run_cell(TOOLS + "\n".join(sources), {"__name__": "__main__"})


def released(master, inputs, lesson="07_own", **more):
    record = observe("f", notebook(master), lesson, inputs, **more)
    agree("f", [record])
    return call_with("f", record)


def failure(kind, answer):
    with pytest.raises(CheckFailed) as failed:
        run_cell(released(*MASTERS[kind]), notebook(answer))
    return failed.value.verdict


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        *((kind, master) for kind, (master, _) in MASTERS.items()),
        ("count", "def f(cards):\n    print('looking at', cards)\n    return str(cards).count('A')"),
        ("change", "def f(hand, card):\n    hand[:] = [card] + hand"),
        ("print", "def f(hand):\n    print()\n    print(f'Cards: {len(hand)} ' if hand[1:] else '')"),
    ],
)
def test_right_answers_pass(kind, answer, capsys):
    run_cell(released(*MASTERS[kind]), notebook(answer))
    assert capsys.readouterr().out == f"✓ f passed {len(MASTERS[kind][1])} cases.\n"


@pytest.mark.parametrize(
    ("kind", "body", "mistake", "said"),
    [
        ("count", "print(str(hand).count('A'))", "prints_instead_of_returning", "returned None, but should return 0"),
        ("count", "return str(str(hand).count('A'))", "wrong_type", "returned '0'"),
        ("count", "return sum(card[0] != 'A' for card in hand)", None, "gave the result"),
        ("count", "while True:\n        pass", "stopped_loop", "still running"),
        ("count", "n = str(hand).count('A')\n    hand.clear()\n    return n", "argument_changed", "hand after:    []"),
        ("copy", "return hand", "argument_returned", "the very list that it was given"),
        ("change", "hand = [card] + hand", "parameter_rebound", "only moves a name"),
        ("change", "return [card] + hand", "returned_instead", "hand before:   []"),
        ("print", "print('Cards:', len(hand))", None, "printed `'Cards: 1'`, but should print nothing"),
        ("print", "if hand[1:]:\n        print('cards', len(hand))", "printed_wording_differs", "`'Cards: 2'`"),
        (
            "print",
            "if hand[1:]:\n        return f'Cards: {len(hand)}'",
            "returns_instead_of_printing",
            "printed nothing",
        ),
    ],
)
def test_wrong_answers_are_explained(kind, body, mistake, said):
    verdict = failure(kind, f"{MASTERS[kind][0].splitlines()[0]}\n    {body}")
    assert verdict.mistake == mistake and said in verdict.text()


@pytest.mark.parametrize(
    ("body", "inputs", "said"),
    [
        ("return random.choice(hand)", HANDS, "f(['A♠', 'K♦']) does not do the same every time"),
        ("return random.random() < 0.05", HANDS[:1], "does not do the same every time"),
        ("random.shuffle(hand)", HANDS, "does not do the same every time"),
        ("return time.perf_counter_ns()", HANDS, "does not do the same every time"),
        ("return input('Hit?')", HANDS, "asks for input()"),
        ("return hand[1]", HANDS, "f(['8♠']) stopped with an error (IndexError"),
        ("while hand:\n        pass", HANDS, "still running"),
        ("return iter(hand)", HANDS, "returns a value of the type list_iterator"),
        ("return float('nan')", HANDS, "returns the number nan"),
        ("return 1", [range(3)], "is given a value of the type range"),
        ("return 1", [("A♠", "K♦")], "does not fit `def f(hand)`"),
        ("return 1", [], "`examples` should be a list of inputs"),
        ("return 1", "A♠", "`examples` should be a list of inputs"),
        ("return hand * 30_000", HANDS, "over 20,000 characters"),
    ],
)
def test_what_cannot_be_recorded_is_refused_with_its_cause(body, inputs, said):
    with pytest.raises(Misuse, match=re.escape(said)):
        released(f"def f(hand):\n    {body}", inputs)


def test_an_answer_that_seeds_itself_is_not_random():
    master = "def f(seed):\n    random.seed(seed)\n    return random.randint(1, 99)"
    assert "'returns': 18" in released(master, [1])


def test_a_broken_exercise_of_ours_costs_no_second_mark():
    master = "def f(hand):\n    return hand_points(hand) > 21"
    call = released(reference("hand_points") + "\n" + master, HANDS, "01_lists")
    student = solved("01_lists", "def hand_points(hand):\n    return 0", master)
    run_cell(call, student)
    with pytest.raises(CheckFailed):
        run_cell(call, run_cell(master.replace("> 21", "> 20"), student))


def test_an_answer_may_call_what_is_lent_and_what_the_master_calls_but_no_more():
    calling = "from blackjack_helpers.{} import {} as tool\ndef f(hand):\n    return tool(hand) > 0".format
    call = released(calling("game.cards", "high_total"), HANDS)
    run_cell(call, notebook(calling("game.cards", "high_total")))
    run_cell(call, notebook(calling("lent", "hand_points")))
    with pytest.raises(CheckFailed, match="handed its work"):
        run_cell(call, notebook(calling("game.scoring", "best_total")))


def test_hints_and_progress_do_not_wait_for_the_graded_cell(tmp_path, capsys):
    call = released(*MASTERS["count"], hints=["Keep a count."])
    assert "count." not in call
    write_notebook({"cells": [{"cell_type": "code", "source": call}]}, tmp_path / "07_own.ipynb")
    notebook("__session__ = 'my-work/07_own/07_own.ipynb'\nprogress()\nhint('f')")
    said = capsys.readouterr().out
    assert "07_own: 0 of 1 done\n  f: ○ not started" in said and "Hint 1 of 1 for f: Keep a count." in said


def test_an_exercise_without_hints_says_so(capsys):
    notebook(MASTERS["count"][0], released(*MASTERS["count"]), "hint('f')")
    assert "There are no hints for f." in capsys.readouterr().out


def test_a_master_shows_its_author_what_will_be_recorded(capsys):
    notebook(MASTERS["change"][0], "check('f', examples=[([], '2♣')])\ncheck('f', cases=[([], '3♣')])")
    visible, row, hidden, _ = capsys.readouterr().out.splitlines()
    assert "students will see it" in visible and "students will not see it" in hidden
    assert row == "  `f([], '2♣')` returns `None`, leaves hand as `['2♣']`"


def test_examples_that_were_never_recorded_earn_no_marks(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(Misuse, match="never recorded"):
        notebook(MASTERS["count"][0], "check('f', examples=[['A♠']])")


ATOMS = st.none() | st.booleans() | st.integers() | st.text() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    ATOMS | st.sets(ATOMS),
    lambda parts: st.lists(parts) | st.tuples(parts) | st.dictionaries(ATOMS, parts),
    max_leaves=8,
)


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, deadline=None)
@given(VALUES)
def test_a_value_comes_back_from_its_text(value):
    back = ast.literal_eval(literal(value))
    assert back == value and literal(back) == literal(value)

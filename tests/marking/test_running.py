"""A notebook runs as it does in Jupyter, and whatever is done beyond that is named."""

from dataclasses import replace

import pytest

from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from tests.marking.habits import SETUPS
from tests.marking.students import WRONG_TEN, Work, assignment_of
from tests.marking.test_marking import POINTS, failed, run, with_hidden_test

USUAL = Limits(fork=CAN_FORK)
NEEDS_TABLE = POINTS.replace("\n", "\n    assert NAME['goal'] == 21\n", 1)
TABLE = "NAME = {'goal': 21}"
*RIGHT_SETUPS, EMPTIED_BY_A_CALL, _ = SETUPS


def needing(*cells):
    work = Work().write("hand_points", NEEDS_TABLE)
    for cell in cells:
        work.add(cell, before="hand_points")
    return work


@pytest.mark.parametrize("setup", RIGHT_SETUPS)
def test_what_works_in_jupyter_needs_no_repair(setup):
    marked = run(needing(setup), USUAL)
    assert (failed(marked), marked.copy.repairs) == (set(), [])


def test_a_variable_below_the_test_does_not_reach_it():
    answer = POINTS.replace("\n", "\n    choice([1])\n", 1)
    marked = run(Work().write("hand_points", f"from random import choice\n{answer}").add("choice = 'y'", after="play"))
    assert (failed(marked), marked.copy.repairs) == (set(), [])


def test_what_really_fails_is_not_passed():
    assert failed(run(needing(EMPTIED_BY_A_CALL))) == {"hand_points"}


REPAIRS = {
    "carried on past a line that failed: `name = input()`": needing(f"name = input()\n{TABLE}"),
    "carried on past a line that failed: `1 / 0`": needing(f"\n\n1 / 0\n{TABLE}"),
    "ignored exit(): `exit()`": needing("exit()", TABLE),
    "cut short a long-running line: `while True: pass`": needing(TABLE, "while True: pass"),
    "cut short a flood of output": needing(f"while True: print('x' * 999)\n{TABLE}"),
    "left out a line that made Python crash": needing(f"import os\nos._exit(1)\n{TABLE}"),
    "left out a line that": needing(f"big = [0]\nwhile True: big = big + big\n{TABLE}"),
    "did not wait for time.sleep()": needing(f"import time\ntime.sleep(45)\n{TABLE}"),
    "gave back a name that other code had taken: int": needing(TABLE, "int = 3"),
    "gave the tests their own check": needing(TABLE, "check = 3"),
    "ran a test after the cell below it that defines NAME": needing().add(TABLE, after="progress"),
    "set aside a later version of the answer: hand_points": Work().add(WRONG_TEN, before="test_hand_points"),
}


@pytest.mark.parametrize("note", REPAIRS)
def test_a_repair_is_named(note):
    marked = run(REPAIRS[note], USUAL)
    assert failed(marked) == set()
    assert note in "; ".join(marked.copy.repairs)


def test_no_repair_is_tried_while_every_test_passes():
    marked = run(needing(TABLE, "input()\nNAME = None", "sum = 0"))
    assert (failed(marked), marked.copy.repairs) == (set(), [])


def test_the_copy_holds_the_version_that_passed():
    marked = run(Work().write("hand_points", WRONG_TEN).add(POINTS, before="test_hand_points"))
    assert not failed(marked) and marked.copy.answers()["hand_points"] == POINTS


def test_a_missing_table_is_traced_to_the_line_that_failed():
    verdict = run(needing("NAME = {'goal': 21 / 0}")).results["test_hand_points"].verdict
    assert "`NAME = {'goal': 21 / 0}` stopped with an error (ZeroDivisionError" in verdict.note


@pytest.mark.slow
def test_a_skipped_simulation_is_run_if_an_answer_needs_it():
    work = Work("06_strategy")
    work.write("insurance_profit", f"ROUNDS = len(run.results)\n{work['insurance_profit']['source']}")
    marked = run(work, USUAL, assignment_of("06_strategy"))
    assert (failed(marked), marked.copy.repairs) == (set(), [])


def swapping(times):
    return Work().write(
        "shuffled_deck",
        f"""import random
def shuffled_deck():
    deck = make_deck()
    for _ in range({times}):
        i = random.randint(0, 51)
        j = random.randint(0, 51)
        deck[i], deck[j] = deck[j], deck[i]
    return deck""",
    )


@pytest.mark.slow
@pytest.mark.parametrize(("swaps", "work", "passes"), [(15_000, 1, True), (26_000, 1, False), (26_000, 2, True)])
def test_the_count_of_work_decides_and_not_the_clock(swaps, work, passes):
    marked = run(swapping(swaps), replace(USUAL, work=work))
    assert ("test_shuffled_deck" in marked.passed, marked.clock_notes) == (passes, [])


@pytest.mark.slow
@pytest.mark.parametrize("body", ["return sum(range(10 ** 15))", "while True: sum(range(10 ** 6))"])
def test_the_teacher_is_told_when_the_clock_stopped_a_test(body):
    marked = run(Work().write("deal_card", f"def deal_card(deck, hand):\n    {body}"))
    assert marked.clock_notes == ["the clock stopped test_deal_card"]


def test_a_plain_test_counts_work_too():
    lesson, endless = with_hidden_test("assert hand_points([]) == 0"), "def hand_points(hand):\n    while True: pass"
    marked = run(Work().write("hand_points", endless), replace(USUAL, lesson_work=1), lesson)
    assert "still running" in marked.results["test_hand_points"].verdict.facts and not marked.clock_notes

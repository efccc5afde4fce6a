"""A notebook gets a few passes, and one deadline for them all."""

import pytest

from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.run import passes
from tests.marking.students import WRONG_TEN, Work
from tests.marking.test_marking import ASSIGNMENT, POINTS, failed, run


@pytest.fixture
def deadlines(monkeypatch):
    """That of each pass that is run."""
    seen, run_pass = [], passes.run_pass
    monkeypatch.setattr(passes, "run_pass", lambda *arguments: seen.append(arguments[-1]) or run_pass(*arguments))
    return seen


def with_versions(**sources):
    """The first of an exercise's sources is in its answer cell, and the others follow the last test."""
    work = Work()
    for name, (first, *others) in sources.items():
        work.write(name, first)
        for source in others:
            work.add(source, after="progress")
    return work


def wrong(name, times):
    return [f"def {name}(*anything):\n    return {number}" for number in range(times)]


def test_right_work_gets_one_pass(deadlines):
    assert not failed(run(Work())) and len(deadlines) == 1


def test_the_messiest_notebook_gets_seven_passes_and_one_deadline(deadlines):
    work = with_versions(**{name: wrong(name, 4) for name in ASSIGNMENT.exercises})
    work.add("list = sum = min = max = 0\n1 / 0\nlater = 1", after="setup")
    work.add("for _ in range(200_000): pass", after="setup")
    assert failed(run(work)) == set(ASSIGNMENT.exercises)
    assert (len(deadlines), len(set(deadlines))) == (7, 1)


def test_the_right_versions_of_several_answers_are_found_together():
    right = {name: Work()[name]["source"] for name in ("make_deck", "deal_card")}
    work = with_versions(
        make_deck=[*wrong("make_deck", 1), right["make_deck"]],
        deal_card=[*wrong("deal_card", 2), right["deal_card"]],
        hand_points=[WRONG_TEN, POINTS, *wrong("hand_points", 1)],
    )
    marked = run(work)
    assert not failed(marked)
    assert marked.copy.answers().items() >= (right | {"hand_points": POINTS}).items()


@pytest.mark.slow
def test_the_deadline_stops_a_waiting_cell_and_keeps_what_passed(monkeypatch):
    monkeypatch.setattr(passes, "WHOLE_NOTEBOOK", 0.1)
    waits = "import threading\nthreading.Event().wait()"
    marked = run(Work().add(waits, after="test_make_deck"), Limits(seconds=50, fork=CAN_FORK))
    assert (marked.passed, marked.copy.repairs) == ({"test_make_deck"}, [])
    assert "ran out of time" in marked.results["test_deal_card"].verdict.facts
    assert "the clock stopped test_deal_card" in marked.clock_notes


def test_repairs_that_the_deadline_cut_short_are_reported_and_hide_no_failure(monkeypatch):
    run_pass = passes.run_pass

    def late_after_the_first(steps, leniency, *others):
        return run_pass(steps, leniency, *others[:-1], others[-1] if leniency == passes.AS_WRITTEN else 0)

    monkeypatch.setattr(passes, "run_pass", late_after_the_first)
    marked = run(with_versions(hand_points=[WRONG_TEN, POINTS]))
    assert marked.results["test_hand_points"].verdict.facts.startswith("hand_points(['10")
    assert marked.clock_notes == ["the notebook ran out of time before every repair was tried"]

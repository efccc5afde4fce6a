"""A record tells what happened, and does not change it."""

import ast
import random
from tempfile import mkdtemp

import pytest

from blackjack_helpers.checks.lesson import EXERCISES
from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.runner import run
from blackjack_helpers.runner.record import MOST_STEPS
from tests.course import SAMPLES, run_cell

MUCH_SYNTAX = """
class Hand:
    def __init__(self):
        self.__cards = []
    def add(self, card: str = 'x') -> None:
        'A docstring.'
        self.__cards += [card]
        return super().__repr__()[:0] + f'{len(self.__cards)!r:>{2 + 1}}'
def numbers(limit):
    yield from range(limit)
def f(xs):
    global count
    count = 0; hand = Hand()
    def inner(*more, **named):
        nonlocal xs
        xs = [*xs, *more, *named]
    inner(*numbers(2), **{'k': 1})
    match xs:
        case [first, *_] if (n := first) > 0: print(n, hand.add())
        case str() | {'a': 1}: print('never')
    while count < 2: count += 1
    try:
        xs[1:2], y = [], xs[9]
    except IndexError as error:
        print(error)
    finally:
        del xs[0]
    return sorted({str(x): x for x in xs if x != 1}, key=lambda k: (k, 0)), count, Hand.add.__doc__
"""


def recorded(source, *arguments):
    return run(run_cell(source, {"__name__": "__main__"})["f"], arguments, recorded=True)


def test_probes_change_nothing_and_are_taken_out_again():
    notebook = run_cell(MUCH_SYNTAX, {"__name__": "__main__"})
    code = notebook["f"].__code__
    plain, watched = (run(notebook["f"], [[3, 4]], recorded=each) for each in (False, True))
    assert plain.returned and (watched.result, watched.dialogue) == (plain.result, plain.dialogue)
    assert notebook["f"].__code__ is code
    assert {step.code.co_name for step in watched.record.steps if step.values} >= {"f", "inner", "add", "numbers"}


@pytest.mark.slow
def test_every_sample_game_plays_alike_when_it_is_recorded(tmp_path, monkeypatch):
    for sample in (sample for sample in SAMPLES if EXERCISES[sample.exercise].parameters == ("deck",)):
        outcomes = []
        for is_recorded in (False, True):
            monkeypatch.chdir(mkdtemp(dir=tmp_path))
            random.seed(1)
            function, deck = sample.notebook()[sample.exercise], new_deck()[:30]
            outcome = run(function, [deck], "ynS", max_lines=20_000, recorded=is_recorded)
            outcomes.append(outcome.stopped or (outcome.dialogue.split(" at 0x")[0], type(outcome.error), deck))
        assert outcomes[0] == outcomes[1], sample.where


def test_a_step_holds_its_values_and_the_variables_around_it():
    first, second, _ = recorded(
        "def f(xs):\n    ys = xs\n    ys.append(\n        len(xs))\n    return ys", []
    ).record.steps
    assert {ast.unparse(node): seen.value for node, seen in second.values.items()} == {
        "ys": [],
        "xs": [],
        "len(xs)": 0,
        "ys.append(len(xs))": None,
    }
    assert first.before.variables == {"xs": []} and second.after.variables == {"xs": [0], "ys": [0]}
    assert second.after.variables["xs"] is second.after.variables["ys"]


def test_a_long_run_is_capped_and_its_end_is_still_seen():
    outcome = recorded("def f():\n    xs = []\n    for n in range(9000):\n        xs = [n]\n    return xs[1]")
    assert len(outcome.record.steps) == MOST_STEPS and not outcome.record.is_whole
    assert outcome.record.end.variables["xs"] == [8999] and isinstance(outcome.error, IndexError)


def test_code_with_no_source_still_has_lines_and_variables():
    notebook = {}
    exec("def f():\n    x = 1\n    return x", notebook)
    record = run(notebook["f"], recorded=True).record
    assert [step.number for step in record.steps] == [2, 3] and record.end.variables == {"x": 1}


def test_large_variables_end_the_record_and_not_the_run():
    outcome = recorded("def f():\n    xs = [[n] * 900 for n in range(150)]\n    for n in range(3000):\n        pass")
    assert outcome.returned and len(outcome.record.steps) < 10

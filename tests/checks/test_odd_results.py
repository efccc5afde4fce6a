"""Whatever an answer returns or leaves behind, the student gets a verdict and never our traceback."""

import pytest

from tests.course import LESSON_OF, failure_of, run_cell, solved

ODD_VALUES = ["10**400", "-(10**5000)", "float('nan')", "float('inf')", "1j", "Decimal('NaN')", "loop"]
SETUP = "from decimal import Decimal\nloop = []\nloop.append(loop)"
RETURNED = "def {name}(*_):\n    return odd"
LEFT_INSIDE = """
right = {name}
def {name}(*arguments):
    result = right(*arguments)
    for value in (result, *arguments):
        if isinstance(value, list | dict):
            for key in list(value) if isinstance(value, dict) else range(len(value)):
                value[key] = odd
    return result if isinstance(result, list | dict) else odd
"""


@pytest.fixture(autouse=True)
def no_search_for_a_line(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")


@pytest.mark.slow
@pytest.mark.parametrize("exercise", LESSON_OF)
@pytest.mark.parametrize("answer", [RETURNED, LEFT_INSIDE], ids=["returned", "left inside"])
def test_an_odd_value_fails_with_a_verdict(exercise, answer):
    if answer == LEFT_INSIDE and exercise in ("main", "terminal_game", "save_profiles"):
        answer = "def {name}(*_):\n    print([odd])"  # What these return is not judged.
    notebook = solved(LESSON_OF[exercise], SETUP, answer.format(name=exercise))
    for value in ODD_VALUES:
        failure = failure_of(exercise, run_cell(f"odd = {value}", notebook))
        assert failure.facts.startswith(f"{exercise}(") and failure.advice and failure.html()


def test_a_huge_result_is_shown_beside_the_right_one():
    notebook = solved("06_strategy", "def insurance_profit(deck):\n    return 10**400")
    assert failure_of("insurance_profit", notebook).facts.endswith("000..., but should return -0.25.")

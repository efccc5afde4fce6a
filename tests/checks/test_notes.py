"""What the author of a lesson writes with, and when a lesson's notes are loaded."""

import dataclasses
import subprocess
import sys

import pytest

from blackjack_helpers.checks import lessons
from blackjack_helpers.checks.lesson import EXERCISES, PREDICTIONS, Exercise, Kind, Mistake, load_lessons
from tests.course import LESSON_OF, LESSONS, ROOT, failure_of, master_cells, run_cell


def python(code):
    """What a new Python prints, and the modules that it has loaded by the end."""
    command = [sys.executable, "-X", "utf8", "-c", f"{code}\nimport sys\nprint(*sys.modules)"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT)
    assert done.returncode == 0, done.stderr
    *printed, modules = done.stdout.splitlines()
    return printed, set(modules.split())


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_loads_its_own_notes_and_nothing_heavy(lesson):
    answers = [source for name, source in master_cells(lesson).items() if not name.startswith("test_")]
    first = next(name for name in LESSON_OF if LESSON_OF[name] == lesson)
    _, modules = python("\n".join([*answers, f"check({first!r})", f"hint({first!r})", "progress()"]))
    notes = {name.split(".")[3] for name in modules if name.startswith(f"{lessons.__name__}.")}
    assert notes == {lessons.CONTENTS[lesson].module}
    assert not modules & {"psutil", "tornado", "ipywidgets", "blackjack_tools"}


def test_the_table_of_contents_lists_what_the_notes_declare():
    load_lessons()
    assert {name: exercise.lesson for name, exercise in EXERCISES.data.items()} == EXERCISES.lesson_of == LESSON_OF
    assert PREDICTIONS.data.keys() == PREDICTIONS.lesson_of.keys()


def test_an_instructors_own_rule_takes_the_place_of_ours_and_ours_stay_in_order():
    printed, _ = python(
        "from blackjack_helpers import check, progress\n"
        "from blackjack_helpers.checks.lesson import Lesson\n"
        "for name in ('extra', 'hand_points'):\n"
        "    rule = lambda student: student(should_return=7)\n"
        "    rule.__name__ = name\n"
        "    Lesson('01_lists').exercise(cases=[()], hints=[])(rule)\n"
        "def hand_points(): return 7\n"
        "progress()"
    )
    assert [line.split(":")[0].strip() for line in printed[1:]] == [*list(LESSON_OF)[:5], "extra"]
    assert printed[4] == "  hand_points: ✓ passed"


def advice_from(mistake, answer, monkeypatch, rule=lambda student, n: student(n, should_return=2 * n)):
    exercise = Exercise("twice", "07_own", ["n"], rule, [1, 2, 30], [], {}, mistakes=[mistake])
    monkeypatch.setitem(EXERCISES.data, "twice", exercise)
    failure = failure_of("twice", run_cell(f"def twice(n):\n    return {answer}", {}))
    return failure.advice.splitlines()[0] if failure.mistake == mistake.__name__ else None


@pytest.mark.parametrize(
    ("conditions", "fitting", "other"),
    [
        ({"on": Kind.ERROR}, "1 / 0", "n"),
        ({"on": ("mine", Kind.RESULT)}, "n", "1 / 0"),
        ({"raises": KeyError}, "{}[n]", "[][n]"),
        ({"raises": (KeyError, "8", "1")}, "{}[n]", "{}[5]"),
        ({"when": lambda call: call.came > call.expected}, "3 * n", "n"),
        ({"acts_like": lambda n: n * n}, "n ** 2", "n"),
        ({"only_when": lambda n: n > 10}, "min(2 * n, 9)", "n"),
        ({"on": Kind.RESULT, "when": lambda call: call.result == 1}, "n", "3 * n"),
    ],
)
def test_a_row_fits_when_all_its_conditions_hold(conditions, fitting, other, monkeypatch):
    row = Mistake("mine", say=lambda call: f"Look at {call.text}.", **conditions)
    assert advice_from(row, fitting, monkeypatch).startswith("Look at twice(")
    assert advice_from(row, other, monkeypatch) is None


def test_an_authors_own_problem_is_a_frozen_failure_of_another_kind(monkeypatch):
    seen = []

    def too_small(call):
        seen.append(call)
        return f"{call.problem}: {call.came}"

    def rule(student, n):
        student(n).fail("too small", "is too small.", came=n)

    assert advice_from(too_small, "n", monkeypatch, rule) == "too small: 1"
    assert seen[0].failure.kind is Kind.OTHER
    with pytest.raises(dataclasses.FrozenInstanceError):
        seen[0].failure.came = 2

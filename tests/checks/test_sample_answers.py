import re

import pytest

from blackjack_helpers.checks.diagnosis import traps
from blackjack_helpers.checks.diagnosis.errors import ERRORS
from blackjack_helpers.checks.diagnosis.near_miss import LOOK_AT
from blackjack_helpers.checks.diagnosis.seen import general
from blackjack_helpers.checks.lesson import EXERCISES
from blackjack_helpers.runner import Stop
from tests.course import LESSON_OF, SAMPLES, failure_of, reference, solved

MOST_LINES = 10
RIGHT = [sample for sample in SAMPLES if sample.label == "right"]
WRONG = [sample for sample in SAMPLES if sample.label != "right"]
UNNAMED = [sample for sample in WRONG if sample.label in ("unnamed", *LOOK_AT)]
NAMED = [sample for sample in WRONG if sample not in UNNAMED]


@pytest.mark.parametrize("exercise", LESSON_OF)
def test_the_master_passes(exercise):
    notebook = solved(LESSON_OF[exercise])
    assert failure_of(exercise, notebook) is None
    assert failure_of(exercise, notebook, hidden=True) is None


@pytest.mark.parametrize("sample", RIGHT, ids=lambda sample: sample.where)
def test_a_right_answer_passes_visible_and_hidden_cases(sample, capsys):
    notebook = sample.notebook()
    for hidden in (False, True):
        failure = failure_of(sample.exercise, notebook, hidden)
        assert failure is None, failure.text()
    assert "stand-in" not in capsys.readouterr().out


def assert_is_diagnosed(sample, failure, mistake):
    assert (failure.mistake or "unnamed") == mistake, failure.text()
    assert failure.advice and len(failure.text().splitlines()) <= MOST_LINES
    source = sample.source if f"def {sample.exercise}" in sample.source else reference(sample.exercise)
    for number, quoted in re.findall(r"Line (\d+), `([^`]*)`,", failure.advice):
        assert source.splitlines()[int(number) - 1].strip().startswith(re.split(r"\(?\.\.\.", quoted)[0])
    answer_lines = [line.strip() for line in reference(sample.exercise).splitlines()[1:] if len(line.strip()) > 18]
    given = source + " ".join(exercise.signature for exercise in EXERCISES.values())
    assert not any(line in failure.advice and line not in given for line in answer_lines)


@pytest.mark.parametrize("sample", WRONG, ids=lambda sample: sample.where)
def test_the_grader_names_a_wrong_answers_mistake(sample, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")  # It looks for no near miss.
    monkeypatch.setattr(general, "ODD_VALUES", ())  # No fault of ours may hide behind that guard.
    failure = failure_of(sample.exercise, sample.notebook())
    assert_is_diagnosed(sample, failure, sample.label if sample in NAMED else "unnamed")


@pytest.mark.slow
@pytest.mark.parametrize(
    "sample",
    [*UNNAMED, *(pytest.param(sample, marks=pytest.mark.share(30)) for sample in NAMED)],
    ids=lambda sample: sample.where,
)
def test_a_student_gets_the_same_diagnosis_each_time_with_the_search_for_a_near_miss(sample):
    notebook = sample.notebook()
    failure = failure_of(sample.exercise, notebook)
    assert_is_diagnosed(sample, failure, sample.label)
    assert failure_of(sample.exercise, notebook) == failure


def test_every_known_mistake_has_an_answer_that_provokes_it():
    recognisers = [mistake for name in LESSON_OF for mistake in EXERCISES[name].mistakes]
    names = {mistake.__name__ for mistake in [*recognisers, *traps.CERTAIN, *traps.IN_ANY_EXERCISE]}
    names |= {name for name, _, _ in ERRORS} | {f"stopped_{stop.name.lower()}" for stop in Stop}
    assert names - {sample.label for sample in WRONG} == set()


@pytest.mark.parametrize("exercise", LESSON_OF)
def test_a_stand_in_is_only_for_what_the_lesson_defines_or_lends(exercise):
    assert EXERCISES[exercise].uses.keys() <= solved(LESSON_OF[exercise]).keys()

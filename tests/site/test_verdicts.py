import inspect
import json

import pytest

from tests.course import LESSON_OF, LESSONS, SAMPLES, master_cells, run_cell

JUDGE = f"""
import contextlib, io, itertools, json, linecache
from blackjack_helpers.checks.verbs import CheckFailed

_cell_numbers = itertools.count()
{inspect.getsource(run_cell)}

def verdict_on(exercise, cells):
    namespace = {{"__name__": "__main__", "exit": exit}}  # as IPython starts a notebook
    with contextlib.redirect_stdout(io.StringIO()):
        for source in cells:
            run_cell(source, namespace)
        try:
            run_cell(f"import blackjack_helpers; blackjack_helpers.check({{exercise!r}})", namespace)
        except CheckFailed as failure:
            return failure.verdict.mistake or "unnamed"
    return "right"
"""


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_sample_answer_gets_the_verdict_that_it_gets_on_a_laptop(site, lesson):
    site.open(f"{lesson}/{lesson}.ipynb").python(JUDGE)
    answers = [source for name, source in master_cells(lesson).items() if not name.startswith("test_")]
    samples = [sample for sample in SAMPLES if LESSON_OF[sample.exercise] == lesson]
    calls = {sample.where: f"verdict_on({sample.exercise!r}, {[*answers, sample.source]!r})" for sample in samples}
    verdicts = {where: json.loads(site.python(f"print(json.dumps({call}))")) for where, call in calls.items()}
    assert verdicts == {sample.where: sample.label for sample in samples}

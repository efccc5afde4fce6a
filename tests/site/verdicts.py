"""Judges sample answers in the website's Python."""

import inspect
import json

from tests.course import LESSON_OF, master_cells, run_cell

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


def verdicts_in(site, samples):
    site.python(JUDGE)
    for sample in samples:
        answers = [source for name, source in master_cells(LESSON_OF[sample.exercise]).items() if name[:5] != "test_"]
        call = f"verdict_on({sample.exercise!r}, {[*answers, sample.source]!r})"
        yield sample.where, json.loads(site.python(f"print(json.dumps({call}))"))

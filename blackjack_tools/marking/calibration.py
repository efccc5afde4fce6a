"""Sets a lesson's limits from a run of its master, so that `grade` and Gradescope allow the same."""

from dataclasses import replace

from blackjack_helpers.ipynb import Notebook
from blackjack_helpers.runner.watchdog import MAX_CPU_SECONDS
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.run.outcome import Outcome
from blackjack_tools.marking.source import libraries_to_load

MASTER_SECONDS, MASTER_WORK = 120, 100_000
TIMES_THE_MASTER = 5


def limits_for_master(master: Notebook, assignment: Assignment, timeout: float, fork: bool) -> Limits:
    code = [cell["source"] for cell in master["cells"] if cell["cell_type"] == "code"]
    libraries = libraries_to_load(code, assignment.files | assignment.hidden_files)
    return Limits(max(MASTER_SECONDS, timeout), fork, libraries, timeout / MAX_CPU_SECONDS, MASTER_WORK)


def limits_for_students(masters_limits: Limits, masters_run: Outcome, timeout: float) -> Limits:
    return replace(
        masters_limits,
        seconds=max(timeout, TIMES_THE_MASTER * masters_run.slowest),
        lesson_work=max(Limits.lesson_work, TIMES_THE_MASTER * masters_run.heaviest),
    )

"""Runs a notebook once, from the top. After a crash it starts again in a new process, without what crashed."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from blackjack_helpers.web_page import IN_BROWSER
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.confine.folder import folder_for
from blackjack_tools.marking.limits import Crash, Limits
from blackjack_tools.marking.run.driver import Driver
from blackjack_tools.marking.run.outcome import CrashedLines, Leniency, Outcome, crashed
from blackjack_tools.marking.run.steps import Step

if IN_BROWSER and not TYPE_CHECKING:
    from blackjack_tools.marking.confine.this_process import ThisProcess as Process
else:
    from blackjack_tools.marking.confine.process import Process


def run_pass(
    steps: Sequence[Step],
    leniency: Leniency,
    assignment: Assignment,
    limits: Limits,
    crashed_lines: CrashedLines,
    deadline: float,
) -> Outcome:
    """Gives every test a result. It adds to `crashed_lines`, so that a later pass need not find those again."""
    outcome, crashed_tests, has_ended = Outcome(), list[str](), False
    while not has_ended and time.monotonic() < deadline:
        with (
            folder_for(assignment) as folder,
            Process(folder, limits, assignment.code, leniency.is_patient, deadline) as process,
        ):
            outcome.protection = process.protection
            driver = Driver(process, assignment, leniency, outcome, crashed_lines, crashed_tests, deadline)
            has_ended = driver.run(steps)
    outcome.is_out_of_time = not has_ended
    too_late = Crash("was not tested, because the notebook as a whole ran out of time", by_clock=True)
    outcome.results = {
        question.name: outcome.results.get(question.name) or crashed(question, too_late)
        for question in assignment.questions
        if not question.is_written
    }
    return outcome

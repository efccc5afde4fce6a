"""One pass through a notebook. What brings its process down is left out, and the rest start again."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_helpers.web_page import IN_BROWSER
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.limits import Died, Limits
from blackjack_tools.marking.run.attempt import OneProcess
from blackjack_tools.marking.run.outcome import Execution, Fatal, Terms, stopped
from blackjack_tools.marking.run.steps import Step

if IN_BROWSER and not TYPE_CHECKING:
    from blackjack_tools.marking.confine.this_process import ThisProcess as Process
else:
    from blackjack_tools.marking.confine.process import Process

WHOLE_PASS = 100  # times `Limits.seconds`


def execute(steps: Sequence[Step], assignment: Assignment, limits: Limits, terms: Terms, fatal: Fatal) -> Execution:
    """`fatal` is added to, so that a later pass need not find the same out again."""
    execution, deadly = Execution(), list[str]()
    deadline = time.monotonic() + WHOLE_PASS * limits.seconds
    has_ended = False
    while not has_ended and time.monotonic() < deadline:
        with folder_for(assignment) as folder, Process(folder, limits, assignment.code, terms.patient) as process:
            execution.protection = process.protection
            has_ended = OneProcess(process, assignment, terms, execution, fatal, deadly).run(steps, deadline)
    cause = "was not tested, because the notebook as a whole ran out of time"
    execution.results = {
        question.name: execution.results.get(question.name) or stopped(question, Died(cause, by_clock=True))
        for question in assignment.questions
        if not question.is_written
    }
    return execution


@contextmanager
def folder_for(assignment: Assignment) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="blackjack-", ignore_cleanup_errors=True) as folder:
        for name, data in assignment.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        yield Path(folder)

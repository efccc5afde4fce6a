"""The limits under which a notebook is run, in whichever kind of process."""

from dataclasses import dataclass

from blackjack_helpers.display import MARKING
from blackjack_helpers.errors import UserError
from blackjack_helpers.runner.watchdog import MAX_CPU_SECONDS

PATIENT_WORK, PATIENT_CLOCK = 100, 10  # how many times the usual limits a patient pass allows
WHOLE_NOTEBOOK = 100  # how many times `Limits.seconds` all of a notebook's passes may take together
MAX_MEMORY_MB, MAX_FILE_MB, MAX_FOLDER_MB = 400, 10, 50
BEING_MARKED = {"NBGRADER_EXECUTION": "autograde", MARKING: "1"}  # environment variables


@dataclass(frozen=True)
class Limits:
    seconds: float = MAX_CPU_SECONDS
    """The time for work that cannot be counted. It is processor time, so a busy machine does not use it up."""
    fork: bool = False
    modules: tuple[str, ...] = ()
    """What to import beforehand, so that it takes none of a student's time."""
    work: float = 1
    """How many times the usual count of work a call or a statement may do."""
    lesson_work: float = PATIENT_WORK
    """How many times that again a test or a locked cell may do, outside `check`."""
    cell_seconds: float | None = None
    """The processor time for one whole cell, if not the usual multiple of `seconds`."""
    stand_ins: bool = True
    """Whether a check may replace a broken earlier answer. A master's answers must work with each other."""


class Crash(Exception):
    """The notebook's process died or was killed. The message ends a sentence about the code that was running."""

    def __init__(self, cause: str, by_clock: bool = False, is_unexplained: bool = False) -> None:
        super().__init__(cause)
        self.by_clock, self.is_unexplained = by_clock, is_unexplained


class ComputerFault(UserError):
    """This computer could not run a notebook. That is no student's fault, so no result may come of it."""

    def __str__(self) -> str:
        return f"This computer {self.args[0]}."

"""What one pass through a notebook forgives, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from blackjack_tools.marking.assignment import Question
from blackjack_tools.marking.limits import Crash
from blackjack_tools.marking.result import Result

CrashedLines = dict[tuple[str, int], Crash]
"""By a cell's source and the number of its statement, or 0 for the whole cell."""


@dataclass(frozen=True)
class Leniency:
    """How a pass differs from what Jupyter would do."""

    is_patient: bool = False
    """Stray code gets far higher limits, and the lesson's simulations are run."""
    carries_on: bool = False
    """A cell goes on after a statement that fails."""
    gives_names_back: bool = False
    """A variable cannot hide a function, as `list = [1]` would."""
    keeps_answers: bool = False
    """The answer cells' functions are tested, whatever has been defined since."""


@dataclass
class Outcome:
    results: dict[str, Result] = field(default_factory=dict)
    repairs: dict[str, None] = field(default_factory=dict)
    """In order, what was done that stock nbgrader would not do."""
    tested: dict[str, str] = field(default_factory=dict)
    """By test, the cell that had last defined its function."""
    needs_patience: bool = False
    has_cell_cut_off: bool = False
    has_hidden_function: bool = False
    """Whether a variable took the name of a function or a module."""
    is_out_of_time: bool = False
    refusals: dict[str, list[str]] = field(default_factory=dict)
    """What the guard kept the code from doing, by test. Under "" is what it met in other cells."""
    crashed_once: set[str] = field(default_factory=set)
    """The cells that were running when Python ended for no known reason."""
    protection: Sequence[str] = ()
    slowest: float = 0.0
    """Seconds for one step."""
    heaviest: float = 0.0
    """The most work that a test or a locked cell did, in the unit of `Limits.lesson_work`."""

    @property
    def passed(self) -> set[str]:
        return {name for name, result in self.results.items() if result.passed}


def crashed(question: Question, crash: Crash) -> Result:
    advice = "Look for a loop that never ends, a list that keeps growing, or something that waits."
    result = Result.failure(question.title, "stopped_or_crashed", f"{question.title} {crash}.", advice)
    result.verdict.by_clock = crash.by_clock
    return result

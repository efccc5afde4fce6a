"""What one pass through a notebook is allowed, and what came of it."""

from dataclasses import dataclass, field

from blackjack_tools.marking.assignment import Question
from blackjack_tools.marking.limits import Died
from blackjack_tools.marking.result import Result

Fatal = dict[tuple[str, int], Died]
"""What brought a process down: a cell's source, and the number of its statement, or 0 for the whole cell."""


@dataclass(frozen=True)
class Terms:
    """How a pass differs from what Jupyter would do."""

    patient: bool = False
    """Stray code gets far higher limits, and the lesson's simulations are run."""
    carry_on: bool = False
    give_back_all_but: tuple[str, ...] | None = None
    keep_answers: bool = False
    """The answer cells' functions are tested, whatever has been defined since."""


@dataclass
class Execution:
    results: dict[str, Result] = field(default_factory=dict)
    repairs: dict[str, None] = field(default_factory=dict)
    """In order, what was done that stock nbgrader would not do."""
    tested: dict[str, str] = field(default_factory=dict)
    """By test, the cell that had last defined its function."""
    needs_patience: bool = False
    has_cell_cut_off: bool = False
    hidden: dict[str, None] = field(default_factory=dict)
    """The functions and modules whose names a variable took."""
    protection: str = ""
    slowest: float = 0.0
    """Seconds for one step."""
    heaviest: float = 0.0
    """The most work that a test or a locked cell did, in the unit of `Limits.lesson_work`."""

    @property
    def passed(self) -> set[str]:
        return {name for name, result in self.results.items() if result.passed}


def stopped(question: Question, died: Died) -> Result:
    advice = "Look for a loop that never ends, a list that keeps growing, or something that waits."
    result = Result.failure(question.title, "stopped_or_crashed", f"{question.title} {died}.", advice)
    result.verdict.by_clock = died.by_clock
    return result

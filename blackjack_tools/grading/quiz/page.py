"""Makes one student's page. Their code runs only in a process that is confined as for marking."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any

from blackjack_helpers.checks.questions import on_paper
from blackjack_helpers.checks.questions.generated import Puzzle, beliefs_of, puzzle_on
from blackjack_helpers.checks.questions.listing import Listing
from blackjack_helpers.ipynb import parse_notebook
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.confine.folder import folder_for
from blackjack_tools.marking.confine.process import Process
from blackjack_tools.marking.limits import ComputerFault, Crash, Limits
from blackjack_tools.marking.mend.repair import repair
from blackjack_tools.marking.result import clean
from blackjack_tools.marking.run.driver import Driver
from blackjack_tools.marking.run.outcome import CrashedLines, Outcome
from blackjack_tools.marking.run.passes import EVERY_REPAIR
from blackjack_tools.marking.run.steps import as_mended

ON_PAPER = on_paper.__name__
QUESTIONS = 5
VERSIONS = 30  # Of the first generated question. Each further one has one more, so that whole pages still differ.
LETTERS = "ABC"
MOST_STARTS, MOST_SECONDS = 4, 30


@dataclass
class Order:
    turn: int
    """The student's place in the pile, which sets neighbours' questions apart."""
    seed: int
    notebook: bytes = b""
    has_passed: dict[str, bool] = field(default_factory=dict)
    """For each exercise that was begun."""


@dataclass
class Page:
    listing: Listing | None = None
    own: list[tuple[str, str]] = field(default_factory=list)
    """Each question on the student's code, with its answer."""
    puzzles: list[Puzzle] = field(default_factory=list)

    @property
    def answers(self) -> list[str]:
        letters = [LETTERS[list(puzzle.choices).index(puzzle.answer)] for puzzle in self.puzzles]
        return [answer for _, answer in self.own] + letters


def page_for(order: Order, assignment: Assignment, limits: Limits) -> Page:
    try:
        page = _on_own_code(order, assignment, limits) if order.has_passed else Page()
    except (ComputerFault, OSError, MemoryError):
        raise
    except Exception:  # One odd notebook, or a reply that its code has spoilt, must not stop the class.
        page = Page()
    beliefs = beliefs_of(assignment.name)
    for_everyone = Random(order.seed).sample(beliefs, len(beliefs))[: QUESTIONS - len(page.own)]
    page.puzzles = [
        _puzzle(belief, assignment.name, f"{order.seed} {belief} {order.turn % (VERSIONS + place)}")
        for place, belief in enumerate(for_everyone)
    ]
    return page


@cache
def _puzzle(belief: str, lesson: str, version: str) -> Puzzle:
    return puzzle_on(belief, lesson, Random(version))


def _on_own_code(order: Order, assignment: Assignment, limits: Limits) -> Page:
    notebook = parse_notebook(order.notebook)
    steps = as_mended(repair(notebook, assignment).notebook["cells"], assignment, assignment.handed_out(notebook))
    crashed_lines: CrashedLines = {}
    outcome, deadline, has_passed = Outcome(), time.monotonic() + MOST_SECONDS, order.has_passed
    for _ in range(MOST_STARTS):
        with (
            folder_for(assignment) as folder,
            Process(folder, limits, assignment.code, deadline=deadline) as process,
            suppress(Crash),
        ):
            Driver(process, assignment, EVERY_REPAIR, outcome, crashed_lines, [], deadline).run_without_tests(steps)
            request = {"has_passed": has_passed, "turn": order.turn, "seed": order.seed}
            has_passed = {name: True for name in has_passed if has_passed[name]}  # A failing one may crash Python.
            return _read(process.ask(("quiz", request)))
    return Page()


def _read(reply: dict[str, Any]) -> Page:
    listing = Listing(**{part: clean(text) for part, text in reply["listing"].items()})
    own = [(clean(words)[:300], clean(answer)[:100]) for words, answer in reply["questions"][: on_paper.QUESTIONS]]
    return Page(listing, own) if own and on_paper.fits_a_page(listing) else Page()

"""Gathers a lesson's students, has a page made for each, and writes the sheets and the key."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from tqdm import tqdm

from blackjack_helpers.checks.verdict import Status
from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook
from blackjack_helpers.pictures.values import counted
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.grading.autograde import refuse_readable_places
from blackjack_tools.grading.gradebook.database import open_gradebook
from blackjack_tools.grading.markbook import Markbook
from blackjack_tools.grading.pages import TEMPLATES
from blackjack_tools.grading.pool import open_pool
from blackjack_tools.grading.quiz.page import ON_PAPER, Order, Page, page_for
from blackjack_tools.grading.records import Store
from blackjack_tools.grading.work import Work
from blackjack_tools.lms import write_sheet
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.calibration import limits_for_master
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.release.master import assignment_of
from blackjack_tools.settings import Settings


@dataclass(frozen=True)
class Candidate:
    student: str
    name: str
    work: Work | None = None


def write_quiz(course: Course, settings: Settings, lesson: str, seed: int, out: Path) -> None:
    assignment, store = assignment_of(course, lesson), Store(course)
    if not (candidates := _candidates(store, settings, assignment)):
        raise UserError(f"No submission of {lesson} is graded yet. Run `blackjack grade {lesson}` first.")
    refuse_readable_places(course.root, out)
    modules = limits_for_master(read_notebook(course.master(lesson)), assignment, Limits.seconds, CAN_FORK).modules
    limits = Limits(fork=CAN_FORK, modules=(*modules, ON_PAPER))
    with open_pool(None, None) as pool:
        made = pool.run_all(page_for, _orders(candidates, store, assignment, seed), assignment, limits)
        pages = dict(tqdm(made, "Asking", len(candidates), unit=" students"))
    papers = [(candidate, pages[str(turn)]) for turn, candidate in enumerate(candidates)]
    _write(papers, lesson, seed, out)
    print(f"{lesson}: {counted(len(papers), 'page')}, with seed {seed}.")
    if generated := [candidate.student for candidate, page in papers if not page.own]:
        print(f"- Generated questions only, for want of code that runs and fits a page: {', '.join(generated)}")
    print(f"Print {out / 'sheets.html'} from a browser, on one side. Keep key.html and key.csv for the markers.")


def _candidates(store: Store, settings: Settings, assignment: Assignment) -> list[Candidate]:
    """Those who handed in, then those on the roster who did not, as they will be in the room too."""
    if assignment.name not in store.lessons():
        return []
    with store.locked(), open_gradebook(store.course) as gradebook:
        book = Markbook(store, assignment.name, settings, gradebook, store.free_numbers())
        found = [Candidate(each.student, each.name, each.work) for each in book.scorecards(assignment.questions)]
        missing = [row for row in book.register().matching.missing if str(row) not in book.record.excused]
    return found and found + [Candidate(row.lms_id or row.name, row.name) for row in missing]


def _orders(
    candidates: list[Candidate], store: Store, assignment: Assignment, seed: int
) -> Iterator[tuple[str, Order]]:
    for turn, candidate in enumerate(candidates):
        order, work = Order(turn, seed), candidate.work
        if work and not work.unreadable and work.file.digest:
            order.notebook = store.file_path(assignment.name, work.file.digest).read_bytes()
            for question in assignment.questions:
                result, name = work.grading.results.get(question.name), assignment.exercises.get(question.answer)
                if name and result and result.verdict.status is not Status.NOT_STARTED:
                    order.has_passed[name] = result.passed
        yield str(turn), order


def _write(papers: list[tuple[Candidate, Page]], lesson: str, seed: int, out: Path) -> None:
    for name in ("sheets.html", "key.html"):
        text = TEMPLATES.get_template(name).render(papers=papers, lesson=lesson, seed=seed)
        replace_file(out / name, text.encode("utf-8", "replace"))
    rows = (
        {"student": candidate.student, "question": number, "answer": _for_a_sheet(answer)}
        for candidate, page in papers
        for number, answer in enumerate(page.answers, start=1)
    )
    write_sheet(out / "key.csv", ["student", "question", "answer"], rows, bom=True)


def _for_a_sheet(answer: str) -> str | Decimal:
    """As text, a negative number would be guarded like a formula."""
    return Decimal(answer) if re.fullmatch(r"-\d+(\.\d+)?", answer) else answer

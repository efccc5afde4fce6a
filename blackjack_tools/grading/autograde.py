"""Runs each notebook that has changed, and scores its questions."""

from collections import defaultdict
from pathlib import Path

from tqdm import tqdm

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.grading.attachments import with_pictures_cut_short
from blackjack_tools.grading.formgrader import copy_path, write_copy
from blackjack_tools.grading.markbook import Markbook
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.pool import Pool, open_pool
from blackjack_tools.grading.records import Grading
from blackjack_tools.grading.work import Work
from blackjack_tools.marking.assignment import Assignment, Question
from blackjack_tools.marking.calibration import limits_for_master, limits_for_students
from blackjack_tools.marking.confine.guard import readable_places
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.mark import MarkedNotebook

MOST_WITH_PICTURES = 30_000


def autograde(book: Markbook, assignment: Assignment, version: str, options: Options) -> tuple[int, list[str]]:
    """Runs each file that counts and has no result from these tests. Returns how many, and any warnings."""
    course, store, lesson, rules = book.store.course, book.store, book.lesson, book.rules()
    to_run: dict[float, dict[str, Work]] = defaultdict(dict)
    for work in book.works():
        timeout = rules.timeout(work.student)
        if work.file.digest and (options.force or not _is_current(work, f"{version}/{timeout:g}", book)):
            to_run[timeout][work.student] = work
    if not to_run:
        return 0, []
    refuse_readable_places(course.root, options.submissions, options.out)
    with open_pool(options.jobs, options.scheduler) as pool:
        for timeout, works in to_run.items():
            limits, warnings = _try_the_master(pool, course.master(lesson), assignment, options, timeout, len(works))
            files = (
                (student, store.file_path(lesson, work.file.digest).read_bytes()) for student, work in works.items()
            )
            finished = pool.mark_all(files, assignment, limits)
            for student, marked in tqdm(finished, "Grading", len(works), unit=" notebooks"):
                key, digest, gradings = f"{version}/{timeout:g}", works[student].file.digest, book.gradings[student]
                gradings.pop(digest, None)
                if isinstance(marked, str):
                    gradings[digest] = Grading(key, problem=marked)
                else:
                    gradings[digest] = _grading_of(marked, assignment, key)
                    write_copy(course, student, assignment, marked)
                store.save_gradings(lesson, student, gradings)
    return sum(map(len, to_run.values())), warnings


def _is_current(work: Work, key: str, book: Markbook) -> bool:
    if work.grading.key != key or list(book.gradings[work.student])[-1] != work.file.digest:
        return False
    return bool(work.unreadable) or copy_path(book.store.course, work.student, book.lesson).exists()


def _try_the_master(
    pool: Pool, master: Path, assignment: Assignment, options: Options, timeout: float, count: int
) -> tuple[Limits, list[str]]:
    """Runs the master, to learn what to import beforehand, how much a test may do, and whether the tests work."""
    generous = limits_for_master(read_notebook(master), assignment, timeout, CAN_FORK and not options.portable)
    # Each worker gets a copy, so that they all start up at once.
    *_, (_, marked) = pool.mark_all([("", master.read_bytes())] * min(pool.jobs, count), assignment, generous)
    if isinstance(marked, str):
        raise UserError(f"{master} cannot be run: {marked}.")
    warnings = [
        f"The master's own answer FAILS {name}, so that test may be wrong: {result.verdict.facts} {result.verdict.note}"
        for name, result in marked.results.items()
        if not result.passed
    ]
    if warnings and not marked.passed:
        raise UserError(f"Nothing was graded, as {master.name} passes none of its own tests. {warnings[0]}")
    *others, last = marked.outcome.protection
    print(f"Students' code is kept to its own folder by {', '.join(others)}{' and ' * bool(others)}{last}.", flush=True)
    return limits_for_students(generous, marked.outcome, timeout), warnings


def _grading_of(marked: MarkedNotebook, assignment: Assignment, key: str) -> Grading:
    return Grading(
        key,
        repairs=marked.copy.repairs,
        release=marked.release,
        answers={name: _kept(text) for name, text in marked.copy.answers().items()},
        results=marked.results,
        scores={question.name: _score(question, marked, assignment) for question in assignment.questions},
        is_out_of_time=marked.outcome.is_out_of_time,
        refusals=marked.refusals,
        hindered=marked.hindered,
    )


def _kept(answer: str) -> str:
    """The answer without the data of any large picture, which stays in Formgrader's copy."""
    return answer if len(answer) <= MOST_WITH_PICTURES else with_pictures_cut_short(answer)


def _score(question: Question, marked: MarkedNotebook, assignment: Assignment) -> float | None:
    """A question's score. As in nbgrader, an untouched written answer gets 0, and any other waits for a person."""
    if not question.is_written:
        return marked.results[question.name].score(question.points)
    is_untouched = marked.copy.answers().get(question.name) == assignment.hidden[question.name]["source"]
    return 0 if is_untouched else None


def refuse_readable_places(*folders: Path | None) -> None:
    for private in filter(None, folders):
        if any(private.resolve().is_relative_to(place.resolve()) for place in readable_places()):
            raise UserError(f"{private} lies among Python's own files, which students' code can read. Move it.")

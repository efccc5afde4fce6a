"""Runs each notebook that has changed, and scores its questions."""

from collections.abc import Collection
from pathlib import Path

from tqdm import tqdm

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.course import Course
from blackjack_tools.grading.attachments import with_pictures_cut_short
from blackjack_tools.grading.formgrader import write_notebook_for_formgrader
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.pool import Pool, open_pool
from blackjack_tools.grading.records import Grading, Store, StudentRecord
from blackjack_tools.marking.assignment import Assignment, Question
from blackjack_tools.marking.calibration import limits_for_master, limits_for_students
from blackjack_tools.marking.confine.guard import readable_places
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.mark import MarkedNotebook

MAX_ANSWER_CHARACTERS = 30_000  # a spreadsheet's cell holds 32,767


def autograde(
    records: Collection[StudentRecord],
    course: Course,
    assignment: Assignment,
    version: str,
    store: Store,
    options: Options,
) -> tuple[int, list[str]]:
    """Bring each record up to date, and save it at once. Returns how many were run, and any warnings."""
    key = f"{version}/{options.timeout:g}"
    to_run = {record.student: record for record in records if _must_run(record, key, store, options)}
    if not to_run:
        return 0, []
    _refuse_readable_places(course, options)
    with open_pool(options.jobs, options.scheduler) as pool:
        master = course.master(assignment.name)
        limits, warnings = _try_the_master(pool, master, assignment, options, len(to_run))
        files = ((student, store.file_path(record.digest).read_bytes()) for student, record in to_run.items())
        finished = pool.mark_all(files, assignment, limits)
        for student, marked in tqdm(finished, "Grading", len(to_run), unit=" notebooks"):
            record = to_run[student]
            if isinstance(marked, str):
                record.grading = Grading(key, problem=marked)
            else:
                record.grading = _grading_of(marked, assignment, key)
                write_notebook_for_formgrader(marked, assignment, store.notebook_path(student))
            store.save(record)
    return len(to_run), warnings


def _must_run(record: StudentRecord, key: str, store: Store, options: Options) -> bool:
    if not record.digest:
        return False
    has_lost_its_copy = not record.unreadable and not store.notebook_path(record.student).exists()
    return options.force or record.grading.key != key or has_lost_its_copy


def _try_the_master(
    pool: Pool, master: Path, assignment: Assignment, options: Options, count: int
) -> tuple[Limits, list[str]]:
    """Runs the master, to learn what to import beforehand, how much a test may do, and whether the tests work."""
    generous = limits_for_master(read_notebook(master), assignment, options.timeout, CAN_FORK and not options.portable)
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
    return limits_for_students(generous, marked.outcome, options.timeout), warnings


def _grading_of(marked: MarkedNotebook, assignment: Assignment, key: str) -> Grading:
    return Grading(
        key,
        repairs=marked.copy.repairs,
        release=marked.release,
        answers={name: _shortened(text) for name, text in marked.copy.answers().items()},
        results=marked.results,
        scores={question.name: _score(question, marked, assignment) for question in assignment.questions},
        is_out_of_time=marked.outcome.is_out_of_time,
        refusals=marked.refusals,
        hindered=marked.hindered,
    )


def _shortened(answer: str) -> str:
    """The answer, cut to fit. A picture within the text must not push out the words after it."""
    fits = len(answer) <= MAX_ANSWER_CHARACTERS
    return answer if fits else with_pictures_cut_short(answer)[:MAX_ANSWER_CHARACTERS]


def _score(question: Question, marked: MarkedNotebook, assignment: Assignment) -> float | None:
    """A question's score. As in nbgrader, an untouched written answer gets 0, and any other waits for a person."""
    if not question.is_written:
        return marked.results[question.name].score(question.points)
    is_untouched = marked.copy.answers().get(question.name) == assignment.hidden[question.name]["source"]
    return 0 if is_untouched else None


def _refuse_readable_places(course: Course, options: Options) -> None:
    for private in filter(None, (course.root, options.submissions, options.out)):
        if any(private.resolve().is_relative_to(place.resolve()) for place in readable_places()):
            raise UserError(f"{private} lies among Python's own files, which students' code can read. Move it.")

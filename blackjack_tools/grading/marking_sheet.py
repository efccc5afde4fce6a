"""Written answers go out as one CSV, and come back from any number of copies of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import fingerprint
from blackjack_tools.grading.attachments import has_pictures, without_picture_data
from blackjack_tools.grading.scorecard import Mark, Scorecard
from blackjack_tools.lab.quoting import quoted
from blackjack_tools.lms import Register, parse_number, read_records, write_sheet
from blackjack_tools.marking.assignment import Assignment, Question

COLUMNS = [
    "student",
    "question",
    "question_text",
    "scheme",
    "answer",
    "max",
    "mark",
    "comment",
    "earlier_mark",
    "version",
    "pictures",
]
REQUIRED = ["student", "question", "mark"]


@dataclass(frozen=True)
class FilledRow:
    """A row in which a marker gave a mark, a comment or both."""

    student: str
    question: Question
    mark: float | None
    comment: str
    version: str  # of the answer that the marker saw
    where: str


def version_of(answer: str) -> str:
    return f"v{fingerprint(answer)}"  # Without the letter, a spreadsheet may take it for a number.


def read_marking_sheets(paths: Sequence[Path], assignment: Assignment, register: Register) -> list[FilledRow]:
    """Reads the filled rows. It refuses them all if any is wrong, or if two markers disagree."""
    found: dict[tuple[str, Question], FilledRow] = {}
    for path in paths:
        for number, row in _rows_with_marks(path):
            filled = _checked(row, f"{path}, row {number}", assignment, register)
            key = filled.student, filled.question
            found[key] = _merged(found[key], filled) if key in found else filled
    return list(found.values())


def _rows_with_marks(path: Path) -> list[tuple[int, dict[str, str]]]:
    return [(number, row) for number, row in read_records(path, REQUIRED) if row["mark"] or row.get("comment")]


def _checked(row: Mapping[str, str], where: str, assignment: Assignment, register: Register) -> FilledRow:
    try:
        person = register.find(row["student"])
    except UserError as doubt:
        raise UserError(f"{where}: {doubt}") from None
    if person is None or person.student not in register.people:
        raise UserError(f"{where}: {row['student']!r} has handed in nothing for {assignment.name}.")
    questions = {question.name: question for question in assignment.questions}
    question = questions.get(row["question"])
    if question is None:
        raise UserError(f"{where}: {row['question']!r} is not one of {', '.join(questions)}.")
    mark = parse_number(row["mark"])
    if row["mark"] and (mark is None or not 0 <= mark <= question.points):
        raise UserError(f"{where}: the mark {row['mark']!r} is not a number from 0 to {question.points:g}.")
    return FilledRow(person.student, question, mark, row.get("comment", ""), row.get("version", ""), where)


def _merged(first: FilledRow, second: FilledRow) -> FilledRow:
    if None not in (first.mark, second.mark) and first.mark != second.mark:
        raise UserError(f"{first.where} and {second.where} give {first.student} different marks. Keep one.")
    comments = dict.fromkeys(filter(None, [first.comment, second.comment]))
    return replace(second if first.mark is None else first, comment="\n".join(comments))


def write_marking_sheet(path: Path, scorecards: Sequence[Scorecard]) -> list[str]:
    """Writes the answers that wait for a mark. Returns a warning if someone's marks had to be moved aside."""
    warnings = []
    if path.exists() and _holds_other_marks(path, scorecards):
        aside = quoted(_move_aside(path))
        warnings.append(f"{path.name} held marks that are not in the gradebook. To enter them, add: --marks {aside}")
    rows = [row for scorecard in scorecards for row in _rows_to_mark(scorecard)]
    if rows or path.exists():
        write_sheet(path, COLUMNS, sorted(rows, key=lambda row: str(row["question"])), bom=True)
    return warnings


def _rows_to_mark(scorecard: Scorecard) -> list[dict[str, object]]:
    waiting = scorecard.unmarked + scorecard.stale
    return [
        {
            "student": scorecard.student,
            "question": question.name,
            "answer": without_picture_data(scorecard.record.answer_to(question)),
            "max": question.points,
            "earlier_mark": scorecard.marks[question.name].score,
            "version": version_of(scorecard.record.answer_to(question)),
            "pictures": f"feedback/{scorecard.student}.html"
            if has_pictures(scorecard.record.answer_to(question))
            else "",
            "question_text": without_picture_data(scorecard.assignment.text_of(question)),
            "scheme": without_picture_data(scorecard.assignment.scheme_of(question)),
        }
        for question in scorecard.assignment.questions
        if question.name in waiting
    ]


def _holds_other_marks(path: Path, scorecards: Sequence[Scorecard]) -> bool:
    try:
        rows = _rows_with_marks(path)
    except UserError:
        return True
    entered = {(each.student, name): mark for each in scorecards for name, mark in each.marks.items()}
    return not all(_agrees(row, entered.get((row["student"], row["question"]))) for _, row in rows)


def _agrees(row: Mapping[str, str], mark: Mark | None) -> bool:
    if mark is None or row.get("comment", "") not in mark.comment:
        return False
    return not row["mark"] or parse_number(row["mark"]) == mark.score


def _move_aside(path: Path) -> Path:
    names = (path.with_stem(f"marked-{number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))

"""Written answers go out as one CSV, and come back as decisions from any number of copies of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_tools.grading.attachments import has_pictures, without_picture_data
from blackjack_tools.grading.decisions.kept import About, Decisions, ManualMark
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.grading.work import Work
from blackjack_tools.lab.quoting import quoted
from blackjack_tools.lms import Register, parse_number, read_records, write_sheet
from blackjack_tools.marking.assignment import Assignment, Question

COLUMNS = "student question question_text scheme answer max mark comment earlier_mark version pictures"
REQUIRED = ["student", "question", "mark"]
MOST_IN_A_CELL = 30_000  # A spreadsheet's holds 32,767.


@dataclass(frozen=True)
class FilledRow:
    """A row in which a marker gave a mark, a comment or both."""

    student: str
    question: Question
    mark: float | None
    comment: str
    version: str  # of the answer that the marker saw
    sheet: str
    saved: float
    where: str

    def is_in(self, manual: ManualMark) -> bool:
        return self.mark in (None, manual.mark) and self.comment in manual.comment

    def was_entered(self, decisions: Decisions) -> bool:
        return any(self.is_in(manual) for _, manual in decisions.marks(self.student, self.question.name))


def read_marking_sheets(
    paths: Iterable[Path], assignment: Assignment, register: Register, decisions: Decisions
) -> list[FilledRow]:
    """Reads the filled rows, the new ones last. It refuses them all if any is wrong, or if two new ones disagree."""
    known, new = [], dict[tuple[str, Question], FilledRow]()
    for path in paths:
        for number, row in read_records(path, REQUIRED):
            if row["mark"] or row.get("comment"):
                filled = _checked(row, path, number, assignment, register)
                if filled.was_entered(decisions):
                    known.append(filled)
                else:
                    key = filled.student, filled.question
                    new[key] = _merged(new[key], filled) if key in new else filled
    return [*known, *new.values()]


def enter_rows(rows: Iterable[FilledRow], works: Mapping[str, Work], decisions: Decisions) -> list[str]:
    """Returns the rows that are too old to enter."""
    too_old = []
    for row in rows:
        work, name = works[row.student], row.question.name
        answer = work.fingerprint_of(row.question)
        _, manual = work.mark_in_force(row.question, decisions) or (None, None)
        if manual and row.is_in(manual) and not manual.is_doubtful:
            continue
        if cause := _why_too_old(row, work, decisions):
            too_old.append(f"{row.where} ({row.student}, {name}): {cause}")
            continue
        manual = manual or ManualMark(name, answer)
        if row.mark is not None:
            manual = replace(manual, mark=row.mark, test_score=work.grading.scores.get(name), is_doubtful=False)
        comment, is_marking_sheet = row.comment or manual.comment, bool(row.version)
        manual = replace(manual, comment=comment, is_from_marking_sheet=is_marking_sheet, sheet_saved=row.saved)
        decisions.make(About.MARK, [row.student], vars(manual), row.sheet, digest=work.file.digest)
    return too_old


def _why_too_old(row: FilledRow, work: Work, decisions: Decisions) -> str:
    answer, marks = work.fingerprint_of(row.question), decisions.marks(row.student, row.question.name)
    in_force = work.mark_in_force(row.question, decisions)
    was_for_another = any(row.is_in(each) and each.sheet_saved == row.saved for _, each in marks) and not in_force
    if row.version != _version(answer) if row.version else was_for_another:
        return "it marks an earlier answer"
    if not in_force or in_force[1].mark is None or in_force[1].is_doubtful or in_force[1].mark > row.question.points:
        return ""
    decision, manual = in_force
    # marking.csv lists only what has no mark, so any mark from elsewhere was given after it was written.
    is_overtaken = row.version and not (manual.is_from_marking_sheet and manual.sheet_saved <= row.saved)
    was_replaced = decision.source != row.sheet and any(row.is_in(each) for _, each in marks)
    if is_overtaken or was_replaced:
        return f"decision {decision.number}, from {decision.source}, has since given {manual.mark:g}"
    return ""


def _version(answer: str) -> str:
    return f"v{answer}"  # Without the letter, a spreadsheet may take it for a number.


def _checked(row: Mapping[str, str], path: Path, number: int, assignment: Assignment, register: Register) -> FilledRow:
    where = f"{path}, row {number}"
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
    comment, version = row.get("comment", ""), row.get("version", "")
    return FilledRow(person.student, question, mark, comment, version, str(path), path.stat().st_mtime, where)


def _merged(first: FilledRow, second: FilledRow) -> FilledRow:
    if None not in (first.mark, second.mark) and first.mark != second.mark:
        raise UserError(f"{first.where} and {second.where} give {first.student} different marks. Keep one.")
    comments = dict.fromkeys(filter(None, [first.comment, second.comment]))
    return replace(second if first.mark is None else first, comment="\n".join(comments))


def write_marking_sheet(
    out: Path, assignment: Assignment, scorecards: Sequence[Scorecard], register: Register, decisions: Decisions
) -> list[str]:
    """Writes the answers that wait for a mark. Returns a warning for each sheet there with marks still to enter."""
    path, works = out / "marking.csv", {each.student: each.work for each in scorecards}

    def has_news(sheet: Path, may_be_old: bool) -> bool:
        try:
            rows = read_marking_sheets([sheet], assignment, register, decisions)
        except UserError:
            return True
        new = [row for row in rows if not row.was_entered(decisions)]
        return any(may_be_old or not _why_too_old(row, works[row.student], decisions) for row in new)

    if path.exists() and has_news(path, may_be_old=True):
        path.rename(next(aside for number in count(1) if not (aside := out / f"marked-{number}.csv").exists()))
    rows = [row for scorecard in scorecards for row in _rows_to_mark(scorecard, assignment)]
    if rows or path.exists():
        write_sheet(path, COLUMNS.split(), sorted(rows, key=lambda row: str(row["question"])), bom=True)
    return [
        f"{path.name} held marks that are not entered. To enter them, add: --marks {quoted(aside)}"
        for aside in sorted(out.glob("marked-*.csv"))
        if has_news(aside, may_be_old=False)
    ]


def _rows_to_mark(scorecard: Scorecard, assignment: Assignment) -> Iterable[dict[str, object]]:
    work, page = scorecard.work, f"feedback/{scorecard.student}.html"
    for name in dict.fromkeys(scorecard.unmarked + scorecard.to_look_at_again):
        mark = scorecard.marks[name]
        answer = without_picture_data(work.answer_to(mark.question)) or work.unreadable
        if len(answer) > MOST_IN_A_CELL:
            answer = f"[This is cut short, to fit a spreadsheet. {page} has all of it.]\n{answer[:MOST_IN_A_CELL]}"
        yield {
            "student": scorecard.student,
            "question": name,
            "answer": answer,
            "max": mark.question.points,
            "earlier_mark": mark.earlier if mark.by_hand is None else mark.by_hand,
            "version": _version(work.fingerprint_of(mark.question)),
            "pictures": page if has_pictures(work.answer_to(mark.question)) else "",
            "question_text": without_picture_data(assignment.text_of(mark.question)),
            "scheme": without_picture_data(assignment.scheme_of(mark.question)),
        }

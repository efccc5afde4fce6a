"""Reads the gradebook, and takes whatever differs from what the grader wrote there for a person's decision."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import Column, MetaData, String, Table, Text, inspect

from blackjack_tools.grading.decisions.kept import About, Decisions, ManualMark
from blackjack_tools.grading.work import Work
from blackjack_tools.marking.assignment import Question

# It is in the gradebook itself, so that one transaction writes both, and a backup of one holds the other.
WRITTEN = Table("blackjack_written", MetaData(), Column("lesson", String(128), primary_key=True), Column("data", Text))


class Grade(NamedTuple):
    by_test: float | None = None
    mark: float | None = None
    extra: float = 0
    is_doubtful: bool = False
    comment: str = ""


@dataclass
class Entries:
    """One student's rows."""

    grades: dict[str, Grade] = field(default_factory=dict)
    penalty: float = 0
    time: str = ""
    digest: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    """With `digest`, what the marker sees. nbgrader's own tables do not say."""


def read_entries(gradebook: api.Gradebook, lesson: str, questions: Sequence[Question]) -> dict[str, Entries]:
    """By student. A cell in any notebook but the lesson's own is named NOTEBOOK/CELL."""
    db, submitted, notebook = gradebook.db, api.SubmittedAssignment, api.SubmittedNotebook
    names = {cell.id: name for name, cell in cells_of(gradebook, lesson)}
    found, owners = defaultdict[str, Entries](Entries), {}
    rows = db.query(notebook.id, submitted.student_id, submitted.timestamp, notebook.late_submission_penalty)
    for id, student, time, penalty in rows.join(submitted).join(api.Assignment).filter(api.Assignment.name == lesson):
        owners[id] = found[student]
        owners[id].penalty, owners[id].time = owners[id].penalty + (penalty or 0), time.isoformat() if time else ""
    table, cell_of = api.Comment, {question.name: question.answer or question.name for question in questions}
    rows = db.query(table.notebook_id, table.cell_id, table.manual_comment).filter(table.cell_id.in_(list(names)))
    comments = {(id, names[cell]): comment for id, cell, comment in rows if comment}
    table = api.Grade
    columns = table.auto_score, table.manual_score, table.extra_credit, table.needs_manual_grade
    rows = db.query(table.notebook_id, table.cell_id, *columns).filter(table.cell_id.in_(list(names)))
    for id, cell, by_test, mark, extra, is_flagged in rows:
        comment = comments.get((id, cell_of.get(names[cell], names[cell])), "")
        if id in owners:
            owners[id].grades[names[cell]] = Grade(by_test, mark, extra or 0, is_flagged and mark is not None, comment)
    return dict(found)


def cells_of(gradebook: api.Gradebook, lesson: str) -> list[tuple[str, Any]]:
    notebooks = gradebook.db.query(api.Notebook).join(api.Assignment).filter(api.Assignment.name == lesson)
    return [
        (cell.name if notebook.name == lesson else f"{notebook.name}/{cell.name}", cell)
        for notebook in notebooks
        for cell in notebook._base_cells
    ]


def read_written(gradebook: api.Gradebook, lesson: str) -> dict[str, Entries]:
    if not inspect(gradebook.db.connection()).has_table(WRITTEN.name):
        return {}
    row = gradebook.db.execute(WRITTEN.select().where(WRITTEN.c.lesson == lesson)).first()
    return {
        student: Entries(**data | {"grades": {name: Grade(*grade) for name, grade in data["grades"].items()}})
        for student, data in json.loads(row.data if row else "{}").items()
    }


def note_as_written(gradebook: api.Gradebook, lesson: str, entries: Mapping[str, Entries]) -> None:
    WRITTEN.create(gradebook.db.connection(), checkfirst=True)
    gradebook.db.execute(WRITTEN.delete().where(WRITTEN.c.lesson == lesson))
    data = json.dumps({student: vars(each) for student, each in entries.items()})
    gradebook.db.execute(WRITTEN.insert().values(lesson=lesson, data=data))


def showing(work: Work, questions: Sequence[Question]) -> Entries:
    return Entries(digest=work.file.digest, answers={each.name: work.fingerprint_of(each) for each in questions})


def decide_from(now: Entries, written: Entries, student: str, decisions: Decisions) -> Entries:
    """Makes a decision of each change. Returns the entries, for `note_as_written`."""
    for name, grade in now.grades.items():
        before, answer = written.grades.get(name, Grade()), written.answers.get(name, "")
        changes: dict[str, Any] = {
            part: value
            for part, value in grade._asdict().items()
            if part != "by_test" and value != getattr(before, part)
        }
        if name in written.grades and ("mark" in changes or "is_doubtful" in changes):
            changes["is_doubtful"] = False  # Only an earlier release's flag is kept.
        if "mark" in changes:
            changes["test_score"] = before.by_test if name in written.grades else grade.by_test
        _, manual = decisions.mark_in_force(student, name, answer, written.digest) or (None, ManualMark(name, answer))
        if (changed := replace(manual, **changes)) != manual:
            value = vars(replace(changed, is_from_marking_sheet=False))
            source = "Formgrader" if name in written.grades else "the gradebook"
            decisions.make(About.MARK, [student], value, source, digest=written.digest)
    known = decisions.last(student, About.NBGRADERS_PENALTY, written.digest)
    if now.penalty and now.penalty not in (written.penalty, known and known.value):
        decisions.make(About.NBGRADERS_PENALTY, [student], now.penalty, "nbgrader", digest=written.digest)
    elif written.penalty and not now.penalty:
        for decision in decisions.on(student, About.NBGRADERS_PENALTY):
            decision.is_withdrawn = True
    return replace(now, time=written.time, digest=written.digest, answers=written.answers)

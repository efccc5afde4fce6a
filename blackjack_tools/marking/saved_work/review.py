"""Checks a saved file on the student's own computer, against the student copy of its lesson."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Notebook, read_notebook, stamp_of
from blackjack_helpers.pictures.panel import panel, prose
from blackjack_helpers.pictures.values import counted
from blackjack_helpers.web_page import IN_BROWSER
from blackjack_tools.lab.folder import released_lessons
from blackjack_tools.lab.released import Release
from blackjack_tools.marking.assignment import Assignment, grade_id_of, is_test
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.mark import mark_notebook
from blackjack_tools.marking.mend.repair import is_lesson
from blackjack_tools.marking.source import libraries_to_load


@dataclass
class Review:
    path: Path
    notebook: Notebook
    saved_at: float
    assignment: Assignment
    verdicts: list[Verdict]
    unfinished: list[str]
    """What would lose marks. Extra credit is not in it."""
    warnings: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def text(self) -> str:
        lines = [self._heading(), *(f"! {warning}" for warning in self.warnings)]
        for verdict in self.verdicts:
            lines.append(f"  {self._status(verdict)}")
            lines += [f"      {line}" for line in verdict.text().splitlines() if verdict.status is Status.FAILING]
        return "\n".join([*lines, *self.remarks, f"The file to upload is {self._upload}"])

    def html(self, ending: str = "") -> str:
        warnings = "".join(f"<p><strong>! {prose(warning)}</strong></p>" for warning in self.warnings)
        statuses = "".join(f"<li>{prose(self._status(each))}</li>" for each in self.verdicts)
        lines = [*self.remarks, f"The file to upload is `{self._upload}`"]
        remarks = "".join(f"<p>{prose(line)}</p>" for line in lines)
        body = f"<p><strong>{prose(self._heading())}</strong></p>{warnings}<ul>{statuses}</ul>{remarks}{ending}"
        failures = "".join(verdict.html() for verdict in self.verdicts if verdict.status is Status.FAILING)
        if all(verdict.status is Status.NOT_STARTED for verdict in self.verdicts):
            return panel(body, "bj-not-started")
        return panel(body, "bj-failing" if self.unfinished or self.warnings else "bj-passed") + failures

    @property
    def _upload(self) -> str:
        """The file's name, or its whole path where an upload could use that. A browser's folders are its own."""
        return self.path.name if IN_BROWSER else str(self.path)

    def _status(self, verdict: Verdict) -> str:
        is_extra = any(each.is_extra and each.title == verdict.exercise for each in self.assignment.questions)
        return f"{verdict.status.value}: {verdict.exercise}{' (extra credit)' * is_extra}"

    def _heading(self) -> str:
        passed = sum(verdict.status is Status.PASSED for verdict in self.verdicts)
        return f"{self.path.name}, as saved {_ago(self.saved_at)}: {passed} of {len(self.verdicts)} checks pass."


def lesson_of(path: Path, notebook: Notebook) -> Assignment:
    return _assignment(_release_of(path, notebook))


def _assignment(release: Release) -> Assignment:
    return Assignment(release.path.stem, release.notebook, release.extras())


def _release_of(path: Path, notebook: Notebook) -> Release:
    lessons = released_lessons(*path.resolve().parents[:3])
    stamped = stamp_of(notebook).get("lesson")
    for name in sorted(lessons, key=lambda name: (name != stamped, name != path.stem)):
        if is_lesson(notebook, _assignment(lessons[name])):
            return lessons[name]
    current = [name for name, release in lessons.items() if not release.is_dropped]
    raise UserError(f"{path} is not one of the lessons, which are: {', '.join(current)}.")


def review_of(path: Path) -> Review:
    notebook = read_notebook(path)
    release = _release_of(path, notebook)
    assignment = _assignment(release)
    libraries = libraries_to_load(assignment.code, assignment.files)
    marked = mark_notebook(path.read_bytes(), assignment, Limits(modules=libraries))
    verdicts = [result.verdict for result in marked.results.values()]
    found = Review(path.resolve(), notebook, path.stat().st_mtime, assignment, verdicts, [])
    answers = marked.copy.answers()
    written = {each.name: f'"{assignment.heading_of(each)}"' for each in assignment.questions if each.is_written}
    for question in assignment.questions:
        name = written.get(question.name, question.title)
        if not question.is_written:
            is_done = question.name in marked.passed
        elif not (is_done := answers.get(question.name) != assignment.cells[question.name]["source"]):
            found.warnings.append(f"Your answer to {name} is still blank in the saved file.")
        if not is_done and question.is_extra:
            found.remarks.append(f"{name} is extra credit, so you may leave it.")
        elif not is_done:
            found.unfinished.append(question.title)
    tests = [grade_id_of(cell) for cell in notebook["cells"] if is_test(cell)]
    if unknown := [name for name in tests if name not in assignment.cells]:
        found.warnings.append(f"{', '.join(unknown)} is not in the installed copy of this lesson, and was not run.")
    if release.is_dropped:
        found.warnings.append(f"{assignment.name} is no longer part of the course. Ask before you hand it in.")
    if lost := release.lost_cells:
        found.warnings.append(
            f"Cells of {release.path} were deleted or changed ({', '.join(lost)}), and there is no clean copy to "
            "put them back from. The grader has one, and may find more than this check does."
        )
        found.unfinished += [name for name in lost if name.startswith("test_")]
    if marked.release not in ("", assignment.version):
        update = "The Update button at the top of the page" if IN_BROWSER else "`blackjack lab --update`"
        found.remarks.append(f"The installed lesson is another release. {update} brings it in.")
    for repair in marked.copy.repairs:
        fault, colon, cells = repair.partition(": ")
        names = ", ".join(written.get(name, name) for name in cells.split(", "))
        found.remarks.append(f"In a copy, this check {fault}{colon}{names}. The grader will do the same.")
    found.remarks += [f"Note: {note}." for note in marked.refusals]
    found.remarks.append("The grader also tries further cases of the same rules.")
    return found


def _ago(saved_at: float) -> str:
    seconds = max(0, round(time.time() - saved_at))
    unit, size = next(
        pair
        for pair in [("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)]
        if seconds >= pair[1] or pair[1] == 1
    )
    return f"{counted(seconds // size, unit)} ago"

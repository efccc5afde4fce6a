"""Every file beside a master goes to the students. This finds those that hold a master's answers or hidden tests."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Cell, read_notebook
from blackjack_tools.course import Course
from blackjack_tools.marking.assignment import grade_id_of, is_answer
from blackjack_tools.marking.source import libraries_of
from blackjack_tools.release.words import Part, bare, parts_of

REGION = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)(.*?)END \1", re.DOTALL)
# More must stand between the two than the "and" of a note that only mentions them.
BARE_REGION = re.compile(r"BEGIN(SOLUTION|HIDDENTESTS|MARKSCHEME)(?!.{0,6}END).*?END\1")
SHARE_OF_A_COPY = 0.6
FEWEST_LETTERS = 25  # Less than this can be alike by chance.


@dataclass
class Secret:
    """What the student copy of one cell leaves out."""

    place: str
    name: str
    lines: set[str]
    """Bare, and without those that the lesson shows anyway."""

    def is_in(self, letters: str) -> bool:
        found = sum(len(line) for line in self.lines if line in letters)
        is_most = found > SHARE_OF_A_COPY * sum(map(len, self.lines))
        return is_most and found + (len(self.name) if self.name in letters else 0) >= FEWEST_LETTERS


def refuse_leaks(course: Course, lesson: str) -> list[str]:
    """Raises UserError for a copy of any master. Returns what the instructor should know of the files that may go."""
    parts = [part for file in course.files_beside_master(lesson).items() for part in parts_of(*file)]
    if not parts:
        return []
    secrets, imported, copies, notes = list(_secrets_of(course)), _imported_by(course.master(lesson)), [], []
    for part in parts:
        letters = bare(part.text)
        is_marked = bool(BARE_REGION.search(letters))
        place = next((secret.place for secret in secrets if secret.is_in(letters)), None)
        if is_marked or (place and not _is_needed(part, imported)):
            copies.append(f"{part.name} holds a copy of {place or 'solutions or hidden tests, between their markers'}")
        elif place:
            notes.append(f"{lesson}/{part.name} goes to the students, who can read in it what is private in {place}.")
    if copies:
        raise UserError(
            f"{lesson}.ipynb was not released, as every file beside it goes to the students: {'; '.join(copies[:5])}. "
            f"Move such files out of {course.master(lesson).parent}."
        )
    if unread := [part.name for part in parts if not part.is_read_whole]:
        notes.append(f"These go with {lesson}, and cannot be read for answers, so look at them: {', '.join(unread)}.")
    return notes


class RefuseLeaks(NbGraderPreprocessor):
    """Refuses leaks in `nbgrader generate_assignment`, which then removes the files that it had copied."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> tuple[NotebookNode, dict[str, Any]]:
        for note in refuse_leaks(Course.of(self.config), resources["nbgrader"]["assignment"]):
            self.log.warning(note)
        return nb, resources


def _is_needed(part: Part, imported: set[str]) -> bool:
    """Whether it is a rule, or a module that the lesson imports. Those may have to work the answer out."""
    path = PurePosixPath(part.name)
    is_rule = any(module.startswith("blackjack_helpers.checks") for module in libraries_of([part.text]))
    return path.suffix == ".py" and (is_rule or path.parts[0].removesuffix(".py") in imported)


def _imported_by(master: Path) -> set[str]:
    code = [cell["source"] for cell in read_notebook(master)["cells"] if cell["cell_type"] == "code"]
    return {re.split("[.:]", module)[0] for module in libraries_of(code)}


def _secrets_of(course: Course) -> Iterator[Secret]:
    for lesson in course.lessons():
        with suppress(UserError):  # A master that cannot be read is refused in its own turn.
            cells = read_notebook(course.master(lesson))["cells"]
            public = bare("\n".join(REGION.sub("", cell["source"]) for cell in cells if not _is_all_private(cell)))
            for cell in filter(grade_id_of, cells):
                lines = {line for line in map(bare, re.split(r"\n|\. ", _private_text(cell))) if line not in public}
                yield Secret(f"cell {grade_id_of(cell)} of {lesson}", bare(grade_id_of(cell)), lines)


def _is_all_private(cell: Cell) -> bool:
    return is_answer(cell) and "BEGIN SOLUTION" not in cell["source"]


def _private_text(cell: Cell) -> str:
    regions = "\n".join(text for _, text in REGION.findall(cell["source"]))
    return str(cell["source"]) if _is_all_private(cell) else regions

"""Refuses a file that goes with a lesson, if it holds a master's answers or hidden tests."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Cell, read_notebook
from blackjack_tools.course import Course
from blackjack_tools.marking.assignment import grade_id_of, is_answer
from blackjack_tools.marking.source import libraries_of

# HTML's and XML's tags and entities, the macros of a LaTeX export, and JSON's escapes.
MARKUP = re.compile(r"</?[a-zA-Z][^<>\n]*>|&#?\w+;|\\PY\{[\w+]*\}|\\PYZ\w\w|\\u[0-9a-fA-F]{4}|\\[nrt]")
REGION = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)(.*?)END \1", re.DOTALL)
# More must stand between the two than the "and" of a note that only mentions them.
BARE_REGION = re.compile(r"BEGIN(SOLUTION|HIDDENTESTS|MARKSCHEME)(?!.{0,6}END).*?END\1")
SHARE_OF_A_COPY = 0.6
MOST_LISTED = 30
FEWEST_LETTERS = 25  # Less than this can be alike by chance.


@dataclass
class Secret:
    """What the student copy of one cell leaves out."""

    lesson: str
    place: str
    name: str
    lines: set[str]
    """Bare, and without those that the lesson shows anyway."""

    def is_in(self, letters: str) -> bool:
        found = sum(len(line) for line in self.lines if line in letters)
        is_most = found > SHARE_OF_A_COPY * sum(map(len, self.lines))
        return is_most and found + (len(self.name) if self.name in letters else 0) >= FEWEST_LETTERS


def refuse_leaks(course: Course, lesson: str, files: Mapping[str, bytes]) -> list[str]:
    """Raises UserError for a copy of any master. Returns what the instructor should know of what goes and stays."""
    secrets, copies, notes = list(_secrets_of(course)) if files else [], [], []
    for name, data in files.items():
        text = data.replace(b"\0", b"").decode("ascii", "ignore")  # Only ASCII is compared, so any encoding will do.
        letters = bare(text)
        found = [secret for secret in secrets if secret.is_in(letters)]
        refused = [secret for secret in found if not _may_hold(name, text, secret, lesson)]
        if refused or BARE_REGION.search(letters):
            copies.append(f"{name} holds a copy of {refused[0].place if refused else 'solutions or hidden tests'}")
        elif found:
            notes.append(
                f"{lesson}/{name} goes to the students, who can read in it what is private in {found[0].place}."
            )
    if copies:
        raise UserError(
            f"{lesson}.ipynb was not released, as a file that it names goes to the students: {'; '.join(copies[:5])}. "
            "Take that out of the file."
        )
    return notes + [f"{lesson} goes out with {_listed(list(files))}."] * bool(files) + left_out(course, lesson, files)


def left_out(course: Course, lesson: str, files: Mapping[str, bytes]) -> list[str]:
    names = [name for name in course.files_beside_master(lesson) if name not in files]
    return [f"Left out of {lesson}, as its student copy does not use them: {_listed(names)}."] if names else []


def bare(text: str) -> str:
    """The letters and digits alone, so that one text looks the same however it was saved."""
    return re.sub("[^a-zA-Z0-9]+", "", MARKUP.sub("", text))


def _may_hold(name: str, text: str, secret: Secret, lesson: str) -> bool:
    """A rule may have to work the answer out, and any module may lend that of an earlier lesson."""
    if not name.endswith(".py"):
        return False
    return secret.lesson < lesson or any(each.startswith("blackjack_helpers.checks") for each in libraries_of([text]))


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_LISTED]) + (f" and {len(names) - MOST_LISTED} more" if names[MOST_LISTED:] else "")


def _secrets_of(course: Course) -> Iterator[Secret]:
    for lesson in course.lessons():
        with suppress(UserError):  # A master that cannot be read is refused in its own turn.
            cells = read_notebook(course.master(lesson))["cells"]
            public = bare("\n".join(REGION.sub("", cell["source"]) for cell in cells if not _is_all_private(cell)))
            for cell in filter(grade_id_of, cells):
                lines = {line for line in map(bare, re.split(r"\n|\. ", _private_text(cell))) if line not in public}
                yield Secret(lesson, f"cell {grade_id_of(cell)} of {lesson}", bare(grade_id_of(cell)), lines)


def _is_all_private(cell: Cell) -> bool:
    return is_answer(cell) and "BEGIN SOLUTION" not in cell["source"]


def _private_text(cell: Cell) -> str:
    regions = "\n".join(text for _, text in REGION.findall(cell["source"]))
    return str(cell["source"]) if _is_all_private(cell) else regions

"""Writes the files that Formgrader and nbgrader's exchange expect."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from blackjack_helpers.ipynb import Cell, fingerprint, nbgrader_of, read_notebook, write_notebook
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.grading.attachments import pieces_of
from blackjack_tools.marking.assignment import Assignment, grade_id_of
from blackjack_tools.marking.mark import MarkedNotebook
from blackjack_tools.marking.result import Result
from blackjack_tools.release.mark_schemes import with_schemes

OUR_MARK = ".blackjack-copy"  # lists the SHA-256 of each notebook that was put beside it


def copy_path(course: Course, student: str, lesson: str) -> Path:
    return course.folder("autograded", student, lesson) / f"{lesson}.ipynb"


def write_copy(course: Course, student: str, assignment: Assignment, marked: MarkedNotebook) -> None:
    """Writes the repaired copy, with each test's result as that cell's output.

    Formgrader counts and autogrades only what is in submitted/, so work that came another way is put there too.
    """
    lessons_own = {cell["source"] for cell in (*assignment.release["cells"], *assignment.hidden.values())}
    cells, lesson = [dict(cell) for cell in marked.copy.notebook["cells"]], assignment.name
    for cell in cells:
        if result := marked.results.get(grade_id_of(cell)):
            cell["outputs"] = [_output(result, nbgrader_of(cell)["points"])]
        elif cell["cell_type"] != "code" and cell["source"] not in lessons_own:
            cell.update(_as_safe_text(cell))
    data = json.dumps(marked.copy.notebook | {"cells": with_schemes(cells, assignment.schemes)}).encode("ascii")
    replace_file(copy_path(course, student, lesson), data)
    submitted = course.folder("submitted", student, lesson)
    if not submitted.exists() or is_our_copy(course, student, lesson):
        submitted.mkdir(parents=True, exist_ok=True)
        with (submitted / OUR_MARK).open("ab") as marks:
            marks.write(_digest(data))  # First, so that a run that is cut short leaves no copy unmarked.
        replace_file(submitted / f"{lesson}.ipynb", data)


def is_our_copy(course: Course, student: str, lesson: str) -> bool:
    """Whether the student's folder in submitted/ holds only what `write_copy` put there, and so no new work."""
    folder = course.folder("submitted", student, lesson)
    if not (folder / OUR_MARK).is_file():
        return False
    files = [path for path in folder.iterdir() if not path.name.startswith(".")]
    return all(path.is_file() and _digest(path.read_bytes()) in (folder / OUR_MARK).read_bytes() for path in files)


def update_copies(course: Course, assignment: Assignment, students: Iterable[str], schemes_shown: str) -> str:
    """Brings the receipts and the mark schemes up to date. Returns the fingerprint of the schemes."""
    schemes = fingerprint(json.dumps(assignment.schemes))
    for student in students:
        if (path := copy_path(course, student, assignment.name)).exists():
            _copy_receipts(course.folder("submitted", student, assignment.name), path.parent)
            if schemes_shown not in ("", schemes):
                copy = read_notebook(path)
                write_notebook(copy | {"cells": with_schemes(copy["cells"], assignment.schemes)}, path)
    return schemes


def remove_copies(course: Course, student: str, lesson: str) -> None:
    for step in ["autograded", "feedback", *["submitted"] * is_our_copy(course, student, lesson)]:
        folder = course.folder(step, student, lesson)
        shutil.rmtree(folder, ignore_errors=True)
        if folder.parent.name == student:
            with suppress(OSError):  # It may hold other lessons.
                folder.parent.rmdir()


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode("ascii") + b"\n"


def _output(result: Result, points: float) -> dict[str, Any]:
    text = result.verdict.text()
    if not result.passed:
        name = "HiddenCaseFailed" if result.is_hidden else "CheckFailed"  # nbgrader's feedback quotes only the second.
        return {"output_type": "error", "ename": name, "evalue": "", "traceback": text.splitlines()}
    if result.credit is None:
        return {"output_type": "stream", "name": "stdout", "text": text}
    credit = {"text/plain": str(result.score(points))}
    return {"output_type": "execute_result", "execution_count": None, "metadata": {}, "data": credit}


def _as_safe_text(cell: Cell) -> Cell:
    """The cell as Formgrader can show it. It shows no page at all if the text names a missing picture."""
    source, attachments = "", dict[str, dict[str, str]]()
    for piece in pieces_of(cell):
        if isinstance(piece, str):
            source += without_tags(piece).replace("attachment:", "attachment\u200b:")
        else:
            is_plain = re.fullmatch(r"[A-Za-z0-9_.-]+", piece.name)
            name = piece.name if is_plain else f"picture-{fingerprint(piece.data)}"
            attachments[name] = {piece.kind: piece.data}
            source += f"![{without_tags(piece.label)}](attachment:{name})"
    return {"source": source} | ({"attachments": attachments} if attachments or "attachments" in cell else {})


def without_tags(markdown: str) -> str:
    """Makes HTML tags plain text, with a space of no width after each `<`. Formgrader would run a <script>."""
    return re.sub(r"<(?=[A-Za-z/!?])", "<\u200b", markdown)


def _copy_receipts(submitted: Path, autograded: Path) -> None:
    """Copies the receipts, by which the exchange returns feedback to the right submission."""
    for name in ("timestamp.txt", "submission_secret.txt"):
        receipt = submitted / name
        if receipt.is_file() and not receipt.is_symlink():
            shutil.copyfile(receipt, autograded / name)

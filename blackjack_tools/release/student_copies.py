"""Makes the student copies from the masters, with nbgrader's own steps and no gradebook."""

import re
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import find_all_files
from traitlets.utils.importstring import import_item

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.packages import Files
from blackjack_tools.release.stock_files import HandOutUsedFiles, TakeFilesBack


def student_copy(
    course: Course, lesson: str, with_hidden_tests: bool = False, is_out: bool = False
) -> nbformat.NotebookNode:
    master = course.master(lesson)
    notebook: nbformat.NotebookNode = nbformat.from_dict(read_notebook(master))
    resources = {"nbgrader": {"assignment": lesson, "notebook": lesson}, "is_out": is_out}
    for step in GenerateAssignment(coursedir=course.directory, config=course.config).preprocessors:
        kind = import_item(step) if isinstance(step, str) else step
        if kind is SaveCells and with_hidden_tests:
            break
        try:
            if kind not in (SaveCells, TakeFilesBack, HandOutUsedFiles):  # Those write.
                notebook, resources = kind(config=course.config).preprocess(notebook, resources)
        except (UserError, RuntimeError, nbformat.ValidationError) as problem:
            raise UserError(f"{master.name} was not released: {problem}") from None
    return notebook


def let_git_keep(course: Course, assignment: Assignment) -> None:
    """The course's .gitignore takes any data beside a master for private. This excepts what the lesson uses."""
    path = course.master(assignment.name).with_name(".gitignore")
    names = [name for name in assignment.files | assignment.hidden_files if not name.endswith(".py")]
    before = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    lines = ["!/" + re.sub(r"[][*?\\]", r"\\\g<0>", name) for name in names]
    if added := [line for line in lines if line not in before]:
        replace_file(path, "".join(f"{line}\n" for line in before + added).encode("utf-8"))


def stale_files(course: Course, files: Files, left_alone: Collection[str] = ()) -> list[Path]:
    """The files that are missing or differ, and those of a lesson that has been dropped."""
    lesson_folders = [path.parent for path in course.notebooks.glob("*/*.ipynb") if path.stem == path.parent.name]
    present = {
        Path(path).relative_to(course.notebooks): Path(path).read_bytes()
        for folder in lesson_folders
        if folder.name not in left_alone
        for path in find_all_files(str(folder), course.directory.ignore)
        if Path(path).suffix != ".ipynb" or Path(path).stem == folder.name
    }
    return sorted(path for path in files.keys() | present.keys() if files.get(path) != present.get(path))


def write_release(course: Course, files: Files, left_alone: Collection[str] = ()) -> list[Path]:
    stale = stale_files(course, files, left_alone)
    for path in stale:
        target = course.notebooks / path
        if path in files:
            replace_file(target, files[path])
        else:
            target.unlink()
            if not any(target.parent.iterdir()):
                target.parent.rmdir()
    return stale

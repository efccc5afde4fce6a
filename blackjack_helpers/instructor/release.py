"""Makes the student copies from the masters, with nbgrader's own steps and no gradebook."""

import io
import zipfile
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import find_all_files
from traitlets.utils.importstring import import_item

import blackjack_helpers
from blackjack_helpers.errors import UserError
from blackjack_helpers.instructor.course import Course
from blackjack_helpers.instructor.handout import Files, Handout
from blackjack_helpers.instructor.leaks import RefuseLeaks
from blackjack_helpers.ipynb import read_notebook
from blackjack_helpers.storage import replace_file
from blackjack_helpers.workspace.contents import CONTENTS, contents_file

KIT_FILES = ("start.py", "pyproject.toml", "environment.yml", "LICENSE")
KIT_README = """# Blackjack Course

Install Python 3.11 or later. Unzip this folder, open a terminal in it, and run:

    python start.py

On Windows you can type `py start.py`, and on a Mac `python3 start.py`. The first start takes a few minutes.
Your work is kept in `my-work/`.

Extract a later kit over this folder, and start again. That adds its lessons, and leaves `my-work/` alone.
"""


def student_copy(course: Course, lesson: str, with_hidden_tests: bool = False) -> nbformat.NotebookNode:
    master = course.master(lesson)
    notebook: nbformat.NotebookNode = nbformat.from_dict(read_notebook(master))
    resources = {"nbgrader": {"assignment": lesson, "notebook": lesson}}
    for step in GenerateAssignment(coursedir=course.directory, config=course.config).preprocessors:
        kind = import_item(step) if isinstance(step, str) else step
        if kind is SaveCells and with_hidden_tests:
            break
        try:
            if kind not in (SaveCells, RefuseLeaks):  # A stray file must not stop grading.
                notebook, resources = kind(config=course.config).preprocess(notebook, resources)
        except (UserError, RuntimeError, nbformat.ValidationError) as problem:
            raise UserError(f"{master.name} was not released: {problem}") from None
    return notebook


def stale_files(course: Course, files: Files, left_alone: Collection[str] = ()) -> list[Path]:
    """Those that are missing or differ, and those of a lesson that has been dropped."""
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


def package_files() -> Files:
    """This package's source, under its own folder's name."""
    package = Path(blackjack_helpers.__file__).parent
    paths = [path.relative_to(package) for path in sorted(package.rglob("*")) if path.is_file()]
    kept = [path for path in paths if not {"__pycache__", ".ipynb_checkpoints", "notebooks"} & set(path.parts)]
    return {package.name / path: (package / path).read_bytes() for path in kept}


def write_kit(course: Course, handout: Handout, target: Path) -> None:
    """A zip that a student unpacks and starts: the package and the student copies."""
    if missing := [name for name in KIT_FILES if not (course.root / name).is_file()]:
        raise UserError(f"A student kit needs {', '.join(missing)} in {course.root}. Copy them from the repository.")
    names = [name for name in (*KIT_FILES, "constraints.txt") if (course.root / name).is_file()]
    kit = {Path(name): (course.root / name).read_bytes() for name in names} | package_files()
    files = handout.files() | {Path(CONTENTS): contents_file(handout.lessons, handout.later)}
    kit |= {"notebooks" / path: data for path, data in files.items()} | {Path("README.md"): KIT_README.encode("utf-8")}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in kit.items():
            archive.writestr(f"blackjack-course/{path.as_posix()}", data)
    replace_file(target, packed.getvalue())

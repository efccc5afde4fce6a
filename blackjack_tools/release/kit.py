"""Packs the student kit: a zip that a student unpacks and starts. It installs none of the instructor's libraries."""

import io
import json
import re
import tomllib
import zipfile
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.lab.contents import CONTENTS, contents_file
from blackjack_tools.packages import IN_A_KIT, TOOLS, Files
from blackjack_tools.release.handout import Handout
from blackjack_tools.release.later_notes import code_for
from blackjack_tools.text import decode

KIT_FILES = ("pyproject.toml", "environment.yml", "LICENSE")
INSTRUCTORS_LIBRARY = re.compile(
    r"[\s-]*(alembic|chardet|filelock|mistune|nbgrader|python-dateutil|sqlalchemy|tqdm|(python-)?tzdata)(?![\w-])",
    re.IGNORECASE,
)
README = """# Blackjack Course

Install Python 3.11 or later. Unzip this folder, open a terminal in it, and run:

    python start.py

On Windows you can type `py start.py`, and on a Mac `python3 start.py`. The first start takes a few minutes.
Your work is kept in `my-work/`.

Extract a later kit over this folder, and start again. That adds its lessons, and leaves `my-work/` alone.
"""
PYPROJECT = """[build-system]
requires = ["hatchling>=1.27"]
build-backend = "hatchling.build"

[project]
name = "blackjack-course"
version = {version}
requires-python = {python}
dependencies = {dependencies}

[project.scripts]
blackjack = "blackjack_tools.cli:main"

[tool.hatch.build.targets.wheel]
packages = ["blackjack_helpers", "blackjack_tools"]
force-include = {{ notebooks = "blackjack_tools/notebooks" }}
"""


def write_kit(course: Course, handout: Handout, target: Path) -> None:
    lessons = handout.files() | {Path(CONTENTS): contents_file(handout.lessons, handout.later)}
    kit = _setup_files(course.root) | code_for(handout, IN_A_KIT)
    kit |= {"notebooks" / path: data for path, data in lessons.items()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in kit.items():
            archive.writestr(f"blackjack-course/{path.as_posix()}", data)
    replace_file(target, packed.getvalue())


def _setup_files(root: Path) -> Files:
    """What installs the kit. The libraries are the course's, but start.py must match the packages."""
    if missing := [name for name in KIT_FILES if not (root / name).is_file()]:
        raise UserError(f"A student kit needs {', '.join(missing)} in {root}. Copy them from the repository.")
    start = next(path for path in (TOOLS / "start.py", TOOLS.with_name("start.py")) if path.is_file())
    copied = [path for path in (start, root / "LICENSE", root / "constraints.txt") if path.is_file()]
    environment = decode((root / "environment.yml").read_bytes()).text.splitlines(keepends=True)
    written = {
        "README.md": README,
        "pyproject.toml": _pyproject(root / "pyproject.toml"),
        "environment.yml": "".join(_for_students(environment)),
    }
    files = {Path(path.name): path.read_bytes() for path in copied}
    return files | {Path(name): text.encode("utf-8") for name, text in written.items()}


def _pyproject(path: Path) -> str:
    try:
        project = tomllib.loads(decode(path.read_bytes()).text)["project"]
        return PYPROJECT.format(
            version=json.dumps(project["version"]),
            python=json.dumps(project["requires-python"]),
            dependencies=json.dumps(_for_students(project["dependencies"]), indent=4),
        )
    except ValueError as problem:
        raise UserError(f"{path} cannot be read: {problem}") from None
    except KeyError as key:
        raise UserError(f"{path} lacks {key}. Copy it from the repository.") from None


def _for_students(requirements: list[str]) -> list[str]:
    return [requirement for requirement in requirements if not INSTRUCTORS_LIBRARY.match(requirement)]

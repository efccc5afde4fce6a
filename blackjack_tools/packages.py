"""Finds the course's two packages, and picks the part of them that goes into a kit, a site or an autograder."""

from collections.abc import Iterable
from pathlib import Path

TOOLS = Path(__file__).parent
HELPERS = TOOLS.with_name("blackjack_helpers")

IN_EVERY_PACK = ("__init__.py", "packages.py", "marking")
IN_A_KIT = (*IN_EVERY_PACK, "__main__.py", "cli.py", "database.py", "lab", "table", "terminal")
IN_A_SITE = (*IN_EVERY_PACK, "browser", "cli.py", "lab")
IN_AN_AUTOGRADER = (*IN_EVERY_PACK, "gradescope", "lab", "lms", "text.py")

Files = dict[Path, bytes]


def package_files(tools: Iterable[str]) -> Files:
    """The source of all the helpers and of these tools, by its paths from the folder that holds both packages."""
    places = [HELPERS, *(TOOLS / name for name in tools)]
    paths = sorted(path.relative_to(TOOLS.parent) for place in places for path in (place, *place.rglob("*")))
    kept = [path for path in paths if not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts)]
    return {path: (TOOLS.parent / path).read_bytes() for path in kept if (TOOLS.parent / path).is_file()}


def code_to_start(module: str) -> str:
    """A program for `python -c` that calls the module's `main`, whether or not the packages are installed."""
    return f"import sys; sys.path.append({str(TOOLS.parent)!r}); from {module} import main; main()"

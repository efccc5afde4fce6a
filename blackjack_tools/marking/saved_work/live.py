"""Finds the file of the notebook that is running, and compares the two."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from blackjack_helpers.checks.diagnosis.source import source_of
from blackjack_helpers.checks.judge import status_of
from blackjack_helpers.checks.lesson import EXERCISES
from blackjack_helpers.checks.verdict import Status
from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook
from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.state import Namespace
from blackjack_tools.marking.saved_work.review import Review


def own_file(namespace: Namespace) -> Path | None:
    """Finds the running notebook's file. JupyterLab names it only as a kernel starts, before any Rename."""
    if in_vs_code := namespace.get("__vsc_ipynb_file__"):
        return Path(in_vs_code)
    if not (session := namespace.get("__session__")):
        return None
    named = Path(session) if Path(session).is_absolute() else Path(Path(session).name)
    folder = named.parent if named.parent.is_dir() else Path()
    candidates = sorted(folder.glob("*.ipynb"), key=_saved_at, reverse=True)
    if named.is_file():
        candidates = [named, *(path for path in candidates if _saved_at(path) > _saved_at(named))]
    has_run = {source.strip() for source in namespace.get("In", [])}
    return max(candidates, key=lambda path: len(has_run & _sources(path)), default=None)


def _saved_at(path: Path) -> float:
    return path.stat().st_mtime


def _sources(path: Path) -> set[str]:
    with suppress(UserError):
        return {cell["source"].strip() for cell in read_notebook(path)["cells"]}
    return set()


def differences(found: Review, namespace: Namespace) -> Iterator[str]:
    """Warnings about what works in the running notebook, and is not in the saved file."""
    saved = _without_spacing("\n".join(cell["source"].strip() for cell in found.notebook["cells"]))
    unsaved = [name for name in _functions_in_use(found, namespace) if _source_of(namespace[name]) not in saved]
    if unsaved:
        yield (
            f"The {', '.join(unsaved)} that you last ran is not in the saved file. Save the notebook, and run this "
            "cell again. If this stays, that code was changed or deleted after it ran."
        )
    for name in (verdict.exercise for verdict in found.verdicts if verdict.status is not Status.PASSED):
        if name in EXERCISES and name not in unsaved and status_of(EXERCISES[name], namespace) is Status.PASSED:
            yield (
                f"{name} passes here, but not in the saved file. It relies on something that is not saved, or on "
                "a cell that you deleted."
            )


def _functions_in_use(found: Review, namespace: Namespace) -> list[str]:
    """The answers that have been run, and the student's functions that they call."""
    names = [name for name in found.assignment.exercises.values() if is_students(namespace.get(name))]
    for name in names:
        names += [
            each for each in namespace[name].__code__.co_names if is_students(namespace.get(each)) and each not in names
        ]
    return [name for name in names if namespace[name].__module__ == namespace.get("__name__")]


def _source_of(function: object) -> str:
    return _without_spacing("".join(source_of(function).lines))


def _without_spacing(code: str) -> str:
    return "\n".join(line.rstrip() for line in code.splitlines() if line.strip())

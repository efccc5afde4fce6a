"""Finds each lesson as it was released, even where the student has worked in notebooks/ itself."""

import subprocess
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Cell, Notebook, fingerprint, nbgrader_of, parse_notebook, read_notebook, stamp_of
from blackjack_tools.lab.contents import is_dropped
from blackjack_tools.packages import TOOLS

# A wheel carries the lessons inside the package. An editable install leaves that same copy in site-packages.
INSTALLED = (TOOLS, Path(sysconfig.get_path("purelib"), TOOLS.name), TOOLS.parent)
BLANK = "raise NotImplementedError()  # The answer as it was handed out is not known."


@dataclass
class Release:
    path: Path
    """Where the student copy belongs. It may have been edited, damaged or renamed since."""

    @property
    def is_dropped(self) -> bool:
        """Whether it is only left over from an earlier kit."""
        return is_dropped(self.path.stem, self.path.parent.parent)

    @cached_property
    def found(self) -> Notebook | None:
        """What is at that path now, if it still says which release it is."""
        with suppress(UserError):
            if "cells" in stamp_of(notebook := read_notebook(self.path)):
                return notebook
        return None

    @cached_property
    def is_worked_in(self) -> bool:
        return self.found is None or self.clean_copy != self.path.read_bytes()

    @cached_property
    def clean_copy(self) -> bytes | None:
        """The same release from wherever it survives. The fingerprints in its stamp prove that it is clean."""
        for data in self._copies():
            with suppress(UserError):
                copy = parse_notebook(data)
                if is_untouched(copy) and (self.found is None or stamp_of(copy) == stamp_of(self.found)):
                    return data
        return self.path.read_bytes() if self.found and _is_only_corrected(self.found) else None

    @cached_property
    def notebook(self) -> Notebook:
        """The released notebook. With no clean copy, it is the student's file without the student's work."""
        if self.clean_copy:
            return parse_notebook(self.clean_copy)
        assert self.found
        handed_out = dict(stamp_of(self.found)["cells"])
        cells = [cell for cell in self.found["cells"] if cell.get("id") in handed_out]
        return self.found | {"cells": [_without_work(cell, handed_out[cell["id"]]) for cell in cells]}

    @property
    def lost_cells(self) -> list[str]:
        """The ids of deleted cells and of edited locked ones, if there is no clean copy to put them back from."""
        cells = {cell["id"]: cell for cell in self.notebook["cells"]}
        return [
            name
            for name, mark in stamp_of(self.notebook)["cells"].items()
            if name not in cells or (nbgrader_of(cells[name]).get("locked") and not _is_as_marked(cells[name], mark))
        ]

    def extras(self) -> dict[str, bytes]:
        """The files beside the notebook, by their paths from there."""
        folder = self.path.parent
        paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path != self.path]
        kept = [path for path in paths if not {".ipynb_checkpoints", "__pycache__"} & set(path.parts)]
        return {path.as_posix(): (folder / path).read_bytes() for path in kept}

    def _copies(self) -> Iterator[bytes]:
        for path in [self.path, *(place / "notebooks" / self.path.stem / self.path.name for place in INSTALLED)]:
            if path.is_file():
                yield path.read_bytes()
        if not any((folder / ".git").exists() for folder in self.path.resolve().parents):
            return  # A Mac without git would offer to install it.
        # The student may have committed their work, and then the clean one is on the branch that they cloned.
        for commit in ("HEAD", "@{upstream}"):
            with suppress(OSError):
                command = ["git", "show", f"{commit}:./{self.path.name}"]
                yield subprocess.run(command, cwd=self.path.parent, capture_output=True).stdout


def is_untouched(notebook: Notebook) -> bool:
    """Whether no cell has been changed, added, deleted or run since the notebook was stamped."""
    marks = {cell.get("id"): fingerprint(cell["source"]) for cell in notebook["cells"]}
    has_run = any(cell.get("execution_count") for cell in notebook["cells"])
    return marks == stamp_of(notebook).get("cells") and not has_run


def _is_only_corrected(notebook: Notebook) -> bool:
    """Whether it looks like an instructor's correction by hand: the same cells, none run and no answer begun."""
    marks, cells = stamp_of(notebook)["cells"], notebook["cells"]
    return marks.keys() == {cell.get("id") for cell in cells} and not any(
        cell.get("execution_count")
        or (nbgrader_of(cell).get("solution") and not _is_as_marked(cell, marks[cell["id"]]))
        for cell in cells
    )


def _is_as_marked(cell: Cell, mark: str) -> bool:
    return fingerprint(cell["source"]) == mark


def _without_work(cell: Cell, mark: str) -> Cell:
    if _is_as_marked(cell, mark):
        return cell
    # An edited example still names the lesson's game. The newline keeps the student's text from passing as ours.
    return cell | {"source": BLANK if nbgrader_of(cell).get("solution") else cell["source"] + "\n"}

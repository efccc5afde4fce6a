"""Writes the files in autograded/ that Formgrader and nbgrader's exchange expect."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from blackjack_helpers.ipynb import Cell, fingerprint, nbgrader_of
from blackjack_helpers.storage import replace_file
from blackjack_tools.grading.attachments import pieces_of
from blackjack_tools.marking.assignment import Assignment, grade_id_of
from blackjack_tools.marking.mark import MarkedNotebook
from blackjack_tools.marking.result import Result


def write_notebook_for_formgrader(marked: MarkedNotebook, assignment: Assignment, path: Path) -> None:
    """Writes the repaired copy, with each test's result as that cell's output."""
    lessons_own = {cell["source"] for cell in (*assignment.release["cells"], *assignment.hidden.values())}
    cells = [dict(cell) for cell in marked.copy.notebook["cells"]]
    for cell in cells:
        if result := marked.results.get(grade_id_of(cell)):
            cell["outputs"] = [_output(result, nbgrader_of(cell)["points"])]
        elif cell["cell_type"] != "code" and cell["source"] not in lessons_own:
            cell.update(_as_safe_text(cell))
    replace_file(path, json.dumps(marked.copy.notebook | {"cells": cells}).encode("ascii"))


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


def copy_receipts(submitted: Path, autograded: Path) -> None:
    """Copies the receipts, by which the exchange returns feedback to the right submission."""
    for name in ("timestamp.txt", "submission_secret.txt"):
        receipt = submitted / name
        if receipt.is_file() and not receipt.is_symlink():
            shutil.copyfile(receipt, autograded / name)

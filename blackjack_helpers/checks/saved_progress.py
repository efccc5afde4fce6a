"""What only a lesson's saved file can tell `progress`: its written questions, and what is extra credit."""

from collections.abc import Iterator

from blackjack_helpers.ipynb import Cell, Notebook, fingerprint, heading_in, is_extra, nbgrader_of, stamp_of

BLANK, WRITTEN = "○ blank in the saved file", "written, for your instructor to mark"
EXTRA = " (extra credit)"


def exercise_label(name: str, notebook: Notebook) -> str:
    tests = (cell for cell in notebook["cells"] if nbgrader_of(cell).get("grade_id") == f"test_{name}")
    return name + EXTRA * any(map(is_extra, tests))


def written_rows(notebook: Notebook) -> Iterator[tuple[str, str]]:
    """Each written question's heading and status. The stamp tells the lesson's cells from a student's notes."""
    stamped = stamp_of(notebook).get("cells")
    released = stamped if isinstance(stamped, dict) else {}
    question = ""
    for cell in notebook["cells"]:
        as_released = released.get(str(cell.get("id")))
        if _is_written_answer(cell):
            is_blank = not cell["source"].strip() or fingerprint(cell["source"]) == as_released
            yield heading_in(question) + EXTRA * is_extra(cell), BLANK if is_blank else WRITTEN
        elif cell.get("cell_type") == "markdown" and (as_released or not released):
            question = cell["source"]


def _is_written_answer(cell: Cell) -> bool:
    return all(nbgrader_of(cell).get(flag) for flag in ("grade", "solution"))

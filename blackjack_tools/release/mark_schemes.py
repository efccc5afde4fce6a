"""Finds a master's mark schemes, and takes them out of its cells."""

import re
from collections.abc import Mapping, Sequence

from blackjack_helpers.ipynb import Cell, fingerprint, nbgrader_of
from blackjack_tools.marking.assignment import grade_id_of

SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*", re.MULTILINE)
FOR_THE_MARKER = "mark-scheme"  # a cell's tag


def schemes_in(source: str) -> list[str]:
    return [scheme.strip() for scheme in SCHEME.findall(source)]


def without_schemes(source: str) -> str:
    """Removes each scheme with the blank lines around it, so that adding one leaves the student copy as it was."""
    while found := SCHEME.search(source):
        before, after = source[: found.start()].rstrip(), source[found.end() :]
        source = before + after if before and after.strip() else before or after.lstrip("\n")
    return source


def owner_of_scheme(cells: Sequence[Cell], at: int) -> str:
    """The grade_id that a scheme in this cell is for: its own, or else that of the written answer or task below."""
    if any(nbgrader_of(cells[at]).get(flag) for flag in ("solution", "grade", "task")):
        return grade_id_of(cells[at])
    below = nbgrader_of(cells[at + 1]) if at + 1 < len(cells) else {}
    is_marked_by_hand = below.get("task") or (below.get("solution") and below.get("grade"))
    return grade_id_of(cells[at + 1]) if is_marked_by_hand else ""


def schemes_of(cells: Sequence[Cell]) -> dict[str, list[str]]:
    """The mark schemes, by grade_id."""
    found: dict[str, list[str]] = {}
    for at, cell in enumerate(cells):
        for scheme in schemes_in(cell["source"]):
            found.setdefault(owner_of_scheme(cells, at), []).append(scheme)
    return found


def with_schemes(cells: Sequence[Cell], schemes: Mapping[str, Sequence[str]]) -> list[Cell]:
    """The cells, with these schemes below their answers in place of any others. A task shows its own."""
    found = []
    for cell in (cell for cell in cells if FOR_THE_MARKER not in (cell["metadata"].get("tags") or [])):
        found.append(cell)
        if (own := schemes.get(grade_id_of(cell))) and not nbgrader_of(cell).get("task"):
            source = "\n\n".join(["**Mark scheme** (students do not see this)", *own])
            id, metadata = f"scheme-{fingerprint(grade_id_of(cell))}", {"tags": [FOR_THE_MARKER]}
            found.append({"cell_type": "markdown", "id": id, "metadata": metadata, "source": source})
    return found

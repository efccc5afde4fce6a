"""Carries a student's work over into a newer release of the lesson."""

from collections import defaultdict
from copy import deepcopy

from blackjack_helpers.ipynb import Cell, Notebook, fingerprint, nbgrader_of, stamp_of


def merged(own: Notebook, release: Notebook) -> Notebook:
    """The release's cells, with the student's answers in them and the student's other cells where they were."""
    result = deepcopy(release)
    handed_out = stamp_of(own).get("cells", {})
    unclaimed = list(result["cells"])
    following: dict[str | None, list[Cell]] = defaultdict(list)
    previous = None
    for number, cell in enumerate(own["cells"]):
        new = _counterpart(cell, unclaimed, own["cells"])
        untouched = fingerprint(cell["source"]) == handed_out.get(new["id"] if new else cell.get("id"))
        if new:
            unclaimed.remove(new)
            previous = new["id"]
        if untouched or (new and new["source"] == cell["source"]):
            continue
        is_kept_whole = _fill(new, cell) if new and _is_theirs_to_fill(new, handed_out) else False
        if not is_kept_whole:
            following[previous].append(_as_plain_cell(cell, number, new is not None))
    result["cells"] = following[None] + [each for cell in result["cells"] for each in (cell, *following[cell["id"]])]
    return result


def _counterpart(cell: Cell, unclaimed: list[Cell], own_cells: list[Cell]) -> Cell | None:
    """The cell's match in the new release: by id, or else by nbgrader's name for it or by its text."""
    kept_ids = [other.get("id") for other in own_cells]
    orphans = [new for new in unclaimed if new["id"] not in kept_ids]
    name = nbgrader_of(cell).get("grade_id")
    candidates = [
        *(new for new in unclaimed if new["id"] == cell.get("id")),
        *(new for new in orphans if name and nbgrader_of(new).get("grade_id") == name),
        *(new for new in orphans if new["source"] == cell["source"]),
    ]
    return candidates[0] if candidates else None


def _is_theirs_to_fill(new: Cell, handed_out: dict[str, str]) -> bool:
    """Whether the student's text stays: in an answer, or any open cell that the instructor has not corrected."""
    marks = nbgrader_of(new)
    uncorrected = handed_out.get(new["id"]) == fingerprint(new["source"])
    return bool(marks.get("solution")) or (uncorrected and not marks.get("locked"))


def _fill(new: Cell, own: Cell) -> bool:
    """Returns whether all of the student's cell went in: a code cell cannot hold pasted pictures."""
    new["source"] = own["source"]
    pictures = own.get("attachments")
    if not pictures or not isinstance(pictures, dict):
        return True
    if new["cell_type"] == "code":
        return False
    new["attachments"] = new.get("attachments", {}) | pictures
    return True


def _as_plain_cell(cell: Cell, number: int, id_taken: bool) -> Cell:
    ours = ("nbgrader", "editable", "deletable")
    plain = cell | {"metadata": {key: value for key, value in cell["metadata"].items() if key not in ours}}
    if id_taken or "id" not in cell:
        plain["id"] = "kept-" + fingerprint(f"{number}{cell['source']}")
    return plain

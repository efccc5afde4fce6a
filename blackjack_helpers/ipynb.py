"""Reads and writes notebook files as plain data, and keeps the stamp that says which release a copy came from."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from blackjack_helpers.errors import UserError
from blackjack_helpers.storage import replace_file

Cell = dict[str, Any]
Notebook = dict[str, Any]

STAMP_FORMAT = 1
MAX_BYTES = 50_000_000
NOT_JSON = {
    rb"(?m)^(<{7}|>{7})\s": "it holds git conflict markers (<<<<<<<). Finish the merge, or take one side's file.",
    rb"\A\{": "the file is damaged or cut short.",
    rb"\Aversion \S+git-lfs": "it is a Git LFS pointer, not a notebook.",
    rb"(?i)\A<(!doctype )?html": "it is a web page, not a notebook.",
}


def read_notebook(path: Path) -> Notebook:
    if not path.is_file():
        raise UserError(f"There is no notebook file at {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB. Clear its outputs and save it again.")
    try:
        return parse_notebook(path.read_bytes())
    except UserError as problem:
        raise UserError(f"{path} cannot be read: {problem}") from None


def parse_notebook(data: bytes) -> Notebook:
    """Reads a notebook from bytes. Every cell of the result has a string `source` and a dict `metadata`."""
    if not data.strip():
        raise UserError("the file is empty.")
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError):
        raise UserError(_why_not_json(data)) from None
    if isinstance(notebook, dict) and "worksheets" in notebook and "cells" not in notebook:
        raise UserError("it is in an old format, nbformat 3 or earlier. Open it in Jupyter and save it again.")
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise UserError("it is not a notebook, as it has no cells.")
    notebook["cells"] = [cell for cell in notebook["cells"] if isinstance(cell, dict)]
    for part in (notebook, *notebook["cells"]):
        if not isinstance(part.get("metadata"), dict):
            part["metadata"] = {}
    for cell in notebook["cells"]:
        source = cell.get("source") or ""
        cell["source"] = ("".join(map(str, source)) if isinstance(source, list) else str(source)).replace("\r\n", "\n")
    return notebook


def _why_not_json(data: bytes) -> str:
    letters = data.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \r\n\t")  # The same in UTF-8 and UTF-16.
    return next((cause for sign, cause in NOT_JSON.items() if re.search(sign, letters)), "it is not a notebook.")


def write_notebook(notebook: Notebook, path: Path) -> None:
    text = json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"
    replace_file(path, text.encode("utf-8", errors="backslashreplace"))


def nbgrader_of(cell: Cell) -> dict[str, Any]:
    found = cell["metadata"].get("nbgrader")
    return found if isinstance(found, dict) else {}


def is_extra(cell: Cell) -> bool:
    tags = cell["metadata"].get("tags")
    return isinstance(tags, list) and "extra-credit" in tags


def heading_in(question: str) -> str:
    """What a student knows a written question by: the heading of its text, without the points."""
    heading = re.match(r"#+ +(.+?)( \([\d.]+ points?.*\))? *(\n|$)", question)
    return heading[1].replace("`", "") if heading else "Written question"


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:8]


def stamp_for(notebook: Notebook, lesson: str) -> dict[str, Any]:
    """Makes a release's stamp. Its fingerprints let an update tell the student's changes from the instructor's."""
    cells = {cell["id"]: fingerprint(cell["source"]) for cell in notebook["cells"]}
    return {"format": STAMP_FORMAT, "lesson": lesson, "release": fingerprint(json.dumps(cells)), "cells": cells}


def stamp_of(notebook: Notebook) -> dict[str, Any]:
    """The notebook's stamp. Empty if it has been lost."""
    stamp = notebook["metadata"].get("blackjack")
    return stamp if isinstance(stamp, dict) else {}

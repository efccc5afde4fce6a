"""Packs feedback pages as the zip that Canvas or Moodle hands back to a whole class at once.

The names follow Canvas's `infer_comment_context_from_filename`, and Moodle's mod/assign/feedback/file/importziplib.php.
"""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from blackjack_helpers.storage import replace_file
from blackjack_tools.lms.people import Person


def write_feedback_zip(path: Path, people: Iterable[Person], pages: Path) -> list[str]:
    """Pack pages/STUDENT.html for each student whom the LMS can reach, and return their ids. None means no zip."""
    packed = []
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for person in people:
            page = pages / f"{person.student}.html"
            if not person.feedback_name or not page.is_file():
                continue
            if person.lms == "Moodle":
                archive.writestr(f"{person.feedback_name}feedback.html", page.read_bytes())
            elif person.feedback_name.lower().endswith(".ipynb"):
                # Canvas renames the file to whatever the student uploaded, so it has to open as a notebook.
                archive.writestr(person.feedback_name, _as_notebook(page.read_text(encoding="utf-8")))
            else:
                continue
            packed.append(person.student)
    if packed:
        replace_file(path, buffer.getvalue())
    return packed


def _as_notebook(page: str) -> str:
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": page}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": "# Your feedback is below. Do not run this cell: that would clear it.",
        "outputs": [output],
    }
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})

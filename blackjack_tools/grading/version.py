"""Works out the tests' version. A notebook is run again when that changes, so it covers only what can change a mark."""

import hashlib
import json
import re
from pathlib import Path

from blackjack_helpers.ipynb import nbgrader_of
from blackjack_tools.marking.assignment import Assignment, grade_id_of
from blackjack_tools.packages import package_files

NEVER_RUN_FOR_A_MARK = {"saved_work", "table_client", "questions"}
COMMENT_OR_BLANK = re.compile(rb"\s*(#.*)?")


def tests_version(assignment: Assignment) -> str:
    """Covers the lesson's code and graded cells, the files that it uses, and the Python that marks it."""
    cells = [assignment.hidden.get(grade_id_of(cell), cell) for cell in assignment.release["cells"]]
    lesson = [(cell["source"], nbgrader_of(cell)) for cell in cells if cell["cell_type"] == "code" or grade_id_of(cell)]
    files = assignment.files | assignment.hidden_files
    code = package_files(["marking", "grading/autograde.py"])
    parts = [json.dumps([lesson, list(files)], sort_keys=True).encode("ascii"), *files.values()]
    parts += [_without_comments(source) for path, source in code.items() if _can_change_a_mark(path)]
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:8]


def _can_change_a_mark(path: Path) -> bool:
    return path.suffix == ".py" and NEVER_RUN_FOR_A_MARK.isdisjoint(path.parts)


def _without_comments(source: bytes) -> bytes:
    return b"\n".join(line for line in source.splitlines() if not COMMENT_OR_BLANK.fullmatch(line))

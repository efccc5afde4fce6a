"""Which lessons a course still has. A kit lists them, since unpacking it over an earlier one removes nothing."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

CONTENTS = "contents.json"  # in a kit's notebooks/
FORMAT = 1


def contents_file(lessons: Iterable[str], later: Iterable[str]) -> bytes:
    """A kit's contents.json. `later` are the lessons that are not out yet."""
    return json.dumps({"format": FORMAT, "lessons": list(lessons), "later": list(later)}, indent=1).encode("ascii")


def is_dropped(lesson: str, notebooks: Path) -> bool:
    """Whether the course has dropped the lesson. A clone, a wheel and an early kit have no list, only folders."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        contents = json.loads((notebooks / CONTENTS).read_bytes())
        return lesson not in contents["lessons"] + contents["later"]
    return not any((notebooks / lesson).glob("*.ipynb"))

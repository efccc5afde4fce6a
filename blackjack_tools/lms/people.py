"""Who a student is: an id that is safe as a file name, and a real name."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

MAX_ID_BYTES = 80
RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Person:
    """A student as a download names them. Every field is a string, so it is easy to store between runs."""

    student: str
    name: str = ""
    lms: str = ""  # Canvas, Moodle, Blackboard, Brightspace or empty
    lms_id: str = ""  # Canvas's user id, Moodle's participant number or Blackboard's username
    feedback_name: str = ""  # the name under which the LMS takes a file back for this student


@dataclass(frozen=True, slots=True)
class Name:
    first: str = ""
    last: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads 'Lee, Sam' or 'Sam Lee'."""
        if "," in text:
            last, _, first = text.partition(",")
        else:
            first, _, last = text.rpartition(" ")
        return cls(first.strip(), last.strip())

    def __str__(self) -> str:
        return f"{self.first} {self.last}".strip()


def student_id(label: str) -> str:
    """The label itself where every system takes it as a file name, or else a tidied one with a hash of the label."""
    label = unicodedata.normalize("NFC", label)
    safe = "".join(char if unicodedata.category(char)[0] in "LMN" or char in " _-.,@'()" else "_" for char in label)
    safe = safe.encode("utf-8")[:MAX_ID_BYTES].decode("utf-8", errors="ignore").lstrip(" .-@").rstrip(" .")
    if RESERVED_ON_WINDOWS.match(safe) or not safe:
        safe = f"_{safe}"
    return safe if safe == label else f"{safe}-{_digest(label)}"


def student_ids(labels: Collection[str]) -> dict[str, str]:
    """An id for each label, all different even where file names ignore case."""
    ids = {label: student_id(label) for label in labels}
    uses = Counter(student.casefold() for student in ids.values())
    for label, student in ids.items():
        if uses[student.casefold()] > 1 and label != student.casefold():
            ids[label] = f"{student}-{_digest(label)}"
    return ids


def _digest(label: str) -> str:
    return hashlib.sha256(label.encode("utf-8", errors="replace")).hexdigest()[:8]

"""Recognises each LMS's gradebook export: where its students, its marks and their maximums are."""

import re
from dataclasses import dataclass

from blackjack_helpers.errors import UserError
from blackjack_helpers.instructor.lms.sheets import HEADER_ROWS, Row, Sheet, column_key

ID_HEADERS = re.compile(
    r"(sis_user_|sis_login_|integration_|student_|user_)?id|orgdefinedid|id_number|user_?name|login|e_?mail(_address)?"
)
NAME_HEADERS = re.compile(r"student|(full|first|last|sur|student)?_?name")


@dataclass(frozen=True)
class Column:
    """A column that can take marks. An empty `maximum` is one that the export does not give."""

    at: int
    header: str
    title: str
    maximum: str = ""


@dataclass(frozen=True)
class Entry:
    """A student's row."""

    row: Row
    name: str
    lms_id: str
    ids: tuple[str, ...]

    def __str__(self) -> str:
        known_as = self.lms_id or next(iter(self.ids), "")
        return f"{self.name} ({known_as})" if self.name and known_as else self.name or known_as


@dataclass(frozen=True)
class Export:
    """A gradebook's students and columns. `capped` says that its LMS refuses a mark above the maximum."""

    lms: str
    entries: list[Entry]
    columns: list[Column]
    capped: bool = False


def recognise(sheet: Sheet) -> Export:
    """The export that a sheet holds, below any titles."""
    for reader in (_canvas, _blackboard, _brightspace, _moodle, _plain):
        for at, header in enumerate(sheet.rows[:HEADER_ROWS]):
            if export := reader(header, [row for row in sheet.rows[at + 1 :] if row.cells != header.cells]):
                return export
    raise UserError(
        f"{sheet.path} has no header row that names students. Export the gradebook from Canvas, Blackboard or "
        "Brightspace, or download Moodle's grading worksheet. Any other CSV needs a student, username or email column."
    )


def _canvas(header: Row, rows: list[Row]) -> Export | None:
    keys = [column_key(cell) for cell in header.cells]
    if "id" not in keys or not {"section", "sis_login_id"} & set(keys):
        return None
    key = keys.index("id")
    # The rows above the students have no id. Of those, only Points Possible has a label, and it may be translated.
    points = next((row for row in rows[:3] if not row[key] and any(row[at] for at in range(key))), None)
    points = next((row for row in rows if "points_possible" in map(column_key, row.cells)), points)
    columns = [
        Column(at, cell, found[1], points[at] if points else "")
        for at, cell in enumerate(header.cells)
        if (found := re.fullmatch(r"(.*?)\s*\(\d+\)", cell, re.DOTALL))
    ]
    return Export("Canvas", _entries(header, [row for row in rows if row[key]], key), columns)


def _blackboard(header: Row, rows: list[Row]) -> Export | None:
    columns = [
        Column(at, cell, found[1], maximum[0] if (maximum := re.search(r"\d[\d.,]*", found[2])) else "")
        for at, cell in enumerate(header.cells)
        if (found := re.fullmatch(r"(.*?)\s*\[([^\[\]]*)\]\s*\|\d+", cell))
    ]
    if not columns:
        return None
    keys = [column_key(cell) for cell in header.cells]
    # Translated exports keep the order: last name, first name, username.
    key, names = (keys.index("username"), None) if "username" in keys else (2, [0, 1])
    marked = [column for column in columns if "up to" not in column.header]  # totals are calculated
    return Export("Blackboard", _entries(header, rows, key, names), marked)


def _brightspace(header: Row, rows: list[Row]) -> Export | None:
    columns = [
        Column(at, cell, found[1], found[2] or "")
        for at, cell in enumerate(header.cells)
        if (found := re.match(r"(.*?) Points Grade(?:.*MaxPoints: *([\d.,]+))?", cell, re.IGNORECASE))
    ]
    return Export("Brightspace", _entries(header, rows), columns, capped=True) if columns else None


def _moodle(header: Row, rows: list[Row]) -> Export | None:
    """In any language, 'Last modified (grade)' names the grade's column, and the maximum comes next."""
    keys = [cell.casefold() for cell in header.cells]
    bracketed = {found[1] for key in keys if (found := re.search(r"[(（](.+)[)）]$", key))}
    grades = [at for at, key in enumerate(keys) if key in bracketed or key in ("grade", "bewertung")]
    key = _place(keys, "identifier", next(at for at, cell in enumerate(keys) if cell))
    numbered = [(row, found) for row in rows if (found := re.fullmatch(r"(\D+)(\d+)", row[key]))]
    is_worksheet = bracketed or "maximum grade" in keys or "bestwertung" in keys
    if not is_worksheet or len({found[1].casefold() for _, found in numbered}) != 1 or 2 * len(numbered) < len(rows):
        return None
    first = numbered[0][0]
    columns = [
        Column(at, header[at], header[at], first[_place(keys, "maximum grade", at + 1)])
        for at in grades or range(key + 1, len(keys))
    ]
    emails = [at for at, cell in enumerate(first.cells) if "@" in cell][:1]
    ids = [key, *emails, *_matching(header, ID_HEADERS)]
    entries = [
        Entry(row, row[_place(keys, "full name", key + 1)], found[2], _filled(row, ids)) for row, found in numbered
    ]
    return Export("Moodle", entries, columns, capped=True)


def _plain(header: Row, rows: list[Row]) -> Export | None:
    naming = _matching(header, ID_HEADERS) + _matching(header, NAME_HEADERS)
    columns = [Column(at, cell, cell) for at, cell in enumerate(header.cells) if cell and at not in naming]
    return Export("", _entries(header, rows), columns) if naming else None


def _entries(header: Row, rows: list[Row], key: int | None = None, names: list[int] | None = None) -> list[Entry]:
    names, ids = names or _matching(header, NAME_HEADERS), _matching(header, ID_HEADERS)
    entries = [
        Entry(row, " ".join(_filled(row, names)), "" if key is None else row[key], _filled(row, ids)) for row in rows
    ]
    return [entry for entry in entries if str(entry)]


def _place(keys: list[str], english: str, usual: int) -> int:
    return keys.index(english) if english in keys else usual


def _filled(row: Row, columns: list[int]) -> tuple[str, ...]:
    return tuple(row[at] for at in columns if row[at])


def _matching(header: Row, pattern: re.Pattern[str]) -> list[int]:
    return [at for at, cell in enumerate(header.cells) if pattern.fullmatch(column_key(cell))]

"""Recognises each LMS's gradebook export: where its students, its marks and their maximums are."""

import re
from dataclasses import dataclass, replace

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.lookup import plain_id
from blackjack_tools.lms.people import Name
from blackjack_tools.lms.sheets import HEADER_ROWS, Row, Sheet, column_key
from blackjack_tools.lms.worksheet import Status

ID_HEADERS = re.compile(
    r"(sis_user_|sis_login_|integration_|student_|user_)?id|orgdefinedid|id_number|user_?name|login|e_?mail(_address)?"
)
FIRST_NAME = re.compile(r"(first|given)_?name")
LAST_NAME = re.compile(r"(last|sur|family)_?name")
WHOLE_NAME = re.compile(r"student|(full|student)?_?name")
POINTS = r"\d(?:[\d.,'\s]*\d)?"
# In the order that its import demands
CANVAS_IDENTITY = (
    *("student", "lastname", "last_name", "firstname", "first_name", "id"),
    *("sis_user_id", "sis_login_id", "integration_id", "root_account", "section"),
)
# Lab 1 (71)
CANVAS_COLUMN = re.compile(r"(?P<title>.*?)\s*\(\d+\)", re.DOTALL)
# Lab 1 [Total Pts: 20 Score] |71
BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?)\s*\[(?P<points>[^\[\]]*)\]\s*\|\d+")
# Lab 1 Points Grade <Numeric MaxPoints:20>
BRIGHTSPACE_COLUMN = re.compile(rf"(?P<title>.*?) Points Grade(?:.*MaxPoints: *(?P<maximum>{POINTS}))?", re.IGNORECASE)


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
    real_name: Name = Name()
    other_names: tuple[str, ...] = ()
    status: Status = Status("")  # in Moodle's worksheet

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.other_names

    @property
    def email(self) -> str:
        return next((text for text in self.ids if "@" in text), "")

    def __str__(self) -> str:
        known_as = plain_id(self.lms_id or next(iter(self.ids), ""))
        return f"{self.name} ({known_as})" if self.name and known_as else self.name or known_as


@dataclass(frozen=True)
class Export:
    """A gradebook's students and columns."""

    lms: str
    entries: list[Entry]
    columns: list[Column]
    header: Row
    needed: list[int]
    """The columns that an import needs beside the marks."""
    capped: bool = False
    """Whether the LMS refuses a mark above the maximum."""


def recognise(sheet: Sheet) -> Export:
    """The export that a sheet holds, below any titles."""
    rows = sheet.rows
    for reader in (_canvas, _blackboard, _brightspace, _moodle, _plain):
        for at, header in enumerate(rows[:HEADER_ROWS]):
            below = [row for row in rows[at + 1 :] if row.cells != header.cells]
            if export := reader(header, below):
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
    points = _points_possible(rows, key)
    columns = []
    for at, cell in enumerate(header.cells):
        if found := CANVAS_COLUMN.fullmatch(cell):
            columns.append(Column(at, cell, found["title"], points[at] if points else ""))
    students = [row for row in rows if row[key]]
    needed = [keys.index(name) for name in CANVAS_IDENTITY if name in keys]
    # A custom column may be called anything, such as Email.
    identity = replace(header, cells=[cell if at in needed else "" for at, cell in enumerate(header.cells)])
    return Export("Canvas", _entries(identity, students, key), columns, header, needed)


def _points_possible(rows: list[Row], id_column: int) -> Row | None:
    for row in rows:
        if "points_possible" in map(column_key, row.cells):
            return row
    # It may be translated. The rows above the students have no id, and of those it alone has a label.
    for row in rows[:3]:
        if not row[id_column] and any(row.cells[:id_column]):
            return row
    return None


def _blackboard(header: Row, rows: list[Row]) -> Export | None:
    columns = []
    for at, cell in enumerate(header.cells):
        if found := BLACKBOARD_COLUMN.fullmatch(cell):
            maximum = re.search(POINTS, found["points"])
            columns.append(Column(at, cell, found["title"], maximum[0] if maximum else ""))
    if not columns:
        return None
    keys = [column_key(cell) for cell in header.cells]
    if "username" in keys:
        entries, needed = _entries(header, rows, keys.index("username")), _naming(header)
    else:  # Translated exports keep the order: last name, first name, username.
        entries, needed = _entries(header, rows, key=2, last_and_first=[0, 1]), [0, 1, 2]
    marked = [column for column in columns if "up to" not in column.header]  # totals are calculated
    return Export("Blackboard", entries, marked, header, needed)


def _brightspace(header: Row, rows: list[Row]) -> Export | None:
    columns = []
    for at, cell in enumerate(header.cells):
        if found := BRIGHTSPACE_COLUMN.match(cell):
            columns.append(Column(at, cell, found["title"], found["maximum"] or ""))
    needed = _naming(header) + _matching(header, re.compile("end_of_line_indicator"))
    return Export("Brightspace", _entries(header, rows), columns, header, needed, capped=True) if columns else None


def _moodle(header: Row, rows: list[Row]) -> Export | None:
    """Reads Moodle's worksheet. 'Last modified (grade)' names the grade's column, and the maximum comes next."""
    keys = [cell.casefold() for cell in header.cells]
    bracketed = {at: found[1] for at, key in enumerate(keys) if (found := re.search(r"[(（](.+)[)）]$", key))}
    if not (bracketed or "maximum grade" in keys or "bestwertung" in keys):
        return None
    first_filled = next(at for at, key in enumerate(keys) if key)
    identifier = _place(keys, "identifier", first_filled)
    participants = _participants(rows, identifier)
    if not participants:
        return None
    first, _ = participants[0]

    grades = [at for at, key in enumerate(keys) if key in bracketed.values() or key in ("grade", "bewertung")]
    columns = []
    for at in grades or range(identifier + 1, len(keys)):
        maximum = first[_place(keys, "maximum grade", at + 1)]
        columns.append(Column(at, header[at], header[at], maximum))

    grade = grades[0] if grades else 0
    modified = [at for at, word in bracketed.items() if word == keys[grade]] or list(bracketed)
    status = _place(keys, "status", grade - 1)
    # Blind marking leaves the name out.
    names = [at for at in [_place(keys, "full name", identifier + 1)] if at not in (status, grade)]
    can_be_changed = _place(keys, "grade can be changed", grade + 2)
    submitted = _place(keys, "last modified (submission)", min(bracketed.keys() - modified, default=len(keys)))
    emails = [at for at, cell in enumerate(first.cells) if re.fullmatch(r"\S+@\S+", cell) and not 0 < grade < at]
    ids = [identifier, *emails[:1], *_matching(header, ID_HEADERS)]
    entries = []
    for row, number in participants:
        name = " ".join(_filled(row, names))
        said = Status(row[status] if status not in (-1, identifier) else "", row[submitted], row[can_be_changed])
        entries.append(Entry(row, name, number, _filled(row, ids), Name.parse(name), status=said))
    return Export("Moodle", entries, columns, header, [*ids, *names, *modified], capped=True)


def _participants(rows: list[Row], column: int) -> list[tuple[Row, str]]:
    """Each row with its number, if at least half of the rows hold one same word and a number: 'Participant 12'."""
    numbered, words = [], set()
    for row in rows:
        if found := re.fullmatch(r"(?P<word>\D+)(?P<number>\d+)", row[column]):
            numbered.append((row, found["number"]))
            words.add(found["word"].casefold())
    return numbered if len(words) == 1 and len(numbered) >= len(rows) / 2 else []


def _plain(header: Row, rows: list[Row]) -> Export | None:
    naming = _naming(header)
    columns = [Column(at, cell, cell) for at, cell in enumerate(header.cells) if cell and at not in naming]
    return Export("", _entries(header, rows), columns, header, naming) if naming else None


def _entries(
    header: Row, rows: list[Row], key: int | None = None, last_and_first: list[int] | None = None
) -> list[Entry]:
    last = last_and_first[:1] if last_and_first else _matching(header, LAST_NAME)[:1]
    first = last_and_first[1:] if last_and_first else _matching(header, FIRST_NAME)[:1]
    # Beside a column of names, one called 'student' holds ids.
    whole = sorted(_matching(header, WHOLE_NAME), key=lambda at: column_key(header[at]) == "student")
    ids = _matching(header, ID_HEADERS)
    entries = []
    for row in rows:
        in_parts = Name(" ".join(_filled(row, first)), " ".join(_filled(row, last)))
        names = [*filter(None, [" ".join(_filled(row, sorted(first + last)))]), *_filled(row, whole)] or [""]
        real_name = in_parts if str(in_parts) else Name.parse(names[0])
        lms_id = "" if key is None else row[key]
        entries.append(Entry(row, names[0], lms_id, _filled(row, ids), real_name, tuple(names[1:])))
    return [entry for entry in entries if str(entry)]


def _naming(header: Row) -> list[int]:
    return sorted(at for kind in (ID_HEADERS, FIRST_NAME, LAST_NAME, WHOLE_NAME) for at in _matching(header, kind))


def _place(keys: list[str], english: str, usual: int) -> int:
    return keys.index(english) if english in keys else usual


def _filled(row: Row, columns: list[int]) -> tuple[str, ...]:
    return tuple(row[at] for at in columns if row[at])


def _matching(header: Row, pattern: re.Pattern[str]) -> list[int]:
    return [at for at, cell in enumerate(header.cells) if pattern.fullmatch(column_key(cell))]

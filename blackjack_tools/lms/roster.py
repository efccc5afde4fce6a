"""Finds a lesson's column in the gradebook that the teacher exported, and writes the marks for the LMS to import."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.storage import replace_file
from blackjack_tools.lab.quoting import quoted
from blackjack_tools.lms.exports import Column, Entry, Export, recognise
from blackjack_tools.lms.lookup import id_key, name_words, plain_id
from blackjack_tools.lms.register import Matching
from blackjack_tools.lms.sheets import Sheet, as_text, parse_number, read_sheet

THOUSANDS = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,'\s])\d{3}(?:(?P=mark)\d{3})*")


@dataclass(frozen=True)
class Upload:
    """What went into upload.csv, by student id."""

    filled: dict[str, float]
    without_mark: list[str]
    capped: list[str]
    replaced: list[str]  # the export held a different mark
    excused: list[str]
    locked: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Roster:
    """An exported gradebook, with the lesson's column found."""

    sheet: Sheet
    export: Export
    column: Column
    maximum: float

    def is_excused(self, entry: Entry) -> bool:
        return entry.row[self.column.at].casefold() in ("ex", "excused", "exempt")

    def write_upload(self, path: Path, matching: Matching, shares: Mapping[str, float | None]) -> Upload:
        """Write each student's total / max, scaled to the LMS. None leaves the LMS's mark as it is."""
        if path.exists() and self.sheet.path.exists() and path.samefile(self.sheet.path):
            raise UserError(f"{path} is the roster itself. Move the roster out of the output folder.")
        upload = Upload({}, [], [], [], [])
        for student, entry in matching.rows.items():
            share, before = shares.get(student), entry.row[self.column.at]
            if share is None:
                upload.without_mark.append(student)
            elif self.is_excused(entry):
                upload.excused.append(student)
            elif entry.status.is_locked:
                upload.locked.append(student)
            else:
                if share > 1 and self.export.capped:
                    upload.capped.append(student)
                    share = 1
                upload.filled[student] = mark = round(share * self.maximum, 2)
                if parse_number(before) not in (None, mark):
                    upload.replaced.append(student)
        point = _decimal_mark(self.sheet, self.export, self.column)
        cells = {}
        for student, mark in upload.filled.items():
            cells[matching.rows[student].row.number] = f"{mark:.2f}".replace(".", point)
        # A plain CSV may be the teacher's own book, so all of it is kept.
        replace_file(path, self._only(cells) if self.export.lms else self.sheet.with_column(self.column.at, cells))
        return upload

    def _only(self, marks: Mapping[int, str]) -> bytes:
        """The sheet with only this column of marks. Importing any other would undo what was entered since."""
        export, marks_at = self.export, self.column.at
        columns = [*export.needed, marks_at] if export.lms == "Canvas" else sorted({*export.needed, marks_at})
        lines = [[export.header[at] for at in columns]]
        for entry in (entry for entry in export.entries if entry.row.number in marks):
            lines.append([marks[entry.row.number] if at == marks_at else _cell_of(entry, at) for at in columns])
        return self.sheet.alike(lines, quote_all=export.lms == "Blackboard")


def _cell_of(entry: Entry, column: int) -> str:
    """The cell as text, so that a spreadsheet runs no formula. What the LMS finds the student by must stay as it is."""
    cell, keys = entry.row[column], [entry.lms_id] if entry.lms_id else entry.ids
    is_kept = not keys or cell in keys or cell == "-"  # Moodle's word for no date
    return plain_id(cell) if is_kept else str(as_text(plain_id(cell)))


def _decimal_mark(sheet: Sheet, export: Export, chosen: Column) -> str:
    marks = (entry.row[column.at] for entry in export.entries for column in export.columns)
    for cells in ([chosen.maximum], marks):
        for cell in cells:
            if found := re.fullmatch(r"[\d., ]*\d([.,])(?:\d\d?|\d{4,})", cell):
                return found[1]
    return "," if sheet.separator == ";" else "."


def _maximum(sheet: Sheet, export: Export, column: Column) -> float | None:
    """The column's maximum. In 1,000 and 1.000, the file's other numbers show whether the mark is decimal."""
    grouped = THOUSANDS.fullmatch(column.maximum)
    if not grouped or export.lms == "Moodle":  # It never groups digits, and may show three decimals.
        return parse_number(column.maximum)
    if grouped["mark"] != _decimal_mark(sheet, export, column):
        return float(column.maximum.replace(grouped["mark"], ""))
    if column.maximum.endswith("0"):
        raise UserError(
            f"{sheet.path}: the maximum {column.maximum!r} of {column.title!r} could have decimals or thousands. "
            "Give it with --out-of POINTS."
        )
    return parse_number(column.maximum)


def read_roster(path: Path, titles: Sequence[str], column: str | None = None, out_of: float | None = None) -> Roster:
    """Read an export and find the column of the lesson that has these names. Needs no marks, so call it first."""
    sheet = read_sheet(path)
    export = recognise(sheet)
    if not export.entries:
        raise UserError(f"{path} lists no students.")
    if not export.columns:
        raise UserError(f"{path} has no column for marks. Create the assignment in the LMS, then export again.")
    chosen = _choose_column(path, export, titles, column)
    maximum = _maximum(sheet, export, chosen) if out_of is None else out_of
    if maximum is None or not 0 < maximum < float("inf"):
        raise UserError(f"{path} gives no maximum above 0 for {chosen.header!r}. Give one with --out-of POINTS.")
    return Roster(sheet, export, chosen, maximum)


def _choose_column(path: Path, export: Export, titles: Sequence[str], wanted: str | None) -> Column:
    columns = export.columns
    if wanted:
        found = [column for column in columns if id_key(wanted) == id_key(column.header)]
        found = found or [column for column in columns if _words(wanted) == _words(column.title)]
        found = found or [column for column in columns if column.header.endswith((f"({wanted})", f"|{wanted}"))]
    else:
        names = [_words(title) for title in titles if title]
        found = [column for column in columns if _words(column.title) in names]
        found = found or [column for column in columns if any(name in _words(column.title) for name in names)]
        found = found or (columns if len(columns) == 1 else [])
    if len(found) == 1:
        return found[0]
    problem = f"{len(found)} columns" if found else "no column"
    options = "".join(f"\n  --column {_in_quotes(column.header)}" for column in found or columns)
    raise UserError(f"{path} has {problem} named like {wanted or next(iter(titles), '')!r}. Choose one:{options}")


def _in_quotes(title: str) -> str:
    """For a shell. One word gets quotes too, as the advice may be for course.toml."""
    return f'"{title}"' if quoted(title) == title else quoted(title)


def _words(title: str) -> str:
    """A title's words: the same for 'Lab 1' and 'lab_01', and never part of 'Lab 10'."""
    words = re.findall(r"\d+|[^\d ]+", " ".join(name_words(title)))
    return f" {' '.join(word.lstrip('0') or '0' for word in words)} "

"""Reads CSV files as people really save them, and writes ones that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.storage import replace_file
from blackjack_tools.text import Decoded, decode, say_how_it_was_read

MAX_SHEET_MB = 50
HEADER_ROWS = 30  # how far down a header may be, below titles and empty rows
SEPARATORS = ",;\t|"
QUOTED_CELL = re.compile(rf'(?<![^{SEPARATORS}\r\n]) *"((?:[^"]++|"")*+)"')
WORKBOOK_ZIP_OR_PDF = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")
FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")


@dataclass(frozen=True, slots=True)
class Row:
    """A row's number as a spreadsheet shows it, its cells trimmed, and its text as the file has it."""

    number: int
    cells: list[str]
    text: str
    is_unclosed: bool  # A quotation mark opens its last cell and never closes it.

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def line_end(self) -> str:
        return self.text.removeprefix(self.text.rstrip("\r\n"))


@dataclass(frozen=True)
class Sheet:
    """A CSV file, and all that it takes to write it again as it was saved."""

    path: Path
    saved: Decoded
    separator: str
    all_rows: list[Row]

    @property
    def rows(self) -> list[Row]:
        """The rows that are not empty."""
        return [row for row in self.all_rows if any(row.cells)]

    def with_column(self, column: int, values: Mapping[int, str], quote_all: bool = False) -> bytes:
        """The same file, with values put in one column, by row number. Only those rows are written anew."""
        text = io.StringIO()
        for row in self.all_rows:
            if row.number in values:
                text.write(self._with_cell(row, column, values[row.number], quote_all))
            else:
                text.write(row.text)
        return text.getvalue().encode(self.saved.encoding)

    def alike(self, rows: Iterable[Sequence[str]], quote_all: bool) -> bytes:
        """Other rows, with this file's encoding, separator and line end."""
        line_end = self.rows[0].line_end
        return "".join(self._line(cells, quote_all) + line_end for cells in rows).encode(self.saved.encoding)

    def _with_cell(self, row: Row, column: int, value: str, quote_all: bool) -> str:
        # Spaces before a cell are part of its value, unless they have to be skipped to reach a quotation mark.
        [cells] = csv.reader([row.text], delimiter=self.separator, skipinitialspace=' "' in row.text)
        while len(cells) <= column:
            cells.append("")
        cells[column] = value
        return self._line(cells, quote_all) + row.line_end

    def _line(self, cells: Sequence[str], quote_all: bool) -> str:
        line = io.StringIO()
        writer = csv.writer(line, delimiter=self.separator, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
        writer.writerow(cells)
        # Taken off afterwards: a writer with another line end does not quote every cell that holds CR or LF.
        return line.getvalue().removesuffix("\r\n")


def read_sheet(path: Path, columns: Collection[str] = ()) -> Sheet:
    """Read a CSV file, whatever its encoding, separator and line ends. `columns` are keys that its header has."""
    saved = _read_text(path)
    say_how_it_was_read(path, saved)
    lines = io.StringIO(saved.text, newline="").readlines()
    csv.field_size_limit(MAX_SHEET_MB * 2**20)  # A written answer can be longer than the usual 128 KB.
    separator = _separator_of(saved.text, columns)
    sheet = Sheet(path, saved, separator, list(_rows(lines, separator)))
    if not sheet.rows:
        raise UserError(f"{path} is empty.")
    last = sheet.all_rows[-1]
    if last.is_unclosed:
        raise UserError(f"{path}, row {last.number}: a quotation mark opens a cell and never closes it.")
    return sheet


def read_records(path: Path, required: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    """Each row below the header that has the required columns, as its number and its cells by `column_key`."""
    columns = set(map(column_key, required))
    rows = read_sheet(path, columns).rows
    for at, header in enumerate(rows[:HEADER_ROWS]):
        keys = [column_key(cell) for cell in header.cells]
        if columns <= set(keys):
            if twice := [key for key in keys if key and keys.count(key) > 1]:
                raise UserError(f"{path} has two columns named {twice[0]!r}. Remove or rename one.")
            return [(row.number, _record(path, keys, row)) for row in rows[at + 1 :] if row.cells != header.cells]
    raise UserError(f"{path} needs a header row with the columns: {', '.join(required)}.")


def column_key(header: str) -> str:
    """A header without its case and spacing: 'Grade ID' is 'grade_id'."""
    return re.sub(r"[\s_-]+", "_", header.strip().casefold())


def parse_number(text: str) -> float | None:
    """A number with a decimal point or comma, or None. Thousands are read only where decimals follow them."""
    text = text.strip()
    if grouped := re.fullmatch(r"(\d{1,3}([.,\s'])\d{3})(?!\2)([.,]\d+)", text):
        text = grouped[1].replace(grouped[2], "") + grouped[3]
    return float(text.replace(",", ".")) if re.fullmatch(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)", text) else None


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Mapping[str, object]], bom: bool = False) -> None:
    """Write UTF-8 CSV in which no text can become a formula. Excel needs `bom` to show accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(as_text, header))
    writer.writerows([as_text(row.get(column)) for column in header] for row in rows)
    readable = text.getvalue().replace("\0", "\ufffd")  # A file that holds a zero byte is taken for binary.
    replace_file(path, readable.encode("utf-8-sig" if bom else "utf-8", errors="replace"))


def as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def _record(path: Path, keys: list[str], row: Row) -> dict[str, str]:
    if any(row.cells[len(keys) :]):
        raise UserError(f"{path}, row {row.number}: more cells than the header has. Quote a cell that holds a comma.")
    return {key: _as_typed(row[column]) for column, key in enumerate(keys)}


def _as_typed(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _read_text(path: Path) -> Decoded:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SHEET_MB * 2**20 + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_SHEET_MB * 2**20:
        raise UserError(f"{path} is larger than {MAX_SHEET_MB} MB, the limit for a CSV file.")
    if data.startswith(WORKBOOK_ZIP_OR_PDF):
        raise UserError(f"{path} is a workbook, zip or PDF, not a CSV file. Export or save it as CSV.")
    try:
        return decode(data)
    except UserError as problem:
        raise UserError(f"{path} cannot be read: {problem} Save it again as CSV in UTF-8.") from None


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    # Only a cell that is never closed reads on into the extra line. `strict` would find it too, but would also
    # refuse a space after a closing quotation mark.
    reader = csv.reader(chain(lines, [""]), delimiter=separator, skipinitialspace=True)
    start = 0
    for number, cells in enumerate(reader, start=1):
        if start < len(lines):
            text = "".join(lines[start : reader.line_num])
            yield Row(number, [cell.strip() for cell in cells], text, is_unclosed=reader.line_num > len(lines))
        start = reader.line_num


def _separator_of(text: str, columns: Collection[str]) -> str:
    """The separator that splits a row into these columns, or else the most rows, or into the most cells."""
    # csv.Sniffer is misled by titles, decimal commas and names like "Lee, Sam".
    lines = (line for line in io.StringIO(QUOTED_CELL.sub(_one_word, text), newline="") if line.strip())
    first_lines = list(islice(lines, 2 * HEADER_ROWS))

    def fit(separator: str) -> tuple[bool, int, int]:
        rows = [line.split(separator) for line in first_lines]
        has_header = any(set(columns) <= set(map(column_key, row)) for row in rows)
        return has_header, sum(len(row) > 1 for row in rows), sum(map(len, rows))

    return max(SEPARATORS, key=fit)


def _one_word(quoted: re.Match[str]) -> str:
    """What a cell holds, such as a table, says nothing of how the file is laid out."""
    return re.sub(r"\W", "_", quoted[1].strip())

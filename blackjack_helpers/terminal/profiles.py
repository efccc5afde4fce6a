"""Named records in SQLite. Each result is added under the file's write lock, so games can run side by side."""

import operator
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from blackjack_helpers.data_folder import data_folder
from blackjack_helpers.errors import UserError
from blackjack_helpers.game.record import Record

APPLICATION_ID = int.from_bytes(b"BJCP")
FORMAT_VERSION = 1
LONGEST_NAME = 200
SECONDS_TO_WAIT = 15

CREATE = """
    CREATE TABLE profiles (
        name TEXT PRIMARY KEY, wins INTEGER, losses INTEGER, pushes INTEGER, blackjacks INTEGER
    )"""
SELECT = "SELECT name, wins, losses, pushes, blackjacks FROM profiles"


def store_path() -> Path:
    return data_folder() / "profiles.sqlite3"


def clean_name(typed: str) -> str:
    """The name with single spaces, and with its accents stored one way however they were typed."""
    with suppress(UnicodeError):  # An ASCII locale hands over UTF-8 as undecoded bytes.
        typed = typed.encode("utf-8", "surrogateescape").decode("utf-8")
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not 1 <= len(name) <= LONGEST_NAME:
        raise UserError(f"A name has 1 to {LONGEST_NAME} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise UserError("That name holds a control character, or is not in this terminal's encoding.")
    return name


def load_records(path: Path) -> dict[str, Record]:
    if not path.exists():
        return {}
    with _transaction(path, "BEGIN") as store:
        return {} if _is_new(store) else _records(store)


def add_to_record(path: Path, name: str, result: Record) -> Record:
    """Save a result, and return the profile's whole record. An unknown name starts a profile."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _transaction(path, "BEGIN IMMEDIATE") as store:
        if _is_new(store):
            store.execute(CREATE)
            store.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            store.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        record = Record(*map(operator.add, _records(store).get(name, Record()), result))
        store.execute("INSERT OR REPLACE INTO profiles VALUES (?, ?, ?, ?, ?)", (name, *record))
    return record


@contextmanager
def _transaction(path: Path, begin: str) -> Iterator[sqlite3.Connection]:
    try:
        if path.is_file() and path.stat().st_size == 1:  # SQLite takes a one-byte file for empty, and writes over it.
            raise sqlite3.DatabaseError("file is not a database")
        with closing(sqlite3.connect(path, timeout=SECONDS_TO_WAIT, isolation_level=None)) as store:
            store.execute(begin)
            yield store
            store.execute("COMMIT")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as problem:
        raise UserError(
            f"The profiles in {path} cannot be used: {problem}. The file is unchanged. {_advice(problem)}"
        ) from problem


def _advice(problem: Exception) -> str:
    code = getattr(problem, "sqlite_errorcode", 0) & 0xFF
    if isinstance(problem, sqlite3.NotSupportedError):
        return "Update the course to use it."
    if code == sqlite3.SQLITE_BUSY:
        return "Close the program that has it open, and try again."
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return "Check that you can write there, or set BLACKJACK_HOME to another folder."
    return "It looks damaged: restore a copy, or move it away to start afresh."


def _is_new(store: sqlite3.Connection) -> bool:
    """Whether the file is still empty. Anything else but a sound store of this format raises."""
    (application,) = store.execute("PRAGMA application_id").fetchone()
    (version,) = store.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise sqlite3.NotSupportedError(
            f"they are in a newer format ({version}) than this program's ({FORMAT_VERSION})"
        )
    if (application, version) == (0, 0) and not store.execute("SELECT 1 FROM sqlite_master").fetchall():
        return True
    if (application, version) != (APPLICATION_ID, FORMAT_VERSION):
        raise sqlite3.DatabaseError("this is some other database")
    if store.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
        raise sqlite3.DatabaseError("the file fails SQLite's own check")
    return False


def _records(store: sqlite3.Connection) -> dict[str, Record]:
    records = {name: Record(*counts) for name, *counts in store.execute(SELECT).fetchall()}
    for name, record in records.items():
        if not isinstance(name, str) or not all(isinstance(count, int) and count >= 0 for count in record):
            raise sqlite3.DatabaseError(f"the row for {name!r} makes no sense")
    return records

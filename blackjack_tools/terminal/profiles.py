"""Named records in SQLite. Each result is added under the file's write lock, so games can run side by side."""

import operator
import sqlite3
import unicodedata
from contextlib import suppress
from pathlib import Path

from blackjack_helpers.data_folder import data_folder
from blackjack_helpers.errors import UserError
from blackjack_helpers.game.record import Record
from blackjack_tools.database import Database

LONGEST_NAME = 200
SECONDS_TO_WAIT = 15

PROFILES = Database(
    holds="profiles",
    application_id=int.from_bytes(b"BJCP"),
    tables=["profiles (name TEXT PRIMARY KEY, wins INTEGER, losses INTEGER, pushes INTEGER, blackjacks INTEGER)"],
    way_out="To use another folder, set BLACKJACK_HOME.",
)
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
    with PROFILES.opened(path, SECONDS_TO_WAIT) as store:
        store.execute("BEGIN")
        return {} if PROFILES.is_new(store) else _records(store)


def add_to_record(path: Path, name: str, result: Record) -> Record:
    """Save a result, and return the profile's whole record. An unknown name starts a profile."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with PROFILES.opened(path, SECONDS_TO_WAIT) as store:
        store.execute("BEGIN IMMEDIATE")
        if PROFILES.is_new(store):
            PROFILES.create(store)
        record = Record(*map(operator.add, _records(store).get(name, Record()), result))
        store.execute("INSERT OR REPLACE INTO profiles VALUES (?, ?, ?, ?, ?)", (name, *record))
        store.execute("COMMIT")
    return record


def _records(store: sqlite3.Connection) -> dict[str, Record]:
    records = {name: Record(*counts) for name, *counts in store.execute(SELECT).fetchall()}
    for name, record in records.items():
        if not isinstance(name, str) or not all(isinstance(count, int) and count >= 0 for count in record):
            raise sqlite3.DatabaseError(f"the row for {name!r} makes no sense")
    return records

"""Opens our SQLite files. One that is foreign, newer or damaged is refused, and left as it is."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from blackjack_helpers.errors import UserError

CANNOT_WRITE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class ForeignFile(sqlite3.DatabaseError):
    """Some other program wrote it."""


class NewerFile(sqlite3.DatabaseError):
    """A later version of the course wrote it."""


@dataclass(frozen=True)
class Database:
    """One kind of SQLite file."""

    holds: str
    application_id: int
    tables: Sequence[str]
    """As they were in version 1."""
    way_out: str
    """Tells the user how to go on with another file."""
    upgrades: Sequence[Sequence[str]] = ()
    """The statements that lead to version 2, then those to version 3, and so on."""

    @property
    def version(self) -> int:
        return 1 + len(self.upgrades)

    @contextmanager
    def opened(self, path: Path, seconds_to_wait: float) -> Iterator[sqlite3.Connection]:
        """A connection that begins no transaction by itself. Meanwhile, SQLite's errors become the user's."""
        try:
            if path.is_file() and path.stat().st_size == 1:  # SQLite takes this for empty, and writes over it.
                raise sqlite3.DatabaseError("file is not a database")
            with closing(sqlite3.connect(path, timeout=seconds_to_wait, isolation_level=None)) as store:
                yield store
        except (sqlite3.DatabaseError, UnicodeDecodeError) as problem:
            cause, advice = _explain(problem)
            raise UserError(
                f"The {self.holds} in {path} cannot be used: {cause}. The file is unchanged. {advice} {self.way_out}"
            ) from problem

    def is_new(self, store: sqlite3.Connection) -> bool:
        """Whether the file is still empty. Anything else but a sound file of this kind, and no newer, raises."""
        (application,) = store.execute("PRAGMA application_id").fetchone()
        (version,) = store.execute("PRAGMA user_version").fetchone()
        if (application, version) == (0, 0) and not store.execute("SELECT 1 FROM sqlite_master").fetchall():
            return True
        if application != self.application_id or version < 1:
            raise ForeignFile("this is some other database")
        if version > self.version:
            raise NewerFile(f"they are in a newer format ({version}) than this program's ({self.version})")
        if store.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise sqlite3.DatabaseError("the file fails SQLite's own check")
        return False

    def create(self, store: sqlite3.Connection) -> None:
        for table in self.tables:
            store.execute(f"CREATE TABLE {table}")
        store.execute(f"PRAGMA application_id = {self.application_id}")
        store.execute("PRAGMA user_version = 1")

    def upgrade(self, store: sqlite3.Connection) -> None:
        """Brings the file to today's version. Call it within a transaction, so that a failure changes nothing."""
        (found,) = store.execute("PRAGMA user_version").fetchone()
        for version, statements in enumerate(self.upgrades[found - 1 :], start=found + 1):
            for statement in [*statements, f"PRAGMA user_version = {version}"]:
                store.execute(statement)


def _explain(problem: Exception) -> tuple[str, str]:
    """The cause, and what to do about it."""
    code = getattr(problem, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return "another table, game or program has the file open", "Close the program that has it, and try again."
    if code in CANNOT_WRITE:
        return str(problem), "Check that you can write there."
    if isinstance(problem, NewerFile):
        return str(problem), "Update the course to use it."
    if isinstance(problem, ForeignFile):
        return str(problem), "Check that it is the file you meant."
    return str(problem), "It looks damaged: restore a copy, or move it away to start afresh."

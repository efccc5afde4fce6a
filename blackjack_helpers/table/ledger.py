"""Balances in SQLite. Only finished rounds are written, so a round cut short returns its bets by itself."""

import logging
import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.game.money import Money, exact

APPLICATION_ID = int.from_bytes(b"BJCT")
FORMAT_VERSION = 1
STARTING_CHIPS = 1_000
ROOM_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # No 0, O, 1, I or L, which look alike on a projector.


@dataclass(eq=False)
class Account:
    name: str
    key_hash: str
    chips: Money = STARTING_CHIPS
    restarts: int = 0


class Ledger:
    """Holds the file's lock until it is closed, so two servers never overwrite each other."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._unsaved: set[Account] = set()
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._store = sqlite3.connect(path, timeout=1)
        except sqlite3.Error as problem:
            raise self._unusable(problem) from problem
        try:
            self._prepare()
            (self.room,) = self._store.execute("SELECT code FROM room").fetchone()
            rows = self._store.execute("SELECT name, key_hash, chips, restarts FROM accounts")
            self.accounts = {name.casefold(): Account(name, key, exact(chips), n) for name, key, chips, n in rows}
        except (sqlite3.Error, ArithmeticError, AttributeError, TypeError, ValueError) as problem:
            self._store.close()
            raise self._unusable(problem) from problem

    def save(self, accounts: Iterable[Account]) -> None:
        """Write these balances together. If the disk refuses, play goes on and the next save tries again."""
        self._unsaved.update(accounts)
        rows = [(each.name, each.key_hash, str(each.chips), each.restarts) for each in self._unsaved]
        try:
            with self._store:
                self._store.executemany("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?)", rows)
        except sqlite3.Error as problem:
            logging.warning("The balances could not be saved in %s: %s. Is the disk full?", self.path, problem)
        else:
            self._unsaved.clear()

    def close(self) -> None:
        self.save([])
        self._store.close()

    def _prepare(self) -> None:
        store = self._store
        store.execute("PRAGMA locking_mode = EXCLUSIVE")
        (application,) = store.execute("PRAGMA application_id").fetchone()
        (version,) = store.execute("PRAGMA user_version").fetchone()
        if self.path.stat().st_size == 0:
            code = "".join(secrets.choice(ROOM_LETTERS) for _ in range(6))
            store.executescript(f"""
                BEGIN;
                CREATE TABLE accounts (name TEXT PRIMARY KEY, key_hash TEXT, chips TEXT, restarts INTEGER);
                CREATE TABLE room AS SELECT '{code}' AS code;
                PRAGMA application_id = {APPLICATION_ID};
                PRAGMA user_version = {FORMAT_VERSION};
                COMMIT;""")
        elif application != APPLICATION_ID:
            raise sqlite3.DatabaseError("it is some other kind of file")
        elif version != FORMAT_VERSION:
            raise sqlite3.DatabaseError(f"it has format {version}, and this version reads format {FORMAT_VERSION}")
        # With a write-ahead log, no round waits for the disk, and a killed server still loses nothing.
        store.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; COMMIT;")

    def _unusable(self, problem: Exception) -> UserError:
        busy = getattr(problem, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
        cause = "another table or program has the file open" if busy else problem
        return UserError(
            f"The balances in {self.path} cannot be used: {cause}. They are unchanged. "
            "To play with another file, add --balances FILE."
        )

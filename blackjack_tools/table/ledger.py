"""The game in SQLite. A balance changes only when a round ends, so a round cut short returns its bets by itself."""

import itertools
import logging
import secrets
import sqlite3
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from blackjack_helpers.errors import UserError
from blackjack_helpers.game.money import Money, exact
from blackjack_tools.database import Database

STARTING_CHIPS = 1_000
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # No 0, O, 1, I or L, which look alike on a projector.

TO_FORMAT_2 = [
    "ALTER TABLE accounts RENAME COLUMN key_hash TO key_hashes",
    "ALTER TABLE accounts ADD COLUMN last_deal INTEGER DEFAULT 0",
    "ALTER TABLE accounts ADD COLUMN place INTEGER",
    "ALTER TABLE accounts ADD COLUMN stake TEXT DEFAULT '0'",
    "UPDATE accounts SET last_deal = 1 WHERE chips != '1000' OR restarts > 0",  # Format 1 did not say who had played.
    "ALTER TABLE room ADD COLUMN host_key TEXT",
    "ALTER TABLE room ADD COLUMN is_open INTEGER DEFAULT 1",
    "CREATE TABLE retired (name TEXT PRIMARY KEY, heir TEXT)",
]
TO_FORMAT_3 = [
    "ALTER TABLE accounts ADD COLUMN last_net TEXT",
    "ALTER TABLE accounts ADD COLUMN last_forced TEXT",
    "CREATE TABLE removed_keys (key_hash TEXT PRIMARY KEY)",
]
BALANCES = Database(
    holds="balances",
    application_id=int.from_bytes(b"BJCT"),
    tables=["accounts (name TEXT PRIMARY KEY, key_hash TEXT, chips TEXT, restarts INTEGER)", "room (code)"],
    upgrades=[TO_FORMAT_2, TO_FORMAT_3],
    way_out="To play with another file, add --balances FILE.",
)


def new_code(length: int = 6) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


def new_host_key() -> str:
    return new_code(16)


@dataclass(eq=False)
class Account:
    name: str
    key_hashes: list[str] = field(default_factory=list)
    chips: Money = STARTING_CHIPS
    restarts: int = 0
    last_deal: int = 0
    place: int | None = None
    """The seat that is kept for it, counted through all the tables from 0."""
    stake: Money = 0
    last_net: Money | None = None
    last_forced: str | None = None
    """How its last round ended. A dead connection can look alive, so nobody knows whether its owner saw that."""
    notice: str = ""
    removed: bool = False


class Retired(NamedTuple):
    """A name that the host took out of use. After a renaming, it still leads its owner to `heir`."""

    name: str
    heir: Account | None


class Ledger:
    """The balances file. It holds the lock until it is closed, so two servers never overwrite each other."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.accounts: dict[str, Account] = {}
        self.retired: dict[str, Retired] = {}
        self.removed_keys: set[str] = set()
        self._unsaved: set[Account] = set()
        self._all_unsaved = False
        path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as closer:
            self._store = closer.enter_context(BALANCES.opened(path, seconds_to_wait=1))
            self._take_over()
            self._closer = closer.pop_all()  # All went well, so the file stays open.

    def save(self, accounts: Iterable[Account]) -> None:
        """Write these together. If the disk refuses, play goes on and the next save tries again."""
        self._unsaved.update(accounts)
        try:
            with self._store:
                self._store.execute("BEGIN")
                self._write()
        except sqlite3.Error as problem:
            logging.warning("The balances could not be saved in %s: %s. Is the disk full?", self.path, problem)
        else:
            self._unsaved, self._all_unsaved = set(), False

    def save_all(self) -> None:
        """Saves everything, after a change to the names or to the room."""
        self._all_unsaved = True
        self.save(self.accounts.values())

    def keep_copy(self) -> Path:
        names = (self.path.with_stem(f"{self.path.stem}-game-{number}") for number in itertools.count(1))
        copy = next(name for name in names if not name.exists())
        try:
            self._store.execute("VACUUM INTO ?", [str(copy.absolute())])
        except sqlite3.Error:
            with suppress(OSError):
                copy.unlink()  # What a full disk leaves would pass for a saved game.
            raise
        return copy

    def close(self) -> None:
        """Saves what is left, or raises a UserError with the balances that the file lacks."""
        self.save([])
        self._closer.close()
        if self._unsaved or self._all_unsaved:
            lost = sorted(f"\n  {each.name}: {each.chips:,}" for each in self._unsaved if not each.removed)
            raise UserError(
                f"The latest changes are NOT saved, so {self.path} holds the game as it was earlier."
                + (f" To keep these balances, copy them now:{''.join(lost)}" if lost else "")
            )

    def _take_over(self) -> None:
        store = self._store
        store.execute("PRAGMA locking_mode = EXCLUSIVE")
        store.execute("BEGIN EXCLUSIVE")
        if BALANCES.is_new(store):
            BALANCES.create(store)
            store.execute("INSERT INTO room VALUES (?)", [new_code()])
        BALANCES.upgrade(store)
        store.execute("UPDATE room SET host_key = ? WHERE host_key IS NULL", [new_host_key()])
        try:
            self._read()
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as problem:
            raise sqlite3.DatabaseError("the room code or a balance makes no sense") from problem
        store.execute("COMMIT")
        # With a write-ahead log, no round waits for the disk, and a killed server still loses nothing.
        store.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; COMMIT;")

    def _read(self) -> None:
        room, host_key, is_open = self._store.execute("SELECT * FROM room").fetchone()
        self.room, self.host_key, self.is_open = str(room), str(host_key), bool(is_open)
        for account in map(_account, self._store.execute("SELECT * FROM accounts")):
            self.accounts[account.name.casefold()] = account
        for name, heir in self._store.execute("SELECT * FROM retired"):
            self.retired[name.casefold()] = Retired(name, heir and self.accounts[heir.casefold()])
        self.removed_keys = {key_hash for (key_hash,) in self._store.execute("SELECT * FROM removed_keys")}

    def _write(self) -> None:
        store = self._store
        if self._all_unsaved:
            store.execute("UPDATE room SET host_key = ?, is_open = ?", [self.host_key, self.is_open])
            store.execute("DELETE FROM accounts")
            store.execute("DELETE FROM retired")
            names = [(name, heir and heir.name) for name, heir in self.retired.values()]
            store.executemany("INSERT INTO retired VALUES (?, ?)", names)
            store.execute("DELETE FROM removed_keys")
            store.executemany("INSERT INTO removed_keys VALUES (?)", [[each] for each in self.removed_keys])
        rows = [_row(account) for account in self._unsaved if not account.removed]
        store.executemany("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _row(account: Account) -> tuple[object, ...]:
    keys, chips, stake = " ".join(account.key_hashes), str(account.chips), str(account.stake)
    net, forced = None if account.last_net is None else str(account.last_net), account.last_forced
    return account.name, keys, chips, account.restarts, account.last_deal, account.place, stake, net, forced


def _account(row: tuple[Any, ...]) -> Account:
    name, keys, chips, restarts, last_deal, place, stake, net, forced = row
    place, net = None if place is None else int(place), None if net is None else exact(net)
    return Account(name, keys.split(), exact(chips), int(restarts), int(last_deal), place, exact(stake), net, forced)

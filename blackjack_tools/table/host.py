"""What the host sees and may do."""

import json
import sqlite3

from blackjack_helpers.game.money import plain
from blackjack_helpers.table_client.messages import Message, Refusal, is_code
from blackjack_tools.table.dealer import Listener
from blackjack_tools.table.ledger import STARTING_CHIPS, Account
from blackjack_tools.table.lobby import Lobby


class HostDesk:
    def __init__(self, lobby: Lobby) -> None:
        self.lobby, self.ledger, self.register = lobby, lobby.ledger, lobby.register
        self.hosts: dict[Listener, str] = {}  # With the overview that each saw last.

    def receive(self, listener: Listener, message: Message) -> None:
        """Act on one of the host's messages, or raise a Refusal."""
        if message["type"] == "host":
            if not is_code(message["key"], self.ledger.host_key):
                raise Refusal("host", "This is not the host's link. Use the one that `blackjack table` printed.")
            self.hosts[listener] = ""
        elif listener not in self.hosts:
            raise Refusal("message", "Only the host can do that.")
        else:
            try:
                done = self._change(message)
            except Refusal as refusal:
                raise Refusal("change", str(refusal)) from None
            self.ledger.save_all()
            listener.send(json.dumps({"type": "done", "what": done}))
            self.lobby.post_leaderboard()
        self.post_overview()

    def post_overview(self) -> None:
        overview = json.dumps(self._overview()) if self.hosts else ""
        for host in [host for host, seen in self.hosts.items() if seen != overview]:
            self.hosts[host] = overview
            host.send(overview)

    def _overview(self) -> Message:
        present = self.lobby.present()
        players = [
            {
                "name": account.name,
                "chips": plain(account.chips),
                "table": None if account.place is None else self.lobby.table_of(account).number,
                "here": account in present,
                "free": not account.key_hashes,
            }
            for _, account in sorted(self.ledger.accounts.items())
        ]
        retired = [self.ledger.retired[folded].name for folded in sorted(self.ledger.retired)]
        room = {"room": self.ledger.room, "open": self.ledger.is_open}
        return {"type": "overview", **room, "players": players, "retired": retired}

    def _change(self, message: Message) -> str:
        match message["type"]:
            case "rename":
                return self._rename(self._account(message["name"]), message["to"])
            case "remove":
                return self._remove(self._account(message["name"]))
            case "free":
                return self._free(message["name"])
            case "door":
                self.ledger.is_open = message["open"]
                return "The door is open." if message["open"] else "The door is closed. Known players can come back."
            case _:
                return self._new_game()

    def _account(self, name: str) -> Account:
        if name.casefold() not in self.ledger.accounts:
            raise Refusal("name", "No player has that name now.")
        return self.ledger.accounts[name.casefold()]

    def _rename(self, account: Account, name: str) -> str:
        self.register.rename(account, name)
        account.notice = f"The host has renamed you {account.name}."
        self.lobby.announce_name(account)
        return f"Renamed to {account.name}."

    def _remove(self, account: Account) -> str:
        self.register.remove(account)
        self.lobby.expel(account, "The host has removed you from the table, and your chips are gone.")
        return "Removed. Close the door if they should not come back under another name."

    def _free(self, name: str) -> str:
        if self.ledger.retired.pop(name.casefold(), None):
            return "That name can be used again."
        account = self._account(name)
        self.register.free(account)
        self.lobby.close_windows(account, "freed", "The host has freed this name, for use on another device.")
        return f"Whoever next joins as {account.name} gets the name and its chips."

    def _new_game(self) -> str:
        try:
            copy = self.ledger.keep_copy()
        except sqlite3.Error as problem:
            raise Refusal("change", f"The game goes on, since no copy of it could be kept: {problem}.") from problem
        present = self.lobby.present()
        for account in list(self.ledger.accounts.values()):
            if account in present:
                account.chips, account.restarts, account.last_deal, account.stake = STARTING_CHIPS, 0, 0, 0
                account.last_net = account.last_forced = None
                account.notice = f"A new game has begun, with {STARTING_CHIPS:,} chips each."
            else:
                self.register.forget(account)
        self.ledger.is_open, self.ledger.removed_keys = True, set()
        self.lobby.clear_tables()
        return f"A new game has begun. The last one is kept in {copy.name}."

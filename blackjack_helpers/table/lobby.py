"""Everyone in the room: who owns a name, who sits where, and who hears of each change."""

import hashlib
import heapq
import json
import math
import secrets
import time
from collections.abc import Callable

from blackjack_helpers.game.money import plain
from blackjack_helpers.game.shoe import Shoe
from blackjack_helpers.table.dealer import Listener, Pace, Player, Table
from blackjack_helpers.table.ledger import Account, Ledger
from blackjack_helpers.table.messages import SHORTEST_KEY, Message, Refusal, tidy_name

MOST_TABLES = 200
MOST_ACCOUNTS = 10_000
MOST_WINDOWS = 4
LEADERS = 10


class Lobby:
    def __init__(
        self,
        ledger: Ledger,
        pace: Pace,
        new_shoe: Callable[[], Shoe] = Shoe,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.ledger, self.pace, self.new_shoe, self.clock = ledger, pace, new_shoe, clock
        self.tables = [Table(1, new_shoe(), ledger, pace)]
        self.seated: dict[Listener, tuple[Table, Player]] = {}
        self.watching: dict[Listener, Table] = {}

    def receive(self, listener: Listener, message: Message) -> None:
        """Act on a well-formed message, or raise a Refusal or an IllegalMove."""
        kind = message["type"]
        if kind == "ping":
            listener.send(json.dumps({"type": "pong"}))
        elif listener in self.seated:
            self._play(*self.seated[listener], message)
        elif kind == "join":
            self._join(listener, self._account(tidy_name(message["name"]), message["key"]))
        elif kind == "watch":
            table = self.tables[message["table"] - 1 if 1 <= message["table"] <= len(self.tables) else 0]
            self.watching[listener] = table
            listener.send(json.dumps(table.view(self.clock())))
        else:
            raise Refusal("message", "Take a seat first, with a join message.")

    def disconnect(self, listener: Listener) -> None:
        """The player's seat is kept for a while."""
        self.watching.pop(listener, None)
        if listener in self.seated:
            table, player = self.seated.pop(listener)
            player.listeners.remove(listener)
            if not player.listeners:
                player.leaves_at = min(player.leaves_at, self.clock() + self.pace.away)
                self._announce(table)

    def keep_time(self) -> None:
        for table in self.tables:
            if table.keep_time(self.clock()):
                self._announce(table)

    def post_leaderboard(self) -> None:
        if not self.watching:
            return
        best = heapq.nlargest(LEADERS, self.ledger.accounts.values(), key=lambda each: (each.chips, -each.restarts))
        board = {
            "type": "leaderboard",
            "leaders": [{"name": each.name, "chips": plain(each.chips), "restarts": each.restarts} for each in best],
            "players": len({player for _, player in self.seated.values()}),
            "tables": [table.number for table in self.tables if any(player.listeners for player in table.players)],
        }
        for listener in list(self.watching):
            listener.send(json.dumps(board))

    def _account(self, name: str, key: str) -> Account:
        """A name belongs to the key that first used it."""
        if len(key) < SHORTEST_KEY or not key.isascii():
            raise Refusal("message", f"A key is a secret of at least {SHORTEST_KEY} ASCII characters.")
        key_hash, accounts = hashlib.sha256(key.encode()).hexdigest(), self.ledger.accounts
        if name.casefold() not in accounts:
            if len(accounts) >= MOST_ACCOUNTS:
                raise Refusal("full", "This table has no room for more names. Tell your instructor.")
            accounts[name.casefold()] = Account(name, key_hash)
            self.ledger.save([accounts[name.casefold()]])
        account = accounts[name.casefold()]
        if not secrets.compare_digest(account.key_hash, key_hash):
            raise Refusal(
                "name",
                f"{account.name} is taken, from another browser or notebook. Go back to that, or add an initial.",
            )
        return account

    def _join(self, listener: Listener, account: Account) -> None:
        kept = ((table, player) for table in self.tables for player in table.players if player.account is account)
        table, player = next(kept, None) or self._seat(Player(account))
        self.watching.pop(listener, None)
        self.seated[listener] = table, player
        player.listeners.append(listener)
        player.leaves_at = math.inf
        if len(player.listeners) > MOST_WINDOWS:
            player.listeners[0].dismiss("left", "Your seat is open in too many windows, so this one was closed.")
        listener.send(json.dumps({"type": "seated", "name": account.name}))
        self._announce(table)

    def _seat(self, player: Player) -> tuple[Table, Player]:
        table = next((table for table in self.tables if None in table.seats), None)
        if table is None:
            if len(self.tables) >= MOST_TABLES:
                raise Refusal("full", "Every seat is taken. Try again in a few minutes.")
            table = Table(len(self.tables) + 1, self.new_shoe(), self.ledger, self.pace)
            self.tables.append(table)
        table.seats[table.seats.index(None)] = player
        return table, player

    def _play(self, table: Table, player: Player, message: Message) -> None:
        now = self.clock()
        match message["type"]:
            case "bet":
                table.take_bet(player, message["amount"], now)
            case "move":
                table.take_move(player, message["move"], message["step"], now)
            case "restart":
                table.restart(player)
            case "leave":
                player.leaves_at = now
                for listener in list(player.listeners):
                    listener.dismiss("left", "You have left the table. Your chips are kept under your name.")
            case _:
                raise Refusal("message", "You already have a seat.")
        table.keep_time(now)
        self._announce(table)

    def _announce(self, table: Table) -> None:
        text = json.dumps(table.view(self.clock()), separators=(",", ":"))
        watchers = [listener for listener, watched in self.watching.items() if watched is table]
        for listener in [listener for player in table.players for listener in player.listeners] + watchers:
            listener.send(text)

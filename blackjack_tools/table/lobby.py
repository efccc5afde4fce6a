"""Everyone in the room: who sits where, and who hears of each change."""

import json
import math
import time
from collections.abc import Callable

from blackjack_helpers.game.round import IllegalMove
from blackjack_helpers.game.shoe import Shoe
from blackjack_helpers.table_client.messages import Message, Refusal
from blackjack_tools.table.dealer import SEATS, Listener, Pace, Player, Table
from blackjack_tools.table.leaderboard import leaders
from blackjack_tools.table.ledger import Account, Ledger
from blackjack_tools.table.register import CODE_MINUTES, Register
from blackjack_tools.table.view import table_view

MOST_TABLES = 400
MOST_WINDOWS = 4


class Lobby:
    def __init__(
        self,
        ledger: Ledger,
        pace: Pace,
        new_shoe: Callable[[], Shoe] = Shoe,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.ledger, self.pace, self.new_shoe, self.clock = ledger, pace, new_shoe, clock
        self.register = Register(ledger)
        self.tables = [Table(1, new_shoe(), ledger, pace)]
        self.seated: dict[Listener, Player] = {}
        self.watching: dict[Listener, Table] = {}
        for account in ledger.accounts.values():
            self._restore(account)

    def receive(self, listener: Listener, message: Message) -> None:
        """Act on a well-formed message, or raise a Refusal or an IllegalMove."""
        kind = message["type"]
        if kind == "ping":
            _send(listener, type="pong")
        elif listener in self.seated:
            self._serve(listener, message)
        elif kind in ("join", "claim"):
            account = self.register.admit(message["name"], message["key"], message.get("code", ""), self.clock())
            self._join(listener, account)
        elif kind == "watch":
            table = self.tables[message["table"] - 1 if 1 <= message["table"] <= len(self.tables) else 0]
            self.watching[listener] = table
            _send(listener, **table_view(table, self.clock()))
        else:
            raise Refusal("message", "Take a seat first, with a join message.")

    def disconnect(self, listener: Listener) -> None:
        """Notes that a connection is lost. The player's seat is kept for a while."""
        self.watching.pop(listener, None)
        if player := self.seated.pop(listener, None):
            player.listeners.remove(listener)
            if not player.listeners:
                player.leaves_at = min(player.leaves_at, self.clock() + self.pace.away)
                self._announce(self.table_of(player.account))

    def keep_time(self) -> None:
        for table in self.tables:
            if table.keep_time(self.clock()):
                self._announce(table)

    def table_of(self, account: Account) -> Table:
        assert account.place is not None
        return self.tables[account.place // SEATS]

    def present(self) -> set[Account]:
        return {player.account for player in self.seated.values()}

    def post_leaderboard(self) -> None:
        if not self.watching:
            return
        present = self.present()
        best = leaders(self.ledger.accounts.values(), present)
        busy = [table.number for table in self.tables if any(player.listeners for player in table.players)]
        for each in list(self.watching):
            _send(each, type="leaderboard", leaders=best, players=len(present), tables=busy, open=self.ledger.is_open)

    def announce_name(self, account: Account) -> None:
        for listener in self._windows(account):
            _send(listener, type="seated", name=account.name)
        self._announce(*self._tables_showing(account))

    def close_windows(self, account: Account, about: str, reason: str) -> None:
        for listener in self._windows(account):
            listener.dismiss(about, reason)

    def expel(self, account: Account, reason: str) -> None:
        self.close_windows(account, "removed", reason)
        showing = self._tables_showing(account)
        if player := self._player(account):
            self.table_of(account).expel(player, self.clock())
        self._announce(*showing)

    def clear_tables(self) -> None:
        for table in self.tables:
            table.clear()
        self._announce(*self.tables)

    def _restore(self, account: Account) -> None:
        """Keep the seat that it had when the server stopped."""
        if account.stake:
            account.notice = f"The table was restarted, so your bet of {account.stake:,} was returned."
        if account.place is not None:
            player = Player(account, leaves_at=self.clock() + self.pace.away)
            self._table(account.place // SEATS + 1).seats[account.place % SEATS] = player

    def _table(self, number: int) -> Table:
        while len(self.tables) < number:
            self.tables.append(Table(len(self.tables) + 1, self.new_shoe(), self.ledger, self.pace))
        return self.tables[number - 1]

    def _player(self, account: Account) -> Player | None:
        return None if account.place is None else self.table_of(account).seats[account.place % SEATS]

    def _windows(self, account: Account) -> list[Listener]:
        return list(player.listeners) if (player := self._player(account)) else []

    def _tables_showing(self, account: Account) -> list[Table]:
        player = self._player(account)
        return [table for table in self.tables if account in table.parts or player in table.players]

    def _join(self, listener: Listener, account: Account) -> None:
        player = self._player(account)
        if player is None:
            number = next((table.number for table in self.tables if None in table.seats), len(self.tables) + 1)
            if number > MOST_TABLES:
                raise Refusal("full", "Every seat is taken. Try again in a few minutes.")
            self._table(number).seat(player := Player(account))
        table = self.table_of(account)
        table.save_stake(player)  # They are about to hear of any returned bet, so the next start need not tell them.
        self.watching.pop(listener, None)
        self.seated[listener] = player
        player.listeners.append(listener)
        player.leaves_at = math.inf
        if len(player.listeners) > MOST_WINDOWS:
            player.listeners[0].dismiss("left", "Your seat is open in too many windows, so this one was closed.")
        _send(listener, type="seated", name=account.name)
        self._announce(table)

    def _serve(self, listener: Listener, message: Message) -> None:
        player = self.seated[listener]
        match message["type"]:
            case "tables":
                _send(listener, type="tables", tables=self._choice_of_tables())
            case "invite":
                code = self.register.invite(player.account, self.clock())
                _send(listener, type="invitation", code=code, minutes=CODE_MINUTES)
            case _:
                self._play(self.table_of(player.account), player, message)

    def _play(self, table: Table, player: Player, message: Message) -> None:
        now = self.clock()
        match message["type"]:
            case "bet":
                table.take_bet(player, message["amount"], now)
            case "move":
                table.take_move(player, message["move"], message["step"], now)
            case "restart":
                table.restart(player)
            case "sit":
                self._change_table(table, player, message["table"])
            case "leave":
                player.leaves_at = now
                self.close_windows(player.account, "left", _farewell(table, player))
            case _:
                raise Refusal("message", "You already have a seat.")
        table.keep_time(now)
        self._announce(table)

    def _choice_of_tables(self) -> list[Message]:
        """The tables in use, and one that is empty."""
        names = {table.number: [player.account.name for player in table.players] for table in self.tables}
        empty = next((number for number in range(1, MOST_TABLES + 1) if not names.get(number)), None)
        numbers = [number for number in range(1, len(self.tables) + 2) if names.get(number) or number == empty]
        return [{"number": number, "names": names.get(number, [])} for number in numbers]

    def _change_table(self, table: Table, player: Player, number: int) -> None:
        if not 1 <= number <= min(len(self.tables) + 1, MOST_TABLES):
            raise IllegalMove("There is no such table.")
        if number == table.number:
            return
        if table.is_playing(player):
            raise IllegalMove("Wait until this round is over, and then change tables.")
        if None not in (other := self._table(number)).seats:
            raise IllegalMove(f"Table {number} is full. You and your friends can all move to an empty table.")
        table.unseat(player)
        other.seat(player)
        self._announce(other)

    def _announce(self, *tables: Table) -> None:
        for table in tables:
            text = json.dumps(table_view(table, self.clock()), separators=(",", ":"))
            watchers = [listener for listener, watched in self.watching.items() if watched is table]
            for listener in [listener for player in table.players for listener in player.listeners] + watchers:
                listener.send(text)


def _farewell(table: Table, player: Player) -> str:
    if table.is_playing(player):
        stake = table.stake_of(player)
        return f"You have left the table. Your hand stands, with {stake:,} at stake. Come back to see the result."
    return f"You have left the table. Your {player.account.chips:,} chips are kept under your name."


def _send(listener: Listener, **message: object) -> None:
    listener.send(json.dumps(message))

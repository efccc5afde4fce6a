"""One table of five seats: it takes bets, deals rounds and keeps time. The caller says what time it is."""

import itertools
import math
import time
from dataclasses import dataclass, field
from typing import Protocol

from blackjack_helpers.game.money import exact, plain
from blackjack_helpers.game.round import IllegalMove, Round, checked_bet
from blackjack_helpers.game.shoe import Shoe
from blackjack_helpers.game.view import public_view
from blackjack_helpers.table.ledger import STARTING_CHIPS, Account, Ledger
from blackjack_helpers.table.messages import Message

SEATS = 5
# Counted from the clock, so that a step from before a restart never matches one after it.
STEPS = itertools.count(time.time_ns() // 1_000)


@dataclass(frozen=True)
class Pace:
    """Seconds: for a move, for the others to bet, to look at a result, and for a lost player to come back."""

    turn: float = 30
    betting: float = 15
    result: float = 5
    away: float = 600


class Listener(Protocol):
    def send(self, text: str) -> None: ...

    def dismiss(self, about: str, reason: str) -> None: ...


@dataclass(eq=False)
class Player:
    account: Account
    listeners: list[Listener] = field(default_factory=list)
    bet: int = 0
    sitting_out: bool = False
    leaves_at: float = math.inf


class Table:
    def __init__(self, number: int, shoe: Shoe, ledger: Ledger, pace: Pace) -> None:
        self.number, self.shoe, self.ledger, self.pace = number, shoe, ledger, pace
        self.seats: list[Player | None] = [None] * SEATS
        self.round: Round | None = None
        self.step = self.deal = next(STEPS)
        self.moved_at = self.first_bet_at = -math.inf

    @property
    def players(self) -> list[Player]:
        return [player for player in self.seats if player]

    @property
    def running(self) -> Round | None:
        return self.round if self.round and self.round.turn else None

    def is_playing(self, player: Player) -> bool:
        return self.running is not None and player.account.name in self.running.seats

    def take_bet(self, player: Player, amount: int, now: float) -> None:
        """A bet placed while others play joins the next round."""
        if player.bet or self.is_playing(player):
            raise IllegalMove("You have already placed your bet.")
        checked_bet(amount, player.account.chips)
        if not any(other.bet for other in self.players):
            self.first_bet_at = now
        player.bet, player.sitting_out = amount, False

    def take_move(self, player: Player, move: str, step: int, now: float) -> None:
        if not self.round:
            raise IllegalMove("No round is being played. Place a bet first.")
        name = player.account.name
        if step != self.step and not self.round.refusal(name, move):
            raise IllegalMove("The table has moved on since you chose that. Look at your cards again.")
        self.round.act(name, move)
        self._moved(now)

    def restart(self, player: Player) -> None:
        if player.account.chips >= 1:
            raise IllegalMove("You can start again once you have run out of chips.")
        player.account.chips += STARTING_CHIPS
        player.account.restarts += 1
        self.ledger.save([player.account])

    def deadline(self) -> float:
        """When the table stops waiting for a move, or for more bets."""
        if self.running and self.running.turn:
            name = self.running.turn.name
            on_turn = next(player for player in self.players if player.account.name == name)
            return min(self.moved_at + self.pace.turn, on_turn.leaves_at)
        if not any(player.bet for player in self.players):
            return math.inf
        result_seen = self.moved_at + self.pace.result
        if all(player.bet or player.sitting_out or not player.listeners for player in self.players):
            return result_seen
        return max(result_seen, max(self.first_bet_at, self.moved_at) + self.pace.betting)

    def keep_time(self, now: float) -> bool:
        """Do whatever is due, and say whether anything changed."""
        gone = [player for player in self.players if now >= player.leaves_at and not self.is_playing(player)]
        self.seats = [None if player in gone else player for player in self.seats]
        if now < self.deadline():
            return bool(gone)
        if self.running:
            self.running.stand_idle()
        else:
            self._deal()
        self._moved(now)
        return True

    def view(self, now: float) -> Message:
        """The same for everyone, and with nothing secret in it."""
        deadline = self.deadline()
        return {
            "type": "table",
            "number": self.number,
            "deal": self.deal,
            "step": self.step,
            "seconds": None if deadline == math.inf else round(max(deadline - now, 0), 1),
            "seats": [player and self._seat_view(player) for player in self.seats],
            "round": self.round and public_view(self.round),
        }

    def _seat_view(self, player: Player) -> Message:
        account = player.account
        playing = self.running.seats.get(account.name) if self.running else None
        free_chips = account.chips - (playing.staked if playing else player.bet)
        return {"name": account.name, "chips": plain(free_chips), "bet": player.bet, "here": bool(player.listeners)}

    def _deal(self) -> None:
        bets = {player.account.name: player.bet for player in self.players if player.bet}
        bankrolls = {player.account.name: player.account.chips for player in self.players}
        self.round, self.deal = Round(self.shoe, bets, bankrolls=bankrolls), next(STEPS)
        for player in self.players:
            player.sitting_out, player.bet = not player.bet, 0

    def _moved(self, now: float) -> None:
        self.step, self.moved_at = next(STEPS), now
        if self.round and self.round.phase == "over":
            accounts = [player.account for player in self.players if player.account.name in self.round.seats]
            for account in accounts:
                account.chips = exact(account.chips + self.round.seats[account.name].net)
            self.ledger.save(accounts)

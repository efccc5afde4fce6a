"""One table of five seats: it takes bets, deals rounds and keeps time. The caller says what time it is."""

import itertools
import math
import time
from dataclasses import dataclass, field
from typing import Protocol

from blackjack_helpers.game.money import Money, exact
from blackjack_helpers.game.round import IllegalMove, Round, checked_bet
from blackjack_helpers.game.seats import Seat
from blackjack_helpers.game.shoe import Shoe
from blackjack_tools.table.ledger import STARTING_CHIPS, Account, Ledger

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
        self.clear()

    def clear(self) -> None:
        """Drop the round, the bets and anyone who is no longer in the game."""
        self.round: Round | None = None
        self.parts: dict[Account, Seat] = {}
        self.forced: dict[Account, str] = {}  # The move that the table made for each who made none.
        self.step = self.deal = next(STEPS)
        self.moved_at = self.first_bet_at = -math.inf
        self.seats = [player if player and not player.account.removed else None for player in self.seats]
        for player in self.players:
            player.bet, player.sitting_out = 0, False

    @property
    def players(self) -> list[Player]:
        return [player for player in self.seats if player]

    @property
    def running(self) -> Round | None:
        return self.round if self.round and self.round.turn else None

    @property
    def on_turn(self) -> Account | None:
        turn = self.round.turn if self.round else None
        return next((account for account, part in self.parts.items() if part is turn), None)

    def is_playing(self, player: Player) -> bool:
        return self.running is not None and player.account in self.parts

    def stake_of(self, player: Player) -> Money:
        return self.parts[player.account].staked if self.is_playing(player) else player.bet

    def save_stake(self, player: Player) -> None:
        """Saves what is at stake, so that a restart can say how much it returned."""
        if player.account.stake != self.stake_of(player):
            player.account.stake = self.stake_of(player)
            self.ledger.save([player.account])

    def seat(self, player: Player) -> None:
        index = self.seats.index(None)
        self.seats[index], player.account.place = player, (self.number - 1) * SEATS + index
        self.ledger.save([player.account])

    def unseat(self, player: Player) -> None:
        """Frees a player's seat. A bet on the next deal is taken back."""
        self.seats[self.seats.index(player)] = player.account.place = None
        if player.bet:
            player.account.stake -= player.bet
            player.account.notice = f"Your bet of {player.bet:,} was returned when you left table {self.number}."
        player.bet, player.sitting_out = 0, False
        self.ledger.save([player.account])

    def expel(self, player: Player, now: float) -> None:
        """Removes a player. Their cards stay in the round, unseen, so that the others' round is unchanged."""
        self.unseat(player)
        if self.on_turn is player.account:
            self._moved(now)

    def take_bet(self, player: Player, amount: int, now: float) -> None:
        """Takes a bet. One placed while others play joins the next round."""
        if player.bet or self.is_playing(player):
            raise IllegalMove("You have already placed your bet.")
        checked_bet(amount, player.account.chips)
        if not any(other.bet for other in self.players):
            self.first_bet_at = now
        player.bet, player.sitting_out, player.account.notice = amount, False, ""
        self.save_stake(player)

    def take_move(self, player: Player, move: str, step: int, now: float) -> None:
        if not self.round:
            raise IllegalMove("No round is being played. Place a bet first.")
        name = self.parts[player.account].name if player.account in self.parts else ""
        if step != self.step and not self.round.refusal(name, move):
            raise IllegalMove("The table has moved on since you chose that. Look at your cards again.")
        self.round.act(name, move)
        self.forced.pop(player.account, None)
        player.account.notice = ""
        self._moved(now)
        self.save_stake(player)

    def restart(self, player: Player) -> None:
        if player.account.chips >= 1:
            raise IllegalMove("You can start again once you have run out of chips.")
        player.account.chips += STARTING_CHIPS
        player.account.restarts += 1
        self.ledger.save([player.account])

    def deadline(self) -> float:
        """When the table stops waiting for a move, or for more bets."""
        if account := self.on_turn:
            on_turn = next(player for player in self.players if player.account is account)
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
        for player in gone:
            self.unseat(player)
        if now < self.deadline():
            return bool(gone)
        if self.running:
            self._move_for_idle()
        else:
            self._deal()
        self._moved(now)
        return True

    def _move_for_idle(self) -> None:
        assert self.round and self.on_turn
        self.forced[self.on_turn] = "decline" if self.round.phase == "insurance" else "stand"
        self.round.stand_idle()

    def _deal(self) -> None:
        betting = [player for player in self.players if player.bet]
        bets = {player.account.name: player.bet for player in betting}
        bankrolls = {player.account.name: player.account.chips for player in betting}
        self.round, self.deal = Round(self.shoe, bets, bankrolls=bankrolls), next(STEPS)
        self.parts = {player.account: self.round.seats[player.account.name] for player in betting}
        self.forced = {}
        for player in self.players:
            player.sitting_out, player.bet = not player.bet, 0

    def _moved(self, now: float) -> None:
        self.step, self.moved_at = next(STEPS), now
        while self.on_turn and self.on_turn.removed:
            self._move_for_idle()
        if not self.running:
            for account, part in self.parts.items():
                account.chips, account.stake, account.last_deal = exact(account.chips + part.net), 0, self.deal
                account.last_net, account.last_forced = part.net, self.forced.get(account)
            self.ledger.save(self.parts)

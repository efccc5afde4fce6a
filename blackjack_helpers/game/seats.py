"""The hands and seats of a round. Read them freely; only the round changes them."""

from blackjack_helpers.game.cards import Card
from blackjack_helpers.game.money import Money, exact
from blackjack_helpers.game.scoring import ACE, POINTS, Outcome, add_points


class Hand:
    __slots__ = ("bet", "cards", "done", "outcome", "soft", "total", "was_split", "winnings")

    def __init__(self, first: Card, second: Card, bet: Money = 0, was_split: bool = False) -> None:
        self.cards = [first, second]
        self.total, self.soft = add_points(POINTS[first], POINTS[first] == ACE, POINTS[second])
        self.bet = bet
        self.was_split = was_split
        self.done = self.total == 21
        self.outcome: Outcome | None = None
        self.winnings: Money = 0

    def take(self, card: Card) -> None:
        self.cards.append(card)
        self.total, self.soft = add_points(self.total, self.soft, POINTS[card])
        self.done = self.total >= 21

    @property
    def blackjack(self) -> bool:
        return self.total == 21 and len(self.cards) == 2 and not self.was_split


class Seat:
    """One player's part in a round. `bankroll` is what they had before betting, or None for no limit."""

    __slots__ = ("bankroll", "bet", "hands", "insurance", "insurance_winnings", "name", "net", "staked")

    def __init__(self, name: str, bet: Money, bankroll: Money | None) -> None:
        self.name = name
        self.bet = bet
        self.bankroll = bankroll
        self.hands: list[Hand] = []
        self.staked = bet
        self.insurance: Money = 0
        self.insurance_winnings: Money = 0
        self.net: Money = 0

    @property
    def chips(self) -> Money | None:
        """The chips not at stake: after the round, the new bankroll."""
        return None if self.bankroll is None else exact(self.bankroll - self.staked + self.net)

    def can_afford(self, amount: Money) -> bool:
        return self.bankroll is None or self.staked + amount <= self.bankroll

"""A player's record of games, and the rank that it earns."""

from typing import NamedTuple

GAMES_FOR_A_RANK = 20
LOWEST_RATIOS = {"S": 1.0, "A": 0.8, "B": 0.6, "C": 0.4, "D": 0.0}


class Record(NamedTuple):
    """A player's results. Each of the `blackjacks` is also a win or, against the dealer's, a push."""

    wins: int = 0
    losses: int = 0
    pushes: int = 0
    blackjacks: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.pushes

    @property
    def ratio(self) -> float | None:
        """Wins per loss, or None before the first loss."""
        return self.wins / self.losses if self.losses else None

    @property
    def rank(self) -> str | None:
        """A letter from S down to D, or None before the twentieth game."""
        if self.games < GAMES_FOR_A_RANK:
            return None
        if self.ratio is None:
            return "S" if self.wins else "D"
        return next(rank for rank, lowest in LOWEST_RATIOS.items() if self.ratio >= lowest)

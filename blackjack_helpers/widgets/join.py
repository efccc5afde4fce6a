"""join: a seat at the shared table, from a notebook."""

from blackjack_helpers.game.strategy import Strategy


def join(address: str, name: str, strategy: Strategy | None = None, *, bet: int = 10, rounds: int = 20) -> None:
    """Take a seat at the shared table. With a strategy, it bets `bet` and plays `rounds` rounds for you."""
    raise NotImplementedError("The shared table's client is being written.")

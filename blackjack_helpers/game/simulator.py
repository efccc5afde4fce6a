"""Plays a strategy on the round engine, and says how sure the result is."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from statistics import NormalDist, fmean

from blackjack_helpers.errors import BadValue
from blackjack_helpers.game.round import Round
from blackjack_helpers.game.rules import DEFAULT_RULES, Rules, require_bool, require_rules
from blackjack_helpers.game.scoring import ACE, POINTS, add_points, is_pair
from blackjack_helpers.game.shoe import InfiniteShoe, Shoe
from blackjack_helpers.game.strategy import Strategy, check_strategy, choose

MOST_ROUNDS = 10_000_000
BATCH = 2_000
CONFIDENCE = 0.95
PLAYER = "player"
BETS = {PLAYER: 1}


@dataclass(frozen=True, repr=False)
class Simulation:
    """A finished simulation. `results` holds what the player won in each round, on a first bet of 1."""

    results: list[float]

    @cached_property
    def edge(self) -> float:
        return -fmean(self.results)

    @cached_property
    def margin(self) -> float:
        """Half the width of the confidence interval, by the normal approximation."""
        rounds, mean = len(self.results), -self.edge
        if rounds < 2:
            return math.inf
        variance = sum((result - mean) ** 2 for result in self.results) / (rounds - 1)
        return NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * math.sqrt(variance / rounds)

    @property
    def interval(self) -> tuple[float, float]:
        return self.edge - self.margin, self.edge + self.margin

    def bankroll(self, start: float = 1000, bet: float = 10) -> list[float]:
        """The chips at the start and after each round. They may go below zero: the player plays on credit."""
        return list(accumulate((bet * result for result in self.results), initial=start))

    def __repr__(self) -> str:
        return (
            f"House edge over {len(self.results):,} rounds: {self.edge:.2%}, "
            f"give or take {self.margin:.2%} ({CONFIDENCE:.0%} confidence)"
        )


def simulate(
    strategy: Strategy,
    rounds: int = 100_000,
    rules: Rules = DEFAULT_RULES,
    *,
    seed: int | None = None,
    shoe: Shoe | InfiniteShoe | None = None,
    insurance: bool = False,
    progress: Callable[[int], object] | None = None,
) -> Simulation:
    """Play from the given shoe, or else from an infinite one shuffled by `seed`.

    `progress` hears how many more rounds are done, as a tqdm bar's `update` does.
    """
    check_strategy(strategy)
    require_rules(rules)
    require_bool("insurance", insurance)
    _require_rounds(rounds)
    shoe = shoe or _infinite_shoe(seed)
    results: list[float] = []
    while batch := min(BATCH, rounds - len(results)):
        results += [_play(Round(shoe, BETS, rules), strategy, insurance) for _ in range(batch)]
        if progress:
            progress(batch)
    return Simulation(results)


def dealer_hands(rounds: int, rules: Rules = DEFAULT_RULES, *, seed: int | None = None) -> list[tuple[int, int]]:
    """Let the dealer play alone. Each hand is (up card, final total), and an ace showing is 11."""
    require_rules(rules)
    _require_rounds(rounds)
    shoe, hands = _infinite_shoe(seed), []
    for _ in range(rounds):
        up = POINTS[shoe.draw()]
        total, soft = up, up == ACE
        while rules.dealer_hits(total, soft):
            total, soft = add_points(total, soft, POINTS[shoe.draw()])
        hands.append((up, total))
    return hands


def _require_rounds(rounds: object) -> None:
    if type(rounds) is not int or not 1 <= rounds <= MOST_ROUNDS:
        raise BadValue(f"rounds must be a whole number from 1 to {MOST_ROUNDS}, with no commas, not {rounds!r:.40}.")


def _infinite_shoe(seed: int | None) -> InfiniteShoe:
    if not isinstance(seed, int | None):
        raise BadValue(f"seed must be a whole number, not {seed!r:.40}.")
    return InfiniteShoe(seed)


def _play(game: Round, strategy: Strategy, insurance: bool) -> float:
    if game.phase == "insurance":
        game.act(PLAYER, "insure" if insurance else "decline")
    up = POINTS[game.up_card]
    while hand := game.hand:
        pair = POINTS[hand.cards[0]] if is_pair(hand.cards) and not game.refusal(PLAYER, "split") else 0
        can_double = len(hand.cards) == 2 and not game.refusal(PLAYER, "double")
        game.act(PLAYER, choose(strategy, hand.total, hand.soft, up, can_double, pair))
    return float(game.seats[PLAYER].net)

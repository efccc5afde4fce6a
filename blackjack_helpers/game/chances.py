"""The recursion behind the exact odds. The deck is infinite, so no card changes the chance of the next."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from blackjack_helpers.game.money import STAKES_WON
from blackjack_helpers.game.rules import Rules
from blackjack_helpers.game.scoring import ACE, POINTS, add_points, outcome_of
from blackjack_helpers.game.strategy import Square, Strategy, choose

CHANCE = {points: count / len(POINTS) for points, count in Counter(POINTS.values()).items()}
BUST = 22


class Spot(NamedTuple):
    """A player's hand, reduced to what bears on its future."""

    total: int
    soft: bool
    can_double: bool = False
    pair: int = 0  # One card's points, if the hand may be split.
    hands: int = 1  # How many hands the player holds; this matters only to a pair.
    waiting: int = 0  # How many halves of the same split are still to be played after this pair.
    must_stand: bool = False


Ahead = list[tuple[float, Spot]]


@lru_cache(maxsize=1024)
def dealer_totals(rules: Rules, total: int, soft: bool) -> Mapping[int, float]:
    """The chance of each total on which the dealer ends, from this one. Every bust is BUST."""
    if not rules.dealer_hits(total, soft):
        return {min(total, BUST): 1.0}
    return _dealer_draws(rules, total, soft, CHANCE)


def _dealer_draws(rules: Rules, total: int, soft: bool, cards: Iterable[int]) -> Mapping[int, float]:
    """The same, given that the next card is one of these."""
    share = sum(CHANCE[card] for card in cards)
    ends: defaultdict[int, float] = defaultdict(float)
    for card in cards:
        for end, chance in dealer_totals(rules, *add_points(total, soft, card)).items():
            ends[end] += chance * CHANCE[card] / share
    return dict(ends)


class Column:
    """Play against one up card, once the dealer has checked and has no blackjack. With no strategy, it is perfect.

    Values are expected winnings, in first bets.
    """

    def __init__(self, rules: Rules, up: int, strategy: Strategy | None = None) -> None:
        self.rules, self.up, self.strategy = rules, up, strategy
        self.dealer_blackjack = CHANCE.get(21 - up, 0.0)
        ends = _dealer_draws(rules, up, up == ACE, [hole for hole in CHANCE if up + hole != 21])
        self._standing = [
            sum(chance * STAKES_WON[outcome_of(total, end)] for end, chance in ends.items()) for total in range(32)
        ]
        self._values: dict[Spot, float] = {}

    def deals(self) -> Ahead:
        """The player's first two cards, blackjacks left out."""
        return [
            (CHANCE[first] * CHANCE[second], _two_cards(self.rules, first, second))
            for first in CHANCE
            for second in CHANCE
            if first + second != 21
        ]

    def value(self, spot: Spot) -> float:
        if spot not in self._values:
            moves = self.moves(spot) if self.strategy is None else [self.move(spot)]
            self._values[spot] = max(self.move_value(spot, move) for move in moves)
        return self._values[spot]

    def move(self, spot: Spot) -> str:
        moves = self.moves(spot)
        if self.strategy is None or len(moves) == 1:
            return max(moves, key=lambda move: self.move_value(spot, move))
        return choose(self.strategy, spot.total, spot.soft, self.up, spot.can_double, spot.pair)

    def moves(self, spot: Spot) -> list[str]:
        if spot.must_stand or spot.total >= 21:
            return ["stand"]
        moves = ["stand", "hit"]
        if spot.can_double:
            moves.append("double")
        if spot.pair:
            moves.append("split")
        return moves

    def move_value(self, spot: Spot, move: str) -> float:
        won = 0.0
        if move == "stand":
            won = self._standing[spot.total]
        elif move == "double":
            won = 2 * sum(
                chance * self._standing[after.total] for chance, after in _one_more_card(spot.total, spot.soft)
            )
        return won + sum(chance * self.value(after) for chance, after in self.ahead(spot, move))

    def ahead(self, spot: Spot, move: str) -> Ahead:
        """The hands that are still to be played after this move, each with how often it comes."""
        if move == "split":
            return _halves(self.rules, spot.pair, spot.waiting + 2, spot.hands + 1)
        others = _halves(self.rules, spot.pair, spot.waiting, spot.hands)
        return _one_more_card(spot.total, spot.soft) + others if move == "hit" else others

    def square(self, spot: Spot) -> Square:
        return ("pair", spot.pair, self.up) if spot.pair else ("soft" if spot.soft else "hard", spot.total, self.up)


@cache
def _one_more_card(total: int, soft: bool) -> Ahead:
    return [(chance, Spot(*add_points(total, soft, card))) for card, chance in CHANCE.items()]


@lru_cache(maxsize=4096)
def _halves(rules: Rules, first: int, count: int, hands: int) -> Ahead:
    """The hands that a split leads to. A half that may be split again takes the rest along as `waiting`."""
    ahead: defaultdict[Spot, float] = defaultdict(float)
    reached = 1.0
    for waiting in reversed(range(count)):
        spots = [(chance, _two_cards(rules, first, card, hands, waiting)) for card, chance in CHANCE.items()]
        for chance, spot in spots:
            ahead[spot] += reached * chance
        reached *= sum(chance for chance, spot in spots if not spot.pair)
    return [(chance, spot) for spot, chance in ahead.items()]


def _two_cards(rules: Rules, first: int, second: int, hands: int = 1, waiting: int = 0) -> Spot:
    total, soft = add_points(first, first == ACE, second)
    if hands > 1 and first == ACE and rules.split_aces_one_card:
        return Spot(total, soft, must_stand=True)
    can_double = hands == 1 or rules.double_after_split
    if first == second and hands < rules.max_hands:
        return Spot(total, soft, can_double, first, hands, waiting)
    return Spot(total, soft, can_double)

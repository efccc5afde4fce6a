"""Exact odds on an infinite deck. Edges and costs are fractions of the first bet: 0.005 is half a percent."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, lru_cache

from blackjack_helpers.errors import BadValue
from blackjack_helpers.game.cards import Card
from blackjack_helpers.game.chances import BUST, CHANCE, Ahead, Column, Spot, _two_cards, dealer_totals
from blackjack_helpers.game.money import STAKES_WON
from blackjack_helpers.game.rules import DEFAULT_RULES, Rules, require_bool, require_rules
from blackjack_helpers.game.scoring import ACE, POINTS, add_points, is_pair, outcome_of, score
from blackjack_helpers.game.strategy import SQUARES, UP_CARDS, Square, Strategy, check_strategy, hand_in_square

BLACKJACK = 2 * CHANCE[ACE] * CHANCE[10]
ROUNDING = 1e-12
PERFECT_MOVES = {move: move[:1] + move[1:] for move in ("hit", "stand", "double", "split")}
"""Strings of `best_strategy`'s own. Each equals the one that a student types, but a check can tell the two apart."""

Chances = dict[float, float]


def house_edge(rules: Rules = DEFAULT_RULES, strategy: Strategy | None = None, insurance: bool = False) -> float:
    """What the house wins per round on average, against perfect play or against a strategy.

    With `insurance=True`, the player takes insurance whenever it is offered.
    """
    require_rules(rules)
    require_bool("insurance", insurance)
    if strategy is not None:
        check_strategy(strategy)
    edge = CHANCE[ACE] * insurance_edge() / 2 if insurance else 0.0
    for up in UP_CARDS:
        column = _perfect(rules, up) if strategy is None else Column(rules, up, strategy)
        played = BLACKJACK * rules.blackjack_pays + sum(chance * column.value(spot) for chance, spot in column.deals())
        edge += CHANCE[up] * (column.dealer_blackjack * (1 - BLACKJACK) - (1 - column.dealer_blackjack) * played)
    return edge


def insurance_edge() -> float:
    """The share of its stake that insurance loses on average."""
    return (1 - CHANCE[10]) - 2 * CHANCE[10]


def dealer_bust_chances(rules: Rules = DEFAULT_RULES) -> dict[int, float]:
    """How often the dealer busts under each up card (an ace is 11), when every hand is played out."""
    require_rules(rules)
    return {up: dealer_totals(rules, up, up == ACE)[BUST] for up in UP_CARDS}


def move_values(
    cards: Sequence[Card],
    up_card: Card,
    rules: Rules = DEFAULT_RULES,
    moves: Collection[str] | None = None,
    hands: int = 1,
) -> dict[str, float]:
    """Each move's expected winnings per chip bet, best first, if the dealer has no blackjack and the rest is perfect.

    For a live hand, give its legal `moves` and how many `hands` the player holds.
    """
    require_rules(rules)
    if not isinstance(cards, list | tuple) or len(cards) < 2:
        raise BadValue(f"A hand is a list of two cards or more, such as ['10♦', '6♣'], not {cards!r}.")
    for card in (*cards, up_card):
        if not isinstance(card, str) or card not in POINTS:
            raise BadValue(f"{card!r} is not a card. Cards look like 'A♠' and '10♦'.")
    if moves is not None and "insure" in moves:
        return {"decline": 0.0, "insure": -insurance_edge() / 2}
    total, soft = score(cards)
    if total > 21:
        raise BadValue(f"{cards!r} is bust, so it has no move.")
    if total == 21 and len(cards) == 2 and hands == 1:
        return {"stand": rules.blackjack_pays}
    can_double = len(cards) == 2 and (hands == 1 or rules.double_after_split)
    pair = POINTS[cards[0]] if is_pair(cards) and hands < rules.max_hands else 0
    column, spot = _perfect(rules, POINTS[up_card]), Spot(total, soft, can_double, pair, hands)
    values = {move: column.move_value(spot, move) for move in column.moves(spot) if moves is None or move in moves}
    return dict(sorted(values.items(), key=lambda item: -item[1]))


def best_move(cards: Sequence[Card], up_card: Card, rules: Rules = DEFAULT_RULES) -> str:
    return next(iter(move_values(cards, up_card, rules)))


def best_strategy(rules: Rules = DEFAULT_RULES) -> dict[Square, str]:
    """Perfect play, as a new strategy with every square filled."""
    require_rules(rules)
    strategy = {}
    for square in SQUARES:
        total, soft, pair = hand_in_square(square)
        spot = Spot(total, soft, True, pair if rules.max_hands > 1 else 0)
        strategy[square] = PERFECT_MOVES[_perfect(rules, square[2]).move(spot)]
    return strategy


def result_chances(rules: Rules = DEFAULT_RULES) -> Chances:
    """The chance of each result of a round of perfect play, on a first bet of 1, from the worst to the best."""
    require_rules(rules)
    ways: list[tuple[float, Chances]] = []
    for up in UP_CARDS:
        column = _perfect(rules, up)
        best = cache(column.move)
        ways.append((CHANCE[up] * column.dealer_blackjack, {0: BLACKJACK, -1: 1 - BLACKJACK}))
        ways.append((CHANCE[up] * (1 - column.dealer_blackjack), {rules.blackjack_pays: BLACKJACK}))
        for end, chance in dealer_totals(rules, up, up == ACE).items():
            without_blackjack = chance - column.dealer_blackjack if end == 21 else chance
            ways.append((CHANCE[up] * without_blackjack, _results_against(column, best, end)))
    return {float(result): chance for result, chance in sorted(_mixed(ways).items())}


def _results_against(column: Column, best: Callable[[Spot], str], end: int) -> Chances:
    """The results of every deal but a blackjack, when the dealer ends on `end`. That fixed, hands are independent."""

    @cache
    def one_hand(spot: Spot) -> Chances:
        move = best(spot)
        if move == "stand":
            return {STAKES_WON[outcome_of(spot.total, end)]: 1}
        drawn = [(chance, Spot(*add_points(spot.total, spot.soft, card))) for card, chance in CHANCE.items()]
        if move == "hit":
            return _mixed((chance, one_hand(after)) for chance, after in drawn)
        return _mixed((chance, {2 * STAKES_WON[outcome_of(after.total, end)]: 1}) for chance, after in drawn)

    @cache
    def played(spot: Spot, first: int, waiting: int, hands: int) -> Chances:
        """This hand together with the halves of a split that wait behind it."""
        if best(spot) == "split":
            return halves(first, waiting + 2, hands + 1)
        others = halves(first, waiting, hands).items()
        return _mixed((chance, {won + more: also for more, also in others}) for won, chance in one_hand(spot).items())

    @cache
    def halves(first: int, count: int, hands: int) -> Chances:
        if count == 0:
            return {0: 1}
        spots = [(chance, _two_cards(column.rules, first, card, hands, count - 1)) for card, chance in CHANCE.items()]
        return _mixed((chance, played(spot, first, count - 1, hands)) for chance, spot in spots)

    return _mixed((chance, played(spot, spot.pair, 0, 1)) for chance, spot in column.deals())


def _mixed(ways: Iterable[tuple[float, Chances]]) -> Chances:
    chances: defaultdict[float, float] = defaultdict(float)
    for weight, results in ways:
        for result, chance in results.items():
            chances[result] += weight * chance
    return chances


def square_costs(strategy: Strategy, rules: Rules = DEFAULT_RULES) -> dict[Square, float]:
    """What each wrong square costs per round, costliest first: how often it comes up, times what its move gives away.

    The costs add up to the gap between the strategy's edge and that of perfect play.
    """
    require_rules(rules)
    check_strategy(strategy)
    costs: dict[Square, float] = {}
    for up in UP_CARDS:
        costs |= _column_costs(Column(rules, up, strategy), _perfect(rules, up))
    return dict(sorted(costs.items(), key=lambda item: -item[1]))


def _column_costs(played: Column, perfect: Column) -> dict[Square, float]:
    def costs_ahead(ahead: Ahead) -> defaultdict[Square, float]:
        costs: defaultdict[Square, float] = defaultdict(float)
        for chance, spot in ahead:
            for square, cost in costs_from(spot).items():
                costs[square] += chance * cost
        return costs

    @cache
    def costs_from(spot: Spot) -> dict[Square, float]:
        move = played.move(spot)
        costs = costs_ahead(played.ahead(spot, move))
        given_away = perfect.value(spot) - perfect.move_value(spot, move)
        if given_away > ROUNDING:
            costs[played.square(spot)] += given_away
        return costs

    reached = CHANCE[played.up] * (1 - played.dealer_blackjack)
    return costs_ahead([(reached * chance, spot) for chance, spot in played.deals()])


@lru_cache(maxsize=100)
def _perfect(rules: Rules, up: int) -> Column:
    return Column(rules, up)

"""A strategy is a dictionary from squares to moves: {('hard', 16, 10): 'hit', ('pair', 8, 11): 'split'}.

A square is (kind, number, dealer's up card). The number is the hand's total or, for a pair, one card's points.
An ace is 11, in a pair and as the up card.
"""

from collections.abc import Collection, Mapping, Sequence
from types import FunctionType

from blackjack_helpers.errors import BadValue
from blackjack_helpers.game.cards import Card
from blackjack_helpers.game.round import PLAYING_MOVES
from blackjack_helpers.game.scoring import ACE, POINTS, add_points, score

Square = tuple[str, int, int]
Strategy = Mapping[Square, str]

UP_CARDS = range(2, 12)
ROWS = {"hard": range(4, 22), "soft": range(12, 22), "pair": range(2, 12)}
# A 21 always stands: a strategy may mention it, but a chart has no such row.
SQUARES = [(kind, number, up) for kind, numbers in ROWS.items() for number in numbers if number < 21 for up in UP_CARDS]


def check_strategy(strategy: object) -> None:
    """Raise a ValueError that names the first key or move that makes no sense."""
    if isinstance(strategy, FunctionType):
        raise BadValue(f"{strategy.__name__} is a function. For the strategy that it returns, call it, with brackets.")
    if strategy is None:
        raise BadValue("The strategy is None, not a dictionary. Does the function that makes it end with a `return`?")
    if not isinstance(strategy, Mapping):
        raise BadValue(
            f"A strategy is a dictionary such as {{('hard', 16, 10): 'hit'}}, not a {type(strategy).__name__}."
        )
    for square, move in strategy.items():
        if fault := _square_fault(square):
            raise BadValue(f"The strategy has the key {square!r}, but {fault}.")
        if move not in PLAYING_MOVES:
            raise BadValue(f"strategy[{square!r}] is {move!r}, but a move is 'hit', 'stand', 'double' or 'split'.")
        if move == "split" and square[0] != "pair":
            raise BadValue(f"strategy[{square!r}] is 'split', but only a pair splits, as in ('pair', 8, 10).")


def choose(strategy: Strategy, total: int, soft: bool, up: int, can_double: bool, pair: int = 0) -> str:
    """The strategy's legal move. `pair` is one card's points if the hand may be split now, and otherwise 0.

    A pair with no square of its own plays by its total. A total with no square hits on 16 or less, and else stands.
    A double that is not allowed is a hit on 17 or less, and a stand on 18 or more.
    """
    move = strategy.get(("pair", pair, up)) if pair else None
    move = move or strategy.get(("soft" if soft else "hard", total, up))
    if move is None:
        return "hit" if total <= 16 else "stand"
    if move == "double" and not can_double:
        return "hit" if total <= 17 else "stand"
    return move


def pick_move(strategy: Strategy, cards: Sequence[Card], up_card: Card, moves: Collection[str]) -> str:
    """The strategy's choice among the legal `moves` of a live hand. It declines insurance."""
    if "decline" in moves:
        return "decline"
    pair = POINTS[cards[0]] if "split" in moves else 0
    return choose(strategy, *score(cards), POINTS[up_card], "double" in moves, pair)


def hand_in_square(square: Square) -> tuple[int, bool, int]:
    """The total, softness and pair of the two cards that a square stands for."""
    kind, number, _ = square
    if kind == "pair":
        return *add_points(number, number == ACE, number), number
    return number, kind == "soft", 0


def completed(strategy: Strategy) -> dict[Square, str]:
    """The move that the strategy makes on every square of the chart, the missing ones too."""
    check_strategy(strategy)
    chart = {}
    for square in SQUARES:
        total, soft, pair = hand_in_square(square)
        chart[square] = choose(strategy, total, soft, square[2], True, pair)
    return chart


def _square_fault(square: object) -> str | None:
    if not isinstance(square, tuple) or len(square) != 3:
        return "a key is a tuple of kind, total and dealer's card, such as ('hard', 16, 10)"
    kind, number, up = square
    if kind not in ROWS:
        return "a key starts with 'hard', 'soft' or 'pair'"
    if kind == "pair" and number not in ROWS[kind]:
        return "a pair is named by one card's points, from 2 to 11: two eights are 8, and two aces are 11"
    if number not in ROWS[kind]:
        return f"a {kind} total is a whole number from {ROWS[kind][0]} to 21"
    if up not in UP_CARDS:
        return "the dealer's card is a whole number from 2 to 11: J, Q and K are 10, and an ace is 11"
    return None

from hypothesis import strategies as st

from blackjack_helpers.game.round import Round
from blackjack_helpers.game.rules import Rules
from blackjack_helpers.game.shoe import Shoe

any_rules = st.builds(
    Rules,
    decks=st.integers(1, 2),
    hit_soft_17=st.booleans(),
    blackjack_pays=st.sampled_from([1, 1.2, 1.5]),
    max_hands=st.integers(1, 5),
    double_after_split=st.booleans(),
    split_aces_one_card=st.booleans(),
)


def spades(ranks):
    return [rank + "♠" for rank in ranks.split()]


def stacked(player, dealer, draws=""):
    """A shoe that gives one player and the dealer these ranks, and then the draws."""
    (first, second), (up, hole) = spades(player), spades(dealer)
    return Shoe(seed=0, stacked=[first, up, second, hole, *spades(draws)])


def played(player, dealer, draws="", moves="", bet=10, bankroll=100, **rules):
    """Ann's round, after these moves."""
    game = Round(stacked(player, dealer, draws), {"Ann": bet}, Rules(**rules), {"Ann": bankroll})
    for move in moves.split():
        game.act("Ann", move)
    return game

import json
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.game.round import MOVES, IllegalMove, Round
from blackjack_helpers.game.shoe import Shoe
from blackjack_helpers.game.view import public_view
from tests.game.stacking import any_rules, played, spades, stacked

# The player's cards, the dealer's, the draws, the moves, any other settings, and then the outcomes and the net win.
ROUNDS = {
    "higher total wins": ("10 9", "10 8", "", "stand", {}, "win", 10),
    "lower total loses": ("10 7", "10 8", "", "stand", {}, "lose", -10),
    "equal totals push": ("10 8", "10 8", "", "stand", {}, "push", 0),
    "dealer busts": ("10 2", "10 6", "K", "stand", {}, "win", 10),
    "bust loses first": ("10 6", "10 6", "K K", "hit", {}, "bust", -10),
    "an ace drops to 1": ("A 5", "10 7", "10 2", "hit hit stand", {}, "win", 10),
    "21 stands by itself": ("10 6", "10 10", "5", "hit", {}, "win", 10),
    "blackjack pays 3:2": ("A K", "6 5", "10", "", {"bet": 5}, "blackjack", 7.5),
    "or 6:5": ("A K", "6 5", "", "", {"bet": 3, "blackjack_pays": 1.2}, "blackjack", Decimal("3.6")),
    "dealer checks under a ten": ("5 6", "K A", "", "", {}, "lose", -10),
    "blackjacks push": ("A Q", "K A", "", "", {}, "push", 0),
    "dealer stands on soft 17": ("10 8", "6 A", "4", "stand", {}, "win", 10),
    "or hits it": ("10 8", "6 A", "4", "stand", {"hit_soft_17": True}, "lose", -10),
    "but not hard 17": ("10 8", "6 A", "10 4", "stand", {"hit_soft_17": True}, "win", 10),
    "double takes one card": ("5 4", "10 7", "2 10", "double", {}, "lose", -20),
    "double wins twice": ("5 6", "10 7", "9", "double", {}, "win", 20),
    "double busts": ("10 6", "10 7", "9", "double", {}, "bust", -20),
    "ten and king split": ("10 K", "10 8", "9 7", "split stand stand", {}, "win lose", 0),
    "split 21 is no blackjack": ("K K", "10 6", "A A 5", "split", {}, "push push", 0),
    "double after split": ("8 8", "10 8", "3 10 9", "split double stand", {}, "win push", 20),
    "resplit": ("8 8", "10 8", "8 9 A 10", "split split stand stand stand", {}, "win push lose", 0),
    "split aces take one card": ("A A", "10 7", "A K", "split", {}, "lose win", 0),
    "or play on": ("A A", "10 7", "A K 9 K", "split split stand", {"split_aces_one_card": False}, "win win win", 30),
    "dealer plays for one live half": ("8 8", "10 6", "5 5 K K", "split hit stand", {}, "bust win", 0),
    "insurance pays 2:1": ("10 9", "A K", "", "insure", {}, "lose", 0),
    "insurance is lost": ("10 9", "A 7", "", "insure stand", {"bet": 5}, "win", 2.5),
    "insurance declined": ("10 9", "A K", "", "decline", {}, "lose", -10),
    "insured blackjack pushes": ("A K", "A K", "", "insure", {}, "push", 10),
    "insured blackjack wins": ("A K", "A 9", "", "insure", {}, "blackjack", 10),
    "insurance stays half the first bet": ("5 6", "A 7", "9", "insure double", {}, "win", 15),
    "no offer without the chips": ("10 9", "A 7", "", "stand", {"bankroll": 14}, "win", 10),
    "the last chips double": ("5 6", "10 7", "9", "double", {"bankroll": 20}, "win", 20),
}
REFUSALS = [
    ("5 4", "10 7", "2", "hit", {}, "double", "first two cards"),
    ("8 8", "10 7", "3 3", "split", {"double_after_split": False}, "double", "after a split"),
    ("5 6", "10 7", "", "", {"bankroll": 19.5}, "double", "need 10 chips to double, and have 9.5"),
    ("8 9", "10 7", "", "", {}, "split", "equal value"),
    ("8 8", "10 7", "", "", {"max_hands": 1}, "split", "as many hands"),
    ("8 8", "10 7", "8 8 8 8 8 8", "split split split", {}, "split", "as many hands"),
    ("8 8", "A 7", "", "insure", {"bankroll": 20}, "split", "need 10 chips to split, and have 5"),
    ("8 8", "10 7", "", "", {}, "insure", "only under a dealer's ace"),
    ("8 8", "A 7", "", "insure", {}, "insure", "before anyone plays"),
    ("8 8", "A 7", "", "", {}, "hit", "First take or decline"),
    ("8 8", "10 7", "", "", {}, "surrender", "not a move"),
    ("8 8", "10 7", "", "stand", {}, "hit", "round is over"),
]


@pytest.mark.parametrize("case", ROUNDS)
def test_rule(case):
    *script, settings, outcomes, net = ROUNDS[case]
    game = played(*script, **settings)
    seat = game.seats["Ann"]
    assert (game.phase, [hand.outcome for hand in seat.hands], seat.net) == ("over", outcomes.split(), net)
    assert seat.chips == settings.get("bankroll", 100) + net


@pytest.mark.parametrize("case", REFUSALS)
def test_an_illegal_move_is_refused_and_changes_nothing(case):
    *script, settings, move, reason = case
    game = played(*script, **settings)
    before = public_view(game)
    with pytest.raises(IllegalMove, match=reason):
        game.act("Ann", move)
    assert public_view(game) == before
    assert move not in game.moves("Ann")


@pytest.mark.parametrize(
    "bet", [0, -5, 101, 1e-30, True, "10", None, float("nan"), float("inf"), Decimal("NaN"), 10**400]
)
def test_a_bad_bet_deals_no_card(bet):
    shoe = Shoe()
    with pytest.raises(IllegalMove, match="bet"):
        Round(shoe, {"Ann": 1, "Bo": bet}, bankrolls={"Ann": 1, "Bo": 100})
    assert len(shoe.cards) == 312


def test_the_dealer_draws_only_against_a_waiting_hand():
    assert len(played("10 6", "2 3", "K", "hit").dealer.cards) == 2
    assert len(played("A K", "2 3").dealer.cards) == 2


def test_seats_are_dealt_and_asked_in_order():
    game = Round(Shoe(stacked=spades("2 8 A 3 8 6 9 9")), {"Ann": 10, "Bo": 20})
    assert [seat.hands[0].cards for seat in game.seats.values()] == [spades("2 3"), spades("8 8")]
    assert game.refusal("Bo", "insure") == "It is not your turn."
    assert game.refusal("Cy", "insure") == "You have no bet in this round."
    turns = []
    for _ in range(3):
        turns.append((game.turn.name, game.phase))
        game.stand_idle()
    assert turns == [("Ann", "insurance"), ("Bo", "insurance"), ("Ann", "playing")]
    game.act("Bo", "split")
    game.stand_idle()
    assert [(seat.net, seat.insurance) for seat in game.seats.values()] == [(-10, 0), (0, 0)]


def test_a_lone_idle_player_still_gets_a_turn_after_insurance():
    game = played("10 9", "A 7")
    game.stand_idle()
    assert game.moves("Ann") == ["hit", "stand", "double"]


def test_a_cancelled_round_returns_every_stake():
    game = played("8 8", "A 7", "3 3 9", "insure split double")
    assert game.seats["Ann"].chips == 65
    game.cancel()
    assert (game.phase, game.seats["Ann"].chips, game.moves("Ann")) == ("cancelled", 100, [])
    assert public_view(game)["dealer"]["cards"] == ["A♠", None]


def test_a_finished_round_cannot_be_cancelled():
    game = played("10 7", "10 8", "", "stand")
    game.cancel()
    assert (game.phase, game.seats["Ann"].chips) == ("over", 90)


@pytest.mark.parametrize(
    ("up", "holes", "moves"), [("A", "K 5 A", ""), ("A", "9 5 A", "insure"), ("6", "K 5 A", "hit")]
)
def test_the_view_is_the_same_whatever_the_hole_card(up, holes, moves):
    assert len({json.dumps(public_view(played("2 3", f"{up} {hole}", "4", moves))) for hole in holes.split()}) == 1


def test_the_view_of_a_finished_round_shows_everything():
    view = json.loads(json.dumps(public_view(Round(stacked("A K", "9 7"), {"Ann": 5}, bankrolls={"Ann": 5}))))
    assert view["dealer"] == {"cards": spades("9 7"), "total": 16, "soft": False}
    assert (view["seats"][0]["chips"], view["seats"][0]["hands"][0]["winnings"]) == (12.5, 7.5)


@given(any_rules, st.lists(st.integers(1, 30), min_size=1, max_size=7), st.randoms(use_true_random=True))
def test_cards_and_money_are_conserved(rules, stakes, chance):
    shoe = Shoe(rules.decks, seed=chance.getrandbits(32))
    bets = {f"seat {number}": stake for number, stake in enumerate(stakes)}
    payouts = {"blackjack": 1 + Decimal(str(rules.blackjack_pays)), "win": 2, "push": 1, "lose": 0, "bust": 0}
    for _ in range(8):
        game = Round(shoe, bets, rules, dict.fromkeys(bets, 50))
        while game.turn:
            for seat in game.seats.values():
                assert 0 <= seat.chips == 50 - seat.insurance - sum(hand.bet for hand in seat.hands)
            before, left = public_view(game), len(shoe.cards)
            try:
                game.act(game.turn.name, "split" if "split" in before["moves"] else chance.choice(MOVES))
            except IllegalMove:
                assert (public_view(game), len(shoe.cards)) == (before, left)
        on_table = list(game.dealer.cards)
        for seat in game.seats.values():
            paid = seat.insurance + sum(hand.bet for hand in seat.hands)
            returned = 3 * seat.insurance * game.dealer.blackjack + sum(h.bet * payouts[h.outcome] for h in seat.hands)
            assert seat.chips == 50 - paid + returned
            assert len(seat.hands) <= rules.max_hands
            on_table += [card for hand in seat.hands for card in hand.cards]
        assert Counter(on_table + shoe.cards + shoe.discards) == Counter(new_deck() * rules.decks)

import random
import re
from decimal import Decimal
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blackjack_helpers import Rules, casino
from blackjack_helpers.game.round import Round
from blackjack_helpers.game.shoe import Shoe
from blackjack_helpers.game.view import public_view
from blackjack_helpers.widgets.casino_table import Casino
from tests.course import SAMPLES, reference, solved
from tests.game.stacking import any_rules, spades, stacked

JOBS = ["split_hand", "double_down", "settle_bet", "settle_insurance"]


def functions_in(notebook):
    return {name: notebook[name] for name in JOBS}


def edited(name, old, new):
    assert old in reference(name)
    return functions_in(solved("05_casino", reference(name).replace(old, new)))


def played(shoe, clicks, functions=None, bet=10, **rules):
    table = Casino(Rules(**rules), shoe, functions or {}, coach=True)
    table.bet.value = bet
    for click in ["deal", *clicks.split()]:
        (table.deal_button if click == "deal" else table.buttons[click]).click()
    return table


def words(widget):
    return " ".join(unescape(re.sub(r"<(style|svg).*?</\1>|<.*?>", " ", widget.value)).split())


def cards(table):
    return [hand.cards for hand in table.game.seats["You"].hands]


@given(any_rules, st.integers(0, 10**6), st.sampled_from([0.1, 3, 7.5, 300]))
def test_right_functions_play_exactly_as_the_engine_does(rules, seed, bet):
    chance = random.Random(seed)
    pairs_galore = chance.choices(spades("A 8 8 10 K 3"), k=60)
    shoe, twin = (Shoe(rules.decks, seed, pairs_galore) for _ in range(2))
    table = Casino(rules, shoe, functions_in(solved("05_casino")), coach=True)
    table.bet.value, chips = bet, 1000
    while chips >= bet and len(twin.discards) < 20:
        game = Round(twin, {"You": bet}, rules, {"You": chips})
        table.deal()
        while moves := game.moves("You"):
            move = "split" if "split" in moves else chance.choice(moves)
            game.act("You", move)
            table.act(move)
            assert public_view(table.game) == public_view(game)
        chips = game.seats["You"].chips
        assert (table.chips, table.game.faults, shoe.cards) == (chips, {}, twin.cards)


def test_a_wrong_payment_is_really_paid_and_is_pointed_out():
    table = played(stacked("A K", "9 9"), "", edited("settle_bet", "* blackjack_pays", "* 100"))
    assert table.chips == 2000
    assert "settle_bet is not right yet" in words(table.notes)
    assert "returned 1000, but should return 15" in words(table.notes)


def test_wrong_insurance_is_really_paid():
    table = played(stacked("9 9", "A K"), "insure", edited("settle_insurance", "stake * 2", "stake"))
    assert table.chips == 995


def test_a_wrong_double_stands():
    table = played(stacked("6 5", "9 9", "9"), "double", edited("double_down", "hand['bet'] =", "bet ="))
    assert (table.chips, cards(table)) == (1010, [spades("6 5 9")])


def test_hands_that_share_a_list_are_shown_so():
    sharing = edited("split_hand", "    deal_card(deck, first", "    second = first.copy()\n    deal_card(deck, first")
    table = played(stacked("8 8", "9 9", "2 3 4"), "split", sharing)
    assert cards(table) == [spades("8 2 3")] * 2
    assert "share one list" in words(table.notes)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("# YOUR CODE HERE\n    raise NotImplementedError()", "split_hand is not started yet"),
        ("return 1 / 0", "Line 2, return 1 / 0 , is where it failed"),
        ("while True: pass", "still running"),
        ("input()", "asked for input()"),
        ("exit()", "called exit()"),
        ("hands.clear()", "too few hands"),
        ("hands[0]['cards'] = ['<b>']", "'<b>'"),
        ("hands[0]['bet'] = float('nan')", "nan"),
    ],
)
def test_the_house_steps_in_for_a_function_that_leaves_nothing_to_play(body, said):
    notebook = solved("05_casino", f"def split_hand(deck, hands, position):\n    {body}")
    table = played(stacked("8 8", "10 7", "K Q"), "split stand stand", functions_in(notebook))
    assert table.chips == 1020
    assert said in words(table.notes)
    assert "The house did this job" in words(table.notes)


@pytest.mark.parametrize("sample", [s for s in SAMPLES if s.exercise in JOBS], ids=lambda sample: sample.where)
def test_every_round_can_be_finished_whatever_the_answer(sample):
    table = Casino(Rules(), stacked("8 8", "A 6", "8 3 2 8"), functions_in(sample.notebook()), coach=True)
    table.deal()
    for move in ["insure", "split", "split", "double", "hit", *["stand"] * 12]:
        table.act(move)
    assert table.game.phase == "over"
    assert set(table.game.faults) <= ({sample.exercise} if sample.label != "right" else set())


def test_what_a_function_prints_is_shown_as_text():
    table = played(stacked("6 5", "9 9", "9"), "double", edited("double_down", "    deal_", "    print('<i>'); deal_"))
    assert "&lt;i&gt;" in table.felt.value


def test_money_is_exact_under_other_rules():
    table = played(stacked("A K", "9 9"), "", functions_in(solved("05_casino")), bet=3, blackjack_pays=1.2)
    assert table.chips == Decimal("1003.6")
    assert "Blackjack pays 6 to 5" in words(table.felt)


def test_the_hole_card_and_the_next_cards_stay_out_of_the_page():
    table = played(stacked("8 8", "10 Q", "2 3 Q"), "split", functions_in(solved("05_casino")))
    assert "Queen" not in table.felt.value
    assert "Q♠" not in table.felt.value


@pytest.mark.parametrize(
    ("clicks", "bet", "said"),
    [
        ("split", 10, "only two cards of equal value"),
        ("deal", 10, "Finish this round first"),
        ("double", 600, "You need 600 chips to double"),
        ("", 0, "A bet is a number of chips above 0"),
        ("", 1001, "You cannot bet 1001"),
        ("stand hit", 10, "There is no hand to play"),
        ("stand", 1000, "out of chips"),
        ("stand deal", 1000, "Bet 1,000"),
    ],
)
def test_a_refusal_says_why(clicks, bet, said):
    assert said in words(played(stacked("6 5", "9 9", "2 3 4 5"), clicks, bet=bet).felt)


@pytest.mark.parametrize(
    ("player", "dealer", "clicks", "bet", "said"),
    [
        ("6 5", "6 K", "double", 10, "Double was the best move"),
        ("6 5", "6 K", "hit", 600, "Hit was the best move"),
        # Insurance loses a thirteenth of its stake of 65.
        ("9 9", "A 7", "insure", 130, "best move was No insurance. On average, Insurance costs 5.00 chips"),
        # Doubling 11 against a 6 is worth 0.667 of the bet, and hitting half of that.
        ("6 5", "6 K", "hit", 10, "best move was Double. On average, Hit costs 3.34 chips"),
    ],
)
def test_the_coach_names_the_best_affordable_move_and_the_cost(player, dealer, clicks, bet, said):
    assert said in words(played(stacked(player, dealer, "9"), clicks, bet=bet).notes)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"split": "split_hand"}, "without brackets or quotes"),
        ({"rules": len}, "which job each function does"),
        ({"rules": 6}, "rules must look like"),
        ({"shoe": "8♠"}, "should be a list of cards"),
        ({"shoe": ["8S"]}, "'8S' is not a card"),
    ],
)
def test_misuse_is_explained(arguments, said):
    with pytest.raises(AssertionError, match=said):
        casino(**arguments)

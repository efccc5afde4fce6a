from collections import Counter

import pytest

from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.game.shoe import Shoe


def drawn(shoe, count):
    return [shoe.draw() for _ in range(count)]


def test_a_seed_repeats_the_shuffle():
    assert Shoe(seed=0).cards == Shoe(seed=0).cards != Shoe(seed=1).cards


def test_stacked_cards_come_first_across_rounds():
    cards, shoe = new_deck(), Shoe(decks=1, stacked=new_deck())
    for card in cards:
        shoe.start_round()
        assert shoe.draw() == card


def test_only_cards_can_be_stacked():
    with pytest.raises(ValueError, match="'AS' is not a card"):
        Shoe(stacked=["AS"])


@pytest.mark.parametrize(("dealt", "left"), [(38, 14), (39, 52)])
def test_the_shoe_is_shuffled_at_three_quarters(dealt, left):
    shoe = Shoe(decks=1)
    drawn(shoe, dealt)
    shoe.start_round()
    assert len(shoe.cards) == left


def test_an_empty_shoe_takes_its_discards_and_then_a_new_deck():
    shoe = Shoe(decks=1)
    drawn(shoe, 30)
    shoe.start_round()
    assert Counter(drawn(shoe, 52)) == Counter(drawn(shoe, 52)) == Counter(new_deck())

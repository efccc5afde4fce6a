import pytest
from hypothesis import given
from hypothesis import strategies as st

from blackjack_helpers.game.cards import name_of, new_deck
from blackjack_helpers.pictures.text_cards import cards_text
from blackjack_helpers.runner.reading import DEALER, YOU, cards_in, hands_drawn, hands_shown, totals_said


@given(st.lists(st.sampled_from(new_deck())), st.sampled_from([str, " ".join, "".join, ", ".join]))
def test_cards_are_read_however_they_are_joined(cards, joined):
    assert cards_in(f"Blackjack ♠\nYour Hand: {joined(cards)}") == cards
    assert cards_in(", ".join(map(name_of, cards)).upper()) == cards


@pytest.mark.parametrize("text", ["You have 24 points.", "youhave24POINTS", "You have\n24\npoints\nOver 21!"])
def test_a_total_is_read_without_regard_to_case_or_spacing(text):
    assert totals_said(text, YOU) == [24]


def test_each_hand_is_as_last_shown():
    text = f"Dealer: 5♦ ##, you: 6♣ 10♥\nYou drew 8♦\n{new_deck()}\nDealer's Hand:\n5♦ 9♠"
    assert hands_shown(text) == {DEALER: ["5♦", "9♠"], YOU: ["6♣", "10♥", "8♦"]}


@given(st.lists(st.sampled_from(new_deck()), min_size=1, max_size=8))
def test_cards_drawn_in_boxes_are_read_and_their_ranks_are_no_totals(cards):
    text = f"Dealer's hand:\n{cards_text(['9♠', None])}\nYour hand:\n{cards_text(cards)}\nYour total is 15."
    assert hands_drawn(text) == [["9♠"], cards]
    assert hands_shown(text) == {DEALER: ["9♠"], YOU: cards}
    assert totals_said(text, YOU) == [15]

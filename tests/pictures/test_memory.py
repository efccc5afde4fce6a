from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.pictures.arrows import memory_svg
from blackjack_helpers.pictures.memory import Memory

VALUES = st.recursive(
    st.integers() | st.text() | st.just("</text><script>"),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner) | st.tuples(inner),
)


def picture(**names):
    return Memory([("", names)])


def test_two_names_for_one_list_are_two_arrows_to_one_box():
    hand = ["A♠"]
    shared, copied = picture(a=hand, b=hand), picture(a=hand, b=hand[:])
    assert (len(shared.boxes), memory_svg(shared).count("bj-arrow"), len(copied.boxes)) == (1, 2, 2)
    assert shared.text() == "a → list #1 ['A♠']\nb → the same list #1"


def test_a_picture_with_no_names_still_has_a_label():
    assert ElementTree.fromstring(memory_svg(picture())).get("aria-label") == "No names yet"


def test_a_repeated_inner_list_is_drawn_once():
    assert picture(hands=[[]] * 2).text() == "hands → list #1 [list #2 [], the same list #2]"


def test_a_deck_keeps_its_top_in_view():
    assert picture(deck=new_deck()).text().endswith("… 44 more, '8♣', '9♣', '10♣', 'J♣', 'Q♣', 'K♣']")


def test_a_list_that_holds_itself_can_be_drawn():
    hand = []
    hand.append(hand)
    assert memory_svg(picture(hand=hand)).count("bj-arrow") == 2


@pytest.mark.slow
@given(VALUES)
def test_any_value_stays_text(value):
    drawn = ElementTree.fromstring(memory_svg(picture(value=value)))
    assert {element.tag for element in drawn.iter()} <= {"svg", "rect", "text", "g", "circle", "path"}

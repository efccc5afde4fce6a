from decimal import Decimal
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blackjack_helpers.pictures.chips import chips_svg, stacks_of


@given(st.integers(0, 10**7))
def test_the_stacks_add_up_to_the_amount(halves):
    assert sum(value * count for value, count in stacks_of(Decimal(halves) / 2).items()) == halves / 2


def test_the_fewest_chips_are_used():
    assert stacks_of(1137.5) == {500: 2, 100: 1, 25: 1, 5: 2, 1: 2, 0.5: 1}


@pytest.mark.parametrize(
    ("amount", "label"),
    [(0, "0 chips"), (1, "1 chip"), (-5, "-5 chips"), (7.5, "7.5 chips"), (10**12, "1,000,000,000,000 chips")],
)
def test_any_amount_is_a_small_drawing_that_names_it(amount, label):
    drawing = chips_svg(amount)
    assert ElementTree.fromstring(drawing).get("aria-label") == label
    assert len(drawing) < 5_000

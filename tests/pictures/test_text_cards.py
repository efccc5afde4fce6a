from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.pictures.text_cards import RED, RESET, cards_text

ACE_AND_TEN = """\
┌───────┐┌───────┐
│ A     ││ 10    │
│       ││       │
│   ♠   ││   ♦   │
│       ││       │
│     A ││    10 │
└───────┘└───────┘"""


def test_cards_stand_side_by_side():
    assert cards_text(["A♠", "10♦"]) == ACE_AND_TEN


def test_colour_marks_red_cards_and_moves_nothing():
    text = cards_text(["A♠", "10♦"], colour=True)
    assert f"│   ♠   │{RED}│   ♦   │{RESET}" in text
    assert text.replace(RED, "").replace(RESET, "") == ACE_AND_TEN


def test_a_long_hand_wraps():
    assert [len(line) for line in cards_text(new_deck()[:5], width=26).splitlines()] == [18] * 14 + [9] * 7
    assert len(cards_text(["A♠", None], width=3).splitlines()) == 14


def test_plain_cards_are_ascii():
    text = cards_text([*new_deck(), None], plain=True)
    assert text.isascii()
    assert all(f"|   {letter}   |" in text for letter in "SHDC")

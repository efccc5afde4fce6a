"""What a student sees and clicks."""

import pytest
from playwright.sync_api import expect

from tests.browser import cards_of
from tests.course import master_cells

LESSON_3 = [source for name, source in master_cells("03_dealer").items() if not name.startswith("test_")]
STACKED = "['K♠'] * 20 + ['4♣', '8♦', '9♠', '10♥', '5♦', '6♣']"


@pytest.fixture
def lab(shared_lab):
    return shared_lab


def labels(cards):
    return [card.get_attribute("aria-label") for card in cards.all()]


def test_a_hand_against_the_dealer_by_keyboard_beside_a_second_table(lab):
    lab.open_cells("two-tables", "\n".join(LESSON_3), *[f"play(play_against_dealer, deck={STACKED})"] * 2)
    table, other = lab.cell("1"), lab.cell("2")
    expect(table).to_contain_text("22 cards left")
    assert labels(cards_of(table, "dealer")) == ["5 of Diamonds", "face-down card"]

    table.get_by_role("button", name="Hit").press("Enter")
    expect(cards_of(table, "player")).to_have_count(3)
    expect(table.get_by_role("button", name="Hit")).to_be_focused()
    lab.look_in_both_themes("playing", "1")
    table.get_by_role("button", name="Hit").press("Tab")
    lab.page.keyboard.press("Space")
    expect(table.get_by_role("status")).to_have_text("Dealer wins.")
    assert labels(cards_of(table, "dealer")) == ["5 of Diamonds", "9 of Spades", "4 of Clubs"]
    assert labels(cards_of(other, "player")) == ["6 of Clubs", "10 of Hearts"]
    lab.look_in_both_themes("finished", "1")

    table.get_by_role("button", name="New hand").click()
    expect(cards_of(table, "player")).to_have_count(2)


def test_failing_code_and_odd_text_leave_the_notebook_usable(lab):
    lab.open_cells(
        "odd",
        "from blackjack_helpers import check, play, show\n"
        "def game(deck):\n    print('<b id=\"bold\">$x$</b>', deck.pop(), deck.pop())\n"
        "    if input() == 'y':\n        deck.pop(99)\n    exit()",
        "play(game)",
        "row = ['<b id=\"bold\">', 1]\n"
        "show(hands=[row, row, [[]]], row=row, deck=list(range(52)), d={'a': row, 'b': 2})",
        "def hand_points(hand):\n    while True:\n        try: pass\n        except: pass\ncheck('hand_points')",
    )
    expect(lab.cell("3")).to_contain_text("A loop never ends")
    table = lab.cell("1")
    table.get_by_role("button", name="Hit").click()
    expect(table).to_contain_text("Line 5, deck.pop(99), failed")
    lab.look_in_both_themes("odd", "1", "2", "3")
    table.get_by_role("button", name="New hand").click()
    table.get_by_role("button", name="Stand").click()
    expect(table).to_contain_text("called exit()")
    expect(lab.page.locator("#bold, .bj-table mjx-container")).to_have_count(0)
    expect(lab.run("3", "6 * 7")).to_contain_text("42")

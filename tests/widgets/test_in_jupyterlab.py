"""What a student sees and clicks."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import accessibility_faults, cards_of, screenshot
from tests.course import LESSONS, master_cells, reference

OURS = ".bj-panel, .bj-table, .bj-button"
LESSON_3 = [source for name, source in master_cells("03_dealer").items() if not name.startswith("test_")]
STACKED = "['K♠'] * 20 + ['4♣', '8♦', '9♠', '10♥', '5♦', '6♣']"


def labels(cards):
    return [card.get_attribute("aria-label") for card in cards.all()]


def look_in_both_themes(lab, name, *cell_ids):
    for theme in ("Dark", "Light"):
        lab.theme(theme)
        for cell_id in cell_ids:
            screenshot(lab.cell(cell_id), f"{name}-{cell_id}-{theme.lower()}")
        assert accessibility_faults(lab.page, OURS) == []


def test_the_course_opens_at_lesson_1(lab):
    lab.page.goto(lab.url)
    expect(lab.page.get_by_role("heading", name="Lesson 1").first).to_be_visible()


@pytest.mark.parametrize("lesson", LESSONS)
def test_run_all_on_an_untouched_copy_reaches_the_end_calmly(lab, lesson):
    lab.open(f"{lesson}/{lesson}.ipynb")
    lab.run_all()
    expect(lab.cell("progress")).to_contain_text(f"{lesson}: 0 of")
    expect(lab.cell("hand_in")).to_contain_text("The file to upload")
    expect(lab.page.locator("[data-mime-type$='stderr']:visible, [data-mime-type$='.error']:visible")).to_have_count(0)
    expect(lab.page.locator(".bj-failing")).to_have_count(0)


def test_a_student_makes_a_mistake_fixes_it_and_plays(lab):
    lab.open("01_lists/01_lists.ipynb")
    lab.run("setup")
    lab.run("deal_card", "def deal_card(deck, hand):\n    hand = hand + [deck.pop()]")
    feedback = lab.run("test_deal_card")
    expect(feedback).to_contain_text("only moves a name, so the caller sees no change")
    expect(feedback.get_by_role("row", name=re.compile("^hand"))).to_contain_text("['K♠', '10♦']")
    assert "Traceback" not in feedback.inner_text()

    walk = lab.run("deal_card-step")
    walk.get_by_role("button", name="Next").press("Enter")
    expect(walk).to_contain_text("Step 2 of 2")
    assert "the caller: hand → list #2 ['K♠']" in walk.get_by_role("img").get_attribute("aria-label")

    question = lab.run("names-predict")
    expect(question.get_by_text("An assignment never copies")).to_be_hidden()
    question.locator("summary").first.press("Enter")
    expect(question.get_by_text("An assignment never copies")).to_be_visible()

    lab.run("deal_card-hint", 'hint("deal_card")')
    lab.run("names-demo")
    lab.run("play_blackjack_hand", reference("play_blackjack_hand"))
    expect(lab.run("test_play_blackjack_hand")).to_contain_text("used a working stand-in")
    lab.run("progress")
    shown = ["test_deal_card", "deal_card-step", "names-predict", "deal_card-hint", "names-demo", "progress"]
    look_in_both_themes(lab, "lesson-1", *shown)

    for exercise in ("make_deck", "shuffled_deck", "deal_card", "hand_points"):
        lab.run(exercise, reference(exercise))
    table = lab.run("play")
    table.get_by_role("button", name="Hit").click()
    expect(cards_of(table, "You")).to_have_count(3)
    table.get_by_role("button", name="Stand").click()
    expect(table.get_by_role("status")).to_contain_text("You have")

    typed = lab.run("play", "play_blackjack_hand(['2♣', '10♥', '6♣'])")
    typed.locator("input").fill("n")
    typed.locator("input").press("Enter")
    expect(typed).to_contain_text("You have 16 points.")


def test_a_hand_against_the_dealer_by_keyboard_beside_a_second_table(lab):
    lab.open_cells("two-tables", "\n".join(LESSON_3), *[f"play(play_against_dealer, deck={STACKED})"] * 2)
    table, other = lab.cell("1"), lab.cell("2")
    expect(table).to_contain_text("22 cards left")
    assert labels(cards_of(table, "Dealer")) == ["5 of Diamonds", "face-down card"]

    table.get_by_role("button", name="Hit").press("Enter")
    expect(cards_of(table, "You")).to_have_count(3)
    expect(table.get_by_role("button", name="Hit")).to_be_focused()
    look_in_both_themes(lab, "playing", "1")
    table.get_by_role("button", name="Hit").press("Tab")
    lab.page.keyboard.press("Space")
    expect(table.get_by_role("status")).to_have_text("Dealer wins.")
    assert labels(cards_of(table, "Dealer")) == ["5 of Diamonds", "9 of Spades", "4 of Clubs"]
    assert labels(cards_of(other, "You")) == ["6 of Clubs", "10 of Hearts"]
    look_in_both_themes(lab, "finished", "1")

    table.get_by_role("button", name="New hand").click()
    expect(cards_of(table, "You")).to_have_count(2)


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
    expect(table).to_contain_text("Line 5, in game:  deck.pop(99)")
    look_in_both_themes(lab, "odd", "1", "2", "3")
    table.get_by_role("button", name="New hand").click()
    table.get_by_role("button", name="Stand").click()
    expect(table).to_contain_text("called exit()")
    expect(lab.page.locator("#bold, .bj-table mjx-container")).to_have_count(0)
    expect(lab.run("3", "6 * 7")).to_contain_text("42")

"""The lessons from the student's copy, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from blackjack_helpers.checks.shared_rules.hit_or_stand import stacked
from tests.browser import accessibility_faults, cards_of, screenshot
from tests.course import LESSON_OF, reference

TABLE = ".bj-casino-box"
LONG_HAND = stacked(["A♠", "Q♣", "2♥", "8♠", "10♦", "2♣", "3♥", "A♦"])
RIGHT_EDGES = """drawing => {
    const text = drawing.firstChild, range = document.createRange();
    let end = -1;
    return text.data.split('\\n').map(row => {
        end += row.length + 1;
        range.setStart(text, end - 1); range.setEnd(text, end);
        return Math.round(range.getBoundingClientRect().right);
    });
}"""


@pytest.fixture
def lab(shared_lab):
    return shared_lab


def press(table, label, then):
    table.get_by_role("button", name=label, exact=True).click()
    expect(table.locator(".bj-status")).to_contain_text(then)


def run_untouched(lab, lesson):
    """Run All reaches the end calmly."""
    lab.open(f"{lesson}/{lesson}.ipynb")
    lab.run_all()
    expect(lab.cell("progress")).to_contain_text(f"{lesson}: 0 of")
    expect(lab.cell("hand_in")).to_contain_text("The file to upload")
    expect(lab.page.locator("[data-mime-type$='stderr']:visible, [data-mime-type$='.error']:visible")).to_have_count(0)
    expect(lab.page.locator(".bj-failing")).to_have_count(0)


def test_the_course_opens_at_lesson_1_where_a_student_makes_a_mistake_fixes_it_and_plays(lab):
    lab.leave()
    lab.page.goto(lab.url)
    lab.wait_until_ready("01_lists/01_lists.ipynb")
    expect(lab.cell("title").get_by_role("heading").first).to_be_visible()
    run_untouched(lab, "01_lists")
    lab.run("deal_card", "def deal_card(deck, hand):\n    hand = hand + [deck.pop()]")
    feedback = lab.run("test_deal_card")
    expect(feedback).to_contain_text("only moves a name")
    expect(feedback.get_by_role("row", name="hand expected")).to_contain_text("['K♠', '10♦']")
    assert "Traceback" not in feedback.inner_text()

    walk = lab.run("deal_card-step")
    walk.get_by_role("button", name="Next").press("Enter")
    expect(walk).to_contain_text("Step 2 of 2")
    assert "the caller: hand → list #2 ['K♠']" in walk.get_by_role("img").get_attribute("aria-label")

    question = lab.run("names-predict")
    explanation = question.locator("details > div").first
    expect(explanation).to_be_attached()
    expect(explanation).to_be_hidden()
    question.locator("summary").first.press("Enter")
    expect(explanation).to_be_visible()

    lab.run("deal_card-hint", 'hint("deal_card")')
    lab.run("names-demo")
    lab.run("play_blackjack_hand", reference("play_blackjack_hand"))
    expect(lab.run("test_play_blackjack_hand")).to_contain_text("used a working stand-in")
    lab.run("progress")
    shown = ["test_deal_card", "deal_card-step", "names-predict", "deal_card-hint", "names-demo", "progress"]
    lab.look_in_both_themes("lesson-1", *shown)

    for exercise in ("make_deck", "shuffled_deck", "deal_card", "hand_points"):
        lab.run(exercise, reference(exercise))
    table = lab.run("play")
    table.get_by_role("button", name="Hit").click()
    expect(cards_of(table, "hand")).to_have_count(3)
    table.get_by_role("button", name="Stand").click()
    expect(table.get_by_role("status")).to_contain_text("You have")

    typed = lab.run("play", "play_blackjack_hand(['2♣', '10♥', '6♣'])")
    typed.locator("input").fill("n")
    typed.locator("input").press("Enter")
    expect(typed).to_contain_text("You have 16 points.")


@pytest.mark.share(1)
@pytest.mark.parametrize("lesson", ["02_dictionaries", "03_dealer", "06_strategy"])
def test_run_all_reaches_the_end_of_an_untouched_copy_calmly(lab, lesson):
    run_untouched(lab, lesson)


def test_a_hand_played_by_buttons_is_recorded_once(lab):
    folder = lab.folder / "04_terminal"
    run_untouched(lab, "04_terminal")
    expect(lab.cell("progress")).to_contain_text("0 of 10 done")

    lab.run("load_profiles", reference("load_profiles").replace(", encoding='utf-8-sig'", ""))
    expect(lab.run("test_load_profiles")).to_contain_text("The accents went wrong")
    lab.run("terminal_game", "\n".join(reference(name) for name in LESSON_OF if LESSON_OF[name] == "04_terminal"))
    expect(lab.run("progress")).to_contain_text("10 of 10 done")

    record = "lambda outcome: record_hand('Zoë', outcome)"
    table = lab.run("play-recorded", f"play(play_one_hand, {LONG_HAND}, hit='H', stand='S', then={record})")
    expect(table.get_by_role("status")).to_have_text("Press New hand to deal.")
    table.get_by_role("button", name="New hand").click()
    expect(table.get_by_role("group", name="Dealer").locator("svg")).to_have_count(2)
    for cards in (3, 4, 5, 6):
        table.get_by_role("button", name="Hit").press("Enter")
        expect(table.get_by_role("group", name="player", exact=True).locator("svg")).to_have_count(cards)
    assert [path.name for path in folder.glob("*.*") if path.is_file()] == ["04_terminal.ipynb"]
    table.get_by_role("button", name="Stand").dblclick()
    expect(table.get_by_role("status")).to_have_text("Result: win")

    for drawing in table.locator(".bj-drawing").all():
        edges = drawing.evaluate(RIGHT_EDGES)
        assert len(edges) == 7 and max(edges) - min(edges) <= 1
    for theme in lab.both_themes():
        assert accessibility_faults(lab.page, ".bj-table") == []
        screenshot(table, f"terminal-lesson-{theme.lower()}")
    profile = {"wins": 1, "losses": 0, "pushes": 0, "blackjacks": 0, "games": 1}
    assert json.loads((folder / "profiles.json").read_bytes()) == {"version": 1, "profiles": {"Zoë": profile}}


def test_a_student_splits_doubles_and_insures_on_their_own_functions(lab):
    run_untouched(lab, "05_casino")
    lab.theme("Light")
    table = lab.cell("table").locator(TABLE)
    expect(table).to_contain_text("Choose a bet")
    screenshot(table, "casino-empty")
    press(table, "Deal", "You have 16")
    press(table, "Split", "Hand 1 has 16")
    expect(table).to_contain_text("split_hand is not started yet")

    sharing = reference("split_hand").replace("    deal_card(", "    second = first.copy()\n    deal_card(", 1)
    lab.run("split_hand", sharing)
    expect(lab.run("test_split_hand")).to_contain_text("share one list")
    lab.run("table")
    press(table, "Deal", "You have 16")
    press(table, "Split", "The dealer has 16")
    expect(table).to_contain_text("The table shows what your function did")
    screenshot(table, "casino-wrong-split")

    for name in ["double_down", "split_hand", "settle_bet", "settle_insurance"]:
        lab.run(name, reference(name))
    expect(lab.run("progress")).to_contain_text("4 of 4 done")
    lab.run("table")
    table.get_by_label("Bet", exact=True).fill("25")
    press(table, "Deal", "You have 16")
    press(table, "Split", "Hand 1 has 16")
    lab.page.keyboard.press("Enter")
    expect(table).to_contain_text("Hand 1 has 17")
    press(table, "Stand", "Hand 2 has 18")
    press(table, "Stand", "Hand 3 has 16")
    press(table, "Split", "Hand 3 has soft 19")
    hands = table.locator(".bj-hands .bj-seat")
    assert len({hands.nth(number).bounding_box()["y"] for number in range(4)}) == 1, "four hands fit in a row"
    screenshot(table, "casino-four-hands")
    assert accessibility_faults(lab.page, TABLE) == []
    press(table, "Stand", "Hand 4 has 15")
    press(table, "Stand", "The dealer has 17. You win 25.")
    expect(table.locator(".bj-badge")).to_have_text(["Push 0", "Win +25", "Win +25", "Lose -25"])
    lab.theme("Dark")
    screenshot(table, "casino-paid-dark")
    assert accessibility_faults(lab.page, TABLE) == []

    table = lab.run("table-double").locator(TABLE)
    press(table, "Deal", "You have 11")
    press(table, "Double", "You win 20.")
    table = lab.run("table-insure").locator(TABLE)
    press(table, "Deal", "Insurance for 5")
    press(table, "Insurance", "The dealer has blackjack. You break even.")
    expect(table).to_contain_text("Your chips 1,000")
    expect(table).to_contain_text("settle_insurance(10, dealer) returned 10.0")
    screenshot(table, "casino-insured-dark")

    table = lab.run("table-own", "casino(coach=True, shoe=['9♥', '10♣', '5♦', '6♠', '6♣'])").locator(TABLE)
    press(table, "Deal", "You have 11")
    press(table, "Hit", "You have 20")
    expect(table).to_contain_text("The best move was Double")
    screenshot(table, "casino-coach-dark")
    assert accessibility_faults(lab.page, TABLE) == []


def test_a_strategy_is_mended_charted_and_simulated(lab):
    lab.open("06_strategy/06_strategy.ipynb")
    lab.run("setup")
    lab.run("make_strategy", reference("make_strategy").replace("range(2, 12)", "range(2, 11)"))
    expect(lab.run("test_make_strategy")).to_contain_text("The up cards should run from 2 to 11")
    lab.run("make_strategy", reference("make_strategy"))
    lab.run("my_strategy", "def my_strategy():\n    return make_strategy([2, 3, 4, 5, 6])")
    expect(lab.run("test_my_strategy")).to_contain_text("The row that costs the most is ('hard', 11, ...)")
    chart = lab.run("improve-chart", "show_strategy(my_strategy())")
    expect(chart.locator("td.bj-costly")).to_have_count(5)
    expect(chart.get_by_role("listitem").first).to_contain_text("('hard', 11, 6)")

    refusal = lab.run("soft-17-answer", "house_edge(Rules(hit_soft_17='yes'))")
    expect(refusal).to_have_text("hit_soft_17 must be True or False, not 'yes'.")
    long_run = lab.run("edge-demo", "run = simulate({}, 10_000_000)")
    expect(long_run.get_by_role("progressbar")).to_be_visible()
    screenshot(long_run, "strategy-progress")
    lab.command("notebook:interrupt-kernel")
    expect(long_run).to_contain_text("You stopped the simulation")
    expect(long_run.get_by_role("progressbar")).to_have_count(0)

    for theme in lab.both_themes():
        screenshot(chart, f"strategy-chart-{theme.lower()}")
        assert accessibility_faults(lab.page, ".bj-chart") == []

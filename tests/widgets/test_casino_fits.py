"""On a small screen, a player sees everything that a move changes without scrolling."""

import pytest
from playwright.sync_api import expect

from tests.browser import accessibility_faults, screenshot
from tests.course import reference

SCREENS = {"laptop": (1366, 650), "phone": (420, 740)}
TOGETHER = ".bj-button, .bj-bet, .bj-seat, .bj-seat .bj-card, .bj-status, .bj-notes .bj-panel"
DEALT = "8♠ A♦ 8♥ 6♣ 8♦ 8♣ 2♠ 2♥ 3♦ 2♦ 4♣ A♠ 10♥ 3♠ 9♦ 10♣ 10♦"
# It splits rightly but for the flag, so the table goes on to four hands.
WRONG_SPLIT = reference("split_hand") + (
    "\ndef split(deck, hands, position):\n    split_hand(deck, hands, position)\n    hands[-1]['was_split'] = False"
)
TABLE = (
    "from blackjack_helpers import casino\nfrom blackjack_helpers.lent import *\n"
    "casino(split=split, double=lambda deck, hand: 1 / 0, settle=lambda hand, dealer, pays: 1,\n"
    f"       insurance=lambda bet, dealer: 1, coach=True, shoe={DEALT.split()[::-1]})"
)
BROKEN_WORDS = """log => {
    const text = log.firstChild, range = document.createRange(), broken = new Set();
    for (let width = 200; width < 400; width += 5) {
        log.style.width = `${width}px`;
        for (const word of text.data.matchAll(/\\S+/g)) {
            range.setStart(text, word.index); range.setEnd(text, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.add(word[0]);
        }
    }
    return [...broken];
}"""


def out_of_view(lab, table):
    """What lies outside the notebook's area, once the buttons are at its top."""
    table.evaluate("table => table.scrollIntoView({block: 'start'})")
    area = lab.page.locator(".jp-WindowedPanel-outer:visible").bounding_box()
    own = table.bounding_box()
    left, right = max(area["x"], own["x"]), min(area["x"] + area["width"], own["x"] + own["width"])

    def is_inside(box):
        across = left - 1 <= box["x"] and box["x"] + box["width"] <= right + 1
        return across and area["y"] - 1 <= box["y"] and box["y"] + box["height"] <= area["y"] + area["height"] + 1

    parts = table.locator(TOGETHER).evaluate_all(
        "all => all.map(part => [part.getAttribute('class'), part.getBoundingClientRect().toJSON()])"
    )
    return [(name, box, area) for name, box in parts if not is_inside(box)]


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.share(1)
def test_four_hands_the_coach_and_the_faults_are_in_view_with_the_buttons(shared_lab, share, screen):
    lab, (width, height) = shared_lab, SCREENS[screen]
    lab.page.set_viewport_size({"width": width, "height": height})
    lab.open_cells(f"fits-{screen}", WRONG_SPLIT, TABLE, "\n" * 40)
    # On a phone, the list of files would leave the notebook 90 px.
    lab.page.evaluate(f"jupyterapp.shell.{'collapse' if screen == 'phone' else 'expand'}Left()")
    table = lab.cell("1").locator(".bj-casino-box")

    def press(label, then):
        table.get_by_role("button", name=label, exact=True).click()
        expect(table.locator(".bj-status")).to_contain_text(then)
        assert out_of_view(lab, table) == [], label

    def look(name):
        for theme in share(["Dark", "Light"], 1, key=lambda theme: f"{theme} {screen}"):
            lab.theme(theme)
            assert out_of_view(lab, table) == []
            screenshot(lab.page, f"casino-{screen}-{name}-{theme.lower()}")
            assert accessibility_faults(lab.page, ".bj-casino-box") == []

    press("Deal", "Insurance for 5")
    press("Insurance", "You have 16")
    press("Split", "Hand 1 has 16")
    press("Split", "Hand 1 has 10")
    press("Hit", "Hand 1 has 13")
    press("Hit", "Hand 1 has 15")
    press("Hit", "Hand 1 has 19")
    press("Stand", "Hand 2 has 10")
    press("Double", "Hand 3 has 16")
    press("Split", "Hand 3 has 18")
    expect(table.locator(".bj-hands .bj-seat")).to_have_count(4)
    expect(table.get_by_text("split_hand is not right yet")).to_be_visible()
    look("playing")
    press("Stand", "Hand 4 has 11")
    press("Stand", "The dealer has 17")
    expect(table.locator(".bj-failing")).to_have_count(4)
    look("paid")


def test_the_log_wraps_between_words(shared_lab):
    imports = "from blackjack_helpers import casino\nfrom blackjack_helpers.lent import casino_points"
    deal = "casino(settle=settle_bet, shoe=['K♦', '9♠', '10♠', 'Q♥'])"
    shared_lab.open_cells("log", imports, reference("settle_bet"), deal)
    table = shared_lab.cell("2").locator(".bj-casino-box")
    for label, then in [("Deal", "You have 19"), ("Stand", "You lose 10")]:
        table.get_by_role("button", name=label, exact=True).click()
        expect(table.locator(".bj-status")).to_contain_text(then)
    log = table.locator(".bj-log pre")
    expect(log).to_contain_text("returned -10")
    assert log.evaluate(BROKEN_WORDS) == []

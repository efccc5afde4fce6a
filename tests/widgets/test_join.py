"""Two browsers and a notebook at one table."""

from playwright.sync_api import expect

from tests.browser import screenshot
from tests.table.hosting import hosted
from tests.table.test_page import DESKTOP, PHONE, press, visit  # noqa: F401


def test_two_browsers_and_a_strategy_play_a_round_with_a_split_and_insurance(tmp_path, lab, visit):  # noqa: F811
    with hosted(tmp_path, "8♠ K♥ 5♦ A♣  8♥ Q♦ 6♠ 7♣  K♠ A♥  10♦", shared=True) as link:
        ann, bob = visit(link.url(), PHONE, "Ann"), visit(link.url(), DESKTOP, "Bob")
        lab.open_cells(
            "join",
            f"import os\nos.environ['BLACKJACK_HOME'] = {str(tmp_path)!r}\nfrom blackjack_helpers import join",
            f"join({link.url()!r}, 'Cy', strategy={{('hard', 11, 11): 'double'}})",
            "print(6 * 7)",
        )
        expect(lab.cell("2")).to_contain_text("42")
        for page, label in ((ann, "Bet"), (bob, "Bet"), (ann, "Insure"), (bob, "No insurance"), (ann, "Split")):
            press(page, label)
        screenshot(ann, "table-insured-phone")
        for page in (ann, ann, bob):
            press(page, "Stand")
        for page in (ann, bob):
            expect(page.get_by_role("group", name="Ann").locator(".money")).to_have_text("1,005 chips")
            expect(page.get_by_role("group", name="Bob").locator(".money")).to_have_text("1,010 chips")
        cell = lab.cell("1")
        expect(cell).to_contain_text("played 1 of 20 rounds, and won 20 chips")
        expect(cell.frame_locator("iframe").locator(".me .outcome")).to_have_text("Win +20")
        cell.get_by_role("button", name="Stop").click()
        expect(cell).to_contain_text("Stopped.")
        screenshot(cell, "table-notebook")
        by_hand = lab.run("2", f"join({link.url()!r}, 'Cy')")
        expect(by_hand.frame_locator("iframe").locator(".me .name")).to_have_text("Cy")

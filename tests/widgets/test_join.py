"""Two browsers and a notebook at one table."""

from playwright.sync_api import expect

from tests.browser import screenshot
from tests.table.hosting import Guest, chips_at, hosted
from tests.table.visiting import DESKTOP, PHONE, press


def test_two_browsers_and_a_strategy_play_a_round_with_a_split_and_insurance(tmp_path, shared_lab, visit):
    lab = shared_lab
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
        lab.page.set_viewport_size({"width": 1366, "height": 650})
        seat = cell.locator(".jp-OutputArea")
        seat.evaluate("seat => seat.scrollIntoView({block: 'center'})")
        expect(seat).to_be_in_viewport(ratio=0.99, timeout=5000)
        expect(cell.frame_locator("iframe").get_by_role("button", name="Bet")).to_be_in_viewport(ratio=1)
        screenshot(lab.page, "table-notebook-laptop")
        by_hand = lab.run("2", f"join({link.url()!r}, 'Cy')")
        expect(by_hand.frame_locator("iframe").locator(".me .name")).to_have_text("Cy")


def test_a_corrected_name_ends_the_old_strategy_and_a_code_brings_a_name_from_a_phone(tmp_path, shared_lab, visit):
    lab = shared_lab
    with hosted(tmp_path, shared=True) as link:
        phone = visit(link.url(), PHONE, "Ann")
        call = f"join({link.url()!r}, {{}}, strategy={{{{}}}})"
        lab.open_cells("again", "from blackjack_helpers import join", call.format("'Anm'"), call.format("'Bot'"))
        expect(phone.locator(".stake")).to_have_count(2)
        expect(lab.run("1", call.format("'Ann'"))).to_contain_text("press Move there")
        expect(phone.get_by_role("group", name="Anm")).to_contain_text("away")
        press(phone, "Move")
        press(phone, "Get a code")
        expect(phone.locator("#own-code")).not_to_be_empty()
        witness = Guest(link, "Undecided")
        output = lab.run("1", call.format(f"'ann', code={phone.locator('#own-code').inner_text()!r}"))
        expect(output.frame_locator("iframe").locator(".me .name")).to_have_text("Ann")
        witness.until("table", lambda table: chips_at(table) == {"Ann": 990, "Undecided": 1000, "Bot": 990})
        expect(lab.cell("2")).not_to_contain_text("Stopped")
        lab.run("2", "# " + call.format("'Bot'"))
        expect(phone.get_by_role("group", name="Bot")).to_contain_text("away")

"""What people see, in Chromium."""

import pytest
from playwright.sync_api import expect

from blackjack_tools.table.dealer import Pace
from tests.browser import screenshot
from tests.table.hosting import Guest, hosted
from tests.table.visiting import DESKTOP, OLD_PROJECTOR, PHONE, PROJECTOR, look_at, press


@pytest.mark.weekly
def test_a_full_table_with_four_split_hands_fits_every_screen(tmp_path, visit):
    deal = "8♠ K♥ 5♦ A♣ 9♥  6♦  8♥ 7♣ 6♠ Q♦ 4♣  10♠"
    draws = "8♦ 8♣  3♥ K♣  9♦  2♠ A♦  2♥ 3♣ 4♦  Q♠  10♥  2♦"
    with hosted(tmp_path, f"{deal} {draws}", shared=True) as link:
        phone = visit(link.url(), PHONE)
        look_at(phone, "door-phone")
        phone.keyboard.type("Ann\n")
        expect(phone.locator(".seat.me")).to_be_visible()
        desktop = visit(link.url(), DESKTOP, "Bartholomew Featherstone")
        others = [Guest(link, name) for name in ("Chloé", "Dai", "Emeka", "Farah")]
        projector = visit(link.url("projector"), PROJECTOR)
        for guest, amount in zip(others, (25, 135, 500), strict=False):
            guest.send(type="bet", amount=amount)
        for label in ("+25 chips", "+25 chips", "+5 chips"):
            press(phone, label)
        look_at(phone, "betting-phone")
        press(phone, "Bet")
        expect(desktop.locator(".stake")).to_have_count(4)
        screenshot(desktop, "table-betting-desktop")
        press(desktop, "Bet")
        expect(phone.locator("#status")).to_have_text("Your turn: 16 against 6.")
        screenshot(phone, "table-turn-phone")
        for move in ("Split", "Split", "Double", "Stand", "Split", "Hit", "Hit", "Hit"):
            press(phone, move)
        expect(phone.locator("#status")).to_have_text("Your turn, hand 3 of 4: 19 against 6.")
        expect(projector.locator("#crowd")).to_have_text("6 playing")
        expect(projector.locator("#address")).to_contain_text(f":{link.port}/?room={link.room}")
        for page, name in ((phone, "phone"), (desktop, "desktop"), (projector, "projector")):
            expect(page.get_by_role("group", name="Ann").locator(".hand")).to_have_count(4)
            look_at(page, f"split-{name}")
        press(phone, "Stand")
        press(phone, "Stand")
        press(desktop, "Hit")
        Guest(link, "Chloé").move("double")
        Guest(link, "Emeka").move("stand")
        expect(phone.locator("#status")).to_have_text("The dealer has 18. You win 220. Place your bet.")
        expect(projector.locator("#leaders li").first).to_have_text("Ann1,220")
        projector.set_viewport_size({"width": OLD_PROJECTOR[0], "height": OLD_PROJECTOR[1]})
        for page, name in ((phone, "phone"), (desktop, "desktop"), (projector, "projector")):
            look_at(page, f"result-{name}")
        desktop.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
        look_at(desktop, "result-neighbours-phone")


def test_a_round_by_keyboard_is_told_to_a_screen_reader(tmp_path, visit):
    with hosted(tmp_path, "2♠ 10♦ 3♥ 7♣ 4♦ K♠") as link:
        page = visit(link.url(), name="Ann")
        page.keyboard.press("Enter")
        hit = page.get_by_role("button", name="Hit")
        for keys in (["h"], ["Tab", "Space"], ["s"]):
            expect(hit).to_be_enabled()
            for key in keys:
                page.keyboard.press(key)
        expect(page.get_by_role("status")).to_have_text("The dealer has 17. You win 10. Place your bet.")
        expect(page.get_by_role("log")).to_contain_text("Dealer: 10 of Diamonds, face-down card. 10.")
        expect(page.get_by_role("log")).to_contain_text("4 of Diamonds, King of Spades. 19. Win")
        expect(page.get_by_role("button", name="Bet")).to_be_focused()


def test_a_double_click_a_reload_and_a_restart_cost_nothing(tmp_path, visit):
    with hosted(tmp_path, "2♠ 10♦ 3♥ 7♣ 4♦ K♠") as link:
        page = visit(link.url(), name="<img src=x>", motion="no-preference")
        press(page, "Bet")
        page.get_by_role("button", name="Hit").dblclick(delay=40)
        expect(page.get_by_role("button", name="Hit")).to_be_enabled()
        page.reload()
        expect(page.locator("#status")).to_have_text("Your turn: 9 against 10.")
        expect(page.locator(".me .money")).to_have_text("990 chips")
        expect(page.locator(".me .card").first).to_have_css("animation-name", "deal")
        page.emulate_media(reduced_motion="reduce")
        expect(page.locator(".me .card").first).to_have_css("animation-name", "none")
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    with hosted(tmp_path, port=link.port):
        expect(page.locator(".me .money")).to_have_text("1,000 chips")
        expect(page.get_by_role("alert")).to_have_count(1)
        expect(page.get_by_role("alert")).to_have_text("")


CUTTABLE = """window.WebSocket = class extends WebSocket {
    constructor(url) { super(url); window.socket = this; if (window.cut) this.close() }
}"""


def test_a_player_who_was_cut_off_is_warned_and_later_told_the_result(tmp_path, visit):
    with hosted(tmp_path, "10♠ 10♥ 10♦ 6♥ 9♥ 9♣  10♠ 9♦ 9♥ 9♣", pace=Pace(turn=1, result=0)) as link:
        ann, bob = visit(link.url(), PHONE, "Ann", script=CUTTABLE), Guest(link, "Bob")
        press(ann, "Bet")
        expect(ann.locator(".me .stake")).to_be_visible()
        ann.evaluate("cut = true; socket.close()")
        expect(ann.get_by_role("alert")).to_contain_text("the round may go on without you, and your hand then stands")
        screenshot(ann, "table-cut-phone")
        for _ in range(2):
            bob.send(type="bet", amount=10)
            bob.move("stand")
        ann.evaluate("cut = false")
        told = "In your last round, the table stood for you, and you lost 10. Place your bet."
        expect(ann.get_by_role("status")).to_have_text(told)
        screenshot(ann, "table-back-phone")


def test_the_door_asks_again_for_a_code_or_a_name(tmp_path, visit):
    with hosted(tmp_path, "10♠ 10♦ 7♥ 9♣", shared=True) as link:
        Guest(link, "Ann").send(type="leave")
        page = visit(link._replace(room="").url(), PHONE)
        page.keyboard.type("ann\n")
        expect(page.get_by_label("Room code")).to_be_focused()
        page.keyboard.type(f"{link.room.lower()}\n")
        expect(page.get_by_role("alert")).to_contain_text("Ann is taken")
        look_at(page, "refused-phone")
        page.get_by_label("Your name").fill("Ann B")
        page.keyboard.press("Enter")
        page.get_by_label("Chips to bet").fill("1000")
        for label in ("Bet", "Stand", "Start again"):
            press(page, label)
        expect(page.locator(".me .money")).to_have_text("1,000 chips")


def test_leave_asks_first_and_says_what_it_costs(tmp_path, visit):
    with hosted(tmp_path, "10♠ 10♥ 10♦ 6♥ 9♥ 9♣") as link:
        page, bob = visit(link.url(), PHONE, "Ann"), Guest(link, "Bob")
        press(page, "Bet")
        page.get_by_role("button", name="Leave").dblclick()
        question = page.get_by_role("dialog")
        expect(question).to_contain_text("Your bet of 10 is returned")
        bob.send(type="bet", amount=10)
        expect(question).to_contain_text("Your hand stands as it is, and you may lose your bet")
        expect(question).to_contain_text("strategy plays your seat, it stops")
        look_at(page, "leave-phone")
        press(page, "Stay")
        expect(page.get_by_role("button", name="Hit")).to_be_enabled()
        press(page, "Leave")
        press(page, "Leave now")
        expect(page.get_by_role("alert")).to_contain_text("Your hand stands, with 10 at stake")
        expect(page.get_by_label("Your name")).to_be_focused()
        bob.move("stand")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("the table stood for you. The dealer has 19. You lose 10.")


def test_the_projector_leaves_an_empty_table_for_a_busy_one(tmp_path, visit):
    with hosted(tmp_path) as link:
        guests = [Guest(link, f"Player {number}") for number in range(1, 7)]
        page = visit(link.url("projector"), PROJECTOR)
        expect(page.locator("#crowd")).to_have_text("6 playing")
        for guest in guests[:5]:
            guest.socket.close()
        expect(page.locator("#table-number")).to_have_text("Table 2")
        expect(page.get_by_role("group", name="Player 6")).to_be_visible()


LISTEN = """
    window.AudioContext = class extends AudioContext {
        constructor() { super(); window.ear = new AnalyserNode(this, {fftSize: 32768}); ear.connect(super.destination) }
        get destination() { return ear }
    };
    window.hear = async (sound) => {
        const samples = new Float32Array(32768);
        for (let tries = 0; tries < 200; tries++) {
            ear.getFloatTimeDomainData(samples);
            if (samples.some(sample => Math.abs(sample) > 0.01) === sound) return true;
            await new Promise(resume => setTimeout(resume, 50));
        }
    }"""


def test_sounds_and_music_are_off_until_each_is_switched_on(tmp_path, visit):
    with hosted(tmp_path, "2♠ 10♦ 3♥ 7♣ 4♦") as link:
        page = visit(link.url(), name="Ann", script=LISTEN)
        press(page, "Bet")
        expect(page.locator(".me .card")).to_have_count(2)
        assert page.evaluate("window.ear") is None
        page.get_by_role("switch", name="Jazz").check()
        assert page.evaluate("hear(true)")
        page.get_by_role("switch", name="Jazz").uncheck()
        assert page.evaluate("hear(false)")
        page.get_by_role("switch", name="Sounds").check()
        assert page.evaluate("async () => await hear(true) && await hear(false)")
        press(page, "Hit")
        assert page.evaluate("hear(true)")

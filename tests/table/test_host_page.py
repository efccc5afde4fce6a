"""A host, a projector and players, in Chromium."""

from playwright.sync_api import expect

from tests.browser import accessibility_faults, screenshot
from tests.table.hosting import Guest, host_key, hosted
from tests.table.visiting import DESKTOP, PHONE, PROJECTOR, look_at, press

RUDE = "<b>Rude</b>"


def confirm(page, label, verb):
    press(page, label)
    page.get_by_role("dialog").get_by_role("button", name=verb, exact=True).click()


def test_a_host_keeps_order_while_the_others_play_on(tmp_path, visit):
    key = host_key(tmp_path)
    with hosted(tmp_path, "10♠ 10♥ 9♦ 10♦ 7♥ 9♣", shared=True) as link:
        rude, bob = visit(link.url(), PHONE, RUDE), visit(link.url(), DESKTOP, "Bob")
        projector = visit(link.url("projector"), PROJECTOR)
        host = visit(f"{link._replace(room='').url('host')}#{key}", PHONE)
        for page in (rude, bob):
            press(page, "Bet")
        host.reload()
        press(host, f"Rename {RUDE}")
        assert key not in host.url and key not in projector.content()
        host.keyboard.type("Dealer\n")
        expect(host.get_by_role("dialog")).to_contain_text("already has a dealer")
        look_at(host, "host-rename")
        host.get_by_label("New name").fill("Ann")
        host.keyboard.press("Enter")
        expect(rude.get_by_role("status")).to_have_text("The host has renamed you Ann. Your turn: 20 against 9.")
        for page in (rude, bob):
            press(page, "Stand")
        expect(projector.locator("#leaders li")).to_have_text(["Ann1,010", "Bob990"])
        expect(projector.locator("body")).not_to_contain_text("Rude")
        look_at(host, "host-phone")

        confirm(host, "Remove Ann", "Remove")
        expect(rude.get_by_role("alert")).to_have_text(
            "The host has removed you from the table, and your chips are gone."
        )
        host.locator("#door").dblclick(delay=100)
        expect(projector.get_by_text("Closed to newcomers")).to_be_visible()
        expect(projector.locator("#leaders li")).to_have_text(["Bob990"])
        rude.get_by_label("Your name").fill("Ruder")
        rude.keyboard.press("Enter")
        expect(rude.get_by_role("alert")).to_contain_text("closed the door")

        host.set_viewport_size({"width": DESKTOP[0], "height": DESKTOP[1]})
        host.get_by_text("Names out of use").click()
        look_at(host, "host-desktop")
        confirm(host, "New game", "Start a new game")
        expect(bob.get_by_role("status")).to_contain_text("A new game has begun")
        expect(projector.locator(".money")).to_have_text(["1,000 chips"])
        expect(projector.locator("#leaders li")).to_have_count(0)
        expect(projector.locator("#address")).to_contain_text(f":{link.port}/?room={link.room}")
        visit(link.url(), PHONE, "Newcomer")
        expect(visit(link.url("host")).get_by_role("alert")).to_contain_text("not the host's link")


SLOW_NETWORK = """const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) { setTimeout(() => send.call(this, text), 300) }"""


def test_a_double_tap_or_a_double_enter_starts_one_new_game(tmp_path, visit):
    key = host_key(tmp_path)
    with hosted(tmp_path) as link:
        _players = [Guest(link, name) for name in "ABCDE"]
        host = visit(f"{link.url('host')}#{key}", PHONE, script=SLOW_NETWORK)
        press(host, "New game")
        host.get_by_role("button", name="Start a new game").dblclick()
        expect(host.get_by_role("dialog")).to_be_hidden()
        press(host, "New game")
        host.get_by_role("button", name="Start a new game").focus()
        for keystroke in ("Enter", "Enter", "Escape"):
            host.keyboard.press(keystroke)
        press(host, "Close the door")
        expect(host.get_by_role("status")).to_contain_text("The door is closed")
    assert sorted(copy.stem for copy in tmp_path.glob("*game*")) == ["table-game-1", "table-game-2"]


def test_the_projector_never_shows_an_address_that_is_out_of_use(tmp_path, visit):
    with hosted(tmp_path, shared=True) as link:
        projector = visit(link.url("projector"), PROJECTOR)
        expect(projector.locator("#crowd")).to_have_text("0 playing")
    expect(projector.locator("#qr")).to_be_hidden()
    with hosted(tmp_path, port=link.port, shared=True):
        expect(projector.locator("#qr")).to_be_visible()
        expect(projector.locator("#crowd")).to_have_text("0 playing")
    with hosted(tmp_path / "another game", port=link.port, shared=True):
        expect(projector.get_by_role("alert")).to_contain_text("out of use")
        for part in ("#qr", "#address"):
            expect(projector.locator(part)).to_be_hidden()


def test_a_player_moves_to_a_friends_table_and_to_another_device(tmp_path, visit):
    with hosted(tmp_path, shared=True) as link:
        phone = visit(link.url(), (360, 560), "Ann")
        _others = [Guest(link, name) for name in ("B", "C", "D", "E", "Fay")]
        press(phone, "Move")
        phone.evaluate("moving.addEventListener('close', () => bet.click(), {once: true})")  # A tap's second half.
        press(phone, "Sit at table 2")
        expect(phone.get_by_role("group", name="Fay")).to_be_visible()
        press(phone, "Move")
        press(phone, "Get a code")
        expect(phone.locator("#call")).to_contain_text(f'/?room={link.room}", "Ann", code=')
        screenshot(phone, "table-move-phone")
        assert accessibility_faults(phone, "html") == []
        tablet = visit(link.url(), (740, 340))
        tablet.keyboard.type("Ann\n")
        tablet.get_by_label("the code from Move").fill(phone.locator("#own-code").inner_text())
        look_at(tablet, "door-sideways")
        tablet.keyboard.press("Enter")
        expect(tablet.locator("#table-number")).to_have_text("Table 2")
        expect(tablet.locator(".me .money")).to_have_text("1,000 chips", timeout=2000)

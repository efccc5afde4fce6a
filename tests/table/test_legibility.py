"""The fullest table, as measured in Chromium on projectors and phones."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from blackjack_tools.table.dealer import Pace
from blackjack_tools.table.ledger import Account, Ledger
from tests.table.hosting import Guest, hosted
from tests.table.visiting import look_at, press

PROJECTORS, PHONES = [(1920, 1080), (1280, 720), (1024, 768)], [(360, 560), (740, 340)]
NAMES = [
    "Jennifer Montgomery-Wood",
    "Bartholomew Featherstone",
    "W" * 24,
    "Oluwadamilare Akinwande",
    "María José Fernández",
]
DEAL = "8♠ 9♥ 7♦ 2♣ 10♥  A♦  8♥ 9♣ 7♠ 2♦ 10♣  6♠"
DRAWS = "8♦ 8♣ 3♥ K♣ 10♦ 2♠ A♥ 2♥ 3♣ 4♦  9♦ 10♠ Q♥ K♦  10♥ A♣  2♥ A♠ A♠ 4♦ 2♠ A♥ 3♠"
MOVES = [
    "split split double stand split hit hit hit stand stand",
    "split split stand stand stand",
    "split stand stand",
    "hit hit hit hit hit hit hit",
]
# Each piece of text that is cut off, covered, off the screen, too small, or a number on two lines.
ILLEGIBLE = """([selector, smallest]) => [...document.querySelectorAll(selector)].flatMap(part => {
    const range = document.createRange(), isRank = part.matches('text');
    range.selectNodeContents(part.matches('.total') ? part.lastChild : part.firstChild);
    const lines = isRank ? [part.getBoundingClientRect()] : [...range.getClientRects()];
    const size = parseFloat(getComputedStyle(part).fontSize) * (isRank ? part.getScreenCTM().a : 1);
    const onTop = (x, y) => (isRank ? part.closest('svg') : part).contains(document.elementFromPoint(x, y));
    const faults = {
        hidden: !lines.every(box => [box.left + 2, box.right - 2].every(x => onTop(x, (box.top + box.bottom) / 2))),
        small: size < smallest,
        broken: lines.length > 1 && !part.matches('.name, #status, #address'),
    };
    return Object.keys(faults).filter(fault => faults[fault]).map(fault => `${part.textContent}: ${fault}, ${size}`);
})"""
# The list is cut to length each second.
LEADERS_FIT = "() => leaders.scrollHeight <= leaders.clientHeight + 1"
WRAPPED = """names => names.filter(name => name.clientHeight > 2 * parseFloat(getComputedStyle(name).fontSize))
    .map(name => name.textContent)"""
SMALL_TARGETS = """[...document.querySelectorAll('button, input')].filter(target => {
    const box = target.getBoundingClientRect();
    return box.width && (box.width < 44 || box.height < 44);
}).map(target => target.outerHTML)"""


def play(link, name, moves):
    """On a new connection, since the server drops one that is not read for half a minute."""
    guest = Guest(link, name)
    for move in moves.split():
        guest.move(move)
    return guest


def read_projector(page, moment):
    for width, height in PROJECTORS:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(LEADERS_FIT)
        look_at(page, f"full-{moment}-{width}")
        parts = ".name, .money, .total, .timer, .cards text, #leaders b, #status, #address"
        assert page.evaluate(ILLEGIBLE, [parts, height / 50]) == []


def read_phone(page, moment):
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        look_at(page, f"full-{moment}-{width}")
        parts = ".me :is(.name, .money, .total, .timer, .cards text), .dealer text, .countdown .timer, #status"
        assert page.evaluate(ILLEGIBLE, [parts, 13]) == []
        assert page.evaluate(SMALL_TARGETS) == []
        for button in page.locator("button:visible").all():
            expect(button).to_be_in_viewport(ratio=1)


@pytest.mark.weekly
def test_five_long_names_and_three_split_seats_can_be_read(tmp_path, visit):
    with hosted(tmp_path, f"{DEAL} {DRAWS}", shared=True) as link:
        phone = visit(link.url(), PHONES[0], NAMES[0])
        guests = [Guest(link, name) for name in NAMES[1:]]
        projector = visit(link.url("projector"), PROJECTORS[0])
        for guest in guests:
            guest.send(type="bet", amount=25)
        expect(phone.locator(".stake")).to_have_count(4)
        read_phone(phone, "betting")
        phone.get_by_label("Chips to bet").fill("125")
        press(phone, "Bet")
        press(phone, "Insure")
        guests += [play(link, name, "insure") for name in NAMES[1:]]
        *first_moves, last_move = MOVES[0].split()
        for move in first_moves:
            press(phone, move.title())
        expect(phone.locator("#status")).to_contain_text("Insurance cost 62.5. Your turn, hand 4 of 4")
        read_phone(phone, "turn")
        press(phone, last_move.title())
        guests += [play(link, name, moves) for name, moves in zip(NAMES[1:], MOVES[1:], strict=False)]
        expect(projector.locator(".split")).to_have_count(3)
        read_projector(projector, "turn")
        guests += [play(link, name, "stand") for name in NAMES[3:]]
        expect(projector.locator("#leaders li")).to_have_count(5)
        read_projector(projector, "result")
        read_phone(phone, "result")


def test_ten_leaders_and_everyday_names_are_large_on_the_projector(tmp_path, visit):
    names = ["Priya", "Mohammed", "Li Wei", "Christopher", "Olga", "Sam K", "Fatima Z", "Jo", "Nikolaos", "Tom"]
    with closing(Ledger(tmp_path / "table.sqlite3")) as ledger:
        ledger.save(Account(name, last_deal=1) for name in names)
    with hosted(tmp_path, shared=True) as link:
        _players = [Guest(link, name) for name in names[:5]]
        page = visit(link.url("projector"), PROJECTORS[0])
        expect(page.locator("#leaders li")).to_have_count(10)
        assert page.evaluate(ILLEGIBLE, [".name, #leaders b", PROJECTORS[0][1] / 32]) == []
        assert page.locator(".name").evaluate_all(WRAPPED) == []


@pytest.mark.parametrize(
    ("hole", "badge", "told"),
    [
        ("K♣", "Insurance +10", "Insurance paid 10. The dealer has blackjack. In all, you break even."),
        ("7♣", "Insurance −5", "Insurance cost 5. Your turn: 19 against an ace."),  # noqa: RUF001
    ],
)
def test_insurance_shows_what_it_paid_or_cost(tmp_path, visit, hole, badge, told):
    with hosted(tmp_path, f"10♠ A♦ 9♥ {hole}") as link:
        page = visit(link.url(), name="Ann")
        press(page, "Bet")
        press(page, "Insure")
        expect(page.locator(".me .insured")).to_have_text(badge)
        expect(page.get_by_role("status")).to_contain_text(told)


def test_the_table_says_when_it_stood_for_someone(tmp_path, visit):
    with hosted(tmp_path, "10♠ 9♦ 9♥ 9♣", pace=Pace(turn=1)) as link:
        page, projector = visit(link.url(), PHONES[0], "Ann"), visit(link.url("projector"))
        press(page, "Bet")
        expect(page.get_by_role("status")).to_contain_text("the table stood for you. The dealer has 18. You win 10.")
        expect(projector.get_by_role("group", name="Ann")).to_contain_text("Table stood")
        look_at(page, "stood-phone")


WATCH_FLIGHTS = """
    window.flights = 0, window.spoilers = [];
    const unfinished = flight => flight.effect.getComputedTiming().progress < .9;
    const flying = part => part.getAnimations({subtree: true}).some(unfinished);
    new MutationObserver(() => {
        for (const hand of [...document.querySelectorAll('.hand')].filter(flying)) {
            flights++;
            const told = document.querySelector('main').textContent.match(/Win|You win|1,010/);
            spoilers.push(...[hand.querySelector('.total')?.textContent, told?.[0]].filter(Boolean));
        }
    }).observe(document, {subtree: true, childList: true})"""


def test_totals_results_and_balances_wait_for_their_cards(tmp_path, visit):
    with hosted(tmp_path, "5♠ 6♦ 6♥ 2♣ 9♠ 3♦ 2♥ 4♣") as link:
        page = visit(link.url(), name="Ann", script=WATCH_FLIGHTS, motion="no-preference")
        for label in ("Bet", "Hit", "Stand"):
            press(page, label)
        expect(page.get_by_role("status")).to_have_text("The dealer has 17. You win 10. Place your bet.")
        expect(page.locator(".total")).to_have_text(["Total 17", "Total 20"])
        assert page.evaluate("flights") >= 3 and page.evaluate("spoilers") == []

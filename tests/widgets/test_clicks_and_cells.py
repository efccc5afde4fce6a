"""A click and a cell at the same moment. With subshells, the kernel hears the click in another thread."""

import pytest
from playwright.sync_api import expect

# Each side says by a file that it has begun, and goes on a moment after the page has sent the other.
SETUP = """
import pathlib, threading
from blackjack_helpers import check, play
home = pathlib.Path.cwd()
def dawdle(name):
    if not (home / name).exists():
        (home / name).touch()
        while not (home / 'sent').exists():
            threading.Event().wait(0.05)
        threading.Event().wait(0.5)
def game(deck):
    if input() == 'y':
        dawdle('clicked')
        print('The click was heard.')
def make_deck():
    dawdle('checking')
    return [rank + suit for suit in '♠♥♦♣' for rank in 'A 2 3 4 5 6 7 8 9 10 J Q K'.split()]
for name in ('clicked', 'checking', 'sent'):
    (home / name).unlink(missing_ok=True)
"""


@pytest.fixture(scope="module", params=["perCommTarget", "disabled"])
def lab(shared_lab, request):
    shared_lab.settings("apputils-extension/kernels-settings", commsOverSubshells=request.param)
    shared_lab.open_cells(f"clicks-{request.param}", SETUP, "play(game)", "pass", "pass")
    return shared_lab


@pytest.fixture
def table(lab):
    lab.run("0")
    lab.run("1")
    expect(lab.cell("1").get_by_role("button", name="Hit")).to_be_visible()
    return lab.cell("1")


def hit(table):
    table.get_by_role("button", name="Hit").click()


def wait_for(lab, name):
    for _ in range(1200):
        if (lab.folder / name).exists():
            return
        lab.page.wait_for_timeout(50)
    pytest.fail(f"{name} never began")


def test_print_works_after_a_click_during_a_check(lab, table):
    checked = lab.run("2", "check('make_deck')")
    wait_for(lab, "checking")
    hit(table)
    (lab.folder / "sent").touch()
    expect(table.locator(".bj-status")).not_to_have_text("Hit or stand?")
    expect(lab.run("3", "print(6 * 7)")).to_contain_text("42")
    expect(table).to_contain_text("The click was heard.")
    expect(checked).to_contain_text("make_deck passed")


def test_a_cell_that_is_run_during_a_click_keeps_its_output_and_its_variables(lab, table):
    hit(table)
    wait_for(lab, "clicked")
    printed = lab.run("2", "answer = 6 * 7; print(answer)")
    (lab.folder / "sent").touch()
    expect(printed).to_contain_text("42")
    expect(table).to_contain_text("The click was heard.")
    expect(table.locator(".bj-log")).not_to_contain_text("42")
    expect(lab.run("3", "print(answer + 1)")).to_contain_text("43")


def test_a_click_while_a_cell_waits_for_input_counts_after_it(lab, table):
    asking = lab.run("2", "print('Hello', input('First?'), input('Last?'))")
    expect(asking.locator("input")).to_be_visible()
    hit(table)
    (lab.folder / "sent").touch()
    for question, name in [("First?", "Ann"), ("Last?", "Lee")]:
        box = asking.locator(".jp-Stdin", has_text=question).locator("input")
        box.fill(name)
        box.press("Enter")
    expect(asking).to_contain_text("Hello Ann Lee")
    expect(table).to_contain_text("The click was heard.")


def test_the_stop_button_ends_a_click_that_is_stuck(lab, table):
    hit(table)
    wait_for(lab, "clicked")
    lab.command("notebook:interrupt-kernel")
    expect(lab.run("3", "print(6 * 7)")).to_contain_text("42")

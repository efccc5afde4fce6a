"""The lessons' advice for the keyboard, followed key by key."""

import pytest
from playwright.sync_api import expect

SETUP = """
from blackjack_helpers import casino, play, step
def game(deck):
    if input() == 'y':
        print('You chose to hit.')
"""


@pytest.fixture(scope="module")
def lab(shared_lab):
    shared_lab.settings("notebook-extension/tracker")  # As a student has it, drawing only the cells near the screen.
    shared_lab.page.set_viewport_size({"width": 1366, "height": 650})
    return shared_lab


@pytest.mark.parametrize(
    ("source", "label", "result"),
    [
        ("play(game)", "Hit", "You chose to hit."),
        ("step(game, [], answers='y')", "Next", "Step 2 of"),
        ("casino(shoe=['9♥', '10♣', '5♦', '6♠', '6♣'])", "Deal", "You have 11"),
    ],
)
def test_after_shift_enter_shift_tab_reaches_a_button_and_enter_presses_it(lab, source, label, result):
    lab.open_cells(f"keys-{label}", SETUP, "pass", "pass")
    expect(lab.cell("2").locator(".jp-InputPrompt")).to_have_text("[3]:")
    cell, keyboard = lab.cell("1"), lab.page.keyboard
    cell.locator(".cm-content").click()
    keyboard.press("ControlOrMeta+A")
    keyboard.insert_text(source)
    keyboard.press("Shift+Enter")
    button = cell.get_by_role("button", name=label, exact=True)
    expect(button).to_be_visible()
    for _ in range(10):
        keyboard.press("Shift+Tab")
        if button.evaluate("button => button == document.activeElement"):
            break
    expect(button).to_have_css("outline-width", "3px")
    expect(button).to_be_in_viewport()
    keyboard.press("Enter")
    expect(cell.locator(".jp-OutputArea")).to_contain_text(result)
    expect(button).to_be_focused()

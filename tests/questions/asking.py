"""A student at the keyboard, in JupyterLab or on the website."""

from playwright.sync_api import expect


def practise_until_wrong(cell):
    keyboard, choices = cell.page.keyboard, cell.locator(".bj-choice")
    for number in range(1, 30):
        expect(cell).to_contain_text(f"Question {number}.")
        expect(cell.get_by_role("status")).to_have_count(0)
        choices.nth(1).focus()
        keyboard.press("Tab")
        keyboard.press("Enter")
        expect(choices.last).to_be_focused()
        if "✗" in cell.get_by_role("status").first.inner_text():
            break
        keyboard.press("Tab")
        keyboard.press("Enter")
    expect(cell).to_contain_text("would be right if")
    expect(cell.get_by_role("img")).to_be_visible()


def answer_a_quiz(cell):
    """Types letters that are JupyterLab's shortcuts too."""
    keyboard, box = cell.page.keyboard, cell.get_by_role("textbox", name="Your answer")
    box.focus()
    keyboard.type("a dd m")
    keyboard.press("Enter")
    expect(cell).to_contain_text("No, the answer is")
    expect(cell.locator("mark")).to_be_visible()
    expect(box).to_have_value("a dd m")
    expect(box).to_be_focused()

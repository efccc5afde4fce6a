"""What the lessons say about JupyterLab itself."""

import pytest
from playwright.sync_api import expect

from blackjack_helpers.ipynb import nbgrader_of
from tests.course import LESSONS
from tests.lessons.reading import cells_of
from tests.marking.students import Work


@pytest.mark.weekly
def test_a_link_opens_the_next_lesson(lab):
    lab.open("03_dealer/03_dealer.ipynb")
    lab.page.locator(".jp-NotebookPanel a[href*='04_terminal.ipynb']").last.click()
    lab.wait_until_ready("04_terminal/04_terminal.ipynb")

    # A link leaves the file list in the first folder, and lesson 4 needs its own.
    lab.page.get_by_role("tab", name="04_terminal.ipynb").click(button="right")
    lab.page.get_by_role("menuitem", name="Show in File Browser").click()
    expect(lab.page.locator(".jp-DirListing-content")).to_contain_text("04_terminal.ipynb")


@pytest.mark.weekly
def test_a_game_is_typed_in_a_console_beside_the_notebook(lab):
    work = Work("01_lists").delete("hand_in")
    work.cells[:] = [cell for cell in work.cells if nbgrader_of(cell) or cell["id"] in ("progress", "typing")]
    work.save(lab.folder / "01_lists" / "01_lists.ipynb")
    lab.open("01_lists/01_lists.ipynb")
    lab.run_all()
    expect(lab.cell("progress")).to_contain_text("5 of 5 done")
    lab.cell("typing").get_by_role("paragraph").first.click(button="right")
    lab.page.get_by_role("menuitem", name="New Console for Notebook").click()
    console = lab.page.locator(".jp-CodeConsole")
    expect(console.locator(".jp-CodeConsole-banner")).to_contain_text("IPython")
    console.locator(".jp-CodeConsole-promptCell .cm-content").click()
    lab.page.keyboard.insert_text("play_blackjack_hand(shuffled_deck())")
    lab.page.keyboard.press("Shift+Enter")
    console.locator(".jp-Stdin-input").fill("n")
    console.locator(".jp-Stdin-input").press("Enter")
    expect(console).to_contain_text("You have")


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_websites_words_are_not_shown(shared_lab, lesson):
    lab, words = shared_lab, "".join(cell["source"] for cell in cells_of(lesson, "notebooks"))
    lab.open(f"{lesson}/{lesson}.ipynb")
    expect(lab.page.locator(".bj-website")).to_have_count(words.count("bj-website"))
    assert lab.page.locator(".bj-website:visible").all_inner_texts() == []
    expect(lab.page.locator(".bj-installed:visible")).to_have_count(words.count("bj-installed"))

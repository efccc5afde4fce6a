"""A notebook on the next day, when its buttons have no Python behind them."""

from playwright.sync_api import expect

from tests.browser import accessibility_faults, screenshot

SETUP = """
import ipywidgets
from blackjack_helpers import casino, play, step
from blackjack_helpers.display import present
def game(deck):
    input()
"""
# The last has no button, like the frame that `join` shows.
TOOLS = ["play(game)", "step(game, [])", "casino()", "present('', '', ipywidgets.VBox([ipywidgets.HTML('A frame')]))"]


def expect_notes(lab, count):
    for number in range(1, len(TOOLS) + 1):
        expect(lab.cell(str(number)).get_by_text("Run ▸ Run All Cells").locator("visible=true")).to_have_count(count)


def expect_live_tables(lab):
    expect(lab.page.locator(".jp-OutputArea-output > .widget-vbox")).to_have_count(len(TOOLS))
    expect_notes(lab, 0)


def test_a_restart_or_a_new_day_brings_a_note_whose_advice_works_and_a_reload_does_not(lab):
    lab.open_cells("today", SETUP, *TOOLS)
    expect_live_tables(lab)
    lab.command("docmanager:save")
    saved = (lab.folder / "today.ipynb").read_bytes()
    (lab.folder / "untrusted.ipynb").write_bytes(saved.replace(b"input()", b"input('changed outside Jupyter')"))
    (lab.folder / "yesterday.ipynb").write_bytes(saved)
    lab.leave()
    lab.open("today.ipynb")
    expect_live_tables(lab)
    lab.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect_notes(lab, 1)

    for name, lost_models in (("yesterday", len(TOOLS)), ("untrusted", 0)):
        lab.open(f"{name}.ipynb")
        expect(lab.page.get_by_text("model not found")).to_have_count(lost_models)
        expect_notes(lab, 1)
        screenshot(lab.page, f"reopened-{name}")
        assert accessibility_faults(lab.page, ".bj-panel") == []
        lab.run_all()
        expect_live_tables(lab)

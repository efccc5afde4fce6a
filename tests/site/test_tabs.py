"""One tab at a time edits a lesson, and what a tab cannot save goes to backups/."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import Error, expect

from tests.browser import BRIEF_VISIT, QUIET, accessibility_faults, chromium_path, screenshot, skip_unless_ci
from tests.marking.students import Work
from tests.site.website import LESSON_1, Site, served

ELSEWHERE = f"{LESSON_1} is being edited in another tab"
BACKUP = "backups/01_lists-backup-1.ipynb"


@contextmanager
def screen():
    if sys.platform != "linux":
        pytest.skip("Only Linux has a screen for tests")
    if not shutil.which("Xvfb"):
        skip_unless_ci("A real window needs Xvfb")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, encoding="utf-8") as xvfb:
        try:
            yield os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
        finally:
            xvfb.terminate()


@pytest.fixture(scope="module")
def tabs(browser, www):
    """Two tabs of a real window. Each test starts where the last one ended."""
    options = {"headless": False, "executable_path": chromium_path(), "args": [*QUIET, BRIEF_VISIT]}
    with served(www) as server, screen() as env, browser.browser_type.launch(env=env, **options) as window:
        context = window.new_context()
        first = Site(context.new_page(), f"{server.url}course/").open()
        second = Site(context.new_page(), first.url)
        second.page.goto(f"{first.url}lab/index.html?path={LESSON_1}")
        expect(second.bar).to_contain_text(ELSEWHERE)
        for page in context.pages:  # Playwright makes every page believe that it has the focus.
            devtools = context.new_cdp_session(page)
            for enabled in (True, False):
                devtools.send("Emulation.setFocusEmulationEnabled", {"enabled": enabled})
        yield first, second


def take_over(tab):
    tab.page.bring_to_front()
    tab.bar.get_by_role("button", name="Edit it here").click()
    expect(tab.bar).not_to_contain_text(ELSEWHERE)
    return tab.wait_until_shown(LESSON_1).cells()["hand_points"]["source"]


def test_a_tab_saves_and_closes_a_lesson_that_another_takes_over(tabs):
    first, second = tabs
    expect(second.page.locator(".jp-Notebook")).to_have_count(0)
    assert accessibility_faults(second.page, "#bj-bar") == []
    screenshot(second.page, "site-second-tab")
    first.page.bring_to_front()
    first.run("running-demo", "import time\nwhile True:\n    print('still here')\n    time.sleep(0.1)")
    first.cell("hand_points").locator(".cm-content").click()
    first.page.keyboard.press("ControlOrMeta+A")
    first.page.keyboard.type("# first")
    assert take_over(second) == "# first"
    assert not first.page.evaluate("document.hasFocus()")
    second.fill({"hand_points": "# second"})
    assert take_over(first) == "# second"
    for tab in tabs:
        expect(tab.page.locator(".jp-Dialog")).to_have_count(0)
        expect(tab.bar).not_to_contain_text("backups/")


def test_a_frozen_tab_loses_the_lesson_but_not_its_typing(tabs):
    first, second = tabs
    devtools = first.page.context.new_cdp_session(first.page)
    devtools.send("Debugger.enable")
    type_and_freeze = """setTimeout(() => {
        jupyterapp.shell.currentWidget.model.sharedModel.cells.find(cell => cell.id == 'hand_points').source = '# late';
        debugger })"""
    first.wait_until_ready().wait_until_saved()
    devtools.send("Runtime.evaluate", {"expression": type_and_freeze})
    assert take_over(second) == "# second"
    devtools.detach()
    expect(first.bar).to_contain_text(f"What this tab had not saved is in {BACKUP}")
    expect(first.bar).to_contain_text(ELSEWHERE)
    assert [second.stored_sources(path)["hand_points"] for path in (LESSON_1, BACKUP)] == ["# second", "# late"]


def test_a_save_never_replaces_what_something_else_wrote(tabs):
    """As another tab may on a plain http:// address, which has no locks."""
    first, second = tabs
    second.wait_until_ready().wait_until_saved()
    first.page.evaluate(
        """async ([from, to], { contents } = jupyterapp.serviceManager) => { await contents.save(to,
        { type: 'notebook', format: 'json', content: (await contents.get(from, { content: true })).content }) }""",
        [BACKUP, LESSON_1],
    )
    second.fill({"hand_points": "# unaware"})
    expect(second.bar).to_contain_text(kept := "backups/01_lists-backup-2.ipynb")
    assert [second.stored_sources(path)["hand_points"] for path in (LESSON_1, kept)] == ["# late", "# unaware"]


def test_a_backup_is_loaded_over_a_lesson_that_another_tab_holds(tabs, tmp_path):
    first, second = tabs
    second.fill({"running-demo": "# typed last"})
    first.load(Work().write("hand_points", "# late").save(tmp_path / "mine.ipynb"), kept := "01_lists-backup-3.ipynb")
    assert first.stored_sources(f"backups/{kept}")["running-demo"] == "# typed last"
    take_over(second)
    assert second.cells()["make_deck"]["source"] == Work()["make_deck"]["source"]


def test_a_crashed_tab_holds_nothing(tabs):
    first, second = tabs
    with second.page.expect_event("crash"), suppress(Error):
        second.page.goto("chrome://crash")
    first.command("docmanager:open", path=LESSON_1)
    expect(first.bar).not_to_contain_text(ELSEWHERE)
    assert first.wait_until_shown(LESSON_1).cells()["hand_points"]["source"] == "# late"

"""A student's work outlives the tab, the browser and the computer."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from blackjack_helpers.ipynb import read_notebook
from tests.browser import QUIET, chromium_path
from tests.course import ROOT
from tests.marking.students import WRONG_TEN, Work
from tests.site.website import LESSON_1, Site


@contextmanager
def same_browser(browser, server, profile):
    with browser.browser_type.launch_persistent_context(
        profile, executable_path=chromium_path(), args=QUIET
    ) as context:
        context.set_default_timeout(120_000)
        context.add_init_script("StorageManager.prototype.persist = async () => { window.wasAskedToKeep = true }")
        site = Site(context.new_page(), f"{server.url}course/").open()
        assert site.page.evaluate("window.wasAskedToKeep")
        expect(site.bar).to_contain_text("saved in this browser only")
        yield site


def test_it_is_saved_as_it_is_typed_and_outlives_the_browser(browser, server, tmp_path):
    with same_browser(browser, server, tmp_path) as site:
        site.cell("running-demo").locator(".cm-content").click()
        site.page.keyboard.press("ControlOrMeta+A")
        site.page.keyboard.type("name = 'Zoë, typed slowly'", delay=100)
        site.wait_until_saved()
    with same_browser(browser, server, tmp_path) as site:
        assert site.cells()["running-demo"]["source"] == "name = 'Zoë, typed slowly'"


def test_a_backup_carries_it_to_another_computer_and_displaces_nothing(computer, tmp_path):
    home, campus = computer().open(), computer()
    home.fill({"hand_points": WRONG_TEN})
    home.python("open('note.txt', 'w', encoding='utf-8').write('Tea for Zoë')")
    backup = home.back_up(tmp_path)
    home.page.close()

    campus.open().fill({"hand_points": "# begun on campus"})
    (junk := tmp_path / "essay.zip").write_bytes(backup.read_bytes()[:5000])
    campus.load(junk, "essay.zip is damaged or cut short")
    campus.load(backup, "What was here before is in backups/01_lists-backup-1.ipynb")
    campus.command("notebook:undo-cell-action")
    assert campus.cells()["hand_points"]["source"] == WRONG_TEN
    assert campus.python("print(open('note.txt', encoding='utf-8').read())") == "Tea for Zoë\n"
    assert campus.stored_sources("backups/01_lists-backup-1.ipynb")["hand_points"] == "# begun on campus"

    # One notebook will do, even from the first release.
    old = shutil.copy(ROOT / "tests" / "released" / "frozen" / "half_done.ipynb", tmp_path / "01_lists (2).ipynb")
    campus.load(old, f"Loaded {LESSON_1}")
    expect(campus.bar).to_contain_text("There is a newer release of 01_lists.")
    assert [cell["source"] for cell in campus.cells().values()] == [c["source"] for c in read_notebook(old)["cells"]]


@pytest.mark.weekly
def test_a_renamed_lesson_with_a_stray_loop_is_handed_in_and_a_clean_one_takes_its_place(site):
    site.open().solve("01_lists")
    site.run("setup")
    site.fill({"running-demo": "while True:\n    pass"})
    site.wait_until_saved()
    site.page.evaluate("jupyterapp.shell.currentWidget.context.rename('mine.ipynb')")
    expect(site.run("hand_in").get_by_role("button", name="Download mine.ipynb")).to_be_visible()
    expect(site.cell("hand_in")).to_contain_text("5 of 5 checks pass")
    site.wait_until_saved()
    assert site.read().cells()["make_deck"]["source"] == Work(solved=False)["make_deck"]["source"]
    site.cell("next").get_by_role("link").click()
    assert "create_deck" in site.wait_until_shown("02_dictionaries/02_dictionaries.ipynb").cells()

"""The instructor's half of the stock cycle, by Formgrader's buttons."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.browser import screenshot
from tests.course import ROOT
from tests.jupyter import jupyter_server
from tests.release.test_stock_nbgrader import QUICK_START, fill_in, nbgrader, needs_exchange, right_answers

STARTS = {"our command": ["blackjack_tools", "lab", "--course"], "plain Jupyter": ["jupyterlab", "--allow-root"]}


@needs_exchange
@pytest.mark.share(1)
@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
def test_generate_release_collect_autograde_and_feedback(start, page, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", QUICK_START)
    course, student = tmp_path / "course", tmp_path / "student"
    shutil.copytree(ROOT / "solutions" / "03_dealer", course / "solutions" / "03_dealer")
    shutil.copy(ROOT / "nbgrader_config.py", course)
    student.mkdir()
    where = ["--course=blackjack", f"--Exchange.root={course / 'exchange'}"]

    def press(action):
        page.locator(f"tbody td.{action} a").first.click()
        expect(page.locator(".modal:visible")).to_contain_text("Successfully")
        page.locator(".modal:visible").locator("[data-dismiss=modal], [data-bs-dismiss=modal]").first.click()
        expect(page.locator(".modal:visible")).to_have_count(0)

    with jupyter_server([sys.executable, "-m", *start], tmp_path, course) as url:
        page.goto(f"{url}formgrader")
        press("assign")
        press("release")
        nbgrader("fetch_assignment", "03_dealer", *where, cwd=student)
        fill_in(student / "03_dealer" / "03_dealer.ipynb", right_answers("03_dealer"))
        nbgrader("submit", "03_dealer", *where, cwd=student)
        press("collect")
        page.goto(f"{url}formgrader/manage_submissions/03_dealer")
        press("autograde")
        expect(page.locator("tbody td.score")).to_have_text("12 / 12")
        press("generate-feedback")
        screenshot(page, "formgrader-stock")
    assert len(list(course.glob("feedback/*/03_dealer/03_dealer.html"))) == 1

"""What a beginner's own code can do to a Python that lives in the page."""

import pytest
from playwright.sync_api import expect

from tests.marking.students import WRONG_TEN
from tests.site.website import LESSON_1, PlainFiles


@pytest.mark.parametrize("stuck", ["while True:\n    pass", "import time\ntime.sleep(1000)", "input('Name? ')"])
def test_the_stop_button_ends_a_cell_and_keeps_the_work(site, stuck):
    site.open().fill({"hand_points": WRONG_TEN})
    site.run("running-demo", stuck)
    site.page.get_by_role("button", name="Interrupt the kernel").click()
    expect(site.bar).to_contain_text("Python was restarted")
    expect(site.run("functions-demo", "print(6 * 7)")).to_contain_text("42")
    site.wait_until_saved()
    cells = site.open().cells()
    assert (cells["running-demo"]["source"], cells["hand_points"]["source"]) == (stuck, WRONG_TEN)


def test_floods_and_runaways_end_by_themselves(site):
    site.open().run("setup")
    for source, expected in {
        "while True:\n    print('Hit!')": "printed more than a browser can show",
        "for n in range(20_000):\n    print(n)": "19999",
        "def again():\n    again()\nagain()": "RecursionError",
        "open('100%.txt', 'w')": "Error",
        "exit()": "Restart Kernel",
        "import numpy": "No module named 'numpy'",
        "def make_deck():\n    while True:\n        pass\ncheck('make_deck')": "was still running",
    }.items():
        expect(site.run("running-demo", source)).to_contain_text(expected)
    site.run("running-demo", "while True:\n    show(['A♠'])")
    site.python("pass")
    assert "printed more" in site.cells()["running-demo"]["outputs"][-1]["traceback"][0]
    site.page.get_by_role("button", name="Interrupt the kernel").click()
    site.page.wait_for_timeout(2000)
    assert "make_deck" in site.python("print(make_deck)"), "With nothing running, the stop button restarts nothing"


def test_hand_in_runs_the_saved_file_afresh(site):
    site.open().solve("01_lists")
    site.run("setup")
    site.python("suits = ['♠', '♥', '♦', '♣']")
    make_deck = "def make_deck():\n    return [r + s for s in suits for r in 'A 2 3 4 5 6 7 8 9 10 J Q K'.split()]"
    site.run("make_deck", make_deck)
    site.fill({"running-demo": "while True:\n    pass", "functions-demo": "input('Name? ')"})
    report = site.run("hand_in")
    expect(report).to_contain_text("make_deck passes here, but not in the saved file")
    expect(report).to_contain_text("passed: hand_points")
    expect(report.get_by_role("button", name="Download")).to_be_visible()


def test_typed_input_works_on_a_first_visit_and_after_a_hard_reload(site):
    site.open()
    for name in ("Zoë", "Sam"):
        output = site.run("running-demo", "print('Hello,', input('Name? '))")
        site.answer("Name?", name)
        expect(output).to_contain_text(f"Hello, {name}")
        site.wait_until_saved()
        with site.page.expect_navigation():
            site.page.context.new_cdp_session(site.page).send("Page.reload", {"ignoreCache": True})
        site.wait_until_ready()


def test_a_question_outlasts_the_browsers_patience(site):
    output = site.open().run("running-demo", "print('Hello,', input('Name? '))")
    site.page.wait_for_timeout(4000)
    devtools = site.page.context.new_cdp_session(site.page)
    devtools.send("ServiceWorker.enable")
    devtools.send("ServiceWorker.stopAllWorkers")
    site.page.wait_for_timeout(2000)
    site.answer("Name?", "Zoë")
    expect(output).to_contain_text("Hello, Zoë")


def test_a_server_that_does_not_know_webassembly_will_do(site, monkeypatch):
    monkeypatch.setitem(PlainFiles.extensions_map, ".wasm", "application/octet-stream")
    assert site.open().python("print(6 * 7)") == "42\n"


def test_a_download_that_breaks_off_is_reported(site, monkeypatch):
    send = PlainFiles.copyfile
    monkeypatch.setattr(PlainFiles, "copyfile", lambda self, *files: ".wasm" in self.path or send(self, *files))
    site.page.goto(f"{site.url}lab/index.html?path={LESSON_1}")
    expect(site.bar).to_contain_text("Python could not start")


def test_without_a_service_worker_it_says_what_cannot_work(site):
    site.page.add_init_script("delete Navigator.prototype.serviceWorker")  # as on a plain http:// address
    site.open().solve("01_lists")
    expect(site.bar).to_contain_text("typed input() cannot work")
    site.run_all()
    assert site.errors() == {}
    expect(site.cell("hand_in")).to_contain_text("5 of 5 checks pass")
    site.page.context.route("**/api/stdin/*", lambda route: route.abort())
    expect(site.run("running-demo", "input()")).to_contain_text("cannot reach the keyboard")

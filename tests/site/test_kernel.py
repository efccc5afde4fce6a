"""What a beginner's own code can do to a Python that lives in the page."""

import pytest
from playwright.sync_api import expect

from tests.browser import screenshot
from tests.course import SAMPLES, reference
from tests.marking.students import WRONG_TEN
from tests.site.verdicts import verdicts_in
from tests.site.website import computers, served
from tests.table.hosting import hosted


@pytest.fixture(scope="module")
def opened(browser, www):
    with served(www) as server, computers(browser, server) as new:
        yield new().open()


@pytest.fixture
def site(opened):
    """Lesson 1, in one page for all these tests."""
    opened.command("notebook:clear-all-cell-outputs")
    return opened


@pytest.mark.parametrize("stuck", ["while True:\n    pass", "import time\ntime.sleep(1000)", "input('Name? ')"])
@pytest.mark.share(1)
def test_the_stop_button_ends_a_cell_and_keeps_the_work(site, stuck):
    site.fill({"hand_points": WRONG_TEN + f"\n# {stuck!r}"})
    site.python("before_the_stop = True")
    site.fill({"running-demo": f"print('begun')\n{stuck}"})
    site.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    expect(site.cell("running-demo").locator(".jp-OutputArea")).to_contain_text("begun")
    site.cell("hand_in").locator(".cm-content").click()
    with site.page.expect_worker():
        site.page.get_by_role("button", name="Interrupt the kernel").click()
    expect(site.bar).to_contain_text("Python was restarted")
    expect(site.page.locator(".jp-Cell.jp-mod-active").get_by_text("■ stopped this cell")).to_be_in_viewport()
    assert list(site.errors()) == ["running-demo"]
    screenshot(site.page, "site-stopped")
    expect(site.run("functions-demo", "print(6 * 7, 'before_the_stop' in dir())")).to_contain_text("42 False")
    expect(site.bar).not_to_contain_text("Python was restarted")
    site.wait_until_saved()
    cells = site.stored_sources()
    assert cells["running-demo"].endswith(stuck) and cells["hand_points"] == (WRONG_TEN + f"\n# {stuck!r}")


@pytest.mark.weekly
def test_floods_and_runaways_end_by_themselves(site):
    site.run("setup")
    for source, expected in {
        "while True:\n    print('Hit!')": "printed more than a browser can show",
        "for n in range(20_000):\n    print(n)": "19999",
        "def again():\n    again()\nagain()": "RecursionError",
        "open('100%.txt', 'w')": "Error",
        "exit()": "Restart Kernel",
        "%pip install numpy": "Nothing can be installed",
        "import numpy": "No module named 'numpy'",
        "def make_deck():\n    while True:\n        pass\ncheck('make_deck')": "was still running",
    }.items():
        expect(site.run("running-demo", source)).to_contain_text(expected)
    site.run("running-demo", "while True:\n    show(['A♠'])")
    site.python("pass")
    assert "printed more" in site.cells()["running-demo"]["outputs"][-1]["traceback"][0]
    site.page.get_by_role("button", name="Interrupt the kernel").click()
    site.page.wait_for_timeout(1500)  # The page gives a cell one second to finish.
    assert "make_deck" in site.python("print(make_deck)"), "With nothing running, the stop button restarts nothing"


def test_a_file_that_was_renamed_on_the_page_is_gone_for_python(site):
    site.python("import os, pathlib; file = pathlib.Path('profiles.json'); file.write_bytes(b'old')")
    site.python("still_open = file.open('rb')")
    site.page.evaluate("jupyterapp.serviceManager.contents.rename('01_lists/profiles.json', '01_lists/old.json')")
    assert site.python("print(os.path.exists(file))") == "False\n"
    assert site.python("try: os.fstat(still_open.fileno())\nexcept OSError: print('gone')") == "gone\n"
    assert site.python("file.write_bytes(b'new'); print(file.read_bytes(), open('old.json', 'rb').read())") == (
        "b'new' b'old'\n"
    )


def test_a_restart_does_not_register_the_service_worker_again(site):
    """Chromium would keep Python waiting for seconds."""
    site.page.evaluate("() => { navigator.serviceWorker.register = () => Promise.reject((window.didRegister = true)) }")
    site.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    assert site.wait_until_ready().python("print(1)") == "1\n"
    assert site.page.evaluate("delete navigator.serviceWorker.register, window.didRegister") is None


def test_python_restarts_after_another_site_has_removed_the_service_worker(site):
    expect(site.run("running-demo", "input('Left unanswered')").locator("input")).to_be_visible()
    site.page.evaluate("navigator.serviceWorker.getRegistration().then(found => found.unregister())")
    site.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    output = site.wait_until_ready().run("running-demo", "import os; print(input('Name? '), os.listdir())")
    site.answer("Name?", "Sam")
    expect(output).to_contain_text("01_lists.ipynb")


def test_hand_in_runs_the_saved_file_afresh(site):
    site.solve("01_lists")
    site.run("setup")
    site.python("suits = ['♠', '♥', '♦', '♣']")
    make_deck = "def make_deck():\n    return [r + s for s in suits for r in 'A 2 3 4 5 6 7 8 9 10 J Q K'.split()]"
    site.run("make_deck", make_deck)
    site.fill({"running-demo": "", "functions-demo": "input('Name? ')"})
    report = site.run("hand_in")
    expect(report).to_contain_text("make_deck passes here, but not in the saved file")
    expect(report).to_contain_text("passed: hand_points")
    expect(report.get_by_role("button", name="Download")).to_be_visible()


@pytest.mark.weekly
def test_a_question_outlasts_the_browsers_patience(site):
    output = site.run("running-demo", "print('Hello,', input('Name? '))")
    expect(output.locator("input")).to_be_visible()
    site.page.wait_for_timeout(2500)  # A question that fails sooner is taken for a window with no keyboard.
    devtools = site.page.context.new_cdp_session(site.page)
    devtools.send("ServiceWorker.enable")
    devtools.send("ServiceWorker.stopAllWorkers")
    site.page.wait_for_timeout(2000)  # Nothing on the page shows that Python has asked again.
    site.answer("Name?", "Zoë")
    expect(output).to_contain_text("Hello, Zoë")


def test_join_links_to_the_seat(site, browser, tmp_path):
    site.python("\n".join(["from blackjack_helpers import join", reference("make_strategy"), reference("my_strategy")]))
    expect(site.run("running-demo", "join('the table', 'Zoë')")).to_contain_text("is not a table's address")
    with hosted(tmp_path) as link, browser.new_page() as tab:
        shown = site.run("running-demo", f"join({link.url()!r}, 'Zoë <b>', strategy=my_strategy())")
        expect(shown).to_contain_text("only where the course is installed")
        expect(shown).to_contain_text("house edge")
        tab.goto(shown.get_by_role("link", name="Open your seat").get_attribute("href"))
        expect(tab.locator("#felt")).to_contain_text("Zoë <b>")


def test_sample_answers_get_the_verdict_that_they_get_on_a_laptop(site, share):
    samples = share(SAMPLES, 30, key=lambda sample: sample.where)
    assert dict(verdicts_in(site, samples)) == {sample.where: sample.label for sample in samples}


@pytest.mark.weekly
def test_typed_input_works_after_a_hard_reload(site):
    """It comes last, as the others are for a first visit."""
    site.wait_until_saved()
    with site.page.expect_navigation():
        site.page.context.new_cdp_session(site.page).send("Page.reload", {"ignoreCache": True})
    output = site.wait_until_ready().run("running-demo", "print('Hello,', input('Name? '))")
    site.answer("Name?", "Sam")
    expect(output).to_contain_text("Hello, Sam")

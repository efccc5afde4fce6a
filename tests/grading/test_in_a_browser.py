import base64
import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser import accessibility_faults, screenshot
from tests.jupyter import jupyter_server
from tests.marking.students import LESSON, WRONG_TEN, Work
from tests.release.test_stock_nbgrader import QUICK_START, exported_scores, nbgrader

DRAWING = b"""<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="200">
<script>top.ran = true</script><circle cx="600" cy="100" r="80"/></svg>"""


@pytest.fixture
def graded(evening):
    ada = Work().write("hand_points", WRONG_TEN).write("deal_card", "def deal_card(deck, hand):\n    hand += deck[-1:]")
    ada.append("explain_dealing", "\n**Both** names, [see](javascript:go()) and ![x](http://127.0.0.1:1/x.png)")
    ada.append("explain_dealing", "And <script>window.ran = true</script><img src=x onerror='window.ran = true'>")
    ada.append("explain_dealing", "\n![My deck](attachment:my deck.svg) and ![](attachment:lost.png)")
    ada["explain_dealing"]["attachments"] = {"my deck.svg": {"image/svg+xml": base64.b64encode(DRAWING).decode()}}
    works = {"ada": ada.delete("setup"), "bob": Work().write("hand_points", WRONG_TEN), "cy": Work(solved=False)}
    evening.hand_in(**works, di=Work(), ed=Work("03_dealer"))
    evening.grade("class")
    return evening


def test_the_feedback_and_the_report_in_light_and_dark_and_on_a_phone(graded, page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.goto((graded.out / "report.html").as_uri())
        expect(page.locator("table").nth(1).locator("tbody tr").first).to_contain_text("2 hand_points")
        assert accessibility_faults(page, "main") == []
        screenshot(page.locator("main"), f"report-{scheme}")
        page.get_by_role("link", name="reteach.html").click()
        page.get_by_text("Why?").first.click()
        expect(page.locator("main")).to_contain_text("the rank of a ten", use_inner_text=True)
        assert accessibility_faults(page, "main") == []
        screenshot(page, f"reteach-{scheme}")
        page.go_back()
        page.get_by_role("link", name="ada").first.click()
        expect(page.locator("main")).to_contain_text("8 of 15 points so far")
        expect(page.locator("blockquote strong")).to_have_text("Both")
        expect(page.locator("blockquote :is(a, img)")).to_have_count(1)
        expect(page.get_by_text("Next:")).to_have_count(2)
        expect(page.locator("main")).not_to_contain_text(re.compile("explain_dealing|still to mark"))
        expect(page.get_by_alt_text("My deck")).to_have_js_property("naturalWidth", 1200)
        assert accessibility_faults(page, "main") == []
        screenshot(page.locator("main"), f"feedback-{scheme}")

    page.set_viewport_size({"width": 375, "height": 700})
    for name in ("report.html", "feedback/ada.html", "reteach.html"):
        page.goto((graded.out / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        screenshot(page.locator("main"), f"{name.removesuffix('.html').partition('/')[0]}-phone")


def test_a_mark_given_in_formgrader_reaches_every_sheet(graded, page, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", QUICK_START)
    with jupyter_server([sys.executable, "-m", "blackjack_tools", "lab", "--course"], graded.root, graded.root) as url:
        page.goto(f"{url}lab/tree/out/report.html")
        report = page.frame_locator(".jp-HTMLViewer iframe")
        report.get_by_role("link", name="bob").first.click()
        expect(report.get_by_role("heading", level=1)).to_contain_text("feedback for bob")
        assert page.request.get(f"{url}formgrader/api/assignment/{LESSON}").json()["num_submissions"] == 4
        page.goto(f"{url}formgrader/manage_submissions/{LESSON}")
        page.locator("tbody tr", has=page.locator(".student-id:text-is('di')")).locator(".autograde a").click()
        expect(page.locator("#success-modal")).to_contain_text("Successfully autograded")
        with graded.gradebook() as gradebook:
            notebook = gradebook.find_submission_notebook(LESSON, LESSON, "di").id
        page.goto(f"{url}formgrader/submissions/{notebook}/")
        expect(page.get_by_text("students do not see this")).to_have_count(1)
        page.goto(f"{url}formgrader/manage_submissions/{LESSON}")
        expect(page.locator("tbody tr", has_text="ada")).to_contain_text("8 / 15")
        with graded.gradebook() as gradebook:
            notebook = gradebook.find_submission_notebook(LESSON, LESSON, "ada").id
        page.goto(f"{url}formgrader/submissions/{notebook}/")
        expect(page.locator("body")).to_contain_text("but should return")
        expect(page.get_by_text("students do not see this")).to_be_visible()
        expect(page.get_by_alt_text("My deck")).to_have_js_property("naturalWidth", 1200)
        expect(page.locator("input#test_make_deck")).to_have_attribute("placeholder", "2")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator("input#explain_dealing").fill("1.5")
            page.keyboard.press("Tab")
        assert page.evaluate("window.ran") is None
        screenshot(page, "formgrader")
    assert "0 run now" in graded.grade()
    nbgrader("generate_feedback", LESSON, "--student", "ada", cwd=graded.root)
    assert b"students do not see" not in (graded.root / "feedback/ada" / LESSON / f"{LESSON}.html").read_bytes()
    assert graded.column("total")["ada"] == "9.5"
    exported = {student: score for (student, _), score in exported_scores(graded.root).items()}
    assert exported == {"ada": 9.5, "bob": 10, "cy": 0, "di": 13}


def test_each_mistake_says_who_made_it_and_unknown_causes_stay_apart(evening, page):
    def returning(expression):
        return Work().write("hand_points", f"def hand_points(hand):\n    return {expression}")

    wrong_ten = Work().write("hand_points", WRONG_TEN)
    evening.hand_in(ada=returning("1 << -1"), bob=returning("range(1, 2, 0)"), cy=returning("1 << -1"), di=wrong_ten)
    evening.grade("class")
    page.goto((evening.out / "report.html").as_uri())
    mistakes = page.locator("table").nth(1)
    expect(mistakes.locator("details")).to_have_text(
        [f"Who made it {who}" for who in ("(2) ada, cy", "(1) bob", "(1) di")]
    )
    expect(mistakes.get_by_text("no known cause")).to_have_count(2)

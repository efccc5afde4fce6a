"""`blackjack quiz`, on model-written submissions."""

import csv
import re
from contextlib import nullcontext

import pytest
from bs4 import BeautifulSoup

from blackjack_helpers.checks.questions.listing import Listing
from blackjack_tools.grading.quiz import papers
from blackjack_tools.grading.quiz.page import Page
from tests.browser import accessibility_faults, screenshot
from tests.grading.evening import SHARED_POOL
from tests.marking.students import LESSON, Work
from tests.questions.second_opinion import answer_to
from tests.questions.test_practice import printed_by

MARKUP = "# </pre><script>window.ran = true</script>"


@pytest.fixture
def quiz(evening, monkeypatch):
    monkeypatch.setattr(papers, "open_pool", lambda jobs, scheduler: nullcontext(SHARED_POOL))

    def written(*arguments):
        evening.printed = evening.blackjack("quiz", LESSON, "--out", "quiz", *arguments)
        return {path.name: path.read_text(encoding="utf-8-sig") for path in (evening.root / "quiz").iterdir()}

    return written


def pages_of(files):
    return {page.h1.text: page for page in BeautifulSoup(files["sheets.html"], "html.parser").select("section")}


def worked_out(page):
    """The answers, from what is on the page alone."""
    for question in page.select(".question p"):
        code, call = (each.text for each in page.find_all("pre", recursive=False))
        words = "".join(f"`{part.text}`" if part.name == "code" else part.text for part in question.contents[1:])
        yield answer_to(words.strip(), Listing(code, "", call, ""), {})
    for puzzle in page.select(".puzzles > div"):
        program, *choices = (each.text for each in puzzle.select("pre"))
        yield "ABC"[choices.index(printed_by(program))]


def test_each_student_gets_a_page_and_the_key_is_true(evening, quiz):
    assert "Run `blackjack grade 01_lists` first" in evening.blackjack("quiz", LESSON, status=1)
    evening.hand_in(ada=Work(), bo=Work(), cy=Work(solved=False))
    (evening.root / "class" / "di.ipynb").write_bytes(b"{")
    evening.grade("class")
    files = quiz()
    pages, key = pages_of(files), list(csv.DictReader(files["key.csv"].splitlines()))
    assert list(pages) == ["ada", "bo", "cy", "di"] and "fits a page: cy, di" in evening.printed
    assert [len(page.select(".question")) for page in pages.values()] == [3, 3, 0, 0]
    assert re.findall('<th scope="row">(.*?)<', files["key.html"]) == list(pages)
    for student, page in pages.items():
        answers = [row["answer"] for row in key if row["student"] == student]
        assert answers == list(worked_out(page)) and len(answers) == 5
    assert list(worked_out(pages["ada"]))[:3] != list(worked_out(pages["bo"]))[:3]

    assert quiz() == files
    resit = pages_of(quiz("--seed", 2))
    assert all(resit[student].select("pre") != page.select("pre") for student, page in pages.items())


def test_the_key_holds_negative_numbers_as_they_are_and_no_formula(tmp_path):
    page = Page(Listing("", "", "", ""), [("?", answer) for answer in ("-10", "-2.5", "-1+A1")])
    papers._write([(papers.Candidate("ada", "Ada"), page)], LESSON, 1, tmp_path)
    key = csv.DictReader((tmp_path / "key.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["answer"] for row in key] == ["-10", "-2.5", "'-1+A1"]


def test_code_that_misbehaves_is_kept_in_and_stops_nobody(evening, quiz):
    outside = evening.root / "outside.txt"
    writing = f"try:\n    open({str(outside)!r}, 'w').write('x')\nexcept OSError:\n    pass"
    evening.hand_in(
        writes=Work().add(writing, after="setup"),
        loops=Work().write("hand_points", "def hand_points(hand):\n    while True:\n        hand = hand + []"),
        exits=Work().add("import os\nos._exit(1)", after="setup"),
    )
    evening.grade("class")
    assert [len(page.select(".question")) for page in pages_of(quiz()).values()] == [3, 3, 3]
    assert not outside.exists()


def test_code_stays_text_and_each_student_takes_one_sheet_of_a4_or_letter(evening, quiz, page):
    work = Work()
    long = work["hand_points"]["source"].replace("\n", f"  {MARKUP}\n", 1).replace("\n", "\n" + "    # so\n" * 15, 1)
    evening.hand_in(ada=work.write("hand_points", long), bo=Work(), cy=Work(solved=False))
    evening.grade("class")
    quiz()
    for name in ("key", "sheets"):
        page.goto((evening.root / "quiz" / f"{name}.html").as_uri())
        assert accessibility_faults(page, "main") == []
        screenshot(page.locator("main"), f"quiz-{name}")
    assert MARKUP in page.locator("main").inner_text() and page.locator("script").count() == 0
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 3

"""What the class gets to see."""

import re
from datetime import datetime, timedelta

import pytest

from blackjack_tools.lms.worksheet import Status
from tests.grading.test_grade import ONLY_VISIBLE
from tests.marking.students import LESSON, WRONG_TEN, Work
from tests.release.test_stock_nbgrader import nbgrader

PAST, SOON = (f"{datetime.now() + timedelta(days=days):%Y-%m-%d}" for days in (-9, 9))


def shows_the_case(evening):
    return "8♥&#x27;, &#x27;3♣&#x27;]) returned" in evening.page("ada")


def test_the_projector_shows_mistakes_and_nothing_of_one_student(evening):
    signed = Work().write("make_deck", "def make_deck():\n    return 'by Zebedee'")
    lone = Work().write("make_deck", "def make_deck():\n    return 'my little secret'")
    wrong_ten = Work().write("hand_points", WRONG_TEN).write("explain_dealing", "A private thought.")
    evening.hand_in(adalind=ONLY_VISIBLE, bobbie=ONLY_VISIBLE, cyrus=wrong_ten, deepa=wrong_ten)
    evening.hand_in(zebedee=signed, xiomara=signed, yusuf=lone)
    evening.grade("class")
    page = (evening.out / "reteach.html").read_text(encoding="utf-8")
    assert "10♠" in page and "2 of 7" in page and "further case" in page
    assert not re.search("(?i)adalind|bobbie|cyrus|deepa|zebedee|xiomara|yusuf|secret|thought|8♥", page)
    assert 'href="reteach.html"' in (evening.out / "report.html").read_text(encoding="utf-8")


def test_a_hidden_case_waits_for_the_last_deadline_of_any_run(evening):
    evening.hand_in(ada=ONLY_VISIBLE, bob=Work())
    evening.grade("class")
    assert shows_the_case(evening)
    assert f"due until {SOON} 23:59" in evening.grade("class", "--due", SOON) and not shows_the_case(evening)
    evening.grade("class", "--due", PAST)
    assert shows_the_case(evening)

    for until, is_shown in ((SOON, False), (PAST, True)):
        (evening.root / "more.csv").write_text(f"student,due\nnot in yet,{until}", encoding="utf-8")
        for arguments in (["class", "--due", PAST, "--extensions", "more.csv"], ["class/bob.ipynb", "--due", PAST], []):
            evening.grade(*arguments)
            assert shows_the_case(evening) == is_shown


def test_nbgraders_due_date_holds_it_back_and_its_feedback_never_shows_it(evening):
    ONLY_VISIBLE.save(evening.root / "submitted/ada" / LESSON / f"{LESSON}.ipynb")
    with evening.gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate=SOON)
    evening.grade()
    assert not shows_the_case(evening) and "held back" in evening.page("ada")
    nbgrader("generate_feedback", LESSON, cwd=evening.root)
    page = (evening.root / "feedback/ada" / LESSON / f"{LESSON}.html").read_text(encoding="utf-8")
    assert "HiddenCaseFailed" in page and "should return 11" not in page


@pytest.mark.parametrize(
    ("text", "until"),
    [
        ("No submission - Extension granted until: Tuesday, 3 March 2026, 11:59 PM", datetime(2026, 3, 3, 23, 59, 59)),
        ("Submitted for grading - 2 days 3 hours late", None),
    ],
)
def test_moodles_extension_is_read(text, until):
    assert Status(text).extension == until

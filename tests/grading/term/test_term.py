"""`blackjack term`, after real runs."""

import re
import shutil
from datetime import datetime
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.browser import accessibility_faults, screenshot
from tests.lms.samples import make_folder
from tests.marking.students import LESSON, ROOT, Work
from tests.released.using import FROZEN

SECOND = "02_dictionaries"
ROSTER = (
    "username,name,01_lists,02_dictionaries\n"
    "ada,Ada King,,\nbo,Bo <b>Li</b>,,\ncy,Cy Roe,,EX\ndi,Di Poe,,\ned,Ed Loe,,\n"
)


def term(evening):
    evening.blackjack("term", "--out", "out")
    return {student: list(row.values())[1:] for student, row in evening.sheet("term.csv").items()}


def linked(evening):
    page = (evening.out / "term.html").read_text(encoding="utf-8")
    paths = [(evening.out / unquote(href)).resolve() for href in re.findall(r'href="([^#"]+)"', page)]
    assert all(path.is_file() for path in paths)
    return [path.relative_to(evening.root.resolve()).as_posix() for path in paths]


def mark(evening, student, points):
    with evening.gradebook() as gradebook:
        gradebook.find_grade("explain_dealing", LESSON, LESSON, student).manual_score = points
        gradebook.db.commit()


def test_two_lessons_in_a_sheet_and_a_browser(evening, page):
    shutil.copytree(ROOT / "solutions" / SECOND, evening.root / "solutions" / SECOND)
    settings = f'roster = "r.csv"\nout-of = 10\n[lessons.{SECOND}]\nweight = 3'
    make_folder(evening.root, {"course.toml": settings, "r.csv": ROSTER, "two/di.pdf": "%PDF"})
    evening.hand_in(ada=Work(), bo=Work(), cy=Work(), di=Work(solved=False))
    Work(SECOND, solved=False).save(evening.root / "two" / "ada.ipynb")
    evening.blackjack("grade", LESSON, "class", "--out", "some/where/far/#1 50%")
    evening.blackjack("grade", SECOND, "two")
    mark(evening, "ada", 2)
    stored = (evening.root / "gradebook.db").read_bytes()
    assert term(evening) == {
        "ada": ["15", "0", "25"],
        "bo": ["13", "", "21.67"],
        "cy": ["13", "excused", "86.67"],
        "di": ["0", "unreadable", "0"],
        "ed": ["", "", "0"],
    }
    assert (evening.root / "gradebook.db").read_bytes() == stored and len(linked(evening)) == 6

    for scheme, width in (("light", 1280), ("dark", 1280), ("light", 375)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((evening.out / "term.html").as_uri())
        assert accessibility_faults(page, "main") == []
        assert page.evaluate("document.documentElement.scrollWidth") == width
        screenshot(page.locator("main"), f"term-{scheme}-{width}")
    expect(page.locator(".bj-slipping li")).to_have_text(
        [
            f"Ada King: 0% in {SECOND}, after 100% before",
            f"Bo <b>Li</b>: {SECOND} is missing",
            re.compile("Ed.*nothing"),
        ]
    )
    page.get_by_role("link", name="15", exact=True).click()
    expect(page).to_have_title(f"{LESSON}: feedback for Ada King")


@pytest.mark.parametrize(
    "flags, config, total",
    [(["--penalty", "10%"], "", "13.5"), ([], "c.LateSubmissionPlugin.penalty_method = 'zero'", "0")],
)
def test_a_penalty_follows_a_mark_changed_in_formgrader(evening, flags, config, total):
    config = (ROOT / "nbgrader_config.py").read_text(encoding="utf-8") + config
    files = {"timestamp.txt": "2026-03-02 09:00:00 UTC", f"{LESSON}.ipynb": Work().data()}
    make_folder(evening.root, {"nbgrader_config.py": config})
    make_folder(evening.root / "submitted" / "ada" / LESSON, files)
    with evening.gradebook() as gradebook:
        gradebook.add_assignment(LESSON, duedate=datetime(2026, 3, 1))
    evening.grade(*flags)
    mark(evening, "ada", 2)
    assert term(evening)["ada"][0] == total
    evening.grade(*flags)
    assert evening.column("total") == {"ada": total}


def test_extra_credit_is_no_part_of_the_maximum(evening):
    evening.edit_master(lambda cells: cells["explain_dealing"]["metadata"].update(tags=["extra-credit"]))
    evening.hand_in(ada=Work())
    evening.grade("class")
    assert term(evening) == {"ada": ["13", "100"]}


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # from nbgrader's own add_submission
def test_the_first_releases_records_and_stock_nbgraders_show(evening):
    shutil.copytree(FROZEN / "course", evening.root, dirs_exist_ok=True)
    shutil.copy(ROOT / "nbgrader_config.py", evening.root)
    with evening.gradebook() as gradebook:
        gradebook.add_assignment("essay")
        gradebook.add_notebook("part", "essay")
        gradebook.add_task_cell("task", "part", "essay", max_score=4, cell_type="markdown")
        gradebook.add_submission("essay", "right").notebooks[0].late_submission_penalty = 1
        gradebook.find_grade("task", "part", "essay", "right").manual_score = 3
        gradebook.db.commit()
    pages = {
        "feedback/right/essay/part.html": "",
        "old/1/report.html": "",
        "old/1/feedback/late.html": f"<title>{LESSON}: feedback for late</title>",
        "old/1/feedback/wrong.html": "<title>another: feedback for wrong</title>",
    }
    make_folder(evening.root, pages | {"submitted/late/essay/": ""})
    assert term(evening) == {
        "late": ["8", "not graded", "33.33"],
        "right": ["11.5", "2", "72.92"],
        "unreadable": ["unreadable", "", "0"],
        "wrong": ["3", "", "12.5"],
    }
    assert linked(evening) == ["old/1/feedback/late.html", "feedback/right/essay/part.html"]


def test_nothing_graded_is_an_error_that_leaves_no_files(evening):
    assert "No lesson is graded yet" in evening.blackjack("term", "--out", "out", status=1)
    assert not (evening.root / "gradebook.db").exists() and not evening.out.exists()

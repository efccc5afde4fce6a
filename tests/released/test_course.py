"""A course that the first release graded."""

import csv
import shutil

import pytest
from nbgrader.api import Gradebook

from tests.released.using import FROZEN, ROOT, blackjack, python, sources

pytestmark = pytest.mark.slow

LESSON = "01_lists"
COLUMNS = ["total", "status", "late", "test_deal_card", "explain_dealing", "test_hand_points", "test_count_aces"]
GRADES = {
    "late": ["8", "graded", "yes", "2", "", "3", "5"],
    "right": ["11.5", "graded", "no", "2", "1.5", "3", "5"],
    "unreadable": ["", "unreadable", "no", "", "", "", ""],
    "wrong": ["3", "graded", "no", "2", "", "1", "0"],
}
COMMENT = "Très bien: say what append does."


@pytest.fixture
def course(tmp_path):
    """After the changelog's one step."""
    course = shutil.copytree(FROZEN / "course", tmp_path / "course")
    shutil.copy(ROOT / "nbgrader_config.py", course)
    return course


def rows(path, key="student"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def grade(course, *options):
    blackjack("grade", LESSON, *options, "--out", "out", cwd=course)
    return rows(course / "out" / "grades.csv")


def feedback(course, student):
    return (course / "out" / "feedback" / f"{student}.html").read_text(encoding="utf-8")


def written_answer(course, student):
    """Its manual mark, its comment, and whether Formgrader asks for it to be marked."""
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "blackjack") as gradebook:
        where = ("explain_dealing", LESSON, LESSON, student)
        mark = gradebook.find_grade(*where)
        return mark.manual_score, gradebook.find_comment(*where).manual_comment, mark.needs_manual_grade


@pytest.mark.parametrize("options", [[], ["--force"]], ids=["as needed", "forced"])
def test_a_regrade_keeps_every_mark_comment_and_penalty(course, options):
    grades = grade(course, *options)
    assert {student: [row[column] for column in COLUMNS] for student, row in grades.items()} == GRADES
    assert "20% off" in grades["late"]["note"]
    assert "cut short" in grades["unreadable"]["note"]
    assert written_answer(course, "right") == (1.5, COMMENT, False)
    assert COMMENT in feedback(course, "right")
    assert "Only the ace is off." in feedback(course, "wrong")
    assert "Only 1 of 2 aces was counted." in feedback(course, "wrong")
    assert "1b852b408bd284013b03060ac0cb56dd16918a1d84d3d079ee1c503925c574bc" in feedback(course, "wrong")
    assert {student: row["answer"] for student, row in rows(course / "out" / "marking.csv").items()} == {
        "late": "The function changes the caller's list.",
        "wrong": "It makes a copy.",
    }


def test_records_of_format_2_open_whole(course):
    shutil.copytree(FROZEN / "records_format_2", course, dirs_exist_ok=True)
    grades = grade(course)
    assert {student: [row[column] for column in COLUMNS] for student, row in grades.items()} == GRADES
    assert written_answer(course, "right") == (1.5, COMMENT, False)
    assert grade(course, "--forget", "Sample Late").keys() == GRADES.keys() - {"late"}


def test_what_format_2_said_only_in_words_is_kept(course):
    shutil.rmtree(course / "autograded")
    shutil.copytree(FROZEN / "clock_and_attempts", course, dirs_exist_ok=True)
    for path in course.glob(f"autograded/.blackjack/{LESSON}/students/*.json"):  # As if graded with --timeout 1.
        path.write_bytes(path.read_bytes().replace(b'/3", "problem"', b'/1", "problem"'))
    before, after = rows(course / "grades.csv"), grade(course)
    for row in (*before.values(), *after.values()):
        row["note"] = sorted(row["note"].split("; "))
    assert after == before
    assert "the class: timeout 1" in blackjack("decisions", cwd=course)


def test_a_penalty_of_the_first_release_is_not_taken_for_nbgraders_own(course):
    assert grade(course, "--due", "2026-03-01 23:59 UTC")["late"]["total"] == "10"


def test_a_manual_mark_still_knows_which_answer_it_was_for(course):
    files = (course / "autograded" / ".blackjack" / LESSON / "files").iterdir()
    [handed_in] = [path.read_bytes() for path in files if b"Both names" in path.read_bytes()]
    (course / "again.ipynb").write_bytes(handed_in.replace(b"Both names", b"No names"))
    grade(course, "again.ipynb", "--student", "right")
    assert written_answer(course, "right") == (None, None, True)
    (course / "again.ipynb").write_bytes(handed_in)
    assert grade(course, "again.ipynb", "--student", "right")["right"]["explain_dealing"] == "1.5"


def test_the_class_follows_todays_master(course):
    shutil.rmtree(course / "solutions")
    shutil.copytree(ROOT / "solutions" / LESSON, course / "solutions" / LESSON)
    grades = grade(course)
    assert list(grades) == list(GRADES)
    assert (grades["right"]["explain_dealing"], grades["late"]["late"]) == ("1.5", "yes")
    assert float(grades["right"]["test_deal_card"]) > 0
    assert COMMENT in feedback(course, "right")


def test_stock_nbgrader_works_on_the_released_course(course):
    blackjack("release", cwd=course)
    assert "HIDDEN" not in sources(course / "notebooks" / LESSON / f"{LESSON}.ipynb")["test_count_aces"]
    files = (course / "autograded" / ".blackjack" / LESSON / "files").iterdir()
    [handed_in] = [path for path in files if b"Both names" in path.read_bytes()]
    folder = shutil.copytree(course / "notebooks" / LESSON, course / "submitted" / "right" / LESSON)
    shutil.copy(handed_in, folder / f"{LESSON}.ipynb")
    python("-m", "nbgrader", "autograde", LESSON, "--student", "right", "--force", cwd=course)
    python("-m", "nbgrader", "export", cwd=course)
    scores = {student: float(row["score"]) for student, row in rows(course / "grades.csv", "student_id").items()}
    assert scores == {"late": 8, "right": 11.5, "wrong": 3}

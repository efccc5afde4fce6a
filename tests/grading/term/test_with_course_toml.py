"""Evenings with a course.toml."""

import csv
import shutil
import zipfile

import pytest

from blackjack_tools.release.kit import KIT_FILES
from tests.lms.samples import CANVAS, make_folder, make_zip
from tests.manual import example
from tests.marking.students import LESSON, ROOT, UNANSWERED, Work

pytestmark = pytest.mark.slow

RIGHT = Work().write("explain_dealing", UNANSWERED)
DEADLINE = 'timezone = "UTC"\npenalty = "10%/day"\n[lessons.01_lists]\ndue = 2026-03-01\n'


def handed_in(lesson=LESSON, **times):
    files = {f"submitted/{student}/{lesson}/timestamp.txt": time for student, time in times.items()}
    return files | {f"submitted/{student}/{lesson}/{lesson}.ipynb": Work(lesson).data() for student in times}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_the_example_in_the_docs(evening):
    second, root = "02_dictionaries", evening.root
    shutil.copytree(ROOT / "solutions" / second, root / "solutions" / second)
    settings = example("[lessons.02_dictionaries]")
    roster = CANVAS.replace("Essay", "Lab 2").replace("01 Lists", "Lab 1").replace("7.50", "").replace("EX", "")
    files = {"course.toml": settings, "gradebook.csv": roster, "extensions/02.csv": "student,days\njnunez,1"}
    make_folder(root, files | handed_in(second, jnunez="2026-03-09 23:30 UTC", slee="2026-03-08 22:59 UTC"))
    evening.blackjack("grade", LESSON, make_zip(root, {"sam's homework.ipynb": RIGHT.data()}))
    assert [(row[1], row[-1]) for row in rows(root / "marks/01_lists/upload.csv")][1:] == [("12", "17.33")]
    evening.blackjack("grade", second)
    _, late, punctual = rows(root / "marks/02_dictionaries/grades.csv")
    assert float(late[1]) == pytest.approx(0.9 * float(punctual[1]))

    evening.blackjack("term")
    table = rows(root / "marks/term.csv")
    assert [row[:3] for row in table] == [
        ["student", LESSON, second],
        ["jnunez", "", late[1]],
        ["slee", "13", punctual[1]],
        ["slee2", "", ""],
    ]
    share = float(punctual[1]) / float(punctual[2])
    assert float(table[2][3]) == round(100 * (13 / 15 + 2 * share) / 3, 2)


def test_a_flag_for_the_class_lasts_until_the_file_changes_and_one_for_a_student_stays(evening):
    make_folder(evening.root, {"course.toml": DEADLINE} | handed_in(ada="2026-03-02 09:00", bo="2026-03-03 09:00"))
    evening.grade("--penalty", "50%")
    assert evening.column("total") == {"ada": "6.5", "bo": "6.5"}
    evening.grade(f"submitted/ada/{LESSON}/{LESSON}.ipynb", "--penalty", "0%")
    evening.grade()
    assert evening.column("total") == {"ada": "13", "bo": "6.5"}

    evening.grade(RIGHT.save(evening.root / "cy.ipynb"), "--handed-in", "2026-03-04 09:00")
    assert evening.column("total") == {"ada": "13", "bo": "6.5", "cy": "6.5"}
    shutil.rmtree(evening.root / "submitted")
    make_folder(evening.root, {"course.toml": DEADLINE.replace("10%", "20%")})
    assert "course.toml has changed" in evening.grade()
    assert evening.column("total") == {"ada": "13", "bo": "7.8", "cy": "5.2"}
    evening.grade(RIGHT.save(evening.root / "ada.ipynb"))
    evening.grade()
    assert evening.column("total")["ada"] == "13"


def test_the_courses_rules_do_not_stop_a_lesson_with_no_due_date(evening):
    rules = 'penalty = "50%"\nattempt = "latest-on-time"\nextensions = "e.csv"\ncolumn = "Lab"\nmatch = {ada = "x"}'
    make_folder(evening.root, {"course.toml": rules, "e.csv": "student,days\nada,2"})
    evening.hand_in(ada=RIGHT)
    assert "does without course.toml's penalty, extensions, attempt" in evening.grade("class")
    evening.grade(make_zip(evening.root, {"leesam_LATE_12_502_a.ipynb": RIGHT.data()}))
    assert evening.column("total") == {"ada": "13", "leesam_12": "6.5"}


def test_matches_outlast_absent_and_departed_students_and_follow_the_file(evening):
    matches = '[match]\nmystery = "slee"\nabsent = "slee2"\njnunez = "has_left"\n'
    make_folder(evening.root, {"course.toml": matches, "r.csv": CANVAS})
    evening.hand_in(mystery=RIGHT, jnunez=RIGHT)
    assert "course.toml matches it to has_left" in evening.grade("class", "--roster", "r.csv")
    assert list(evening.uploaded()) == ["12"]
    make_folder(evening.root, {"course.toml": 'roster = "r.csv"'})
    evening.grade()
    assert list(evening.uploaded()) == ["11"]
    make_folder(evening.root, {"course.toml": f'roster = "r.csv"\n{matches}'})
    evening.grade("--match", "mystery=13")
    assert "overrides course.toml's match" in evening.grade()
    assert list(evening.uploaded()) == ["13"]


@pytest.mark.parametrize(
    "text, words",
    [
        ('roster = "gone.csv"', "takes roster from course.toml"),
        ('roster = "r.csv"\n[lessons.01_lists]\ncolumn = "Lab 9"', 'column = "01 Lists (71)"'),
        ('[lessons.01_lists]\npenalty = "10%"', "takes lessons.01_lists.penalty from course.toml"),
        (f'extensions = "e.csv"\n{DEADLINE}', "row 2: one date cannot serve every lesson"),
        ('out = "class"', "takes out from course.toml"),
        ('out = "r.csv"', "Cannot make the folder"),
    ],
)
def test_an_error_names_the_file_and_no_flag(evening, text, words):
    make_folder(evening.root, {"course.toml": text, "r.csv": CANVAS, "e.csv": "student,due\nada,2026-02-01"})
    evening.hand_in(ada=RIGHT)
    error = evening.blackjack("grade", LESSON, "class", status=1)
    assert words in error and "course.toml" in error and " --" not in error


def test_deep_brackets_are_refused(evening):
    make_folder(evening.root, {"course.toml": f"due = {'[' * 5000}{']' * 5000}"})
    assert "course.toml: its brackets are nested too deeply" in evening.grade("class", status=1)


def test_it_is_in_no_kit_or_autograder(evening):
    make_folder(evening.root, {"course.toml": 'match = {"Zebedee Quill" = "zq"}'})
    for name in KIT_FILES:
        shutil.copy(ROOT / name, evening.root)
    evening.blackjack("release", "--zip", "kit.zip", "--gradescope", "autograder.zip")
    for name in ("kit.zip", "autograder.zip"):
        with zipfile.ZipFile(evening.root / name) as packed:
            assert not [member for member in packed.namelist() if b"Zebedee" in packed.read(member)]

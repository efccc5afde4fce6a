"""A student is one person, from the download to Formgrader."""

import pytest
from nbgrader.api import SubmittedAssignment

from tests.lms.samples import CANVAS, make_zip, save
from tests.marking.students import LESSON, UNANSWERED, WRONG_TEN, Work

RIGHT, WRONG = (
    Work().write("explain_dealing", UNANSWERED),
    Work().write("explain_dealing", UNANSWERED).write("hand_points", WRONG_TEN),
)
DOWNLOAD = {"nunezjose_11_501_a.ipynb": RIGHT.data(), "leesam_12_502_a.ipynb": WRONG.data()}
LATE = ["--due", "2026-03-01 23:59", "--penalty", "10%/day", "--handed-in", "2026-03-03 09:15"]


def names(evening):
    with evening.gradebook() as gradebook:
        return {student.id: (student.first_name, student.last_name) for student in gradebook.students}


@pytest.mark.parametrize("typed", ["leesam_13", "slee2"])
def test_a_late_file_of_a_student_with_no_upload_reaches_the_lms_and_keeps_its_penalty(evening, typed):
    roster, late = save(evening.root, CANVAS), RIGHT.save(evening.root / "essay.ipynb")
    evening.grade(make_zip(evening.root, DOWNLOAD), "--roster", roster)
    evening.grade(late, "--student", typed, "--roster", roster, *LATE)
    marks = {"11": "17.33", "12": "13.33", "13": "13.87"}
    assert evening.uploaded() == marks

    download = make_zip(evening.root, DOWNLOAD | {"leesam_LATE_13_503_a.ipynb": RIGHT.data()})
    for options in ([], LATE[:2], LATE[:4], ["--penalty", "50%"]):
        evening.grade(download, "--roster", roster, *options)
        assert evening.uploaded() == marks and len(evening.sheet()) == 3
    evening.grade(download, *LATE[:4], "--extensions", save(evening.root, "student,days\n009,1"))
    assert evening.column("total")["leesam_13"] == "11.7"
    evening.grade(late, "--student", "13", "--penalty", "0%")
    assert evening.column("total")["leesam_13"] == "13"


def test_every_option_and_sheet_takes_any_id_or_name_of_the_last_roster(evening):
    evening.grade(make_zip(evening.root, DOWNLOAD), "--roster", save(evening.root, CANVAS))
    assert "REPLACES" in evening.grade(RIGHT.save(evening.root / "essay.ipynb"), "--student", "slee")
    evening.grade(WRONG.save(evening.root / "jnunez.ipynb"))
    evening.grade("--marks", save(evening.root, "student,question,mark\nJosé Núñez,explain_dealing,2"))
    assert evening.column("total") == {"leesam_12": "13", "nunezjose_11": "12"}
    assert "feedback for José Núñez" in evening.page("nunezjose_11")
    assert names(evening) == {"leesam_12": ("Sam", "Lee"), "nunezjose_11": ("José", "Núñez")}
    assert "could be" in evening.grade("essay.ipynb", "--student", "Sam Lee", status=1)

    evening.grade("--forget", "008")
    assert list(names(evening)) == list(evening.sheet()) == ["nunezjose_11"]
    assert not (evening.root / "autograded" / "leesam_12").exists()


@pytest.mark.parametrize("name", ["leesam_12_502_a.ipynb", "leesam_LATE_12_502_a.pdf"])
def test_a_late_file_that_was_graded_first_outlasts_the_downloads_older_work(evening, name):
    roster = save(evening.root, CANVAS)
    evening.grade(RIGHT.save(evening.root / "essay.ipynb"), "--student", "slee", "--roster", roster, *LATE)
    assert "kept essay.ipynb" in evening.grade(make_zip(evening.root, {name: WRONG.data()}), "--roster", roster)
    assert evening.uploaded() == {"12": "13.87"}


def test_student_outranks_the_id_in_a_files_name(evening):
    roster = save(evening.root, CANVAS)
    evening.grade(RIGHT.save(evening.root / "leesam_12_502_a.ipynb"), "--student", "slee2", "--roster", roster)
    assert evening.uploaded() == {"13": "17.33"}


def test_a_match_is_remembered_and_a_corrected_one_corrects_the_name(evening):
    roster = save(evening.root, CANVAS)
    evening.hand_in(mystery=RIGHT)
    assert "--match nobody=12" in evening.grade("class", "--roster", roster, "--match", "nobody=12", status=1)
    evening.grade("class", "--roster", roster, "--match", "mystery=12")
    evening.grade("--roster", roster, "--match", "mystery=11")
    evening.grade("--roster", roster)
    assert evening.uploaded() == {"11": "17.33"} and names(evening) == {"mystery": ("José", "Núñez")}


def test_what_a_person_entered_in_formgrader_stays(evening):
    download, roster = make_zip(evening.root, DOWNLOAD), save(evening.root, CANVAS)
    evening.grade(download)
    with evening.gradebook() as gradebook:
        gradebook.update_or_create_student("nunezjose_11", first_name="Pepe", last_name="Núñez")
        other, lesson = gradebook.add_assignment("other"), gradebook.find_assignment(LESSON)
        gradebook.add_student("stock")
        gradebook.db.add(SubmittedAssignment(student_id="leesam_12", assignment_id=other.id))
        gradebook.db.add(SubmittedAssignment(student_id="stock", assignment_id=lesson.id))
        gradebook.db.commit()
    evening.grade("--roster", roster)
    assert "feedback for Pepe Núñez" in evening.page("nunezjose_11")
    evening.grade("--forget", "11", "--forget", "12", "--forget", "stock")
    assert names(evening) == {"leesam_12": ("Sam", "Lee"), "nunezjose_11": ("Pepe", "Núñez")}
    assert not (evening.out / "feedback.zip").exists()

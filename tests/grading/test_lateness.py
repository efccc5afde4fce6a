"""Lateness that Canvas, Moodle or nbgrader knows of."""

from datetime import timedelta

import pytest

from tests.lms.samples import make_zip, save
from tests.marking.students import LESSON, UNANSWERED, Work
from tests.release.test_stock_nbgrader import nbgrader

RIGHT = Work().write("explain_dealing", UNANSWERED)
WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)
Participant 1,Al Ash,Submitted for grading - 1 day 2 hours late,,15,Yes,"Tuesday, 3 March 2026, 1:59 AM",-
Participant 2,Bo Birch,Draft (not submitted),,15,Yes,"Sunday, 1 March 2026, 9:00 AM",-
Participant 3,Cy Cedar,Submitted for grading - Graded,4,15,No,"Sunday, 1 March 2026, 9:00 AM",-
Participant 4,Di Date,No submission - Assignment is overdue by: 9 days,,15,Yes,-,-
"""


def configure(evening, line):
    with (evening.root / "nbgrader_config.py").open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")


def collect(evening, structure="submitted/{}/" + LESSON):
    for student, day in {"ada": 1, "bob": 3}.items():
        folder = RIGHT.save(evening.root / structure.format(student) / f"{LESSON}.ipynb").parent
        (folder / "timestamp.txt").write_text(f"2026-03-0{day} 12:00:00.000000 UTC", encoding="utf-8")


def set_due_date(evening):
    with evening.gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate="2026-03-01 23:59:00 UTC")


def test_moodles_worksheet_gives_lateness_drafts_and_locks(evening):
    names = ["Al Ash_1", "Bo Birch_2", "Cy Cedar_3"]
    download = make_zip(evening.root, {f"{name}_assignsubmission_file/a.ipynb": RIGHT.data() for name in names})
    roster = save(evening.root, WORKSHEET)
    evening.grade(download)
    said = evening.grade("--roster", roster)
    assert list(evening.column("late").values()) == ["yes", "no", "no"]
    assert "graded all the same (1):\n    Bo Birch_2" in said and "export again (1):\n    Cy Cedar_3" in said
    assert "upload the marks (upload.csv) before the feedback" in said

    evening.grade(download, "--roster", roster, "--penalty", "10%/day")
    evening.grade(RIGHT.save(evening.root / "mail.ipynb"), "--student", "Di Date", "--roster", roster)
    assert evening.uploaded("Full name", "Grade") == {"Al Ash": "10.40", "Bo Birch": "13.00", "Di Date": "13.00"}
    evening.grade(download)
    assert evening.column("total")["Al Ash_1"] == "10.4" and "draft" in evening.column("note")["Bo Birch_2"]
    assert evening.column("late")["Di Date_4"] == ""
    assert "Status disagrees" in evening.grade(download, "--due", "2026-03-03 02:00", "--penalty", "10%")
    assert evening.column("total")["Al Ash_1"] == "13"


def test_a_penalty_that_cannot_be_applied_is_in_the_summary(evening):
    download = make_zip(evening.root, dict.fromkeys(["a_LATE_1_5_x.ipynb", "b_2_6_x.ipynb"], RIGHT.data()))
    listed = "(1):\n    a_1: Canvas marks it late, but not by how many days"
    assert listed in evening.grade(download, "--penalty", "10%/day") and listed in evening.grade()


def test_the_gradebooks_due_date_and_extensions_count(evening):
    collect(evening)
    evening.grade()
    set_due_date(evening)
    evening.grade()
    assert evening.column("late") == {"ada": "no", "bob": "yes"}
    evening.grade("--penalty", "10%/day")
    assert evening.column("total") == {"ada": "13", "bob": "10.4"}
    with evening.gradebook() as gradebook:
        gradebook.find_submission(LESSON, "bob").extension = timedelta(days=1)
        gradebook.db.commit()
    evening.grade("--penalty", "10%/day")
    assert evening.column("total")["bob"] == "11.7"


@pytest.mark.weekly
def test_a_penalty_that_stock_nbgrader_stored_stays_until_it_is_overruled(evening):
    collect(evening)
    nbgrader("generate_assignment", LESSON, cwd=evening.root)
    set_due_date(evening)
    zero = "--LateSubmissionPlugin.penalty_method=zero"
    nbgrader("autograde", LESSON, "--student", "bob", zero, cwd=evening.root)
    for options in ([], ["--due", "2026-03-01 UTC"]):
        assert "bob: 13 off" in evening.grade(*options)
        assert evening.column("total") == {"ada": "13", "bob": "0"}
    with evening.gradebook() as gradebook:
        assert gradebook.find_submission(LESSON, "bob").late_submission_penalty == 13
    assert "bob: 0 -> 6.5" in evening.grade("--penalty", "50%")
    assert evening.column("total")["bob"] == "6.5"
    evening.grade("--due", "2026-03-04 UTC")
    assert evening.column("total")["bob"] == "13"


def test_the_configured_late_rule_is_applied(evening):
    collect(evening)
    configure(evening, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    evening.grade()
    set_due_date(evening)
    evening.grade()
    assert evening.column("total") == {"ada": "13", "bob": "0"}
    evening.grade("--penalty", "0%")
    evening.grade()
    assert evening.column("total")["bob"] == "13"


def test_a_plugin_in_the_courses_folder_is_applied(evening):
    collect(evening)
    configure(evening, "c.AssignLatePenalties.plugin_class = 'by_the_day.Rule'")
    evening.grade()
    set_due_date(evening)
    assert "by_the_day.Rule" in evening.grade(status=1)
    rule = "class Rule(BasePlugin):\n    def late_submission_penalty(self, student, score, late): return late // 86400"
    (evening.root / "by_the_day.py").write_text(f"from nbgrader.plugins import BasePlugin\n{rule}", encoding="utf-8")
    evening.grade()
    assert evening.column("total") == {"ada": "13", "bob": "12"}


@pytest.mark.parametrize(
    "structure",
    [
        "{nbgrader_step}/{assignment_id}/{student_id}",
        "{student_id}/{nbgrader_step}/{assignment_id}",
        "{assignment_id}/{nbgrader_step}/{student_id}",
    ],
)
def test_the_configured_directory_structure_is_followed(evening, structure):
    def place(step, student):
        return structure.format(nbgrader_step=step, student_id=student, assignment_id=LESSON)

    configure(evening, f"c.CourseDirectory.directory_structure = {structure!r}")
    masters = evening.root / place("solutions", ".")
    masters.parent.mkdir(exist_ok=True)
    (evening.root / "solutions" / LESSON).rename(masters)
    collect(evening, place("submitted", "{}"))
    evening.grade("--due", "2026-03-02 UTC")
    assert evening.column("late") == {"ada": "no", "bob": "yes"}
    copies = evening.root / place("autograded", "bob")
    assert {path.name for path in copies.iterdir()} == {f"{LESSON}.ipynb", "timestamp.txt"}
    assert "will find bob again" in evening.grade("--forget", "bob") and not copies.exists()


def test_a_timestamp_that_cannot_be_read_stops_nobody(evening):
    collect(evening)
    (evening.root / "submitted" / "bob" / LESSON / "timestamp.txt").write_text("soon", encoding="utf-8")
    evening.grade("--due", "2026-03-02 UTC")
    assert evening.column("late") == {"ada": "no", "bob": "unknown"}

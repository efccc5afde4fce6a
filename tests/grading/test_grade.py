import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from copy import deepcopy

import nbformat
import psutil
import pytest
from nbgrader.utils import determine_grade, is_grade

from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.course import Course
from blackjack_tools.grading.decisions.kept import Decisions
from blackjack_tools.grading.marking_sheet import read_marking_sheets
from blackjack_tools.grading.records import Delivery, Grading, Store
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.grading.summary import Summary
from blackjack_tools.grading.work import Work as CountingWork
from blackjack_tools.lms import Person, Register
from blackjack_tools.marking.result import Result
from tests.lms.samples import CANVAS, make_zip, save
from tests.marking.students import LESSON, WRONG_TEN, Work, assignment_of

RIGHT, WRONG = Work(), Work().write("hand_points", WRONG_TEN)
ONLY_VISIBLE = Work().write("hand_points", Work()["hand_points"]["source"] + " + (hand == ['8♥', '3♣'])")
COMMAND = [sys.executable, "-m", "blackjack_tools", "grade", LESSON, "class", "--out", "out"]


def test_from_a_canvas_download_to_its_gradebook_and_then_a_late_file(real_evening):
    evening = real_evening
    files = {"nunezjose_11_501_mine.ipynb": ONLY_VISIBLE.data(), "leesam_LATE_12_502_a.ipynb": RIGHT.data()}
    files |= {"leesam_13_503_work.pdf": b"%PDF", "stranger_99_504_a.ipynb": RIGHT.data()[:500]}
    download, roster = make_zip(evening.root, files), save(evening.root, CANVAS)
    said = evening.grade(download, "--roster", roster, "--penalty", "50%")
    assert evening.column("total") == {"leesam_12": "6.5", "leesam_13": "", "nunezjose_11": "10", "stranger_99": ""}
    assert list(evening.sheet()["leesam_12"])[:6] == ["student", "total", "max", "status", "note", "test_make_deck"]
    assert evening.column("status")["leesam_13"] == "unreadable" and "a PDF" in evening.column("note")["leesam_13"]
    assert "stranger_99 has no row" in said and "2 written answers still to mark" in said
    assert evening.uploaded() == {} and "Held back from upload.csv: 2 students" in said
    evening.grade("--roster", roster, *evening.marks("a.csv", "11,explain_dealing,0", "12,explain_dealing,0"))
    assert evening.uploaded() == {"11": "13.33", "12": "8.67"}
    page = evening.page("nunezjose_11")
    assert "hand_points([&#x27;8♥&#x27;, &#x27;3♣&#x27;]) returned 12" in page and "SHA-256" in page
    assert "cases=" not in page and "HIDDEN" not in page
    with zipfile.ZipFile(evening.out / "feedback.zip") as archive:
        assert "nunezjose_11_501_mine.ipynb" in archive.namelist()

    late = WRONG.save(evening.root / "mail" / "homework.ipynb")
    said = evening.grade(
        late, "--student", "leesam_13", "--roster", roster, *evening.marks("b.csv", "13,explain_dealing,0")
    )
    assert "1 run now" in said and "REPLACES" in said
    assert evening.column("late")["leesam_12"] == "yes"
    assert evening.uploaded() == {"11": "13.33", "12": "8.67", "13": "13.33"}
    assert "kept homework.ipynb" in evening.grade(download)
    assert evening.column("total") == {"leesam_12": "6.5", "leesam_13": "10", "nunezjose_11": "10", "stranger_99": ""}
    with evening.gradebook() as gradebook:
        submission = gradebook.find_submission(LESSON, "leesam_12")
        assert (submission.score, submission.late_submission_penalty, submission.max_score) == (13, 6.5, 15)


@pytest.mark.parametrize("name", ["homework", LESSON])
def test_a_lone_file_never_takes_the_place_of_a_namesake(evening, name):
    evening.grade(RIGHT.save(evening.root / "monday" / f"{name}.ipynb"))
    other = WRONG.save(evening.root / "tuesday" / f"{name}.ipynb")
    assert "--student" in evening.grade(other, status=1)
    evening.grade(other, "--student", "bob", "--due", "2026-03-01", "--penalty", "10%/day", "--handed-in", "2026-03-03")
    assert evening.column("total") == {name: "13", "bob": "8"}
    evening.grade("--forget", name, "--due", "2026-03-04")
    assert evening.column("total") == {"bob": "10"} and evening.column("late") == {"bob": "no"}
    with evening.gradebook() as gradebook:
        assert [each.student.id for each in gradebook.assignment_submissions(LESSON)] == ["bob"]


def test_the_exchanges_receipts_follow_a_submission_even_if_its_notebook_is_unchanged(evening):
    folder = RIGHT.save(evening.root / "submitted" / "ada" / LESSON / f"{LESSON}.ipynb").parent
    for day in (1, 2):
        receipts = {"timestamp.txt": f"2026-03-0{day} 12:00:00.000000 UTC", "submission_secret.txt": f"made up {day}"}
        for name, text in receipts.items():
            (folder / name).write_text(text, encoding="utf-8")
        evening.grade()
        copies = evening.root / "autograded" / "ada" / LESSON
        assert {name: (copies / name).read_text(encoding="utf-8") for name in receipts} == receipts
    with evening.gradebook() as gradebook:
        assert gradebook.find_submission(LESSON, "ada").timestamp.day == 2


def test_each_kind_of_cell_is_scored_as_nbgrader_scores_the_copy_in_autograded(evening):
    def add_partial_credit_and_a_task(cells):
        cells["test_deal_card"]["source"] += "\n0.75"
        flags = cells["test_deal_card"]["metadata"]["nbgrader"] | {"grade_id": "demo", "grade": False, "task": True}
        cells["demo"] = {"id": "demo", "cell_type": "markdown", "source": "Show it.", "metadata": {"nbgrader": flags}}

    evening.edit_master(add_partial_credit_and_a_task)
    evening.hand_in(ada=WRONG, bob=Work(solved=False))
    evening.grade("class")
    questions = ["test_make_deck", "test_deal_card", "test_hand_points", "explain_dealing", "demo"]
    grades = evening.sheet()
    assert [grades["ada"][name] for name in questions] == ["2", "0.75", "0", "", ""]
    assert [grades["bob"][name] for name in questions] == ["0", "0", "0", "0", ""]
    for student, row in grades.items():
        copy = nbformat.read(evening.root / "autograded" / student / LESSON / f"{LESSON}.ipynb", 4)
        scores = {cell.metadata.nbgrader.grade_id: determine_grade(cell)[0] for cell in copy.cells if is_grade(cell)}
        assert len(scores) == 6 and scores == {name: float(row[name]) if row[name] else None for name in scores}
    assert not (evening.root / "exchange").exists()


def test_a_doubtful_roster_is_refused_before_anything_runs(evening):
    evening.hand_in(ada=RIGHT)
    roster = save(evening.root, CANVAS.replace("01 Lists", "Homework"))
    assert "--column" in evening.grade("class", "--roster", roster, status=1)
    assert not (evening.root / "gradebook.db").exists()


def test_written_answers_go_out_and_come_back(evening):
    evening.hand_in(ada=RIGHT, bob=Work().write("explain_dealing", "=1+1"), cy=Work(solved=False))
    evening.grade("class")
    waiting = evening.sheet("marking.csv")
    assert list(waiting) == ["ada", "bob"] and waiting["bob"]["answer"] == "'=1+1"

    def marks(name, student, mark):
        row = f"{student};explain_dealing;{mark};<b>Good</b>;{waiting[student]['version']}"
        (evening.root / name).write_text(f"Student;Question;Mark;Comment;Version\n{row}\n", encoding="utf-8")
        return name

    assert "from 0 to 2" in evening.grade("--marks", marks("a.csv", "ada", 3), status=1)
    assert "different" in evening.grade("--marks", marks("a.csv", "ada", 2), marks("b.csv", "ada", 1), status=1)
    said = evening.grade("--marks", "a.csv", marks("b.csv", "bob", "0,5"))
    assert "0 run now" in said and "still to mark" not in said
    assert evening.column("total") == {"ada": "15", "bob": "13.5", "cy": "0"}
    assert "&lt;b&gt;Good" in evening.page("ada")

    evening.hand_in(
        ada=Work().write("explain_dealing", "New words."), bob=Work().write("explain_dealing", "=1+1").add("1", "play")
    )
    assert "2 run now" in evening.grade("class")
    marks("out/marking.csv", "bob", 1)
    assert "marked-1.csv" in evening.grade("class")
    assert evening.column("total")["ada"] == "13" and list(evening.sheet("marking.csv")) == ["ada"]
    assert "changed since the manual mark" in evening.column("note")["ada"] and not evening.column("note")["bob"]


@pytest.mark.parametrize(("known", "typed"), [("007", "7"), ("Jos\u00e9", "jose\u0301")])
def test_a_student_is_found_as_a_spreadsheet_rewrites_the_id(known, typed, tmp_path):
    sheet = save(tmp_path, f"student,question,mark\n{typed},explain_dealing,1\n")
    register = Register([Person(known), Person("70")])
    assert [row.student for row in read_marking_sheets([sheet], assignment_of(), register, Decisions())] == [known]


def test_the_summary_names_those_whom_the_clock_stopped(capsys):
    stopped = Result(Verdict("make_deck", Status.FAILING, "", by_clock=True))
    gradings = {"ada": Grading(results={"test_make_deck": stopped}), "bob": Grading(repairs=["ignored exit()"])}
    works = [CountingWork(Person(key), Delivery(Person(key)), grading=grading) for key, grading in gradings.items()]
    summary = Summary()
    summary.add_class([Scorecard(work, {}) for work in works])
    summary.print()
    assert "busy machine may be the cause, and --timeout raises the limit (1):\n    ada\n" in capsys.readouterr().out


OWN_CHECK = """from blackjack_helpers.checks.lesson import Lesson

@Lesson("01_lists").exercise("hand", cases=[["2♣"], []], hints=["Try len."])
def count_cards(student, hand):
    student(hand, should_return=len(hand))
"""


def test_a_corrected_master_reaches_the_marks_and_manual_ones_stay(evening):
    evening.hand_in(ada=Work().add("def count_cards(hand):\n    return len(hand)", "play"), bob=WRONG)
    evening.grade("class")
    with evening.gradebook() as gradebook:
        gradebook.find_grade("test_hand_points", LESSON, LESSON, "bob").manual_score = 1
        gradebook.db.commit()

    def correct(cells):
        cells["setup"]["source"] += "\nimport own_checks"
        cells["test_deal_card"]["metadata"]["nbgrader"]["points"] = 5
        answer = "def count_cards(hand):\n    ### BEGIN SOLUTION\n    return len(hand)\n    ### END SOLUTION"
        for prefix, source in (("", answer), ("test_", 'check("count_cards")\nassert count_cards([1]) == 1')):
            name = f"{prefix}count_cards"
            cells[name] = deepcopy(cells[f"{prefix}make_deck"]) | {
                "id": name,
                "source": source,
            }
            cells[name]["metadata"]["nbgrader"]["grade_id"] = name
        cells["test_count_cards"]["metadata"]["tags"] = ["extra-credit"]
        del cells["explain_dealing"]

    evening.edit_master(correct)
    (evening.root / "solutions" / LESSON / "own_checks.py").write_text(OWN_CHECK, encoding="utf-8")
    said = evening.grade()
    assert "ada: 13 -> 18" in said and "bob: 10 -> 14" in said and "FAILS" not in said
    assert evening.column("max")["ada"] == "16" and "older release" in evening.column("note")["ada"]
    assert len(list(evening.root.glob("gradebook-*.db"))) == 1
    with evening.gradebook() as gradebook:
        assert gradebook.find_submission(LESSON, "bob").score == 14
        assert len(gradebook.find_submission_notebook(LESSON, LESSON, "bob").grades) == 6

    evening.edit_master(lambda cells: cells["test_make_deck"].update(source="assert len(make_deck()) == 53"))
    assert "FAILS test_make_deck" in evening.grade()
    evening.edit_master(lambda cells: cells["setup"].update(source="from blackjack_helpers import chekc"))
    assert "passes none of its own tests" in evening.grade(status=1)


def test_names_and_output_stay_text(evening):
    attack = "<script>alert(1)</script>"
    work = Work().write("hand_points", f"def hand_points(hand):\n    raise ValueError({attack!r} + '\\ud800')")
    evening.grade(make_zip(evening.root, {f"={attack[:8]}.ipynb": work.write("explain_dealing", attack).data()}))
    [student] = evening.sheet()
    assert student[0] != "=" and "&lt;script" in evening.page(student)
    copy = read_notebook(evening.root / "autograded" / student / LESSON / f"{LESSON}.ipynb")
    assert not any("<script" in cell["source"] for cell in copy["cells"] if cell["cell_type"] == "markdown")
    assert "<script" not in evening.page(student) + (evening.out / "report.html").read_text(encoding="utf-8")


def test_the_portable_path_and_a_dask_cluster_give_the_same_marks(real_evening):
    evening, distributed = real_evening, pytest.importorskip("distributed")
    evening.hand_in(ada=RIGHT, bob=WRONG, cy=ONLY_VISIBLE, di=Work(solved=False))
    evening.grade("class")
    forked = evening.sheet(), evening.page("bob")
    assert "4 run now" in evening.grade("class", "--force", "--portable", "--jobs", 1)
    assert (evening.sheet(), evening.page("bob")) == forked
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert "4 run now" in evening.grade("class", "--force", "--scheduler", cluster.scheduler_address)
    assert (evening.sheet(), evening.page("bob")) == forked


def test_a_second_run_waits_and_a_killed_run_loses_nothing(evening):
    hanging = Work().write("play_blackjack_hand", "def play_blackjack_hand(deck):\n    sum(range(10 ** 15))")
    evening.hand_in(ada=RIGHT, bob=WRONG, cy=hanging)
    store = Store(Course.at(evening.root))
    with store.locked():
        run = psutil.Popen(
            [*COMMAND, "--jobs", "1"], cwd=evening.root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert b"Waiting" in run.stdout.readline()
    while not store.gradings_path(LESSON, "bob").exists():
        assert run.poll() is None
        time.sleep(0.05)
    workers = run.children(recursive=True)
    run.kill()
    run.communicate()
    deadline = time.monotonic() + 5
    for worker in workers:
        with suppress(psutil.NoSuchProcess):
            while worker.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.05)
    assert "1 run now, 2 unchanged" in evening.grade("class")
    assert evening.column("total") == {"ada": "13", "bob": "10", "cy": "9"}

"""A mark stays as it was decided."""

import random
import re
import shutil

import pytest

from blackjack_tools.grading import out_folder
from tests.grading.term.test_with_course_toml import handed_in
from tests.lms.samples import CANVAS, make_folder, make_zip, save
from tests.marking.students import LESSON, ROOT, WRONG_TEN, Work

RIGHT, WRONG = Work(), Work().write("hand_points", WRONG_TEN)
REWORDED = Work().write("explain_dealing", "Other words.")
LATE = ["--due", "2026-03-01 UTC", "--penalty", "10%/day"]


def in_formgrader(evening, student, question, mark):
    with evening.gradebook() as gradebook:
        gradebook.find_grade(question, LESSON, LESSON, student).manual_score = mark
        gradebook.db.commit()


def filled(evening, name, **marks):
    rows = [
        f"{key},explain_dealing,{mark},{evening.sheet('marking.csv')[key]['version']}" for key, mark in marks.items()
    ]
    return evening.marks(name, *rows, header="student,question,mark,version")


def withdraw(evening, words):
    [line] = [line for line in evening.blackjack("decisions", LESSON).splitlines() if words in line]
    return evening.blackjack("decisions", "--withdraw", line.split()[0])


def term(evening):
    evening.blackjack("term", "--out", "term")
    return {student: list(row.values())[1:] for student, row in evening.sheet("../term/term.csv").items()}


def test_an_extension_outlasts_later_runs_and_waits_for_its_student(evening):
    make_folder(evening.root, handed_in(ada="2026-03-03 09:00 UTC", bob="2026-03-03 09:00 UTC"))
    make_folder(evening.root, {"one.csv": "student,days\nada,1\nCy,2", "two.csv": "student,days\nada,2"})
    assert "'Cy' has an extension, but" in evening.grade(*LATE, "--extensions", "one.csv")
    evening.grade("--extensions", "two.csv")
    make_folder(evening.root, handed_in(cy="2026-03-03 09:00 UTC"))
    evening.grade(*LATE, *evening.marks("appeal.csv", "bob,explain_dealing,2"))
    assert "has since replaced it" in evening.grade("--extensions", "one.csv")
    assert evening.column("total") == {"ada": "13", "bob": "12", "cy": "13"}
    assert "ada: 13 -> 11.7" in withdraw(evening, "ada: extension of 2 days (from two.csv)")
    assert term(evening)["ada"][0] == "11.7"
    assert "Marks changed (1):\n    ada: 13 -> 11.7" in evening.grade()
    assert "no decision 99" in evening.blackjack("decisions", "--withdraw", 99, status=1)


def test_a_rule_that_needs_a_date_is_refused_and_not_kept(evening):
    evening.hand_in(ada=RIGHT)
    assert "--due TIME" in evening.grade("class", "--penalty", "10%", status=1)
    assert "no decisions" in evening.blackjack("decisions")


def test_an_old_sheet_undoes_neither_an_appeal_nor_formgrader(evening):
    evening.hand_in(ada=RIGHT, bob=RIGHT, cy=RIGHT, di=RIGHT)
    evening.grade("class")
    sheet, never_entered = filled(evening, "ann.csv", ada=1, bob=1, cy=1), filled(evening, "raj.csv", di=0)
    evening.grade(*sheet)
    appeal = evening.marks("appeal.csv", "ada,explain_dealing,2")
    evening.grade(*sheet, *appeal)
    for student in ("bob", "di"):
        in_formgrader(evening, student, "explain_dealing", 1.5)
    said = evening.grade(*sheet, *appeal, *never_entered)
    assert "not entered (3)" in said and "ann.csv, row 3 (bob, explain_dealing): decision" in said
    assert "Marks changed (2):\n    bob: 14 -> 14.5\n    di: 13 -> 14.5" in said
    corrected = (
        (evening.root / "ann.csv").read_text(encoding="utf-8").replace("cy,explain_dealing,1", "cy,explain_dealing,0")
    )
    make_folder(evening.root, {"ann.csv": corrected})
    evening.grade(*sheet)
    assert evening.column("explain_dealing") == {"ada": "2", "bob": "1.5", "cy": "0", "di": "1.5"}
    withdraw(evening, "(from appeal.csv)")
    evening.grade()
    assert evening.column("explain_dealing")["ada"] == "1"


def test_a_mark_that_raised_a_score_never_lowers_it(evening):
    evening.hand_in(ada=WRONG, bob=RIGHT)
    appeals = evening.marks("appeals.csv", "ada,test_hand_points,2", "bob,test_hand_points,1")
    evening.grade("class", *appeals)
    evening.edit_master(lambda cells: cells["test_hand_points"].update(source="assert hand_points(['2♣']) == 2"))
    for _ in range(2):
        evening.grade(*appeals)
        assert evening.column("test_hand_points") == {"ada": "3", "bob": "1"}
    with evening.gradebook() as gradebook:
        assert gradebook.find_submission(LESSON, "ada").score == 13
    evening.edit_master(lambda cells: cells["test_hand_points"].update(source="check('hand_points')"))
    evening.grade()
    assert evening.column("test_hand_points") == {"ada": "2", "bob": "1"}


def test_a_mark_belongs_to_its_answer_so_a_file_can_be_taken_back(evening):
    evening.hand_in(ada=RIGHT, bob=RIGHT)
    sheet = evening.marks("marks.csv", "ada,explain_dealing,1,Nearly")
    evening.grade("class", *sheet)
    evening.grade(REWORDED.save(evening.root / "bobs.ipynb"), "--student", "ada")
    assert "marks an earlier answer" in evening.grade(*sheet)
    assert evening.column("explain_dealing")["ada"] == "" and "Nearly" not in evening.page("ada")
    assert evening.sheet("marking.csv")["ada"]["earlier_mark"] == "1.0"
    advice = re.search(
        r"given to ada.*blackjack (decisions --withdraw \d+)", evening.grade("bobs.ipynb", "--student", "bob")
    )
    evening.blackjack(*advice[1].split())
    evening.grade("class")
    assert evening.column("total") == {"ada": "14", "bob": "13"} and "Nearly" in evening.page("ada")
    assert "Other words." in evening.page("bob")
    assert b"Other words." not in (evening.root / "autograded/ada" / LESSON / f"{LESSON}.ipynb").read_bytes()


def test_an_old_download_undoes_nothing(evening):
    for name, work in {"old": WRONG, "new": RIGHT}.items():
        shutil.move(
            make_zip(evening.root, {"Al Ash_1_assignsubmission_file/a.ipynb": work.data()}),
            evening.root / f"{name}.zip",
        )
    for name in ("old.zip", "new.zip", "old.zip"):
        evening.grade(name)
    assert evening.column("total") == {"Al Ash_1": "13"}


def test_work_that_cannot_be_read_is_marked_by_hand(evening):
    roster = save(evening.root, CANVAS)
    evening.grade(make_zip(evening.root, {"leesam_12_502_a.py": "print(21)"}), "--roster", roster)
    assert "hand_in()" in evening.page("leesam_12")
    evening.grade("--roster", roster, *evening.marks("a.csv", "slee,test_make_deck,2"))
    assert evening.uploaded() == {} and "4 questions" not in evening.page("leesam_12")
    rest = ["shuffled_deck", "deal_card", "hand_points", "play_blackjack_hand"]
    evening.grade(
        "--roster", roster, *evening.marks("b.csv", "slee,explain_dealing,0", *(f"12,test_{n},1" for n in rest))
    )
    assert evening.uploaded() == {"12": "8.00"} and term(evening)["leesam_12"][0] == "6"


def test_an_interrupted_run_leaves_its_news_for_the_next(evening, monkeypatch):
    evening.hand_in(ada=WRONG, bob=RIGHT)
    evening.grade("class")
    shutil.copy(evening.root / filled(evening, "sheet.csv", bob=2)[1], evening.out / "marking.csv")
    evening.hand_in(ada=RIGHT)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(out_folder, "write_report", interrupt)
        evening.grade("class", status=130)
    said = evening.grade()
    assert "ada: 10 -> 13" in said and "marked-1.csv" in said and "takes the place of an earlier one" in said
    said = evening.grade("--marks", "out/marked-1.csv")
    assert "marked-1.csv" not in said and "Marks changed (1):\n    bob" in said


def test_a_person_keeps_one_key_and_an_early_file_makes_nobody_missing(evening):
    second = "02_dictionaries"
    shutil.copytree(ROOT / "solutions" / second, evening.root / "solutions" / second)

    def download(work, *names):
        return make_zip(evening.root, {f"{name}_assignsubmission_file/a.ipynb": work.data() for name in names})

    evening.grade(download(RIGHT, "Al Ash_1", "Bo Birch_2", "Cy Cedar_3"))
    first = evening.page("Al Ash_1")
    evening.blackjack("grade", second, download(Work(second), "Bo Birch_7"), "--out", "out")
    assert term(evening)["Al Ash_1"] == ["13", "", "86.67"]
    evening.blackjack("grade", second, download(Work(second), "Bo Birch_7", "Al Ash_8"), "--out", "out")
    assert (
        list(evening.sheet(f"{second}/grades.csv")) == ["Al Ash_1", "Bo Birch_2"] and evening.page("Al Ash_1") == first
    )
    assert term(evening)["Cy Cedar_3"] == ["13", "", "43.33"]
    with evening.gradebook() as gradebook:
        assert len(gradebook.students) == 3


@pytest.mark.share(2)
@pytest.mark.parametrize("seed", range(12))
def test_in_any_order_nothing_new_changes_nothing_and_one_students_decision_nobody_elses(evening, seed):
    chance, students, root = random.Random(seed), ["ada", "bob", "cy"], evening.root
    for day, student in enumerate(students, start=1):
        stamp = {"timestamp.txt": f"2026-03-0{day} 12:00 UTC", f"{LESSON}.ipynb": WRONG.data()}
        make_folder(root / "download" / student / LESSON, stamp)
    evening.grade("download", *LATE)
    done = [["download"]]
    for step in range(14):
        before, student = evening.column("total"), chance.choice(students)
        question, mark = chance.choice(["explain_dealing", "test_hand_points"]), chance.choice([0, 1, 2])
        action, arguments = chance.choice(["sheet", "formgrader", "extension", "file", "withdraw", "again"]), []
        if action == "sheet":
            done.append(arguments := evening.marks(f"{step}.csv", f"{student},{question},{mark},Step {step}"))
        elif action == "formgrader":
            in_formgrader(evening, student, question, mark)
        elif action == "extension":
            make_folder(root, {f"{step}.csv": f"student,hours\n{student},{step * 5}"})
            done.append(arguments := ["--extensions", f"{step}.csv"])
        elif action == "file":
            path = chance.choice([RIGHT, WRONG, REWORDED]).save(root / f"{step}.ipynb")
            arguments = [path, "--student", student, "--handed-in", f"2026-03-0{chance.randint(4, 6)} 12:00 UTC"]
        elif action == "withdraw":
            for number in re.findall(rf"(\d+)  \S+ \S+  {student}:", evening.blackjack("decisions"))[-1:]:
                evening.blackjack("decisions", "--withdraw", number)
                done = [["download"]]  # To give a sheet again after that is a new decision.
        else:
            student, arguments = None, chance.choice(done)
        said, after = evening.grade(*arguments), evening.column("total")
        changed = [key for key in students if before[key] != after[key]]
        assert changed in ([], [student]) and re.findall(r"(\w+): \S+ -> ", said) == changed, (step, action)
        assert {key: row[0] for key, row in term(evening).items()} == after
        with evening.gradebook() as gradebook:
            for each in gradebook.assignment_submissions(LESSON):
                assert each.score - each.late_submission_penalty == pytest.approx(float(after[each.student.id]))


def test_a_long_answer_is_whole_on_its_page_and_its_sheet_says_where(evening):
    evening.hand_in(ada=Work().write("explain_dealing", "word " * 9000 + "The end."))
    evening.grade("class")
    assert "The end." in evening.page("ada")
    assert evening.sheet("marking.csv")["ada"]["answer"].startswith("[This is cut short")


def test_the_flags_that_came_with_a_file_go_with_it(evening):
    make_folder(evening.root, handed_in(ada="2026-03-02 09:00 UTC"))
    evening.grade(*LATE)
    evening.grade(
        WRONG.save(evening.root / "bobs.ipynb"), "--student", "ada", "--penalty", "50%", "--handed-in", "2026-03-05"
    )
    assert "ada: 5 -> 11.7" in withdraw(evening, "the file bobs.ipynb")
    assert "ada" not in evening.blackjack("decisions")


def test_a_lost_gradebook_is_written_again_with_what_was_entered_in_it(evening):
    evening.hand_in(ada=RIGHT)
    evening.grade("class")
    with evening.gradebook() as gradebook:
        gradebook.find_grade("test_make_deck", LESSON, LESSON, "ada").extra_credit = 0.5
        gradebook.find_comment("make_deck", LESSON, LESSON, "ada").manual_comment = "Neat"
        gradebook.db.commit()
    assert "0.5 extra for test_make_deck, 'Neat' (from Formgrader)" in evening.blackjack("decisions")
    (evening.root / "gradebook.db").unlink()
    evening.grade()
    assert evening.column("total") == {"ada": "13.5"} and "Neat" in evening.page("ada")
    in_formgrader(evening, "ada", "explain_dealing", 2)
    evening.grade()
    in_formgrader(evening, "ada", "explain_dealing", None)
    assert "ada: 15.5 -> 13.5" in evening.grade()


def test_an_excused_student_is_not_missing(evening):
    evening.hand_in(ada=RIGHT)
    said = evening.grade("class", "--roster", save(evening.root, "student,01_lists\nada,\nbo,EX\ncy,"), "--out-of", 10)
    assert "handed in nothing (1):\n    cy" in said and "left as they were (1):\n    bo" in said

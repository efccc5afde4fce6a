"""One person is one row, and the rules for totals and slipping."""

import pytest

from blackjack_tools.grading.records import Delivery
from blackjack_tools.grading.scorecard import Mark, Scorecard
from blackjack_tools.grading.term.lessons import Lesson
from blackjack_tools.grading.term.standing import standing_of
from blackjack_tools.grading.work import Work
from blackjack_tools.lms import Person, Roll, read_roster
from blackjack_tools.lms.students import Attendance, Enrolled, Student, Students
from blackjack_tools.marking.assignment import Question
from tests.lms.samples import CANVAS, MOODLE, save


def lesson(name, *people, roll=None, matches=None):
    people, roll = [Person(each, each) if isinstance(each, str) else each for each in people], roll or Roll()
    roll.stand_by(matches or {})
    return Attendance(name, {person.student: person for person in people}, roll, set())


def moodle(name, number):
    return Person(f"{name}_{number}", name, "Moodle", str(number))


def canvas(name, number):
    return Person(f"{name}_{number}", name, "Canvas", str(number))


def joined(*lessons, enrolled=None):
    students = Students(lessons, enrolled or {}, Roll()).all
    return {each.id: [each.works[name].student for name in sorted(each.works)] for each in students}


@pytest.fixture
def roll(tmp_path):
    def roll(text, **pairs):
        export = read_roster(save(tmp_path, text), ["01_lists"], out_of=10).export
        return Roll(export.lms, export.entries, pairs)

    return roll


def test_moodle_namesakes_are_told_apart_by_email_whatever_their_numbers(roll):
    first = MOODLE.replace("José Núñez", "Sam Lee")
    second = first.replace(" 11", " 22").replace(" 12", " 11")
    assert joined(
        lesson("1", moodle("Sam Lee", 11), moodle("Sam Lee", 12), roll=roll(first)),
        lesson("2", moodle("Sam Lee", 22), moodle("Sam Lee", 11), roll=roll(second)),
    ) == {"Sam Lee_11": ["Sam Lee_11", "Sam Lee_22"], "Sam Lee_12": ["Sam Lee_12", "Sam Lee_11"]}


def test_with_no_roster_a_name_joins_lessons_unless_it_is_shared():
    first = lesson("1", moodle("Ada King", 1), moodle("Sam Lee", 2), moodle("Sam Lee", 3))
    second = lesson("2", moodle("Ada King", 2), moodle("Sam Lee", 9))
    assert joined(first, second, lesson("3", "king_ada")) == {
        "Ada King_1": ["Ada King_1", "Ada King_2", "king_ada"],
        **{f"Sam Lee_{number}": [f"Sam Lee_{number}"] for number in (2, 3, 9)},
    }
    assert Students([first, second], {}, Roll()).doubts == ["Sam Lee_9"]


def test_a_canvas_account_outranks_a_name():
    assert joined(
        lesson("1", canvas("leesam", 12), canvas("kingada", 5)), lesson("2", canvas("leesam", 13), canvas("byron", 5))
    ) == {"kingada_5": ["kingada_5", "byron_5"], "leesam_12": ["leesam_12"], "leesam_13": ["leesam_13"]}


def test_a_match_of_one_lesson_reaches_the_others(roll):
    assert joined(
        lesson("1", "mystery", roll=roll(CANVAS)),
        lesson("2", "mystery", roll=roll(CANVAS, mystery="13")),
        lesson("3", canvas("leesam", 13)),
    ) == {"leesam_12": [], "leesam_13": ["mystery", "mystery", "leesam_13"], "núñezjosé_11": []}


def test_one_file_name_may_be_two_students(roll):
    assert joined(lesson("1", "hw", roll=roll(CANVAS, hw="11")), lesson("2", "hw", roll=roll(CANVAS, hw="12"))) == {
        "hw": ["hw"],
        "hw (2)": ["hw"],
        "slee2": [],
    }


def test_a_match_needs_no_roster_and_never_hides_a_second_file():
    matches = {"a_laptop": "ada"}
    lessons = [lesson("1", "a_laptop", matches=matches), lesson("2", "ada", "a_laptop", matches=matches)]
    assert joined(*lessons) == {"a_laptop": ["a_laptop"], "ada": ["a_laptop", "ada"]}


def test_nbgraders_class_list_keeps_its_namesakes_and_absentees():
    enrolled = {id: Enrolled("Jo Smith") for id in ("js1", "js2", "js3")}
    assert joined(lesson("1", Person("js1")), lesson("2", Person("js2")), enrolled=enrolled) == {
        "js1": ["js1"],
        "js2": ["js2"],
        "js3": [],
    }


def test_who_has_left_keeps_a_row_only_for_their_work(roll):
    lessons = [lesson("1", "bo", roll=roll("student,mark\nada\nbo\ncy")), lesson("2", roll=roll("student,mark\nada"))]
    students = Students(lessons, {}, Roll()).all
    lessons = [Lesson(each, 10, 1, {"bo": scorecard(5)}) for each in lessons]
    assert [(each.id, standing_of(each, lessons).slipping) for each in students] == [
        ("ada", "has handed in nothing"),
        ("bo", ""),
    ]


ADA = Person("ada")


def scorecard(points, to_mark=0):
    work = Work(ADA, Delivery(ADA, problem="a PDF" if points == "unreadable" else ""))
    marks = {"test": Mark(Question("test", 10 - to_mark, "", False, False), points)}
    marks |= {"essay": Mark(Question("essay", to_mark, "", True, False), None)} if to_mark else {}
    return Scorecard(work, {} if work.unreadable else marks)


@pytest.mark.parametrize(
    "marks, total, slipping",
    [
        ([10, 10, 10], 100, ""),
        ([9, 9, 7], 80, "70% in 2, after 90% before"),
        ([9, 9, 7.1], 80.5, ""),
        ([4, 4, 4], 40, "40% and then 40% in 2"),
        ([None, 8, 8], 60, ""),
        ([10, None, 5], 50, "50% in 2, after 100% before"),
        ([8, 8, None], 40, "2 is missing"),
        ([8, 8, 0], 40, "0% in 2, after 80% before"),
        ([8, 6, "excused"], 70, "60% in 1, after 80% before"),
        ([8, 8, scorecard("unreadable")], 40, ""),
        ([10, 10, scorecard(6, to_mark=4)], 80, ""),
        (["excused"] * 3, None, ""),
    ],
)
def test_the_total_and_slipping(marks, total, slipping):
    student = Student(excused_from={str(at) for at, mark in enumerate(marks) if mark == "excused"})
    lessons = [Lesson(lesson(str(at)), 10, weight, {}) for at, weight in enumerate([1, 1, 2, 0])]
    for at, mark in enumerate(marks):
        if mark not in (None, "excused"):
            student.works[str(at)] = ADA
            lessons[at].scorecards["ada"] = mark if isinstance(mark, Scorecard) else scorecard(mark)
    standing = standing_of(student, lessons)
    assert (standing.total, standing.slipping) == (total, slipping)

import pytest

from blackjack_helpers.errors import UserError
from blackjack_tools.lms import Person, Register, Roll, read_roster
from tests.lms import samples
from tests.lms.samples import CANVAS, LESSON, MOODLE, make_windows_zip, save, take_in

JOSE, SAM = Person("núñezjosé_11", "núñezjosé", "Canvas", "11"), Person("leesam_12", "leesam", "Canvas", "12")


def roll_of(folder, text):
    export = read_roster(save(folder, text), [LESSON], out_of=20).export
    return Roll(export.lms, export.entries)


@pytest.mark.parametrize(
    "text",
    ["11", "11.0", "007", "7", "JNunez", "jnunez@example.org", "Jose Nunez", "Núñez, José (11)", "nunezjose_11"],
)
def test_a_student_is_found_by_all_that_the_roster_knows(tmp_path, text):
    roll = roll_of(tmp_path, CANVAS)
    for remembered in (roll, Roll.from_data(roll.as_data())):
        assert Register([JOSE, SAM], remembered).find(text) == JOSE
        assert Register([SAM], remembered).find(text).lms_id == "11"


@pytest.mark.parametrize("text", ["Sam Lee", "leesam"])
def test_a_namesake_who_has_handed_in_nothing_still_makes_a_name_doubtful(tmp_path, text):
    with pytest.raises(UserError, match=r"could be Lee, Sam \(13\) or leesam_12"):
        Register([SAM], roll_of(tmp_path, CANVAS)).find(text)


@pytest.mark.parametrize("text", ["leesam_14", "team_2_1", "Lee", ""])
def test_a_near_miss_is_nobody(tmp_path, text):
    assert Register([SAM, Person("team_1_2", "team_1_2")], roll_of(tmp_path, CANVAS)).find(text) is None


@pytest.mark.parametrize(
    ("text", "classmate", "student"),
    [
        (CANVAS, SAM, "núñezjosé_11"),
        (CANVAS, Person("slee"), "jose nunez"),
        (MOODLE, Person("Sam Lee_12", "Sam Lee", "Moodle", "12"), "José Núñez_11"),
        (samples.BLACKBOARD, Person("slee", "", "Blackboard", "slee"), "jnunez"),
    ],
)
def test_a_student_with_no_upload_gets_the_id_that_the_download_would_give(tmp_path, text, classmate, student):
    roll = roll_of(tmp_path, text)
    person = Register([classmate], roll).find("jose nunez")
    assert person.student == student
    assert str(Register([person], roll).matching.rows[student].real_name) == "José Núñez"


def test_only_the_lms_or_the_roster_makes_two_ids_one_person(tmp_path):
    register = Register([SAM, JOSE], roll_of(tmp_path, CANVAS))
    assert register.same_as(Person("slee", "slee")) == SAM
    assert Register([SAM]).same_as(Person("khansam_12", "khansam", "Canvas", "12")) == SAM
    assert register.same_as(Person("Sam Lee", "Sam Lee")) is None
    assert Register([SAM]).same_as(Person("leesam", "leesam")) is None
    one_sam = roll_of(tmp_path, "name,mark\nSam Lee,\n")
    assert Register([SAM], one_sam).same_as(Person("leesam_13", "leesam", "Canvas", "13")) is None


@pytest.mark.parametrize("layout", ["{}.ipynb", "{}_11_assignsubmission_file/a.ipynb"])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Søren Møller", "cp850"), ("Łucja Żółć", "cp852"), ("Иван Петров", "cp866"), ("李雷", "cp936")],
)
def test_the_roster_settles_which_code_page_a_zip_used(tmp_path, layout, name, encoding):
    [submission] = take_in(make_windows_zip(tmp_path, layout.format(name), encoding)).values()
    [row] = Register([submission.person], roll_of(tmp_path, MOODLE.replace("José Núñez", name))).matching.rows.values()
    assert row.name == name


@pytest.mark.parametrize("lms", [(), ("Moodle", "11")])
def test_a_name_that_the_first_release_misread_is_the_same_person(lms):
    misread = Person("S_ren M_ller-0a1b2c3d", "S¢ren M¢ller", *lms)
    assert Register([misread]).same_as(Person("Søren Møller", "Søren Møller", *lms)) == misread


def test_a_new_pair_takes_the_place_of_a_remembered_one(tmp_path):
    roll, people = roll_of(tmp_path, CANVAS), [Person("a"), Person("b"), SAM]
    roll.pair_anew([("a", "12")])
    assert "gave Lee, Sam (12) to a" in Register(people, roll).matching.unmatched["leesam_12"]
    roll.pair_anew([("a", "12"), ("b", "slee")])
    assert list(Register(people, roll).matching.rows) == ["b"]

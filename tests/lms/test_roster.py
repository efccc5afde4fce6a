import sys

import pytest

from blackjack_helpers.errors import UserError
from blackjack_tools.lms import Person, Register, Roll, read_roster
from tests.lms import samples
from tests.lms.samples import CANVAS, LESSON, MOODLE, save


def matching_of(roster, people, pairs=()):
    roll = Roll(roster.export.lms, roster.export.entries)
    roll.pair_anew(map(roll.read_pair, pairs))
    return Register(people, roll).matching


def upload(folder, text, shares, encoding="utf-8", **options):
    roster = read_roster(save(folder, text, encoding), [LESSON], **options)
    report = roster.write_upload(folder / "upload.csv", matching_of(roster, map(Person, shares)), shares)
    return (folder / "upload.csv").read_bytes(), report


CANVAS_UPLOAD = 'Student,ID,SIS User ID,SIS Login ID,Section,01 Lists (71)\n"Núñez, José",11,007,jnunez,A,12.50\n'


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")])
@pytest.mark.parametrize(
    ("text", "student", "expected"),
    [
        (CANVAS, "007", CANVAS_UPLOAD),
        (
            "Lab (71),Section,ID,Student\n20,,,Points Possible\n,A,12,Sam Lee\n",
            "12",
            "Student,ID,Section,Lab (71)\nSam Lee,12,A,12.50\n",
        ),
        (
            CANVAS.replace(",", ";").replace(".", ","),
            "nunezjose",
            CANVAS_UPLOAD.replace(",", ";").replace(".", ","),
        ),
        (
            "LastName,FirstName,ID,SIS Login ID,Root Account,Section,Email,Lab (71)\nPoints Possible,,,,,,,20\n"
            "Lee,Sam,12,slee,school,A,old note,\n",
            "slee",
            "LastName,FirstName,ID,SIS Login ID,Root Account,Section,Lab (71)\nLee,Sam,12,slee,school,A,12.50\n",
        ),
        (
            MOODLE,
            "jnunez",
            "Identifier,Full name,Email address,Grade,Last modified (grade)\n"
            "Participant 11,José Núñez,jnunez@example.org,12.50,-\n",
        ),
        (
            "Maximum Grade,Grade,Full name,Identifier\n20,,Al B,Participant 1",
            "al b",
            "Grade,Full name,Identifier\n12.50,Al B,Participant 1\n",
        ),
        (
            samples.MOODLE_FRENCH,
            "Nunez_Jose",
            'Identifiant,Nom complet,Note,Dernière modification (note)\nParticipant11,José Núñez,"12,50",-\n',
        ),
        (
            samples.MOODLE_GERMAN,
            "11",
            "ID;Vollständiger Name;Bewertung;Zuletzt geändert (Bewertung)\nTeilnehmer/in11;José Núñez;12,50;-\n",
        ),
        (
            samples.BLACKBOARD,
            "jnunez",
            '"Last Name"\t"First Name"\t"Username"\t"Lab [Total Pts: 20 Score] |5"\n'
            '"Núñez"\t"José"\t"jnunez"\t"12.50"\n',
        ),
        (
            samples.BRIGHTSPACE.replace(",End", ",Essay Points Grade,End").replace(",#\n", ",7,#\n") + "#8,#al,,,#\n",
            "JNunez",
            samples.BRIGHTSPACE.replace(",,#", ",12.50,#"),
        ),
    ],
)
def test_an_upload_holds_only_who_has_a_mark_and_that_mark(tmp_path, text, student, expected, encoding, end):
    written, _ = upload(tmp_path, text.replace("\n", end), {student: 0.625}, encoding)
    assert written == expected.replace("\n", end).encode(encoding)


OWN_BOOK = 'Name,Login,Section,Essay,01 Lists\n"Núñez, José",jnunez,A,7.50,\n"Lee, Sam",slee,B,,3\n'
SAVED_AS = {
    "titles and empty rows": lambda text: f'"Marks; term 1"\nsep=,\n\n,,\n{text}\n\n',
    "no last line end": str.rstrip,
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "doubled line ends": lambda text: text.replace("\n", "\r\r\n"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2),
    "padded cells": lambda text: text.replace(",A,", ",  A ,"),
    "a line break in a cell": lambda text: text.replace("\n", "\r").replace(",A,", ',"A\nB",'),
    "a quotation mark in a name": lambda text: text.replace("José", 'José ""Pepe""'),
    "a Chinese name": lambda text: text.replace("Núñez, José", "李, 雷"),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_in_a_plain_csv_only_the_one_cell_changes(tmp_path, way, encoding, bom):
    text = bom + SAVED_AS[way](OWN_BOOK)
    written, _ = upload(tmp_path, text, {"jnunez": 0.625}, encoding, out_of=20)
    assert written == text.replace("7.50,", "7.50,12.50").encode(encoding)


@pytest.mark.parametrize("way", list(SAVED_AS)[:6])
def test_an_lms_gets_the_same_rows_however_its_export_was_saved(tmp_path, way):
    written, _ = upload(tmp_path, SAVED_AS[way](CANVAS), {"jnunez": 0.625})
    assert written.decode().splitlines() == CANVAS_UPLOAD.splitlines()


@pytest.mark.parametrize(
    ("points", "maximum"),
    [
        ("1,000", 1000),
        ("1,250.5", 1250.5),
        ("1\u00a0000", 1000),
        ("1,000,000", 10**6),
        ("12,5", 12.5),
        ("2.125", 2.125),
    ],
)
def test_a_maximum_may_have_thousands(tmp_path, points, maximum):
    for text in (samples.BLACKBOARD.replace("Pts: 20", f"Pts: {points}"), CANVAS.replace("20.00", f'"{points}"')):
        assert read_roster(save(tmp_path, text), [LESSON]).maximum == maximum


def test_a_maximum_that_could_be_a_thousand_or_one_is_not_guessed(tmp_path):
    text = samples.BLACKBOARD.replace("Pts: 20", "Pts: 1.000")
    with pytest.raises(UserError, match="decimals or thousands.*--out-of"):
        read_roster(save(tmp_path, text), [LESSON])
    assert read_roster(save(tmp_path, text.replace('""\n', '"7,5"\n')), [LESSON]).maximum == 1000
    assert read_roster(save(tmp_path, MOODLE.replace("20.00", "20.000")), [LESSON]).maximum == 20


@pytest.mark.parametrize("saved", ["1100.0", "1100.00", '"1,100"', '"1100,0"', "1.100E+03", "'1100", '"=""1100"""'])
def test_an_id_is_matched_and_written_as_it_was_before_a_spreadsheet_had_it(tmp_path, saved):
    roster = read_roster(save(tmp_path, CANVAS.replace(",11,", f",{saved},")), [LESSON])
    matching = matching_of(roster, [Person("n_1100", "n", "Canvas", "1100")])
    roster.write_upload(tmp_path / "upload.csv", matching, {"n_1100": 0.625})
    assert (tmp_path / "upload.csv").read_text(encoding="utf-8") == CANVAS_UPLOAD.replace(",11,", ",1100,")


def test_an_id_that_lost_digits_is_named_as_the_cause(tmp_path):
    roster = read_roster(save(tmp_path, CANVAS.replace(",11,", ",1.23457E+11,")), [LESSON])
    assert "rounded ids" in matching_of(roster, [Person("n", "n", "Canvas", "123457000000")]).unmatched["n"]


def test_spaces_around_quoted_cells_move_no_mark_to_another_column(tmp_path):
    written, _ = upload(tmp_path, 'email, name, mark\na@example.org, "Lee, Sam" , \n', {"a": 1}, out_of=5)
    assert written == b'email, name, mark\na@example.org,"Lee, Sam ",5.00\n'


def test_extra_credit_is_capped_only_where_the_lms_refuses_it(tmp_path):
    assert upload(tmp_path, CANVAS, {"jnunez": 1.1})[1].filled == {"jnunez": 22}
    _, report = upload(tmp_path, MOODLE, {"jnunez": 1.1, "slee": 0})
    assert (report.filled, report.capped, report.replaced) == ({"jnunez": 20, "slee": 0}, ["jnunez"], ["slee"])


def test_unreadable_and_excused_work_is_left_out(tmp_path):
    written, report = upload(tmp_path, CANVAS, {"jnunez": None, "slee": 1}, column="essay")
    assert written == b"Student,ID,SIS User ID,SIS Login ID,Section,Essay (70)\n"
    assert (report.without_mark, report.excused) == (["jnunez"], ["slee"])


def test_namesakes_are_never_guessed(tmp_path):
    roster = read_roster(save(tmp_path, CANVAS), [LESSON])
    people = [Person("sam lee"), Person("nunezjose_99", "nunezjose", "Canvas", "99")]
    matching = matching_of(roster, people)
    assert matching.rows == {}
    assert "could be Lee, Sam (12) or Lee, Sam (13)" in matching.unmatched["sam lee"]
    assert "has no row" in matching.unmatched["nunezjose_99"]
    assert list(map(str, matching.missing)) == ["Núñez, José (11)"]
    assert matching_of(roster, people, ["sam lee=13"]).rows["sam lee"].lms_id == "13"
    for bad in ("sam lee", "sam lee=404"):
        with pytest.raises(UserError, match="--match"):
            matching_of(roster, people, [bad])


def test_two_submissions_never_share_a_row(tmp_path):
    roster = read_roster(save(tmp_path, CANVAS), [LESSON])
    people = [Person("slee"), Person("leesam_12", "leesam", "Canvas", "12")]
    assert set(matching_of(roster, people).unmatched) == {"slee", "leesam_12"}
    assert list(matching_of(roster, people, ["slee=12"]).rows) == ["slee"]


def test_a_moodle_group_is_not_the_participant_with_its_number(tmp_path):
    people = [Person("Team A_11", "Team A", "Moodle", "11"), Person("Participant_12", "Participant", "Moodle", "12")]
    assert list(matching_of(read_roster(save(tmp_path, MOODLE), [LESSON]), people).rows) == ["Participant_12"]


@pytest.mark.parametrize("header", ["Essay (70),Lab (71)", "01 Lists (70),01_lists (71)", "11 Lists (70),Lab (71)"])
def test_an_unclear_column_is_offered_as_an_option(tmp_path, header):
    path = save(tmp_path, CANVAS.replace("Essay (70),01 Lists (71)", header))
    with pytest.raises(UserError, match=r'--column ".* \(71\)"'):
        read_roster(path, [LESSON])
    assert read_roster(path, [LESSON], column="71").maximum == 20


def test_a_plain_csv_needs_its_maximum(tmp_path):
    with pytest.raises(UserError, match="--out-of"):
        upload(tmp_path, "email,mark\nada@example.org", {"ada": 0.5})
    written, _ = upload(tmp_path, "email,mark\nada@example.org", {"ada": 0.5}, out_of=5)
    assert written == b"email,mark\nada@example.org,2.50"


def test_the_export_itself_is_never_overwritten(tmp_path):
    path = save(tmp_path, CANVAS)
    roster = read_roster(path, [LESSON])
    with pytest.raises(UserError, match="the roster itself"):
        roster.write_upload(path, matching_of(roster, []), {})


def test_a_name_is_text_in_an_upload_and_an_id_stays_as_it_is(tmp_path):
    written, _ = upload(tmp_path, "Student,ID,Section,Lab (71)\nPoints Possible,,,20\n=1+1,-12,@A,\n", {"-12": 0.5})
    assert written.splitlines()[1] == b"'=1+1,-12,'@A,10.00"


@pytest.mark.skipif(sys.platform == "win32", reason="test_quoting.py covers the shells of Windows")
def test_a_column_is_offered_as_the_shell_must_get_it(tmp_path):
    with pytest.raises(UserError, match=r"--column '\$HOME `x` \(71\)'"):
        upload(tmp_path, "Student,ID,Section,$HOME `x` (71),Quiz (72)\nSam,12,A,,\n", {})

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blackjack_helpers.errors import UserError
from blackjack_tools.lms import parse_number, read_records, sheets, write_sheet
from tests.lms.samples import save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, encoding, end, separator):
    lines = ["Marks, term 1", "", f" Student {separator}Grade ID", f'"Núñez, ""J"""{separator}"2,5"', separator]
    records = read_records(save(tmp_path, end.join(lines), encoding), ["student"])
    assert records == [(4, {"student": 'Núñez, "J"', "grade_id": "2,5"})]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("PK\x03\x04", "workbook"),
        ("name\nada", "needs a header"),
        ("student,Student\na,b", "two columns"),
        ('student,x\n"ada,1\nbob,2', "row 2: a quotation mark"),
        ('student,x\n"a\nda",1\n\nbob,"2\n', "row 4: a quotation mark"),
        ('student,x\nada,"', "row 2: a quotation mark"),
        ("student,x\nada,\0", "not text.* Save it again"),
        ("student,x\nada,1,5", "row 2: more cells"),
    ],
)
def test_a_bad_sheet_names_the_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        read_records(save(tmp_path, text), ["student"])


@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("student\nada", {"student": "ada"}),
        ("student;mark\nLee, Sam, Jr;2,5", {"student": "Lee, Sam, Jr", "mark": "2,5"}),
        ('student;answer\nada;"a, b\nc, d\ne, f, g"', {"student": "ada", "answer": "a, b\nc, d\ne, f, g"}),
        ('student,answer\nada,"a;b;c;d"', {"student": "ada", "answer": "a;b;c;d"}),
        ('student, answer\n "Lee, Sam" , 5" tall', {"student": "Lee, Sam", "answer": '5" tall'}),
        ("sep=;\nstudent;mark\nada", {"student": "ada", "mark": ""}),
        ("student|mark\nada|1,5", {"student": "ada", "mark": "1,5"}),
    ],
)
def test_commas_in_names_numbers_and_answers_are_not_taken_for_the_separator(tmp_path, text, record):
    assert [found for _, found in read_records(save(tmp_path, text), ["student"])] == [record]


def test_a_cell_may_be_as_long_as_the_file_may(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_SHEET_MB", 1)
    answer = "x" * 1_000_000
    assert read_records(save(tmp_path, f"answer\n{answer}"), ["answer"]) == [(2, {"answer": answer})]
    with pytest.raises(UserError, match="larger than 1 MB"):
        read_records(save(tmp_path, f"answer\n{answer}\n{answer}"), ["answer"])


def test_text_never_becomes_a_formula_and_numbers_stay_numbers(tmp_path):
    cells = ["=1+1", " +1", "-x", "@a", "\tx", "plain", -1.5]
    write_sheet(tmp_path / "out.csv", ["=a"], [{"=a": cell} for cell in cells])
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        written = [cell for [cell] in csv.reader(file)]
    assert written == ["'=a", "'=1+1", "' +1", "'-x", "'@a", "'\tx", "plain", "-1.5"]


PIECES = ["| a | b | c | d | e |\n" * 70, "student|answer\n", "1;2;3;4\n" * 9, "a\tb\tc\n" * 9, *"=-'\",;|\t\r\n aé\0"]
ANSWERS = st.lists(st.sampled_from(PIECES)).map("".join)


@given(st.lists(ANSWERS.map(str.strip), max_size=5))
def test_what_is_written_is_read_back(tmp_path_factory, answers):
    path = tmp_path_factory.getbasetemp() / "answers.csv"
    write_sheet(path, ["student", "answer"], [{"student": "ada", "answer": answer} for answer in answers], bom=True)
    read_back = [record["answer"] for _, record in read_records(path, ["answer"])]
    assert read_back == [answer.replace("\0", "\ufffd") for answer in answers]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("answer", [*PIECES[:4], "a, b, c, d\n" * 70, "|a" * 50, ",a" * 50], ids=range(7))
def test_no_answer_hides_the_separator_that_a_spreadsheet_chose(tmp_path, separator, answer):
    text = io.StringIO()
    text.write("Marks, week 1 | Ann\n")
    csv.writer(text, delimiter=separator).writerows([["student", "answer"], ["ada", answer]])
    assert read_records(save(tmp_path, text.getvalue()), ["student"]) == [
        (3, {"student": "ada", "answer": answer.strip()})
    ]


def test_numbers():
    texts = ["2,5", " 2.5 ", "1,000.50", "1.000,50", "-1", "nan", "1e9", "", "1,2,3"]
    assert list(map(parse_number, texts)) == [2.5, 2.5, 1000.5, 1000.5, -1, None, None, None, None]

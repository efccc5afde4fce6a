import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack_helpers.errors import UserError
from blackjack_helpers.instructor.lms import parse_number, read_records, write_sheet
from tests.instructor.lms.samples import save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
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
        ("student,x\nada,1,5", "row 2: more cells"),
    ],
)
def test_a_bad_sheet_names_the_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        read_records(save(tmp_path, text), ["student"])


def test_text_never_becomes_a_formula_and_numbers_stay_numbers(tmp_path):
    cells = ["=1+1", " +1", "-x", "@a", "\tx", "plain", -1.5]
    write_sheet(tmp_path / "out.csv", ["=a"], [{"=a": cell} for cell in cells])
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        written = [cell for [cell] in csv.reader(file)]
    assert written == ["'=a", "'=1+1", "' +1", "'-x", "'@a", "'\tx", "plain", "-1.5"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("=-'\",;|\t\r\n aé").map(str.strip), max_size=5))
def test_what_is_written_is_read_back(tmp_path_factory, answers):
    path = tmp_path_factory.getbasetemp() / "answers.csv"
    rows = [{"student": "ada", "answer": answer} for answer in answers]
    write_sheet(path, ["student", "answer"], rows, bom=True)
    assert [record for _, record in read_records(path, ["answer"])] == rows


def test_numbers():
    texts = ["2,5", " 2.5 ", "1,000.50", "1.000,50", "-1", "nan", "1e9", "", "1,2,3"]
    assert list(map(parse_number, texts)) == [2.5, 2.5, 1000.5, 1000.5, -1, None, None, None, None]

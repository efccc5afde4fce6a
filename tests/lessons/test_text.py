"""What can be told by reading the lessons."""

import re

import pytest

from blackjack_helpers.checks.catalogue import PREDICTIONS
from blackjack_helpers.ipynb import nbgrader_of
from tests.course import LESSONS, ROOT
from tests.lessons.instructions import EDITS
from tests.lessons.reading import cells_of, source_of

# Each piece of Python, and the text cell that introduces it: its lesson's number, and its id.
TAUGHT = {
    r"\bdef ": "01 functions",
    r"\breturn\b": "01 functions",
    r"#": "01 no-return",
    r"\blen\(": "01 cards",
    r"\[-1\]": "01 cards",
    r"\bfor \w+ in\b": "01 loops",
    r"\bimport random": "01 shuffle",
    r"\.pop\(": "01 pop",
    r"\.upper\(": "01 strings",
    r"\[:-1\]": "01 slices",
    r"\bint\(": "01 slices",
    r" == ": "01 accumulator",
    r"if \S+ in \[": "01 accumulator",
    r"\bassert ": "01 own-test",
    r"\bwhile ": "01 while",
    r"\binput\(": "01 while",
    r"\brange\(": "02 dealer",
    r"\.popitem\(": "02 dealer",
    r"\bstr\(": "02 building",
    r"\bsum\(": "03 dealers-rule",
    r"\.join\(": "03 play_against_dealer-task",
    r"\.strip\(": "04 tidying",
    r" not in ": "04 tidying",
    r" not (?!in )": "05 blackjack",
    r"for \w+ in (profiles?|shots|played|exact):": "04 each-key",
    r"for \w+, \w+ in": "06 tuples",
    r"\bopen\(": "04 files",
    r"\btry:": "04 reading",
    r"raise ValueError": "04 raising",
    r" != ": "04 raising",
    r" // ": "04 record",
    r" \+= ": "05 plus-equals",
    r"\.insert\(": "05 positions",
    r"\.get\(": "06 get",
    r"\[:\d\]": "06 edge",
    r"\bround\(": "06 exact",
    r"\bf'": "06 f-strings",
    r"\bmin\(": "06 doubling",
    r"\bmax\(": "06 doubling",
}


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_line_behind_a_hash_is_run_by_some_row(lesson):
    for cell in cells_of(lesson, "notebooks"):
        source = cell["source"] if cell["cell_type"] == "code" and not nbgrader_of(cell) else ""
        for edit in EDITS[lesson] if source else []:
            source = edit.made_in(source) if edit.cell == cell["id"] else source
        assert re.findall(r"(?m)^ *# (?!TODO).*", source) == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_cell_that_a_student_can_edit_stops_run_all(lesson):
    cells = [cell for cell in cells_of(lesson, "notebooks") if cell["cell_type"] == "code"]
    editable = [cell for cell in cells if cell["metadata"].get("editable", True)]
    assert [cell["id"] for cell in editable if "raises-exception" not in cell["metadata"].get("tags", [])] == []


@pytest.mark.parametrize("pattern", TAUGHT)
def test_python_is_introduced_before_it_is_used(pattern):
    read = []
    for number, cell in ((lesson[:2], cell) for lesson in LESSONS for cell in cells_of(lesson)):
        if cell["cell_type"] == "markdown":
            read.append(f"{number} {cell['id']}")
            continue
        asked = re.fullmatch(r'predict\("(\w+)"\)', cell["source"])
        code = PREDICTIONS[asked[1]].code if asked else cell["source"]
        if re.search(pattern, re.sub(r"(?<=#).*|(?<=')[^'\n]*(?='[,):\]\n])", "", code)):
            assert TAUGHT[pattern] in read, f"first used in {cell['id']}"
            return
    pytest.fail("No lesson uses it")


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_links_to_what_comes_next(lesson):
    [link] = re.findall(r"\]\((\.\./.*?)\)", cells_of(lesson, "notebooks")[-1]["source"])
    target = ROOT / "notebooks" / lesson / link
    assert target.is_file()
    assert lesson == LESSONS[-1] or target.stem == LESSONS[LESSONS.index(lesson) + 1]


def test_a_cell_can_be_run_without_a_keyboard():
    assert "▶" in source_of("01_lists", "running")


@pytest.mark.parametrize("lesson", ["01_lists", "03_dealer", "04_terminal"])
def test_the_table_is_described_by_its_rows_and_its_face_down_cards(lesson):
    words = source_of(lesson, "play-intro")
    assert "variable's name" in words and "until your game prints it or ends" in words


def test_lesson_4_says_which_letters_a_hand_must_accept():
    task = source_of("04_terminal", "play_one_hand-task")
    assert all(f"`{word}`" in task for word in ["ask_letter", "H", "h", "S", "s"])

"""What the manual tells a lecturer to show is true."""

import re

import pytest

from tests.course import LESSONS, run_cell
from tests.lessons.reading import cells_of
from tests.manual import PAGES, example
from tests.marking.students import assignment_of

MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
ENDINGS = {
    "same = hand": "hand → list #1 ['A♠', 'K♥']\nsame → the same list #1\nother → list #2 ['A♠']",
    "def add_two(": "mine → list #1 ['A♠', '2♣']\ninside add_two: cards → list #2",
    "def buy_tea(": "prices → dict #1 {'cake': 4}\ninside visit: bill → 0",
    "def fill(": "IndexError: pop from empty list",
    "ann.copy()": "ann → dict #1 {'cards': list #2 ['8♠', '3♥'], 'bet': 10}",
}


def test_each_live_snippet_ends_as_the_page_says(capsys):
    notebook = {"__name__": "__main__"}
    for code, ending in ENDINGS.items():
        run_cell(example(code), notebook)
        assert ending in capsys.readouterr().out.strip().split("\n\n")[-1]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_table_gives_the_lessons_own_points(lesson):
    rows = [[cell.strip(" `") for cell in line.split("|")] for line in MANUAL.splitlines()]
    assert any(lesson in row and f"{assignment_of(lesson).maximum:g}" in row for row in rows)


def test_each_prediction_that_it_names_is_in_a_lesson():
    named = set(re.findall(r'predict\("\w+"\)', MANUAL))
    assert named and named <= {cell["source"] for lesson in LESSONS for cell in cells_of(lesson)}

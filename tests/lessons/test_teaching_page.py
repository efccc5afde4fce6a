"""What docs/teaching.md tells a lecturer is true."""

import re

import pytest

from tests.course import LESSONS, ROOT, run_cell
from tests.lessons.reading import cells_of
from tests.marking.students import assignment_of

PAGE = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
SNIPPETS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
ENDINGS = [
    "hand → list #1 ['A♠', 'K♥']\nsame → the same list #1\nother → list #2 ['A♠']",
    "mine → list #1 ['A♠', '2♣']\ninside add_two: cards → list #2",
    "prices → dict #1 {'cake': 4}\ninside visit: bill → 0",
    "IndexError: pop from empty list",
    "ann → dict #1 {'cards': list #2 ['8♠', '3♥'], 'bet': 10}",
]


def test_each_live_snippet_ends_as_the_page_says(capsys):
    notebook = {"__name__": "__main__"}
    for snippet, ending in zip(SNIPPETS, ENDINGS, strict=True):
        run_cell(snippet, notebook)
        assert ending in capsys.readouterr().out.strip().split("\n\n")[-1]


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_points_and_the_predictions_are_the_lessons_own(lesson):
    assert re.search(rf"^\| `{lesson}` .* \| {assignment_of(lesson).maximum:g} \|$", PAGE, re.MULTILINE)
    last_columns = re.findall(rf"^\| {int(lesson[:2])} \|.*\| (`.*`) \|$", PAGE, re.MULTILINE)
    named = {f'predict("{name}")' for name in re.findall(r"\w+", " ".join(last_columns))}
    assert named and named <= {cell["source"] for cell in cells_of(lesson)}

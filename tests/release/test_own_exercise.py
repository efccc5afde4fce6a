"""An instructor adds an exercise with examples, and a whole lesson, as the manual says."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from blackjack_helpers.errors import UserError
from blackjack_tools.cli import main
from blackjack_tools.course import Course
from blackjack_tools.release.student_copies import student_copy
from tests.course import ROOT
from tests.manual import example
from tests.release.test_own_rule import nbgrader_cell, scores
from tests.release.test_stock_nbgrader import hand_in, nbgrader

pytestmark = pytest.mark.slow

LESSON = "07_splits"
SETUP, ANSWER, TEST = map(example, ["import check, hand_in", "def is_pair(", 'check("is_pair"'])
ANSWERS = {
    "right": "def is_pair(cards):\n    return [c[0] for c in cards] == [cards[0][0]] * 2",
    "only-visible": "def is_pair(hand):\n    return hand in (['8♠', '8♦'], ['10♣', '10♥'])",
    "prints": "def is_pair(hand):\n    print(hand[0][0] == hand[-1][0])",
}


def write_lesson(root, answer=ANSWER, test=TEST):
    cells = [
        nbformat.v4.new_markdown_cell("# Lesson 7: Splits\n\nSpot a pair.", id="title"),
        nbgrader_cell(SETUP, "setup", locked=True),
        nbformat.v4.new_markdown_cell("### Exercise: `is_pair`", id="task"),
        nbgrader_cell(answer, "is_pair", solution=True),
        nbgrader_cell(test, "test_is_pair", grade=True, locked=True, points=5),
        nbformat.v4.new_code_cell("progress()", id="progress"),
        nbformat.v4.new_code_cell("hand_in()", id="hand_in"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (folder := root / "solutions" / LESSON).mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / f"{LESSON}.ipynb")
    shutil.copy(ROOT / "nbgrader_config.py", root)
    return folder


def test_it_reaches_students_and_every_grader_without_its_answer(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_lesson(tmp_path)
    nbgrader("generate_assignment", LESSON, cwd=tmp_path)
    assert main(["release", "--check", "--gradescope", "grader.zip"]) == 0
    public = (tmp_path / "notebooks" / LESSON / f"{LESSON}.ipynb").read_text(encoding="utf-8")
    assert "10♣" in public and not re.search(r"K♠|\[:-1\]|last character", public)

    for student, answer in ANSWERS.items():
        hand_in(tmp_path, student, LESSON, {"is_pair": answer})
    expected = {"right": 5, "only-visible": 0, "prints": 0}
    assert main(["grade", LESSON, "--out", "marks"]) == 0
    assert scores(tmp_path, LESSON) == expected
    assert "It prints its answer" in (tmp_path / "marks" / "feedback" / "prints.html").read_text(encoding="utf-8")
    nbgrader("autograde", LESSON, "--force", cwd=tmp_path)
    assert scores(tmp_path, LESSON) == expected
    nbgrader("generate_feedback", LESSON, cwd=tmp_path)
    assert "K♠" not in (tmp_path / "feedback" / "only-visible" / LESSON / f"{LESSON}.html").read_text(encoding="utf-8")

    def file_of(student):
        return tmp_path / "submitted" / student / LESSON / f"{LESSON}.ipynb"

    assert main(["check", str(file_of("only-visible"))]) == 0
    assert "1 of 1 checks pass" in capsys.readouterr().out

    with zipfile.ZipFile("grader.zip") as archive:
        archive.extractall(source := tmp_path / "autograder" / "source")
        assert b"[:-1]" not in archive.read(f"lessons/{LESSON}.json")
    (source.parent / "submission").mkdir()
    for student in ("right", "only-visible"):
        shutil.copy(file_of(student), source.parent / "submission")
        subprocess.run([sys.executable, "-m", "blackjack_tools.gradescope.autograder"], cwd=source.parent, check=True)
        [result] = json.loads((source.parent / "results" / "results.json").read_bytes())["tests"]
        assert result["score"] == expected[student]


def test_examples_may_be_worked_out_and_an_answer_may_read_a_file_beside_it(tmp_path):
    answer = "def is_pair(hand):\n    return hand[0][:-1] in open('ranks.txt', encoding='utf-8').read()"
    test = "import random\nsuit = '♠'; check(is_pair, examples=[[random.choice('23456789') + suit], ['K' + suit]])"
    folder = write_lesson(tmp_path, answer, f"open('left.txt', 'wb')\n{test}")
    (folder / "ranks.txt").write_text("K", encoding="utf-8")
    source = student_copy(Course.at(tmp_path), LESSON).cells[4].source
    assert "suit = '♠'; check(\"is_pair\", recorded={" in source and "{'given': (['K♠'],), 'returns': True}" in source
    assert sorted(path.name for path in Path(folder).iterdir()) == [f"{LESSON}.ipynb", "ranks.txt"]


HIDE = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format


@pytest.mark.parametrize(
    ("answer", "test", "said"),
    [
        ("def is_pair(hand):\n    return random.choice(hand)", TEST, "NameError: name 'random'"),
        ("def is_pair(hand):\n    return list(set(hand))", TEST, "the order of a set"),
        ("def is_pair(hand):\n    return hand[1]", TEST, "is_pair(['A♦']) stopped with an error"),
        (
            ANSWER,
            "check('is_pair', examples=hands)",
            "could not be recorded. The cell stopped with an error (NameError",
        ),
        (ANSWER, "for hand in 'ab':\n    check('is_pair', examples=[hand])", "runs more than once"),
        (ANSWER, "%%time\ncheck('is_pair', examples=[['A♠']])", "`examples=` could not be read"),
        (ANSWER, HIDE("check('is_pair', examples=[['A♠']])"), "belong in a visible `check`"),
        (ANSWER, f"check('is_pair', examples=[['2♠'],\n{HIDE('[1]')}\n])", "belong in a visible `check`"),
        (ANSWER, "check('is_pair', examples=[['2♠']])\ncheck('is_pair', [['A♠']])", "belong in a visible `check`"),
    ],
)
def test_a_refusal_names_the_cell_and_the_cause(tmp_path, answer, test, said):
    write_lesson(tmp_path, answer, test)
    with pytest.raises(UserError, match=f"in cell test_is_pair, .*{re.escape(said)}"):
        student_copy(Course.at(tmp_path), LESSON)

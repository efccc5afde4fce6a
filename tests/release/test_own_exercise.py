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


def test_release_asks_about_a_changed_argument_but_a_lesson_that_is_out_is_still_graded(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sorting = ANSWER.replace("    return", "    hand.sort()\n    return")
    master = write_lesson(tmp_path, sorting) / f"{LESSON}.ipynb"
    unsaid = master.read_text(encoding="utf-8")
    assert main(["release"]) == 1
    assert "also changes `hand`" in capsys.readouterr().err and not (tmp_path / "notebooks").exists()

    master.write_text(unsaid.replace("hints=", "arguments='any', hints="), encoding="utf-8")
    assert main(["release"]) == 0
    hand_in(tmp_path, "right", LESSON, {"is_pair": ANSWERS["right"]})
    assert main(["grade", LESSON]) == 0 and scores(tmp_path, LESSON) == {"right": 5}
    master.write_text(unsaid, encoding="utf-8")
    assert main(["grade", LESSON]) == 0 and scores(tmp_path, LESSON) == {"right": 0}


def test_the_teacher_is_told_when_one_exercise_needs_another(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    master = write_lesson(tmp_path) / f"{LESSON}.ipynb"
    notebook = nbformat.read(master, 4)
    split = "def split(hand):\n    if not is_pair(hand):\n        raise ValueError\n    return hand[:1], hand[1:]"
    test = (
        "from blackjack_helpers import example\ncheck('split', examples=[['7♠', '7♦'], example([], raises=ValueError)])"
    )
    notebook.cells[5:5] = [
        nbgrader_cell(split, "split", solution=True),
        nbgrader_cell(test, "test_split", grade=True, locked=True, points=1),
    ]
    nbformat.write(notebook, master)
    assert main(["release"]) == 0
    assert "split calls is_pair" in capsys.readouterr().out
    for student in ("right", "only-visible"):
        hand_in(tmp_path, student, LESSON, {"is_pair": ANSWERS[student], "split": split})
    assert main(["grade", LESSON]) == 0
    assert re.search(r"another that it calls was broken.*\(1\):\n +only-visible: split", capsys.readouterr().out)

"""What `blackjack release` refuses: a master that fails."""

import shutil

import nbformat
import pytest

from blackjack_helpers.ipynb import read_notebook, write_notebook
from blackjack_tools.cli import main
from blackjack_tools.course import Course
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.release import vetting
from blackjack_tools.release.master import assignment_of
from blackjack_tools.release.strict import first_fault
from tests.course import ROOT

LESSON = "01_lists"
MASTER = ROOT / "solutions" / LESSON / f"{LESSON}.ipynb"
RULES = ROOT / "tests/released/frozen/course/solutions" / LESSON / "my_checks.py"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The master's, in a course of one lesson."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    return shutil.copytree(MASTER.parent, tmp_path / "solutions" / LESSON)


def change(folder, cell_id, old, new):
    notebook = read_notebook(path := folder / f"{folder.name}.ipynb")
    cell = next(cell for cell in notebook["cells"] if cell["id"] == cell_id)
    assert old in cell["source"]
    cell["source"] = cell["source"].replace(old, new, 1)
    write_notebook(notebook, path)


def add_example(folder, source, tags=("raises-exception",), **saved):
    notebook = read_notebook(path := folder / MASTER.name)
    notebook["cells"].append(nbformat.v4.new_code_cell(source, id="added", metadata={"tags": list(tags)}, **saved))
    write_notebook(notebook, path)


def fault_of(folder):
    cells = read_notebook(folder / f"{folder.name}.ipynb")["cells"]
    return first_fault(cells, assignment_of(Course.at(folder.parent.parent), folder.name), Limits(fork=CAN_FORK))


@pytest.mark.slow
def test_a_forgotten_import_is_named_and_nothing_is_written(folder, tmp_path, capsys):
    change(folder, "setup", "check, ", "")
    before = sorted(tmp_path.rglob("*"))
    assert main(["release", "--gradescope", "grader.zip"]) == 1
    said = capsys.readouterr().err
    assert "01_lists.ipynb was not released: cell test_make_deck" in said and "'check'" in said
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell_id", "old", "new", "words"),
    [
        ("setup", "show, ", "", "name 'show' is not defined"),
        ("setup", "hand_in, ", "", "The line is `hand_in()`"),
        ("setup", "", "import my_checks\n", "cell setup stopped with an error (ModuleNotFoundError"),
        ("test_deal_card", '"deal_card"', '"deal_two"', "no exercise called 'deal_two'"),
        (
            "hand_points",
            "    return",
            "    if hand == ['8♥', '3♣']: return 0\n    return",
            "test_hand_points fails a hidden case",
        ),
        ("hand_points", "points = 0", "while True: pass", "cell test_hand_points fails: hand_points("),
        ("hand_points", "points = 0", "points = (0", "cell hand_points has an error (SyntaxError"),
        ("hand_points", "    return", "    if len(hand) > 99: math.floor(1)\n    return", "hand_points uses `math`"),
        (
            "test_deal_card",
            "",
            "import sys; sys.stderr.write('!')\n",
            "only because the grader ignored output on stderr",
        ),
        ("test_deal_card", "### END", "1\n### END", "earns only that of its 2 points"),
        ("pop-demo", ".pop(", ".pip(", "AttributeError"),
    ],
)
def test_a_fault_is_named(folder, cell_id, old, new, words):
    change(folder, cell_id, old, new)
    assert words in fault_of(folder)


@pytest.mark.slow
def test_no_stand_in_covers_for_a_function_that_goes_wrong_only_in_a_later_exercise(folder):
    change(folder, "deal_card", "    top_card =", "    if len(hand) == 1 and len(deck) > 20: return\n    top_card =")
    assert fault_of(folder).startswith("cell test_play_blackjack_hand fails")


def saved_with(error):
    return {"execution_count": 1, "outputs": [nbformat.v4.new_output("error", ename=error, evalue="", traceback=[])]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "how", "is_refused"),
    [
        ("[].pop()", {}, False),
        ("[].pop()", {"tags": []}, True),
        ("math.pi", {}, True),
        ("print(a_local)", saved_with("NameError"), False),
        ("math.pi", saved_with("IndexError"), True),
        ("name = input()", {"tags": []}, False),
        ("import not_installed", {"tags": ["skip-execution"]}, False),
        ("def game():\n    time.sleep(1)\nplay(game)", {}, True),
    ],
)
def test_an_example_may_show_an_error_on_purpose(folder, source, how, is_refused):
    add_example(folder, source, **how)
    assert (fault_of(folder) or "").startswith("cell added") == is_refused == bool(fault_of(folder))


@pytest.mark.slow
def test_an_endless_example_is_stopped(folder, capsys, monkeypatch):
    monkeypatch.setattr(vetting, "CELL_SECONDS", 1)
    add_example(folder, "while True:\n    pass")
    assert main(["release"]) == 1
    assert "was still running after 1 second" in capsys.readouterr().err


@pytest.mark.slow
def test_what_a_master_writes_is_not_left_beside_it(folder):
    add_example(folder, "open('record.txt', 'w', encoding='utf-8').write('!')")
    assert main(["release"]) == 0
    assert [path.name for path in folder.parent.parent.glob(f"*/{LESSON}/*")] == [MASTER.name] * 2

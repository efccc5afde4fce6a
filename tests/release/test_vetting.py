"""What `blackjack release` refuses: a master that fails, and a copy of one beside it."""

import gzip
import io
import shutil
import subprocess
import sys
import tarfile
import zipfile

import nbconvert
import nbformat
import pytest
from nbconvert.filters import Highlight2Latex

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook, write_notebook
from blackjack_tools.cli import main
from blackjack_tools.course import Course
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.packages import IN_A_KIT, package_files
from blackjack_tools.release import vetting
from blackjack_tools.release.leaks import refuse_leaks
from blackjack_tools.release.master import assignment_of
from blackjack_tools.release.strict import first_fault
from tests.course import LESSONS, ROOT, master_cells, reference
from tests.release.test_stock_nbgrader import QUICK_START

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
    change(folder, "deal_card", "    top_card =", "    if len(hand) == 1 and len(deck) > 9: return\n    top_card =")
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


def exported(kind):
    return nbconvert.export(nbconvert.get_exporter(kind), nbformat.read(MASTER, 4))[0].encode("utf-8")


def zipped(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inside", data)
    return packed.getvalue()


def tarred():
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        archive.add(MASTER, "inside")
    return packed.getvalue()


def unmarked(source):
    return "\n".join(line for line in source.splitlines() if "###" not in line)


COPIES = {
    "01_lists.ipynb.bak": MASTER.read_bytes,
    "old/deep/notes.txt~": lambda: MASTER.read_text(encoding="utf-8").encode("utf-16"),
    "export.html": lambda: exported("html"),
    "export.py": lambda: exported("python"),
    "export.md": lambda: exported("markdown"),
    "export.tex": lambda: Highlight2Latex()(unmarked(reference("hand_points")), "python").encode("utf-8"),
    "data.zip": lambda: zipped(zipped(MASTER.read_bytes())),
    "data.tgz": lambda: gzip.compress(tarred()),
    "another": (ROOT / "solutions/03_dealer/03_dealer.ipynb").read_bytes,
    "older": lambda: b"def make_deck():\n    ### BEGIN SOLUTION\n    return list(CARDS)\n    ### END SOLUTION",
    "answer.py": lambda: unmarked(reference("deal_card")).replace("    ", "\t").encode("utf-8"),
    "cases.txt": lambda: unmarked(master_cells(LESSON)["test_hand_points"]).replace("'", '"').encode("utf-8"),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Your element with mimetype")
@pytest.mark.parametrize("name", COPIES)
def test_a_copy_beside_a_master_is_refused_whatever_its_form(folder, tmp_path, capsys, name):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(COPIES[name]())
    assert main(["release"]) == 1
    assert f"goes to the students: {name}" in capsys.readouterr().err
    assert not (tmp_path / "notebooks").exists()
    assert name in assignment_of(Course.at(tmp_path), LESSON).files, "grading goes on"


@pytest.mark.slow
def test_rules_data_and_pictures_ship_and_the_instructor_is_told_what_to_look_at(folder, tmp_path, capsys):
    files = {
        "my_checks.py": RULES.read_bytes() + unmarked(reference("deal_card")).encode("utf-8"),
        "data/hands.csv": "hand,points\n8♥ 3♣,11\n".encode("utf-16"),
        "notes.md": b"Answers go between ### BEGIN SOLUTION and ### END SOLUTION.",
        "empty.txt": b"",
        "table.png": (ROOT / "docs/screenshot.png").read_bytes(),
        "slides.pdf": b"%PDF-1.4\n",
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    assert main(["release"]) == 0
    assert {name: (tmp_path / "notebooks" / LESSON / name).read_bytes() for name in files} == files
    said = capsys.readouterr().out
    assert "look at them: slides.pdf, table.png." in said and "my_checks.py goes to the students" in said


@pytest.mark.slow
def test_nothing_that_students_already_get_is_taken_for_a_copy(folder, tmp_path):
    shutil.copytree(ROOT / "solutions", tmp_path / "solutions", dirs_exist_ok=True)
    for lesson in LESSONS:
        shutil.copy(ROOT / "notebooks" / lesson / f"{lesson}.ipynb", folder / f"{lesson}.json")
    for path, data in package_files(IN_A_KIT).items():
        if path.parent.name in ("game", "lessons", "shared_rules"):
            (folder / f"{path.parent.name}-{path.stem}.txt").write_bytes(data)
    assert refuse_leaks(Course.at(tmp_path), LESSON) == []


def test_a_module_that_the_lesson_imports_may_lend_an_answer(folder, tmp_path):
    (folder / "ours.py").write_text(unmarked(reference("hand_points")), encoding="utf-8")
    with pytest.raises(UserError, match="ours.py holds a copy of cell hand_points of 01_lists"):
        refuse_leaks(Course.at(tmp_path), LESSON)
    add_example(folder, "import ours")
    assert "ours.py goes to the students" in refuse_leaks(Course.at(tmp_path), LESSON)[0]


@pytest.mark.slow
def test_stock_nbgrader_refuses_a_copy_too(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", QUICK_START)
    shutil.copy(MASTER, folder / "01_lists.ipynb.bak")
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", LESSON]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode and "01_lists.ipynb.bak holds a copy" in done.stderr
    assert list(tmp_path.glob("notebooks/*/*")) == []
    assert assignment_of(Course.at(tmp_path), LESSON).questions

"""Which files beside a master go to the students."""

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
from blackjack_tools.cli import main
from blackjack_tools.course import Course
from blackjack_tools.packages import IN_A_KIT, package_files
from blackjack_tools.release.kit import KIT_FILES
from blackjack_tools.release.leaks import refuse_leaks
from blackjack_tools.release.master import assignment_of
from blackjack_tools.release.used_files import files_used
from tests.course import LESSONS, ROOT, master_cells, reference
from tests.release.test_stock_nbgrader import QUICK_START, nbgrader
from tests.release.test_vetting import LESSON, MASTER, RULES, add_example, change, folder  # noqa: F401

BESIDE = {
    "cards.csv": "",
    "grades.csv": "",
    "old/cards.csv": "",
    "notes": "",
    "marks/ada.html": "",
    "data/a.txt": "",
    "data/b.dat": "",
    "my table é.png": "",
    "rules.py": "import scoring\nopen('cards.csv')",
    "scoring.py": "",
    "ours/__init__.py": "from . import more",
    "ours/more.py": "Path(__file__).with_name('table.json')",
    "ours/table.json": "",
    "ours/roster.csv": "",
    "copy.ipynb": "",
}


def put(folder, files):  # noqa: F811
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode("utf-8"))


@pytest.mark.parametrize(
    ("kind", "source", "used"),
    [
        ("code", "open('cards.csv')", "cards.csv"),
        ("code", 'open("./cards.csv")', "cards.csv"),
        ("markdown", "Open cards.csv.", "cards.csv"),
        ("markdown", "![The table](my%20table%20e%CC%81.png)", "my table é.png"),
        ("markdown", '<img src="my table é.png">', "my table é.png"),
        ("code", "open('notes')", "notes"),
        ("code", "open(os.path.join('data', 'a.txt'))", "data/a.txt"),
        ("code", "Path('data') / 'a.txt'", "data/a.txt"),
        ("code", r"open('data\\a.txt')", "data/a.txt"),
        ("code", "glob('data/*.txt')", "data/a.txt"),
        ("code", "open(f'data/{name}.dat')", "data/b.dat"),
        ("code", "os.listdir('data')", "data/a.txt,data/b.dat"),
        ("markdown", "They are in `data/`.", "data/a.txt,data/b.dat"),
        ("code", "import rules", "cards.csv,rules.py,scoring.py"),
        ("code", "%run scoring.py", "scoring.py"),
        ("code", "from ours.more import x", "ours/__init__.py,ours/more.py,ours/table.json"),
        ("markdown", "Take notes on the rules and your marks. You can import scoring.", ""),
        ("code", "student['marks'] = data = open('my_grades.csv'), 'grades.csv.bak', 'x/grades.csv'", ""),
        ("code", "glob('*.csv'), f'{name}.csv', './', os.listdir('.'), '%run copy.ipynb'", ""),
    ],
)
def test_a_file_goes_only_if_it_is_named_or_imported(tmp_path, kind, source, used):
    put(tmp_path, BESIDE)
    found = files_used([{"cell_type": kind, "source": source}], {name: tmp_path / name for name in BESIDE})
    assert ",".join(found) == used


def tarred_zip():
    with zipfile.ZipFile(zipped := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(MASTER, "inside")
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("inside.zip")
        member.size = len(zipped.getvalue())
        archive.addfile(member, io.BytesIO(zipped.getvalue()))
    return gzip.compress(packed.getvalue())


@pytest.mark.slow
def test_both_commands_hand_out_the_same_and_git_keeps_what_the_lesson_needs(folder, tmp_path, capsys):  # noqa: F811
    used = {"data/hands [1].csv": "8♥ 3♣,11".encode("utf-16"), "my_checks.py": RULES.read_bytes()}
    strays = {
        "roster.csv": "Zebedee",
        "marks/grades.csv": "Zebedee",
        "old.tgz": tarred_zip(),
        "a.bak": MASTER.read_bytes(),
    }
    put(folder, used | strays | {"secret.txt": "11", "copy.ipynb": MASTER.read_bytes()})
    add_example(folder, "import my_checks\nopen('data/hands [1].csv', 'rb')", tags=())
    change(folder, "test_deal_card", "### END", "assert open('secret.txt', 'rb').read() == b'11'\n### END")
    for name in (*KIT_FILES, ".gitignore"):
        shutil.copy(ROOT / name, tmp_path)

    def handed_out():
        out = tmp_path / "notebooks" / LESSON
        return {path.relative_to(out).as_posix() for path in out.rglob("*")} - {MASTER.name, "data"}

    put(tmp_path / "notebooks" / LESSON, {MASTER.name: "{}", "roster.csv": "from an earlier release"})
    assert main(["release", "--zip", "kit.zip"]) == 0
    assert "use them: a.bak, copy.ipynb, marks/grades.csv, old.tgz, roster.csv, secret.txt." in capsys.readouterr().out
    with zipfile.ZipFile("kit.zip") as kit:
        assert (
            handed_out() == {*used} == {name.partition(f"/{LESSON}/")[2] for name in kit.namelist()} - {"", MASTER.name}
        )
    assert list(assignment_of(Course.at(tmp_path), LESSON).hidden_files) == ["secret.txt"]
    nbgrader("generate_assignment", LESSON, cwd=tmp_path)
    assert handed_out() == {*used}

    put(tmp_path, dict.fromkeys(["gradebook.csv", "week 1.zip", "ann.csv", "late/ada.ipynb", "out/report.html"], ""))
    subprocess.run(["git", "init", "-q"], check=True)
    staged = set(
        subprocess.check_output(["git", "ls-files", "-oz", "--exclude-standard"], encoding="utf-8").split("\0")
    )
    assert staged - {"", *KIT_FILES, ".gitignore", "nbgrader_config.py"} == {
        *(f"notebooks/{LESSON}/{name}" for name in (MASTER.name, *used)),
        *(f"solutions/{LESSON}/{name}" for name in (MASTER.name, *used, ".gitignore", "secret.txt", "copy.ipynb")),
    }


@pytest.mark.slow
def test_a_master_that_misses_a_file_is_told_what_was_left_out(folder, capsys):  # noqa: F811
    put(folder, {"cards.csv": ""})
    add_example(folder, "open('cards' + '.csv', 'rb')", tags=())
    assert main(["release"]) == 1
    assert "FileNotFoundError" in (said := capsys.readouterr().err) and "does not use them: cards.csv" in said


def exported(kind):
    return nbconvert.export(nbconvert.get_exporter(kind), nbformat.read(MASTER, 4))[0].encode("utf-8")


def unmarked(source):
    return "\n".join(line for line in source.splitlines() if "###" not in line)


COPIES = {
    "01_lists.ipynb.bak": MASTER.read_bytes,
    "notes.txt": lambda: MASTER.read_text(encoding="utf-8").encode("utf-16"),
    "export.html": lambda: exported("html"),
    "export.py": lambda: exported("python"),
    "export.md": lambda: exported("markdown"),
    "export.tex": lambda: Highlight2Latex()(unmarked(reference("hand_points")), "python").encode("utf-8"),
    "another": (ROOT / "solutions/03_dealer/03_dealer.ipynb").read_bytes,
    "older": lambda: b"def make_deck():\n    ### BEGIN SOLUTION\n    return list(CARDS)\n    ### END SOLUTION",
    "answer.py": lambda: unmarked(reference("deal_card")).replace("    ", "\t").encode("utf-8"),
    "cases.txt": lambda: unmarked(master_cells(LESSON)["test_hand_points"]).replace("'", '"').encode("utf-8"),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Your element with mimetype")
@pytest.mark.parametrize("name", COPIES)
def test_a_named_file_that_holds_an_answer_is_refused_whatever_its_form(folder, tmp_path, capsys, name):  # noqa: F811
    put(folder, {name: COPIES[name]()})
    add_example(folder, f"open({name!r}, 'rb')")
    assert main(["release"]) == 1
    assert f"goes to the students: {name}" in capsys.readouterr().err
    assert not (tmp_path / "notebooks").exists()
    assert name in assignment_of(Course.at(tmp_path), LESSON).files, "grading goes on"


@pytest.mark.slow
def test_nothing_that_students_already_get_is_taken_for_a_copy():
    files = {lesson: (ROOT / "notebooks" / lesson / f"{lesson}.ipynb").read_bytes() for lesson in LESSONS}
    files |= {
        f"{path}.txt": data for path, data in package_files(IN_A_KIT).items() if path.parts[1] in ("game", "checks")
    }
    files["notes.md"] = b"Answers go between ### BEGIN SOLUTION and ### END SOLUTION."
    [note] = refuse_leaks(Course.at(ROOT), LESSON, files)
    assert note.startswith("01_lists goes out with")


def test_only_a_rule_or_a_later_lessons_module_may_hold_an_answer():
    course, answer = Course.at(ROOT), unmarked(reference("hand_points")).encode("utf-8")
    with pytest.raises(UserError, match="ours.py holds a copy of cell hand_points of 01_lists"):
        refuse_leaks(course, LESSON, {"ours.py": answer})
    assert "ours.py goes to the students" in refuse_leaks(course, "03_dealer", {"ours.py": answer})[0]
    assert "ours.py goes to the students" in refuse_leaks(course, LESSON, {"ours.py": RULES.read_bytes() + answer})[0]


@pytest.mark.slow
def test_stock_nbgrader_refuses_a_named_copy_too(folder, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PYTHONPATH", QUICK_START)
    put(folder, {"old.bak": MASTER.read_bytes(), "roster.csv": ""})
    add_example(folder, "open('old.bak', 'rb')")
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", LESSON, "--notebook", LESSON]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode and "old.bak holds a copy" in done.stderr
    assert list(tmp_path.glob("notebooks/*/*")) == []

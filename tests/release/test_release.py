import json
import re
import shutil
import zipfile
from itertools import takewhile

import pytest

from blackjack_helpers.ipynb import read_notebook, write_notebook
from blackjack_tools.cli import main
from blackjack_tools.release.kit import KIT_FILES
from tests.course import LESSON_OF, ROOT, reference, secrets_in

MASTER = "solutions/01_lists/01_lists.ipynb"
COPY = "notebooks/01_lists/01_lists.ipynb"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Of one lesson."""
    for name in ("solutions/01_lists", "notebooks/01_lists"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("nbgrader_config.py", *KIT_FILES):
        shutil.copy(ROOT / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def edit(path, cell_id, change):
    notebook = read_notebook(path)
    change(next(cell for cell in notebook["cells"] if cell["id"] == cell_id))
    write_notebook(notebook, path)


def heading_above(cell_id, path):
    above = takewhile(lambda cell: cell["id"] != cell_id, read_notebook(path)["cells"])
    return [cell["source"].partition("\n")[0] for cell in above if cell["source"].startswith("### ")][-1]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*.ipynb")}


@pytest.mark.slow
def test_the_committed_copies_come_back_byte_for_byte_and_no_gradebook_is_touched(course):
    shutil.copytree(ROOT / "solutions", course / "solutions", dirs_exist_ok=True)
    shutil.rmtree(course / "notebooks")
    (course / "gradebook.db").write_bytes(b"precious")
    assert main(["release"]) == 0
    assert contents(course / "notebooks") == contents(ROOT / "notebooks")
    assert (course / "gradebook.db").read_bytes() == b"precious"


@pytest.mark.slow
def test_points_are_changed_in_one_place_and_check_notices_but_writes_nothing(course, capsys):
    edit(course / MASTER, "test_make_deck", lambda cell: cell["metadata"]["nbgrader"].update(points=7))
    assert main(["release", "--check"]) == 1
    assert "01_lists.ipynb" in capsys.readouterr().err
    assert (course / COPY).read_bytes() == (ROOT / COPY).read_bytes()
    assert main(["release"]) == 0
    assert "(7 points)" in heading_above("make_deck", course / COPY)
    before = sorted(course.rglob("*"))
    assert main(["release", "--check"]) == 0
    assert sorted(course.rglob("*")) == before


@pytest.mark.slow
def test_a_dropped_lesson_leaves_the_release(course):
    shutil.copytree(ROOT / "notebooks" / "03_dealer", course / "notebooks" / "03_dealer")
    assert main(["release"]) == 0
    assert not (course / "notebooks" / "03_dealer").exists()


@pytest.mark.parametrize(
    ("cell_id", "typos"),
    [
        ("make_deck", {"BEGIN SOLUTION": "BEGIN SOLUTON", "END SOLUTION": "END SOLUTON"}),
        ("make_deck", {"BEGIN SOLUTION": "begin solution", "END SOLUTION": "end solution"}),
        ("make_deck", {"BEGIN SOLUTION": "START SOLUTION"}),
        ("make_deck", {"### END SOLUTION": ""}),
        ("make_deck", {"### BEGIN SOLUTION": ""}),
        ("explain_dealing", {"BEGIN SOLUTION": "BEGIN  SOLUTION"}),
        ("test_deal_card", {"HIDDEN TESTS": "HIDDEN TEST"}),
        ("test_deal_card", {"HIDDEN TESTS": "HIDDEN_TESTS"}),
        ("test_deal_card", {"HIDDEN TESTS": "HIDDEN"}),
        ("test_deal_card", {"BEGIN HIDDEN TESTS": "secret", "END HIDDEN TESTS": "over"}),
    ],
)
def test_a_mistyped_marker_publishes_nothing(course, capsys, cell_id, typos):
    for right, wrong in typos.items():
        edit(course / MASTER, cell_id, lambda cell: cell.update(source=cell["source"].replace(right, wrong)))  # noqa: B023
    assert main(["release"]) == 1
    assert f"01_lists.ipynb was not released: cell {cell_id}" in capsys.readouterr().err
    assert (course / COPY).read_bytes() == (ROOT / COPY).read_bytes()


def test_no_student_copy_holds_an_answer_or_a_hidden_case():
    assert secrets_in(reference("hand_points")) == ["hand_points"]
    for path in ROOT.glob("notebooks/*/*.ipynb"):
        assert secrets_in("\n".join(cell["source"] for cell in read_notebook(path)["cells"])) == []


@pytest.mark.parametrize("exercise", LESSON_OF)
def test_each_exercise_shows_its_points(exercise):
    copy = ROOT / "notebooks" / LESSON_OF[exercise] / f"{LESSON_OF[exercise]}.ipynb"
    assert re.search(r" \([\d.]+ points?(, extra credit)?\)$", heading_above(exercise, copy))


@pytest.mark.slow
def test_the_kit_has_what_a_student_needs_and_no_answer(course):
    (course / "constraints.txt").write_text("nbgrader==0.9.6", encoding="utf-8")
    assert main(["release", "--zip", "kit.zip"]) == 0
    with zipfile.ZipFile("kit.zip") as kit:
        files = {name.removeprefix("blackjack-course/"): kit.read(name).decode("utf-8") for name in kit.namelist()}
    assert {"start.py", "constraints.txt", COPY, "blackjack_helpers/pictures/felt.css"} <= files.keys()
    assert json.loads(files[COPY])["metadata"]["blackjack"]["format"] == 1
    assert secrets_in("\n".join(files.values())) == []


def test_outside_a_course_it_says_where_to_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["release"]) == 1
    assert "course's folder" in capsys.readouterr().err

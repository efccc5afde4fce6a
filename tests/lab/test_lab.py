import shutil
from pathlib import Path

import nbformat
import pytest

from blackjack_helpers.ipynb import read_notebook, stamp_for, write_notebook
from blackjack_tools.cli import main
from blackjack_tools.lab.command import split_off_folder
from tests.course import ROOT

OWN = Path("my-work/01_lists/01_lists.ipynb")
RELEASED = Path("notebooks/01_lists/01_lists.ipynb")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    monkeypatch.chdir(tmp_path)
    lab()


def lab(*options):
    assert main(["lab", "--no-open", *options]) == 0


def sources(path):
    return {cell["id"]: cell["source"] for cell in read_notebook(path)["cells"]}


def rewrite(path, changes, after=None):
    """A change of None deletes the cell. `after` adds a cell below the one that it names."""
    notebook, cells = read_notebook(path), []
    for cell in notebook["cells"]:
        if changes.get(cell["id"], "") is not None:
            cells.append(cell | {"source": changes.get(cell["id"], cell["source"])})
        if cell["id"] in (after or {}):
            cells.append(nbformat.v4.new_code_cell(after[cell["id"]], id=f"after-{cell['id']}"))
    notebook["cells"] = cells
    if path == RELEASED:
        notebook["metadata"]["blackjack"] = stamp_for(notebook, "01_lists")
    write_notebook(notebook, path)


def test_opening_again_only_adds_what_is_missing_and_tells_of_a_newer_release(capsys):
    rewrite(OWN, {"make_deck": "mine"})
    mine = OWN.read_bytes()
    shutil.rmtree("my-work/02_dictionaries")
    lab()
    assert "newer" not in capsys.readouterr().out
    rewrite(RELEASED, {"title": "Corrected"})
    lab()
    assert "01_lists has a newer release" in capsys.readouterr().out
    assert OWN.read_bytes() == mine and Path("my-work/02_dictionaries/02_dictionaries.ipynb").exists()


def test_an_update_brings_corrections_and_keeps_all_of_the_students_work(capsys):
    mine = {"make_deck": "a", "explain_dealing": "b", "own-assert": "c", "pop-demo": "d", "hand_points": "e"}
    rewrite(OWN, mine | {"test_deal_card": None}, after={"deal_card": "helper"})
    before = OWN.read_bytes()
    corrections = {"title": "Corrected", "pop-demo": "new demo", "deal_card": "new starter", "make_deck": "new"}
    rewrite(RELEASED, corrections | {"hand_points": None, "strings": None}, after={"progress": "new cell"})
    lab("--update")

    now = sources(OWN)
    assert set(mine.values()) | {"helper", "Corrected", "new demo", "new starter", "new cell"} <= set(now.values())
    assert (now["make_deck"], now["own-assert"], now["test_deal_card"]) == ("a", "c", 'check("deal_card")')
    assert list(now).index("after-deal_card") == list(now).index("deal_card") + 1
    assert "strings" not in now
    assert [path.read_bytes() for path in Path("my-work/backups").iterdir()] == [before]
    nbformat.validate(nbformat.read(OWN, 4))
    capsys.readouterr()
    lab("--update")
    assert "01_lists" not in capsys.readouterr().out


def test_an_update_finds_the_answers_in_a_notebook_that_lost_its_stamp_and_ids():
    rewrite(OWN, {"make_deck": "mine"})
    notebook = read_notebook(OWN)
    del notebook["metadata"]["blackjack"]
    for cell in notebook["cells"]:
        del cell["id"]
    write_notebook(notebook, OWN)
    lab("--update")
    assert sources(OWN) == sources(RELEASED) | {"make_deck": "mine"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_saved_by_a_windows_editor_is_updated(encoding):
    rewrite(OWN, {"make_deck": "'♠ é'"})
    OWN.write_text(OWN.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    rewrite(RELEASED, {"title": "Corrected"})
    lab("--update")
    assert sources(OWN) == sources(RELEASED) | {"make_deck": "'♠ é'"}


@pytest.mark.parametrize("wreck", [b"", b'{"cells": [', b'{"cells": [], "metadata": {"blackjack": {"format": 2}}}'])
def test_a_notebook_that_cannot_be_read_is_left_alone_beside_a_fresh_copy(wreck, capsys):
    OWN.write_bytes(wreck)
    lab("--update")
    assert "--fresh 01_lists" in capsys.readouterr().out
    lab("--fresh", "01_lists")
    lab("--fresh", "01_lists")
    lab()
    said = capsys.readouterr().out
    assert "--fresh" not in said and "Work in 01_lists-fresh-2.ipynb" in said
    assert OWN.read_bytes() == wreck
    assert [path.read_bytes() for path in OWN.parent.glob("*fresh*")] == [RELEASED.read_bytes()] * 2


def test_an_update_that_cannot_make_its_backup_fails_and_changes_nothing(capsys):
    rewrite(RELEASED, {"title": "Corrected"})
    Path("my-work/backups").touch()
    before = OWN.read_bytes()
    assert main(["lab", "--no-open", "--update"]) == 1
    assert "Cannot write" in capsys.readouterr().err
    assert OWN.read_bytes() == before


def test_an_unknown_lesson_is_refused_with_the_names(capsys):
    assert main(["lab", "--fresh", "lists"]) == 1
    assert "01_lists, 02_dictionaries" in capsys.readouterr().err


def test_the_value_of_a_jupyter_option_is_not_taken_for_the_folder():
    assert split_off_folder(["--port", "9000"]) == (Path("my-work"), ["--port", "9000"])
    assert split_off_folder(["--no-browser", "term", "--ip", "::1"]) == (Path("term"), ["--no-browser", "--ip", "::1"])

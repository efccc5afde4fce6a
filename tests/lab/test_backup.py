import io
import zipfile

import pytest

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.lab import backup
from tests.course import LESSONS
from tests.marking.students import WRONG_TEN, Work

OWN = "01_lists/01_lists.ipynb"
CLEAN, RIGHT, WRONG = Work(solved=False), Work(), Work().write("hand_points", WRONG_TEN)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def restore(data, folder, name="work.zip"):
    return backup.restore(name, data, folder, LESSONS)


def names_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_a_folder_comes_back_whole_and_a_second_load_changes_nothing(tmp_path):
    RIGHT.save(tmp_path / "home" / OWN).with_name("Zoë's.json").write_bytes(b"\xff{")
    CLEAN.save(tmp_path / "campus" / OWN)
    data = backup.packed(tmp_path / "home")
    assert restore(data, tmp_path / "campus") == f"Loaded {OWN}, 01_lists/Zoë's.json."
    assert "no work that is not here already" in restore(data, tmp_path / "campus")
    assert names_in(tmp_path / "campus") == names_in(tmp_path / "home")
    assert read_notebook(tmp_path / "campus" / OWN) == RIGHT.notebook
    assert (tmp_path / "campus/01_lists/Zoë's.json").read_bytes() == b"\xff{"


def test_what_is_displaced_is_kept_and_an_untouched_lesson_displaces_nothing(tmp_path):
    RIGHT.save(tmp_path / OWN).with_name("profiles.json").write_bytes(b"here")
    restore(zipped({OWN: CLEAN.data()}), tmp_path)
    assert (tmp_path / OWN).read_bytes() == RIGHT.data()
    said = restore(zipped({OWN: WRONG.data(), "01_lists/profiles.json": b"there"}), tmp_path)
    assert "backups/01_lists-backup-1.ipynb, backups/profiles-backup-1.json" in said
    assert read_notebook(tmp_path / OWN) == WRONG.notebook
    assert [path.read_bytes() for path in sorted(tmp_path.glob("backups/*"))] == [RIGHT.data(), b"here"]


@pytest.mark.parametrize("inside", ["", "my-work/", "blackjack-course/my-work/", "my-work\\"])
def test_a_zip_of_an_installed_courses_folder_will_do(inside, tmp_path):
    clutter = [".DS_Store", "01_lists/.ipynb_checkpoints/a.ipynb", "../outside.txt", "01_lists/Thumbs.db"]
    files = {inside + name: b"x" for name in clutter} | {f"__MACOSX/{OWN}": b"x", inside + OWN: RIGHT.data()}
    files |= {f"blackjack-course/notebooks/{OWN}": CLEAN.data()} if "course" in inside else {}
    restore(zipped(files), tmp_path / "work")
    assert names_in(tmp_path) == [f"work/{OWN}"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_one_notebook_goes_to_its_lesson_whatever_its_name(encoding, tmp_path):
    restore(RIGHT.data().decode().encode(encoding), tmp_path, "01_lists (3).ipynb.txt")
    restore(b'{"cells": []}', tmp_path, "100% mine.ipynb")
    assert names_in(tmp_path) == [OWN, "100 percent mine.ipynb"]
    assert read_notebook(tmp_path / OWN) == RIGHT.notebook


def test_a_damaged_notebook_is_named_and_the_rest_is_loaded(tmp_path):
    said = restore(zipped({OWN: RIGHT.data(), "03_dealer/03_dealer.ipynb": RIGHT.data()[:99]}), tmp_path)
    assert "03_dealer.ipynb was left out: the file is damaged" in said and names_in(tmp_path) == [OWN]


BAD = {
    "the file is empty": b"",
    "it is a web page": b"<!DOCTYPE html>",
    "damaged or cut short": zipped({OWN: RIGHT.data()})[:-30],
    "holds no lesson's folder": zipped({"word/document.xml": b"x"}),
    "more than 2,000 files": zipped({f"01_lists/{number}.ipynb": b"" for number in range(2001)}),
}


@pytest.mark.parametrize("cause", BAD)
def test_anything_else_is_refused_with_its_cause(cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        restore(BAD[cause], tmp_path)
    assert names_in(tmp_path) == []


def test_displaced_work_is_where_it_is_said_to_be_when_the_zip_has_backups_too(tmp_path):
    RIGHT.save(tmp_path / OWN)
    older = Work().write("hand_points", "# older")
    said = restore(zipped({OWN: WRONG.data(), "backups/01_lists-backup-1.ipynb": older.data()}), tmp_path)
    assert said.endswith("What was here before is in backups/01_lists-backup-2.ipynb.")
    assert [read_notebook(path) for path in sorted(tmp_path.glob("backups/*"))] == [older.notebook, RIGHT.notebook]

"""A student who works in notebooks/ itself, and not in my-work/."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from blackjack_helpers import hand_in
from blackjack_helpers.ipynb import read_notebook, stamp_for, write_notebook
from blackjack_tools.cli import main
from blackjack_tools.lab import released
from tests.course import ROOT
from tests.marking.students import WRONG_TEN, Work

EDITED = Path("notebooks/01_lists/01_lists.ipynb")
OWN = Path("my-work/01_lists/01_lists.ipynb")
CLEAN = (ROOT / EDITED).read_bytes()
everywhere = pytest.mark.parametrize("course", ["clone", "installed", "bare"], indirect=True)
with_a_clean_copy = pytest.mark.parametrize("course", ["clone", "installed"], indirect=True)
with_no_clean_copy = pytest.mark.parametrize("course", ["bare"], indirect=True)


@pytest.fixture(autouse=True)
def course(request, tmp_path, monkeypatch):
    """A clone has git. A wheel has a copy in the package, as has a kit that start.py installed. A bare kit has none."""
    kind = getattr(request, "param", "installed")
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(released, "INSTALLED", [ROOT] if kind == "installed" else [])
    if kind == "clone":
        if not shutil.which("git"):
            pytest.skip("No git")
        for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Release"]):
            subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *command], check=True)


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        return "".join(capsys.readouterr())

    return run


@pytest.mark.slow
@everywhere
def test_check_hand_in_and_script_see_the_answers(run, capsys):
    Work().save(EDITED)
    said = run("check", EDITED)
    assert "5 of 5 checks pass" in said and "!" not in said
    run("script", EDITED)
    program = EDITED.with_suffix(".py").read_text(encoding="utf-8")
    assert "def hand_points" in program and "__main__" in program
    hand_in(EDITED)
    assert "5 of 5 checks pass" in capsys.readouterr().out


@pytest.mark.slow
@everywhere
def test_what_is_wrong_or_blank_still_fails(run):
    Work(solved=False).write("hand_points", WRONG_TEN).save(EDITED)
    said = run("check", EDITED, status=1)
    assert "hand_points(['10" in said and "not started: make_deck" in said and "still blank" in said
    assert "The program needs" in run("script", EDITED, status=1)


@pytest.mark.slow
@everywhere
def test_a_file_in_my_work_is_not_compared_with_the_answers_in_notebooks(run):
    Work().save(EDITED)
    assert "5 of 5 checks pass" in run("check", Work().save(OWN))


@pytest.mark.slow
@with_a_clean_copy
def test_an_edited_test_and_a_deleted_one_are_put_back(run):
    Work().write("hand_points", WRONG_TEN).write("test_hand_points", "pass").delete("test_make_deck").save(EDITED)
    assert "4 of 5 checks pass" in run("check", EDITED, status=1)


@pytest.mark.slow
@with_no_clean_copy
def test_what_cannot_be_put_back_is_named(run):
    Work().write("test_hand_points", "pass").delete("test_make_deck").save(EDITED)
    said = run("check", EDITED, status=1)
    assert "test_hand_points, test_make_deck" in said or "test_make_deck, test_hand_points" in said
    assert "no clean copy" in run("lab", "--no-open", "--fresh", "01_lists", status=1)


@pytest.mark.slow
@with_a_clean_copy
def test_a_renamed_lesson_is_still_found(run):
    EDITED.unlink()
    assert "5 of 5 checks pass" in run("check", Work().save(EDITED.with_stem("mine")))


@everywhere
def test_the_first_start_takes_the_work_along(run):
    mine = Work().save(EDITED).read_bytes()
    assert "carry on there" in run("lab", "--no-open")
    assert OWN.read_bytes() == EDITED.read_bytes() == mine
    Work().write("make_deck", "a later answer").save(OWN)
    os.utime(EDITED, (0, 0))
    assert "01_lists" not in run("lab", "--no-open")


@everywhere
def test_a_later_start_says_where_the_work_is_and_changes_nothing(run):
    run("lab", "--no-open")
    mine = Work().save(EDITED).read_bytes()
    for notebook, record in [(EDITED, b"there"), (OWN, b"here")]:
        notebook.with_name("profiles.json").write_bytes(record)
    assert "has changes that are not in" in run("lab", "--no-open", "--update")
    assert "01_lists" not in run("lab", "notebooks", "--no-open", "--update")
    assert (EDITED.read_bytes(), OWN.read_bytes(), OWN.with_name("profiles.json").read_bytes()) == (
        mine,
        CLEAN,
        b"here",
    )


@with_a_clean_copy
def test_a_fresh_copy_and_an_update_come_from_the_clean_release(run):
    older = read_notebook(Work(solved=False).write("title", "An older title").save(OWN))
    older["metadata"]["blackjack"] = stamp_for(older, "01_lists")
    write_notebook(older, OWN)
    Work().save(EDITED)
    run("lab", "--no-open", "--update", "--fresh", "01_lists")
    assert read_notebook(OWN) == read_notebook(OWN.with_stem("01_lists-fresh-1")) == read_notebook(ROOT / EDITED)

"""Kits made with --through, unpacked over each other, and lessons that are dropped."""

import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest

from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.cli import main
from blackjack_tools.release.kit import KIT_FILES
from tests.course import LESSONS, ROOT
from tests.marking.students import Work
from tests.release.test_vetting import change

FIRST, SECOND, THIRD = LESSONS[:3]
KIT = Path("student/blackjack-course")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    for lesson in (FIRST, SECOND, THIRD):
        shutil.copytree(ROOT / "solutions" / lesson, tmp_path / "solutions" / lesson)
    for name in ("nbgrader_config.py", *KIT_FILES):
        shutil.copy(ROOT / name, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(*words, at=".", status=0):
        with chdir(at):
            assert main(list(words)) == status
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def hand_out(run):
    """Gives what the instructor is told, and then what the student is."""

    def hand_out(*options):
        told = run("release", "--zip", "kit.zip", *options)
        with zipfile.ZipFile("kit.zip") as kit:
            kit.extractall(KIT.parent)
        return told, run("lab", "--no-open", at=KIT)

    return hand_out


def lessons_in(folder):
    return sorted(path.stem for path in Path(folder).glob("*/*.ipynb"))


def own(lesson, home=KIT):
    return home / "my-work" / lesson / f"{lesson}.ipynb"


@pytest.mark.slow
def test_a_later_kit_adds_its_lessons_and_asks_for_no_update(hand_out):
    told, said = hand_out("--through", FIRST)
    assert f"Not out yet: {SECOND}, {THIRD}." in told and "working versions of most exercises" in told
    assert lessons_in("notebooks") == [FIRST, SECOND, THIRD]
    assert lessons_in(KIT / "notebooks") == lessons_in(KIT / "my-work") == [FIRST]
    ending = read_notebook(own(FIRST))["cells"][-1]["source"]
    assert "../" not in ending and f"`{SECOND}`, once your instructor has handed it out" in ending
    assert said.startswith("Your work is in")

    change(own(FIRST).parent, "deal_card", "raise NotImplementedError()", "pass")
    mine = own(FIRST).read_bytes()
    for through in (SECOND, FIRST):
        assert hand_out("--through", through)[1] == said
        assert lessons_in(KIT / "my-work") == [FIRST, SECOND] and own(FIRST).read_bytes() == mine


@pytest.mark.slow
def test_an_unfinished_later_master_blocks_only_a_kit_that_holds_it(run, hand_out):
    shutil.copytree(ROOT / "notebooks" / THIRD, f"notebooks/{THIRD}")
    change(Path("solutions", THIRD), "setup", "deal_card, ", "")
    Path("solutions", SECOND, f"{SECOND}.ipynb").write_bytes(b"{")
    told, _ = hand_out("--through", FIRST)
    assert "deal_card" in told and f"notebooks/{SECOND} is left as it was" in told
    assert lessons_in("notebooks") == [FIRST, THIRD]
    assert "Nothing was written" in run("release", "--zip", "late.zip", "--through", SECOND, status=1)
    assert not Path("late.zip").exists()


def test_through_needs_a_known_lesson_and_somewhere_to_go(run):
    assert "--through goes with --zip" in run("release", "--through", FIRST, status=1)
    assert f"The lessons are: {FIRST}, {SECOND}" in run("release", "--zip", "kit.zip", "--through", "2", status=1)
    assert not Path("notebooks").exists()


@pytest.mark.slow
def test_a_lesson_that_a_later_kit_drops_is_announced_and_kept(run, hand_out):
    shutil.copytree(ROOT / "notebooks", KIT / "notebooks")  # A kit with no list of its lessons.
    assert "no longer" not in run("lab", "--no-open", at=KIT)
    mine = Work(SECOND).save(own(SECOND)).read_bytes()
    shutil.rmtree(f"solutions/{SECOND}")
    _, said = hand_out("--through", FIRST)
    assert said.count(f"{SECOND} is no longer part of the course") == 1 and THIRD not in said
    assert own(SECOND).read_bytes() == mine
    assert "no longer part of the course" in run("check", str(own(SECOND).resolve()), at=KIT)
    assert "no longer" not in run("lab", "anew", "--no-open", at=KIT)
    assert lessons_in(KIT / "anew") == [FIRST, THIRD]


def test_a_lesson_that_a_pull_removes_is_announced_and_kept(run):
    shutil.copytree(ROOT / "notebooks", "notebooks")
    run("lab", "--no-open")
    Work().save(Path("my-work/practice/practice.ipynb"))
    shutil.rmtree(f"notebooks/{FIRST}")
    Path("notebooks", THIRD, f"{THIRD}.ipynb").write_bytes(b"damaged, and not dropped")
    said = run("lab", "--no-open", "--update")
    assert said.count("no longer") == 1 and f"{FIRST} is no longer part of the course" in said
    assert own(FIRST, Path()).exists()

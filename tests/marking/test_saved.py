"""blackjack check, hand_in(), and what progress() reads from the saved file."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from blackjack_helpers import hand_in
from blackjack_tools.cli import main
from blackjack_tools.marking.saved_work.review import review_of
from tests.browser import accessibility_faults, screenshot
from tests.course import run_cell
from tests.lessons.instructions import EDITS
from tests.marking.students import UNANSWERED, WRONG_TEN, Work

HAND_IN = "from blackjack_helpers import hand_in\nhand_in()"


def test_check_passes_finished_work_without_importing_nbgrader(tmp_path):
    path = Work().save(tmp_path / "mine.ipynb")
    code = "import sys, blackjack_helpers.widgets.hand_in, blackjack_tools.cli as c; assert c.main() == 0; "
    command = [sys.executable, "-c", code + "assert 'nbgrader' not in sys.modules", "check", path]
    done = subprocess.run(command, capture_output=True, cwd=tmp_path)
    assert done.returncode == 0 and b"5 of 5 checks pass" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("work", "status", "words"),
    [
        (Work().write("hand_points", WRONG_TEN), 1, "hand_points(['10"),
        (Work().write("explain_dealing", UNANSWERED), 1, "still blank"),
        (Work("02_dictionaries").delete("deal_random"), 0, "extra credit"),
    ],
)
def test_check_fails_for_what_would_lose_marks(work, status, words, tmp_path, capsys):
    assert main(["check", str(work.save(tmp_path / "mine.ipynb"))]) == status
    assert words in capsys.readouterr().out


def test_importing_hand_in_loads_no_marking_code():
    code = "import sys; from blackjack_helpers import hand_in; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "blackjack_helpers.widgets.hand_in" in loaded
    assert not {"blackjack_tools", "psutil"} & set(loaded)


def test_hand_in_says_the_same_line_with_no_file_and_under_nbgrader(tmp_path, capsys, monkeypatch):
    hand_in()
    quiet = capsys.readouterr()
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    hand_in(Work().save(tmp_path / "mine.ipynb"))
    assert capsys.readouterr() == quiet and quiet.out.count("\n") == 1 and not quiet.err


def test_hand_in_notices_an_unsaved_edit_a_deleted_cell_and_a_new_name(lab):
    work = Work().write("hand_points", WRONG_TEN).add(HAND_IN, after="progress")
    last = work.cells[work.cells.index(work["progress"]) + 1]["id"]
    work.save(lab.folder / "handing" / "mine.ipynb")
    lab.open("handing/mine.ipynb")
    lab.run("setup")
    lab.run("hand_points", Work()["hand_points"]["source"])
    output = lab.run(last)
    expect(output).to_contain_text("4 of 5 checks pass")
    expect(output).to_contain_text("The hand_points that you last ran is not in the saved file")
    assert accessibility_faults(lab.page, ".jp-Cell.jp-mod-active .bj-panel") == []
    screenshot(output, "hand-in-unsaved")

    lab.run("cards-demo", "TEN = 10")
    lab.run("hand_points", Work()["hand_points"]["source"].replace("+ 10", "+ TEN"))
    lab.run("cards-demo", "pass")
    lab.command("docmanager:save")
    expect(lab.run(last)).to_contain_text("hand_points passes here, but not in the saved file")

    lab.run("cards-demo", "TEN = 10")
    lab.page.evaluate("() => jupyterapp.shell.currentWidget.context.rename('renamed.ipynb')")
    lab.command("docmanager:save")
    expect(lab.run(last)).to_contain_text("5 of 5 checks pass")
    expect(output).to_contain_text(f"The file to upload is {lab.folder / 'handing' / 'renamed.ipynb'}")


def test_the_100000_hands_that_lesson_6_asks_for_earn_no_remark(tmp_path):
    work = Work("06_strategy")
    untouched = review_of(work.save(tmp_path / "mine.ipynb"))
    for edit in EDITS["06_strategy"]:
        work.write(edit.cell, edit.made_in(work[edit.cell]["source"]))
    assert "dealer_hands(100000)" in work["estimate-demo"]["source"]
    found = review_of(work.save(tmp_path / "mine.ipynb"))
    assert (found.unfinished, found.warnings, found.remarks) == ([], [], untouched.remarks)


def test_an_endless_loop_beside_a_simulation_is_still_named(tmp_path):
    work = Work("06_strategy").append("tuples-demo", "while True: pass")
    assert "long-running line: `while True: pass`" in review_of(work.save(tmp_path / "mine.ipynb")).text()


WHY = "Question: why does the deck change?"
MISPLACED = Work().write("explain_dealing", UNANSWERED).add("One list.", after="explain_dealing", kind="markdown")


def with_the_question_extra(work):
    work["explain_dealing"]["metadata"]["tags"] = ["extra-credit"]
    return work


@pytest.mark.parametrize("work", [Work(solved=False), Work().delete("explain_dealing"), MISPLACED])
def test_hand_in_names_a_written_question_as_the_lesson_does(work, tmp_path):
    said = review_of(work.save(tmp_path / "mine.ipynb")).text()
    assert WHY in said and "explain_dealing" not in said


def test_hand_in_marks_extra_credit(tmp_path):
    found = review_of(Work("02_dictionaries").save(tmp_path / "mine.ipynb"))
    for view in (found.text(), found.html()):
        assert view.count("(extra credit)") == 1 and "deal_random (extra credit)" in view


@pytest.mark.parametrize(
    ("lesson", "work", "row"),
    [
        ("01_lists", Work(solved=False), f"{WHY}: ○ blank in the saved file"),
        ("01_lists", Work().add("# Notes", before="explain_dealing", kind="markdown"), f"{WHY}: written"),
        ("01_lists", with_the_question_extra(Work()), f"{WHY} (extra credit): written"),
        ("02_dictionaries", Work("02_dictionaries"), "deal_random (extra credit): ○ not started"),
    ],
)
def test_progress_names_a_written_question_and_marks_extra_credit(lesson, work, row, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    notebook = {"__session__": str(work.save(tmp_path / f"{lesson}.ipynb"))}
    run_cell("from blackjack_helpers import progress\nprogress()", notebook)
    said = capsys.readouterr().out
    assert said.startswith(f"{lesson}: 0 of 5 done") and f"\n  {row}" in said
    run_cell("progress('03_dealer')", notebook)
    assert capsys.readouterr().out.count("\n") == 4

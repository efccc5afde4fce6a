"""A student works through a lesson, closes it, and chooses Run All the next day."""

import os
import re
import socket
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from blackjack_tools.marking.assignment import is_answer, is_test
from tests.course import LESSON_OF, LESSONS
from tests.lessons.instructions import EDITS
from tests.marking.students import Work

pytestmark = pytest.mark.slow

WIDGET = "application/vnd.jupyter.widget-view+json"
CLICKING = '''
def _click(model_id, labels):
    """Press these buttons where the table has them, and print what it then shows."""
    import ipywidgets

    parts = [ipywidgets.widget_serialization["from_json"]("IPY_MODEL_" + model_id, None)]
    for part in parts:
        parts += getattr(part, "children", ())
    buttons = {part.description: part for part in parts if isinstance(part, ipywidgets.Button)}
    for label in labels:
        if label in buttons:
            buttons[label].click()
    print(*[part.value for part in parts if isinstance(part, ipywidgets.HTML)])
'''
A_ROUND = ["New hand", "Deal", "No insurance", "Hit", "Stand"]


class Session:
    """One kernel on a saved notebook. As in JupyterLab, an error stops it unless its cell is tagged."""

    def __init__(self, client, path):
        self.client, self.path, self.cells = client, path, client.nb.cells

    def __getitem__(self, cell_id):
        return next(cell for cell in self.cells if cell.id == cell_id)

    def run(self, cell):
        nbformat.write(self.client.nb, self.path)
        self.client.execute_cell(cell, self.cells.index(cell))

    def run_all(self):
        for index, cell in enumerate(self.cells):
            self.client.execute_cell(cell, index)

    def errors(self):
        return {cell.id: error_in(cell) for cell in self.cells if error_in(cell)}

    def click(self, cell_id, labels):
        [model] = [output.data[WIDGET] for output in self[cell_id].outputs if WIDGET in output.get("data", {})]
        self.cells.append(nbformat.v4.new_code_cell(f"{CLICKING}\n_click({model['model_id']!r}, {labels!r})"))
        self.client.execute_cell(self.cells[-1], len(self.cells) - 1)
        return re.sub(r"(?s)<style.*?</style>", "", text_in(self.cells.pop()))


@contextmanager
def opened(path):
    client = NotebookClient(nbformat.read(path, 4), timeout=120, record_timing=False)
    client.reset_execution_trackers()
    programs = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    ours = {"PATH": programs, "JPY_SESSION_NAME": str(path), "BLACKJACK_HOME": str(path.parent.parent)}
    with client.setup_kernel(cwd=str(path.parent), env=os.environ | ours):
        yield Session(client, path)
    nbformat.write(client.nb, path)


def text_in(cell):
    return "".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.outputs)


def error_in(cell):
    return next((output.ename for output in cell.get("outputs", []) if output.output_type == "error"), "")


def saved(work, folder, lesson):
    return work.save(Path(folder, lesson, f"{lesson}.ipynb"))


@pytest.fixture
def closed_table():
    """The address of a port that is ours, where nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield repr(f"http://127.0.0.1:{reserved.getsockname()[1]}/")


@pytest.mark.parametrize("lesson", LESSONS)
@pytest.mark.share(3)
def test_after_every_instruction_and_a_restart_all_is_passed_and_playable(lesson, tmp_path, closed_table):
    path = saved(Work(lesson), tmp_path, lesson)
    waiting, left_raising = list(EDITS[lesson]), {}
    with opened(path) as today:
        for cell in today.cells:
            today.run(cell)
            assert error_in(cell) == "", cell.id
            for edit in [edit for edit in waiting if edit.cell == cell.id]:
                cell.source = edit.made_in(cell.source).replace("CLOSED_TABLE", closed_table)
                today.run(cell)
                assert error_in(cell) == edit.raises and edit.shows in text_in(cell), (edit, cell.outputs)
                left_raising[cell.id] = edit.raises
                waiting.remove(edit)
    assert waiting == []

    count = list(LESSON_OF.values()).count(lesson)
    with opened(path) as tomorrow:
        tomorrow.run_all()
        assert tomorrow.errors() == {cell: error for cell, error in left_raising.items() if error}
        assert f"{count} of {count} done" in text_in(tomorrow["progress"])
        assert f"{count} of {count} checks pass" in text_in(tomorrow["hand_in"])
        tables = [cell.id for cell in tomorrow.cells if re.search(r"(?m)^(play|casino)\(", cell.source)]
        assert tables
        for table in tables:
            shown = tomorrow.click(table, A_ROUND)
            assert re.search("of (Spades|Hearts|Diamonds|Clubs)", shown), table
            assert not re.search(r"bj-failing|not started|Finish \w+,|Hit or stand\?", shown), (table, shown)


SPOILED = {
    "unfinished": lambda stub, name: stub,
    "wrong": lambda stub, name: f"def {name}(*arguments):\n    return 7",
    "mistyped": lambda stub, name: f"def {name}(:",
}


@pytest.mark.share(3)
@pytest.mark.parametrize("spoil", SPOILED)
@pytest.mark.parametrize("lesson", LESSONS)
def test_run_all_reaches_the_progress_without_one_right_answer(lesson, spoil, tmp_path, closed_table):
    work = Work(lesson, solved=False).delete("hand_in")
    for edit in EDITS[lesson]:
        if not is_answer(work[edit.cell]):
            work.write(edit.cell, edit.made_in(work[edit.cell]["source"]).replace("CLOSED_TABLE", closed_table))
    for name in [name for name in LESSON_OF if LESSON_OF[name] == lesson]:
        work.write(name, SPOILED[spoil](work[name]["source"], name))
    if lesson == "06_strategy":
        work.delete("average-demo")  # It takes seconds, and calls no answer.
    with opened(saved(work, tmp_path, lesson)) as tomorrow:
        tomorrow.run_all()
        assert f"{lesson}: 0 of" in text_in(tomorrow["progress"])
        assert "StdinNotImplementedError" not in tomorrow.errors().values()


@pytest.mark.share(1)
@pytest.mark.parametrize("lesson", LESSONS)
def test_on_an_untouched_copy_only_the_checks_raise(lesson, tmp_path):
    with opened(saved(Work(lesson, solved=False), tmp_path, lesson)) as today:
        today.run_all()
        assert list(today.errors()) == [cell.id for cell in today.cells if is_test(cell)]
    assert [path.name for path in (tmp_path / lesson).iterdir()] == [f"{lesson}.ipynb"]


def test_each_guided_round_is_as_promised_whatever_was_played_before(tmp_path):
    with opened(saved(Work("05_casino"), tmp_path, "05_casino")) as today:
        today.run_all()
        assert "You lose" in today.click("table", ["Deal", "Hit"])
        assert "You have 11" in today.click("table-double", ["Deal"])
        assert "You win 20" in today.click("table-double", ["Double"])
        assert "You break even" in today.click("table-insure", ["Deal", "Insurance"])
        today.run(today["table"])
        assert "Hand 4 has" in today.click("table", ["Deal", "Split", "Split", "Stand", "Stand", "Split", "Stand"])


def test_renaming_the_file_of_a_wrong_answer_mends_the_table(tmp_path):
    path = saved(Work("04_terminal").delete("hand_in"), tmp_path, "04_terminal")
    record = path.with_name("profiles.json")
    record.write_text("{'Sam': {'wins': 1}}", encoding="utf-8")
    with opened(path) as today:
        today.run_all()
        assert "10 of 10 done" in text_in(today["progress"])
        assert "bj-failing" in today.click("play-recorded", ["New hand", "Stand"])
        record.rename(path.with_name("old-profiles.json"))
        assert "games: 1" in today.click("play-recorded", ["New hand", "Stand"])

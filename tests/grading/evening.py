"""A course folder with one lesson, and the instructor's ways of using it."""

import csv
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, nullcontext

import pytest

from blackjack_helpers.ipynb import read_notebook, write_notebook
from blackjack_tools.cli import main
from blackjack_tools.course import Course
from blackjack_tools.grading import autograde
from blackjack_tools.grading.gradebook.database import open_gradebook
from blackjack_tools.grading.pool import Pool
from tests.marking.students import LESSON, ROOT

SHARED_POOL = Pool(ThreadPoolExecutor(1), 1)


class Evening:
    def __init__(self, root, capsys):
        self.root, self.capsys, self.out = root, capsys, root / "out"
        shutil.copytree(ROOT / "solutions" / LESSON, root / "solutions" / LESSON)
        shutil.copy(ROOT / "nbgrader_config.py", root)

    def hand_in(self, **works):
        for student, work in works.items():
            work.save(self.root / "class" / f"{student}.ipynb")

    def blackjack(self, *arguments, status=0):
        """What the command printed, or its error."""
        with chdir(self.root):
            ended = main(list(map(str, arguments)))
        printed = self.capsys.readouterr()
        assert ended == status, printed
        return printed.err if status else printed.out

    def grade(self, *arguments, status=0):
        return self.blackjack("grade", LESSON, *arguments, "--out", "out", status=status)

    def sheet(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return {next(iter(row.values())): row for row in csv.DictReader(file)}

    def column(self, name):
        return {student: row[name] for student, row in self.sheet().items()}

    def uploaded(self, key="ID", column="01 Lists (71)"):
        with (self.out / "upload.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row[key]: row[column] for row in csv.DictReader(file)}

    def marks(self, name, *rows, header="student,question,mark,comment"):
        (self.root / name).write_text("\n".join([header, *rows]), encoding="utf-8")
        return "--marks", name

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text(encoding="utf-8")

    def gradebook(self):
        return open_gradebook(Course.at(self.root))

    def edit_master(self, change):
        path = self.root / "solutions" / LESSON / f"{LESSON}.ipynb"
        master = read_notebook(path)
        cells = {cell["id"]: cell for cell in master["cells"]}
        change(cells)
        write_notebook(master | {"cells": list(cells.values())}, path)


@pytest.fixture
def evening(tmp_path, capsys, monkeypatch):
    """Starting workers is most of a small run's time, so these evenings share one. Notebooks are marked as ever."""
    monkeypatch.setattr(autograde, "open_pool", lambda jobs, scheduler: nullcontext(SHARED_POOL))
    return Evening(tmp_path, capsys)


@pytest.fixture
def real_evening(tmp_path, capsys):
    """Each run starts its own workers."""
    return Evening(tmp_path, capsys)

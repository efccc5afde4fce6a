"""A course folder with one lesson, and the instructor's ways of using it."""

import csv
import shutil
from contextlib import chdir

import pytest
from nbgrader.api import Gradebook

from blackjack_helpers.ipynb import read_notebook, write_notebook
from blackjack_tools.cli import main
from tests.marking.students import LESSON, ROOT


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

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text(encoding="utf-8")

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "blackjack")

    def edit_master(self, change):
        path = self.root / "solutions" / LESSON / f"{LESSON}.ipynb"
        master = read_notebook(path)
        cells = {cell["id"]: cell for cell in master["cells"]}
        change(cells)
        write_notebook(master | {"cells": list(cells.values())}, path)


@pytest.fixture
def evening(tmp_path, capsys):
    return Evening(tmp_path, capsys)

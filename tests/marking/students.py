"""Model-written students' notebooks: a released lesson with the master's answers, then changed."""

import json
import re
from pathlib import Path

from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.marking.assignment import Assignment, grade_id_of, is_answer
from blackjack_tools.release.mark_schemes import without_schemes

ROOT = Path(__file__).parents[2]
LESSON = "01_lists"
WRONG_TEN = """def hand_points(hand):
    return sum(11 if c[0] == 'A' else 10 if c[0] in 'JQK' else int(c[0]) for c in hand)"""


def assignment_of(lesson=LESSON):
    return Assignment(lesson, read_notebook(ROOT / "notebooks" / lesson / f"{lesson}.ipynb"))


class Work:
    """Each change returns the notebook, so that changes chain."""

    def __init__(self, lesson=LESSON, solved=True, root=ROOT):
        self.notebook = read_notebook(root / "notebooks" / lesson / f"{lesson}.ipynb")
        self.cells = self.notebook["cells"]
        for cell in read_notebook(root / "solutions" / lesson / f"{lesson}.ipynb")["cells"]:
            if solved and is_answer(cell):
                answer = without_schemes(cell["source"])
                self[grade_id_of(cell)]["source"] = re.sub(r".*### \w+ SOLUTION\n?", "", answer).rstrip()

    def __getitem__(self, name):
        return next(cell for cell in self.cells if name in (grade_id_of(cell), cell.get("id")))

    def write(self, name, source):
        self[name]["source"] = source
        return self

    def append(self, name, source):
        return self.write(name, f"{self[name]['source']}\n{source}")

    def add(self, source, after=None, before=None, kind="code"):
        cell = {"cell_type": kind, "id": f"added-{len(self.cells)}", "metadata": {}, "source": source}
        cell |= {"outputs": [], "execution_count": None} if kind == "code" else {}
        self.cells.insert(self.cells.index(self[after or before]) + bool(after), cell)
        return self

    def delete(self, *names):
        for name in names:
            self.cells.remove(self[name])
        return self

    def data(self):
        return json.dumps(self.notebook).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.data())
        return path


UNANSWERED = Work(solved=False)["explain_dealing"]["source"]

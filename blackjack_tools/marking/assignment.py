"""What a saved notebook is marked against: a lesson's student copy, its files and any hidden tests."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from blackjack_helpers.ipynb import Cell, Notebook, fingerprint, heading_in, is_extra, nbgrader_of, stamp_of


def grade_id_of(cell: Cell) -> str:
    """The cell's name in nbgrader. Empty for a cell that nbgrader does not know."""
    name = cell["metadata"] and nbgrader_of(cell).get("grade_id")
    return name if isinstance(name, str) else ""


def is_answer(cell: Cell) -> bool:
    return bool(nbgrader_of(cell).get("solution"))


def is_test(cell: Cell) -> bool:
    return bool(nbgrader_of(cell).get("grade")) and not is_answer(cell) and cell["cell_type"] == "code"


def defines(source: str, name: str) -> bool:
    """Whether the source defines the name. It goes by the text, so a cell with a syntax error counts too."""
    name = re.escape(name)
    return bool(re.search(rf"^(?:(?:def|class) +{name}\b|{name} *= *lambda\b)|\A\s+def +{name}\b", source, re.M))


@dataclass(frozen=True)
class Question:
    """A cell that carries points."""

    name: str
    points: float
    answer: str  # the grade_id of the answer that earns them
    is_written: bool  # marked by a person
    is_extra: bool

    @property
    def title(self) -> str:
        return self.name.removeprefix("test_")


@dataclass
class Assignment:
    name: str
    release: Notebook
    files: dict[str, bytes] = field(default_factory=dict)
    """What goes to the students with the notebook."""
    hidden: dict[str, Cell] = field(default_factory=dict)
    """The cells with their hidden tests, by grade_id. Only the instructor has these."""
    schemes: dict[str, list[str]] = field(default_factory=dict)
    """The mark schemes, by grade_id. Only the instructor has these."""
    hidden_files: dict[str, bytes] = field(default_factory=dict)
    """What only the hidden tests and the master's answers use. Only the instructor has these."""

    @property
    def version(self) -> str:
        return str(stamp_of(self.release).get("release", ""))

    @cached_property
    def cells(self) -> dict[str, Cell]:
        """The cells that nbgrader knows, as released."""
        return {grade_id_of(cell): cell for cell in self.release["cells"] if grade_id_of(cell)}

    @cached_property
    def code(self) -> list[str]:
        return [cell["source"] for cell in self.release["cells"] if cell["cell_type"] == "code"]

    def handed_out(self, notebook: Notebook) -> set[str]:
        """The fingerprints of cells that nobody has changed, in this release or in that of the student's notebook."""
        stamped = stamp_of(notebook).get("cells")
        own_release = map(str, stamped.values()) if isinstance(stamped, dict) else ()
        return {*(fingerprint(cell["source"]) for cell in self.release["cells"]), *own_release}

    @cached_property
    def exercises(self) -> dict[str, str]:
        """The name that each code answer should define, by grade_id."""
        found = {}
        for name, cell in self.cells.items():
            if is_answer(cell) and cell["cell_type"] == "code":
                defined = re.findall(r"^(?:def|class) +(\w+)", cell["source"], re.M)
                found[name] = name if name in defined or not defined else defined[-1]
        return found

    @cached_property
    def questions(self) -> list[Question]:
        found, answer = [], ""
        for name, cell in self.cells.items():
            answer = name if is_answer(cell) else answer
            flags = nbgrader_of(cell)
            if flags.get("grade") or flags.get("task"):
                own = name.removeprefix("test_")
                tested = own if own in self.exercises else "" if flags.get("task") else answer
                found.append(Question(name, float(flags["points"]), tested, not is_test(cell), is_extra(cell)))
        return found

    def text_of(self, question: Question) -> str:
        return "\n\n".join(cell["source"] for cell in self.cells_asking(question))

    def cells_asking(self, question: Question) -> list[Cell]:
        """The question as the student read it: a task's own cell, or else from the last text above the answer."""
        cells, own = self.release["cells"], self.cells[question.answer or question.name]
        if nbgrader_of(own).get("task"):
            return [own]
        asked = [own] if own["cell_type"] == "markdown" and "\n" in own["source"].strip() else []  # more than a stub
        for cell in reversed(cells[: cells.index(own)]):
            if not is_answer(cell) and not is_test(cell):
                asked.insert(0, cell)
                if cell["cell_type"] == "markdown":
                    break
        return asked

    def heading_of(self, question: Question) -> str:
        """What a student knows the question by. A written one's id is shown nowhere in the lesson."""
        return heading_in(self.text_of(question)) if question.is_written else question.title

    def scheme_of(self, question: Question) -> str:
        names = dict.fromkeys([question.answer, question.name])
        return "\n\n".join(scheme for name in names for scheme in self.schemes.get(name, []))

    @property
    def maximum(self) -> float:
        return sum(question.points for question in self.questions if not question.is_extra)

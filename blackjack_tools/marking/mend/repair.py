"""Makes a sound copy of a damaged notebook, and says what it mended."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Cell, Notebook, fingerprint, parse_notebook, stamp_of
from blackjack_tools.marking.assignment import Assignment, defines, grade_id_of, is_answer, is_test
from blackjack_tools.marking.mend.written import gather, pictures_of
from blackjack_tools.marking.source import parse, statements, syntax_error

MAX_CELLS = 2000
MAX_CODE_CHARACTERS = 1_000_000
CODE_BLOCK = re.compile(r"^ *(?:```|~~~).*\n((?s:.*?))^ *(?:```|~~~)", re.MULTILINE)
JOINED = "added text from another cell to the answer"
UNFINISHED = re.compile(r"raise NotImplementedError\b.*")


@dataclass
class Repaired:
    notebook: Notebook
    repairs: list[str] = field(default_factory=list)
    versions: dict[str, list[str]] = field(default_factory=dict)
    """The different attempts at each code answer that the notebook holds, the likeliest first."""

    def answers(self) -> dict[str, str]:
        return {grade_id_of(cell): cell["source"] for cell in self.notebook["cells"] if is_answer(cell)}


def is_lesson(notebook: Notebook, assignment: Assignment) -> bool:
    stamped = stamp_of(notebook).get("lesson")
    if stamped == assignment.name:
        return True
    labels = {grade_id_of(cell) for cell in notebook["cells"] if is_answer(cell)}
    answers = {name for name, cell in assignment.cells.items() if is_answer(cell)}
    found = (labels & answers) | {
        name
        for name, function in assignment.exercises.items()
        if any(defines(cell["source"], function) for cell in notebook["cells"])
    }
    looks_like_another = stamped or len(labels - answers) > len(labels & answers)
    return len(found) > (len(answers) / 2 if looks_like_another else 0)


def answers_begun(assignment: Assignment, data: bytes) -> int | None:
    """How many of the lesson's answers a file has an attempt at. None if it is not a notebook of this lesson."""
    try:
        notebook = parse_notebook(data)
    except UserError:
        return None
    if not is_lesson(notebook, assignment):
        return None
    handed_out = assignment.handed_out(notebook)
    touched = [cell for cell in notebook["cells"] if fingerprint(cell["source"]) not in handed_out]
    begun = {grade_id_of(cell) for cell in touched if is_answer(cell)}
    for name, function in assignment.exercises.items():
        if any(defines(cell["source"], function) for cell in touched):
            begun.add(name)
    return len(begun)


def repair(notebook: Notebook, assignment: Assignment, choices: Mapping[str, int] | None = None) -> Repaired:
    """Puts the lesson's own cells back among the student's. `choices` picks among the versions of an answer."""
    if len(notebook["cells"]) > MAX_CELLS:
        raise UserError(f"it has more than {MAX_CELLS:,} cells.")
    if sum(len(cell["source"]) for cell in notebook["cells"] if cell.get("cell_type") == "code") > MAX_CODE_CHARACTERS:
        raise UserError(f"it has more than {MAX_CODE_CHARACTERS:,} characters of code.")
    if not is_lesson(notebook, assignment):
        other = stamp_of(notebook).get("lesson")
        raise UserError(f"it is the wrong lesson: {str(other)[:40] + ', ' if other else ''}not {assignment.name}.")
    return _Repair(notebook, assignment, choices or {}).result


class _Repair:
    """Finds each of the lesson's cells among the student's: the locked ones, the code answers, the written ones."""

    def __init__(self, notebook: Notebook, assignment: Assignment, choices: Mapping[str, int]) -> None:
        self.assignment, self.theirs = assignment, notebook["cells"]
        self.handed_out = assignment.handed_out(notebook)
        self.labels = [grade_id_of(cell) for cell in self.theirs]
        self.touched = [at for at, cell in enumerate(self.theirs) if not self._is_untouched(cell["source"])]
        self.claimed: dict[int, Cell] = {}  # by position in their notebook, what takes that cell's place
        self.edited: set[int] = set()
        self.faults: dict[str, list[str]] = {}
        self.result = Repaired({"nbformat": 4, "nbformat_minor": 5, "metadata": assignment.release["metadata"]})
        self.copied_from: dict[str, int] = {}  # the answers that share a cell with something else
        found = {name: self._fixed(name) for name, cell in assignment.cells.items() if not is_answer(cell)}
        found |= {name: self._code_answer(name, choices.get(name, 0)) for name in assignment.exercises}
        found |= {name: self._written_answer(name) for name in assignment.cells if name not in found}
        self.result.notebook["cells"] = self._assembled(found)
        self.result.repairs = [f"{fault}: {', '.join(names)}" for fault, names in self.faults.items()]

    def _note(self, fault: str, name: str) -> None:
        self.faults.setdefault(fault, []).append(name)

    def _is_untouched(self, source: str) -> bool:
        return fingerprint(source) in self.handed_out

    def _labelled(self, name: str) -> list[int]:
        """The cells that have this grade_id, or else its cell id or its text."""
        free = {at: cell for at, cell in enumerate(self.theirs) if at not in self.claimed}
        if found := [at for at in free if self.labels[at] == name]:
            if len(found) > 1:
                self._note("set aside a duplicate cell", name)
            return found
        model, free = self.assignment.cells[name], {at: cell for at, cell in free.items() if not self.labels[at]}
        found = [at for at, cell in free.items() if cell.get("id") == model["id"]]
        if not is_answer(model):
            found = found or [at for at, cell in free.items() if cell["source"].strip() == model["source"].strip()]
        if found:
            self._note("restored lost metadata", name)
        return found[:1]

    def _claim(self, name: str, at: int | None, source: str | None = None) -> Cell:
        released = self.assignment.cells[name]
        cell = self.assignment.hidden.get(name, released) | {"id": released["id"]}
        if source is not None:
            cell["source"] = source
        if at is None:
            self._note("put back a missing cell", name)
        elif name not in self.copied_from:
            self.claimed[at] = cell
            if self.theirs[at].get("cell_type") != cell["cell_type"]:
                self._note(f"turned a cell back to {cell['cell_type']}", name)
        return cell

    def _fixed(self, name: str) -> Cell:
        """A test or another locked cell, which is always the lesson's own."""
        at = next(iter(self._labelled(name)), None)
        ours = [
            cells[name]["source"].strip() for cells in (self.assignment.cells, self.assignment.hidden) if name in cells
        ]
        if at is not None and (source := self.theirs[at]["source"]).strip() not in ours:
            self._note(f"replaced an {'outdated' if self._is_untouched(source) else 'edited'} cell", name)
            if not self._is_untouched(source):
                self.edited.add(at)
        return self._claim(name, at)

    def _code_answer(self, name: str, choice: int) -> Cell:
        function, stub, own = (
            self.assignment.exercises[name],
            self.assignment.cells[name]["source"],
            self._labelled(name),
        )
        codes = {at: _code_in(self.theirs[at]) for at in self.touched}
        begun = [at for at, code in codes.items() if defines(code, function) and not _is_stub(code, stub, function)]
        begun.sort(key=lambda at: (at not in own, self.theirs[at].get("cell_type") != "code", -at))
        attempts = list({codes[at]: at for at in reversed(begun)}.values())
        attempts.sort(key=begun.index)
        self.result.versions[name] = [codes[at] for at in attempts]
        if not attempts:
            at = next((at for at in own if at in codes), next(iter(own), None))
            return self._claim(name, at, None if at is None else codes.get(at, self.theirs[at]["source"]))
        at = attempts[choice]
        source = codes[at]
        if at not in own:
            self._note("took the answer from another cell", name)
        if at in self.claimed or (at not in own and self.labels[at] in self.assignment.exercises):
            source = "\n\n".join(each.text for each in statements(source) if function in each.effects.defines) or source
            self.copied_from[name] = at
        if (finished := _without_leftover_raise(source)) != source:
            self._note("removed a leftover raise NotImplementedError()", name)
        return self._claim(name, at, finished)

    def _written_answer(self, name: str) -> Cell:
        own = self._labelled(name)
        writing = gather(self.theirs, own, name, self.assignment, self._is_untouched)
        if others := writing.places - set(own):
            self._note("took the answer from another cell" if others == writing.places else JOINED, name)
        cell = self._claim(name, next(iter(own), None), writing.text or None)
        if writing.pictures and cell["cell_type"] != "code":
            cell["attachments"] = writing.pictures
        return cell

    def _assembled(self, found: Mapping[str, Cell]) -> list[Cell]:
        cells = []
        for at, cell in enumerate(self.theirs):
            if at in self.claimed:
                if at in self.edited and not is_test(self.claimed[at]):  # It may hold an import that an answer needs.
                    cells.append(_plain(cell, at))
                cells.append(self.claimed[at])
            elif not (is_test(cell | {"cell_type": "code"}) and self._is_untouched(cell["source"])):
                cells.append(_plain(cell, at))
            cells += [found[name] for name, origin in self.copied_from.items() if origin == at]
        place = 0
        for name in self.assignment.cells:
            if found[name] not in cells:
                cells.insert(place, found[name])
            place = max(place, cells.index(found[name]) + 1)
        return cells


def _plain(cell: Cell, at: int) -> Cell:
    kind = cell.get("cell_type") if cell.get("cell_type") in ("markdown", "raw") else "code"
    plain = {"id": f"own-cell-{at}", "cell_type": kind, "metadata": {}, "source": cell["source"]}
    if kind == "code":
        return plain | {"outputs": [], "execution_count": None}
    return plain | {"attachments": pictures} if (pictures := pictures_of(cell)) else plain


def _code_in(cell: Cell) -> str:
    blocks = CODE_BLOCK.findall(cell["source"]) if cell.get("cell_type") != "code" else []
    return "\n".join(blocks) or str(cell["source"])


def _is_stub(source: str, stub: str, function: str) -> bool:
    """Whether the function is as it was handed out, comments apart."""
    if not UNFINISHED.search(source) and UNFINISHED.search(stub):
        return False
    theirs, given = (
        [each.node for each in statements(code) if function in each.effects.defines] for code in (source, stub)
    )
    return bool(theirs and given) and all(ast.dump(node) == ast.dump(given[-1]) for node in theirs)


def _without_leftover_raise(source: str) -> str:
    """Removes the stub's `raise`, where the student wrote their code beside it and not in its place."""
    if not UNFINISHED.search(source) or syntax_error(source):
        return source
    lines = re.split(r"\r\n?|\n", source)
    blocks = [getattr(node, "body", None) for top in parse(source)[1].body for node in ast.walk(top)]
    for block in blocks:
        for node in block if isinstance(block, list) and len(block) > 1 else []:
            if isinstance(node, ast.Return):
                break
            if isinstance(node, ast.Raise) and node.lineno == node.end_lineno:
                lines[node.lineno - 1] = UNFINISHED.sub("pass", lines[node.lineno - 1])
    return "\n".join(lines)

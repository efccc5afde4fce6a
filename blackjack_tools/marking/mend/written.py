"""Gathers a written answer from wherever near its question the student typed it."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from blackjack_helpers.ipynb import Cell
from blackjack_tools.marking.assignment import Assignment, defines, grade_id_of, is_answer
from blackjack_tools.marking.source import statements

WORDS_IN_CODE = re.compile(r"""(#|['"])[^'"\n]*\w\w,? +\w\w""")


@dataclass
class Writing:
    parts: list[str] = field(default_factory=list)
    pictures: dict[str, Any] = field(default_factory=dict)
    places: set[int] = field(default_factory=set)
    """The cells that it came from."""

    @property
    def text(self) -> str:
        return "\n\n".join(self.parts)

    def add(self, text: str, cell: Cell, at: int) -> None:
        for name, picture in pictures_of(cell).items():
            if self.pictures.get(name, picture) != picture:  # Jupyter calls each cell's first picture image.png.
                text = re.sub(f"attachment:(?={re.escape(name)}|{re.escape(quote(name))})", f"attachment:{at}-", text)
                name = f"{at}-{name}"
            self.pictures[name] = picture
        if text not in self.parts:
            self.parts.append(text)
            self.places.add(at)


def pictures_of(cell: Cell) -> dict[str, Any]:
    pasted = cell.get("attachments")
    return {name: each for name, each in pasted.items() if isinstance(each, dict)} if isinstance(pasted, dict) else {}


def gather(
    cells: Sequence[Cell], own: Sequence[int], name: str, assignment: Assignment, is_untouched: Callable[[str], bool]
) -> Writing:
    """Collects one written answer. `own` are the places of the answer's cell and its copies."""
    writing = Writing()
    for at in sorted({*own, *_near(cells, own, name, assignment)}):
        cell, source = cells[at], cells[at]["source"]
        if is_untouched(source):
            continue
        if at not in own and cell.get("cell_type") != "code":
            source = _without_the_lessons_words(source, assignment)
        elif at not in own and not _holds_prose(source, assignment):
            continue
        if source.strip():
            writing.add(source, cell, at)
    return writing


def _near(cells: Sequence[Cell], own: Sequence[int], name: str, assignment: Assignment) -> Iterator[int]:
    """The places from the question to the lesson's next cell. Those two count if they are text."""
    released = assignment.release["cells"]
    place = released.index(assignment.cells[name])
    question = released[max(0, place - 1)]
    others = released[place + 1 :] + released[:place]
    asked = [at for at, cell in enumerate(cells) if _is_copy_of(cell, question)][:1]
    if asked and _is_text(question):
        yield asked[0]
    for start in {*asked, *own}:
        for at in range(start + 1, len(cells)):
            if at in own:  # It is a start itself.
                break
            if lessons := next((other for other in others if _is_copy_of(cells[at], other)), None):
                follows = released[place + 1 : place + 3]
                if follows[:1] == [lessons] and _is_text(lessons) and not any(map(_is_written_answer, follows)):
                    yield at
                break
            yield at


def _is_text(cell: Cell) -> bool:
    return cell["cell_type"] == "markdown" and not is_answer(cell)


def _is_written_answer(cell: Cell) -> bool:
    return cell["cell_type"] == "markdown" and is_answer(cell)


def _is_copy_of(cell: Cell, released: Cell) -> bool:
    if cell.get("id") == released["id"] or "" != grade_id_of(cell) == grade_id_of(released):
        return True
    starts_alike = cell["source"].startswith(released["source"])
    return bool(starts_alike and released["source"].strip() and not _is_written_answer(released))


def _without_the_lessons_words(source: str, assignment: Assignment) -> str:
    """Each line, unless it is one of the lesson's. Words may also be typed on at the end of such a line."""
    texts = [cell["source"] for cell in assignment.release["cells"] if _is_text(cell)]
    given = {
        line.strip() for text in texts for line in text.splitlines() if len(line.split()) > 1 and re.search(r"\w", line)
    }
    kept = []
    for line in source.splitlines():
        start = max(filter(line.strip().startswith, given), key=len, default="")
        kept.append(line.strip().removeprefix(start).strip() if start else line)
    return "\n".join(kept).strip("\n")


def _holds_prose(source: str, assignment: Assignment) -> bool:
    """Whether a code cell holds words: in a comment, in a string, or as something that is no code at all."""
    if any(defines(source, function) for function in assignment.exercises.values()):
        return False
    nodes = [statement.node for statement in statements(source)]
    return not nodes or bool(WORDS_IN_CODE.search(source)) or any(map(_is_only_a_string, nodes))


def _is_only_a_string(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=value) | ast.Assign(value=value) | ast.Call(func=ast.Name(id="print"), args=[value]):
            return _is_only_a_string(value)
    return isinstance(node, ast.Constant) and isinstance(node.value, str)

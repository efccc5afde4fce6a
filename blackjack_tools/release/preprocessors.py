"""The steps that configuration.py adds to stock nbgrader's."""

import difflib
import re
from copy import deepcopy
from typing import Any

from nbformat import NotebookNode, ValidationError, from_dict, v4
from nbgrader import utils
from nbgrader.api import Gradebook
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.nbgraderformat.common import SchemaMismatchError
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions, NbGraderPreprocessor
from traitlets import List

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import fingerprint, is_extra, nbgrader_of, read_notebook, stamp_for
from blackjack_helpers.pictures.values import counted
from blackjack_tools.course import Course
from blackjack_tools.marking.assignment import grade_id_of
from blackjack_tools.release.examples.rewrite import record_examples
from blackjack_tools.release.mark_schemes import owner_of_scheme, schemes_in, schemes_of, with_schemes, without_schemes
from blackjack_tools.release.used_files import files_used_by_code

Resources = dict[str, Any]
Processed = tuple[NotebookNode, Resources]

MARKERS = [f"{edge} {region}" for region in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME") for edge in ("BEGIN", "END")]
SCHEME_WITHIN_SOLUTION = ["END SOLUTION", "BEGIN MARK SCHEME"]


class RefuseFaultyCells(NbGraderPreprocessor):
    """Refuses, by its name, a cell that would publish something private or that nbgrader would stop at."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        for at, cell in enumerate(nb.cells):
            try:
                _check_markers(cell)
                _check_place(nb.cells, at)
                self._try_stock_steps(_without_scheme(cell))
            except UserError as problem:
                raise UserError(f"cell {_name_of(cell, at)} {problem}") from None
        return nb, resources

    def _try_stock_steps(self, cell: NotebookNode) -> None:
        """Tries nbgrader's own steps on one cell, since their refusals name none."""
        try:
            if nbgrader_of(cell):
                MetadataValidator().validate_cell(cell)
            for step in (ClearSolutions, ClearHiddenTests, ClearMarkScheme):
                step(config=self.config).preprocess_cell(cell, {"language": "python"}, 0)
        except (RuntimeError, ValidationError, SchemaMismatchError) as problem:
            reason = str(problem).strip().partition("\n")[0]
            raise UserError(f"is refused by nbgrader: {reason}") from None


class RemoveMarkSchemes(NbGraderPreprocessor):
    """Takes the schemes out before nbgrader notes an untouched answer's text. A cell that held nothing else goes."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        cells = [(_without_scheme(cell), schemes_in(cell.source)) for cell in nb.cells]
        nb.cells = [cell for cell, schemes in cells if cell.source or not schemes or grade_id_of(cell)]
        return nb, resources


class RecordExamples(NbGraderPreprocessor):
    """Writes what the master's answers do into each `check` that has `examples=`."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        lesson = resources["nbgrader"]["assignment"]
        questions = record_examples(
            nb.cells, lesson, lambda: files_used_by_code(nb.cells, Course.of(self.config).files_beside_master(lesson))
        )
        if questions and not resources.get("is_out"):  # One that is out has its meaning, and must still be graded.
            raise UserError("\n".join(questions))
        return nb, resources


def _without_scheme(cell: NotebookNode) -> NotebookNode:
    """A copy. A task keeps its scheme until nbgrader has saved it, for Formgrader to show the marker."""
    copy = deepcopy(cell)
    if not utils.is_task(cell):
        copy.source = without_schemes(cell.source)
    return copy


def _name_of(cell: NotebookNode, at: int) -> str:
    first_line = cell.source.strip().partition("\n")[0]
    return grade_id_of(cell) or f"number {at + 1} ({first_line[:40]!r})"


def _check_markers(cell: NotebookNode) -> None:
    """Refuses a mistyped marker. Stock nbgrader takes it for a comment, and publishes what follows it."""
    awaited: list[str] = []
    for line in cell.source.splitlines():
        marker = next((marker for marker in MARKERS if marker in line), None)
        if marker is None:
            if meant := _marker_meant(line, cell.cell_type):
                raise UserError(f"has {line.strip()!r}. Did you mean '### {meant}'?")
        elif [marker] == awaited[-1:]:
            awaited.pop()
        elif marker.startswith("BEGIN") and (not awaited or [*awaited, marker] == SCHEME_WITHIN_SOLUTION):
            awaited.append(marker.replace("BEGIN", "END"))
        else:
            raise UserError(f"has '{marker}' out of place. Each BEGIN needs its own END after it.")
    if awaited:
        raise UserError(f"lacks its '### {awaited[-1]}'.")
    if utils.is_grade(cell) and "cases=" in re.sub("BEGIN HIDDEN.*?END HIDDEN", "", cell.source, flags=re.DOTALL):
        raise UserError("would publish its `cases=`. Put them after '### BEGIN HIDDEN TESTS'.")
    if any("attachment:" in scheme for scheme in schemes_in(cell.source)):
        raise UserError("has a pasted picture in its mark scheme, which students would get. Describe it in words.")


def _check_place(cells: list[NotebookNode], at: int) -> None:
    if schemes_in(cells[at].source) and not owner_of_scheme(cells, at):
        raise UserError("has a mark scheme for no question. Put it in the answer's cell, or in the cell just above.")
    if (name := grade_id_of(cells[at])) and name in map(grade_id_of, cells[:at]):
        raise UserError(f"is there twice. Give the second, cell number {at + 1}, an ID of its own.")


def _marker_meant(line: str, cell_type: str) -> str | None:
    if not line.lstrip().startswith(("#", "=")) and not line.isupper():
        return None
    words = " ".join(re.findall("[A-Z]+", line.upper()))
    words = re.sub("^(START|STOP)", lambda edge: "BEGIN" if edge[0] == "START" else "END", words)
    if len(words.split()) == 1 and not words.startswith(("BEG", "END")):  # A heading such as "Solution".
        return None
    may_be_a_heading = cell_type != "code" and not line.lstrip().startswith("=")
    return next(iter(difflib.get_close_matches(words, MARKERS, n=1, cutoff=0.86 if may_be_a_heading else 0.8)), None)


class ShowPoints(NbGraderPreprocessor):
    """Adds a graded cell's points to the `###` heading above it, so that they are set in one place."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        heading = None
        for cell in nb.cells:
            if utils.is_grade(cell) and heading:
                extra = ", extra credit" if is_extra(cell) else ""
                title, newline, rest = heading.source.partition("\n")
                heading.source = f"{title} ({counted(cell.metadata.nbgrader.points, 'point')}{extra}){newline}{rest}"
                heading = None
            elif cell.cell_type == "markdown" and cell.source.startswith("### "):
                heading = cell
        return nb, resources


class LetRunAllFinish(NbGraderPreprocessor):
    """Tags each test so that JupyterLab and nbval carry on past it. An unfinished exercise must raise."""

    def preprocess_cell(self, cell: NotebookNode, resources: Resources, index: int) -> Processed:
        if utils.is_grade(cell) and cell.cell_type == "code":
            cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "raises-exception"})
        return cell, resources


class StampRelease(NbGraderPreprocessor):
    """Records the release, and drops what depends on the machine that last saved the master."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        for number, cell in enumerate(nb.cells):
            cell.setdefault("id", fingerprint(f"{number}{cell.source}"))
        nb.nbformat_minor = max(nb.nbformat_minor, 5)
        nb.metadata.pop("widgets", None)  # Its saved state would show the master's code in `step`.
        nb.metadata.language_info = {"name": "python"}
        nb.metadata.blackjack = stamp_for(nb, resources["nbgrader"]["assignment"])
        return nb, resources


class RestoreAnswerCells(NbGraderPreprocessor):
    """Puts back deleted answer cells. nbgrader gives up on a notebook that lacks both an answer and its test."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        about = resources["nbgrader"]
        present = {nbgrader_of(cell).get("grade_id") for cell in nb.cells}
        with Gradebook(about["db_url"]) as gradebook:
            master = gradebook.find_notebook(about["notebook"], about["assignment"])
            missing = (
                {cell.name for cell in master.solution_cells} - {cell.name for cell in master.grade_cells} - present
            )
        for name in sorted(missing):
            flags = {"grade_id": name, "solution": True, "grade": False, "locked": False, "schema_version": 3}
            nb.cells.append(v4.new_code_cell("# This answer cell was deleted.", metadata={"nbgrader": flags}))
        return nb, resources


class ShowMarkSchemes(NbGraderPreprocessor):
    """Puts each scheme below its answer, for Formgrader. `HideHiddenTests` takes it out of the feedback."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        about = resources["nbgrader"]
        master = Course.of(self.config).folder("source", ".", about["assignment"]) / f"{about['notebook']}.ipynb"
        schemes = schemes_of(read_notebook(master)["cells"]) if master.is_file() else {}
        nb.cells = list(map(from_dict, with_schemes(nb.cells, schemes)))
        return nb, resources


class HideHiddenTests(ClearHiddenTests):
    """Keeps hidden tests and schemes out of feedback, and out of any traceback that would quote them."""

    display_data_priority: List[str] = List().tag(config=True)  # The HTML exporter sets it, and warns if it cannot.

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        nb.cells = with_schemes(nb.cells, {})
        processed: Processed = super().preprocess(nb, resources)
        return processed

    def preprocess_cell(self, cell: NotebookNode, resources: Resources, index: int) -> Processed:
        for output in cell.get("outputs", []) if utils.is_grade(cell) else []:
            if output.output_type == "error" and output.ename != "CheckFailed":
                output.traceback = [f"This test stopped with {output.ename}."]
        super().preprocess_cell(cell, resources, index)
        if utils.is_task(cell):
            cell.source = without_schemes(cell.source)
        return cell, resources

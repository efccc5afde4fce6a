"""Replaces each `check` of an exercise that has examples with one that carries what the master's answer did."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from blackjack_helpers.checks.own.agreement import agree
from blackjack_helpers.checks.own.observe import VARIES
from blackjack_helpers.checks.own.recording import Recording, call_with, checks_in, keyword_of
from blackjack_helpers.display import Misuse
from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Cell, nbgrader_of
from blackjack_tools.release.examples.processes import observations
from blackjack_tools.release.examples.run import RECORDER

EXAMPLES_GIVEN = re.compile(r"^[^#\n]*\bcheck\([^()=]*(?:name=[^()=]*)?,\s*examples\s*=", re.MULTILINE)


@dataclass
class Site:
    """One call to record."""

    exercise: str
    call: ast.Call
    cell: Cell

    @property
    def has_examples(self) -> bool:
        return keyword_of(self.call, "examples") is not None

    def text_of(self, node: ast.AST) -> str:
        return ast.get_source_segment(self.cell["source"], node) or ""

    def refusal(self, why: str) -> UserError:
        return _refusal(self.cell, why)


def _refusal(cell: Cell, why: str) -> UserError:
    return UserError(f"in cell {nbgrader_of(cell).get('grade_id') or repr(cell['source'][:40])}, {why}")


def record_examples(cells: Sequence[Cell], lesson: str, files: Callable[[], Mapping[str, bytes]]) -> list[str]:
    """Writes the recordings into the cells. `files` gives those beside the master, which its answers may read.

    Returns what the author must be asked before a release.
    """
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    questions = _record(sites, code, lesson, files()) if (sites := _sites(code)) else []
    for cell in code:
        if EXAMPLES_GIVEN.search(cell["source"]):
            advice = 'Write it as `check("name", examples=[...])`, in a cell of plain Python with no `%` or `!` line.'
            raise _refusal(cell, f"`examples=` could not be read, and would test nothing. {advice}")
    return questions


def _record(sites: Sequence[Site], code: Sequence[Cell], lesson: str, files: Mapping[str, bytes]) -> list[str]:
    code = code[: max(place for place, cell in enumerate(code) if cell is sites[-1].cell) + 1]
    recorders = [(site, site.call.func, f"{RECORDER}({number})") for number, site in enumerate(sites)]
    runs = observations(lesson, tuple(_edited(cell, recorders) for cell in code), tuple(files.items()))
    records = [_record_at(site, number, code.index(site.cell), runs) for number, site in enumerate(sites)]
    questions: list[str] = []
    for exercise, last in {site.exercise: site for site in sites}.items():
        its_own = [record for site, record in zip(sites, records, strict=True) if site.exercise == exercise]
        try:
            questions += filter(None, [agree(exercise, its_own)])
        except Misuse as problem:
            raise last.refusal(str(problem)) from None
    calls = [
        (site, site.call, call_with(site.exercise, record, site.text_of(site.call.func), " " * site.call.col_offset))
        for site, record in zip(sites, records, strict=True)
    ]
    for cell in code:
        cell["source"] = _edited(cell, calls)
    return questions


def _sites(code: Sequence[Cell]) -> list[Site]:
    checks = [Site(name, call, cell) for cell in code for name, call in checks_in(cell["source"])]
    own = {site.exercise for site in checks if site.has_examples}
    sites = [site for site in checks if site.exercise in own and (site.call.keywords or site.call.args[1:])]
    for site in sites:
        above = "\n".join(site.cell["source"].split("\n")[: site.call.lineno])
        is_hidden = above.count("BEGIN HIDDEN TESTS") > above.count("END HIDDEN TESTS")
        has_cases = keyword_of(site.call, "cases") or site.call.args[1:]
        if "HIDDEN TESTS" in site.text_of(site.call) or is_hidden == site.has_examples or is_hidden != bool(has_cases):
            raise site.refusal(
                "`examples=` belong in a visible `check`, and `cases=` in another, after '### BEGIN HIDDEN TESTS'."
            )
    return sites


def _record_at(site: Site, number: int, place: int, runs: Sequence[Mapping[str, Any]]) -> Recording:
    for run in runs:
        if refusal := run["refusals"].get(number):
            raise site.refusal(refusal)
        if number not in run["records"]:
            why = next(iter(run["errors"][place]), "did not reach it.")
            raise site.refusal(f"the check of {site.exercise} could not be recorded. The cell {why}")
    if any(run["records"][number] != runs[0]["records"][number] for run in runs):
        advice = "It may depend on the time, or on the order of a set, which `sorted` would settle."
        raise site.refusal(f"{site.exercise}, or the code that makes its inputs, {VARIES} {advice}")
    first, *later = runs[0]["records"][number]
    if later:
        raise site.refusal(f"the check of {site.exercise} runs more than once. Give one `check` a list of inputs.")
    record: Recording = first
    return record


def _edited(cell: Cell, edits: Sequence[tuple[Site, ast.expr, str]]) -> str:
    """The cell's source, with new text in the place of these nodes. `ast` counts a line's columns in bytes."""
    lines = cell["source"].encode("utf-8").splitlines(keepends=True)
    for site, node, text in reversed(edits):
        if site.cell is cell:
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
            lines[first : last + 1] = [before + text.encode("utf-8") + after]
    return b"".join(lines).decode("utf-8")

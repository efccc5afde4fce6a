"""From a file's bytes to the result of each test. The grader, `hand_in` and Gradescope all come through here."""

from dataclasses import dataclass

from blackjack_helpers.ipynb import Notebook, parse_notebook, stamp_of
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.mend.repair import Repaired
from blackjack_tools.marking.result import CLOCK_STOPPED, Result, clean
from blackjack_tools.marking.run.outcome import Execution
from blackjack_tools.marking.run.passes import Passes

MAX_REPAIRS_NAMED = 20


@dataclass
class MarkedNotebook:
    copy: Repaired
    execution: Execution
    release: str
    """The version of the lesson that the student started from, if the file still says."""

    @property
    def results(self) -> dict[str, Result]:
        return self.execution.results

    @property
    def passed(self) -> set[str]:
        return self.execution.passed

    @property
    def clock_notes(self) -> list[str]:
        return [CLOCK_STOPPED + name for name, result in self.results.items() if result.verdict.by_clock]


def mark_notebook(data: bytes, assignment: Assignment, limits: Limits) -> MarkedNotebook:
    """Raises UserError, with the cause, if this is not a notebook of the lesson."""
    notebook = parse_notebook(data)
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].encode("utf-8", "replace").decode("utf-8")
    release = clean(stamp_of(notebook).get("release", ""))[:20]
    passes = Passes(notebook, assignment, limits)
    passes.try_repairs()
    copy = passes.copy_that_passed()
    copy.repairs += [*list(passes.best.repairs)[:MAX_REPAIRS_NAMED], *_faults_of_the_file(data, notebook, assignment)]
    return MarkedNotebook(copy, passes.best, release)


def _faults_of_the_file(data: bytes, notebook: Notebook, assignment: Assignment) -> list[str]:
    faults = ["removed a byte order mark"] if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")) else []
    theirs, ours = (each["metadata"].get("kernelspec") for each in (notebook, assignment.release))
    if isinstance(theirs, dict) and ours and theirs.get("name") != ours["name"]:
        faults.append(f"replaced the unknown kernel {clean(theirs.get('name'))[:40]!r}")
    return faults

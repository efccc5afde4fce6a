"""Marks a notebook: its bytes go in, each test's result comes out. Every grader, and `hand_in`, calls this."""

from dataclasses import dataclass

from blackjack_helpers.checks.verdict import Status
from blackjack_helpers.ipynb import Notebook, parse_notebook, stamp_of
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.mend.repair import Repaired, repair
from blackjack_tools.marking.result import Result, clean, clock_notes
from blackjack_tools.marking.run.outcome import Outcome
from blackjack_tools.marking.run.passes import Passes

MAX_REPAIRS_NAMED, MAX_REFUSALS_NAMED = 20, 5


@dataclass
class MarkedNotebook:
    copy: Repaired
    outcome: Outcome
    release: str
    """The version of the lesson that the student started from, if the file still says."""

    @property
    def results(self) -> dict[str, Result]:
        return self.outcome.results

    @property
    def passed(self) -> set[str]:
        return self.outcome.passed

    @property
    def clock_notes(self) -> list[str]:
        return clock_notes(self.results, self.outcome.is_out_of_time)

    @property
    def refusals(self) -> list[str]:
        """Notes on what the guard did not allow. Those that may have cost a mark come first."""
        by_test = self.outcome.refusals
        acts = dict.fromkeys(act for test in (*self.hindered, "", *by_test) for act in by_test.get(test, []))
        return [f"the grader did not let the code {act}" for act in list(acts)[:MAX_REFUSALS_NAMED]]

    @property
    def hindered(self) -> list[str]:
        """The tests that may have lost marks, and met a refusal or may depend on a cell that did."""
        refusals = self.outcome.refusals
        return [
            name
            for name, result in self.results.items()
            if result.verdict.status is Status.FAILING or result.credit is not None
            if name in refusals or "" in refusals
        ]


def mark_notebook(data: bytes, assignment: Assignment, limits: Limits) -> MarkedNotebook:
    """Mends a copy and runs it. Raises UserError, with the cause, if this is not a notebook of the lesson."""
    notebook = parse_notebook(data)
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].encode("utf-8", "replace").decode("utf-8")
    release = clean(stamp_of(notebook).get("release", ""))[:20]
    passes = Passes(notebook, repair(notebook, assignment), assignment, limits)
    outcome = passes.run()
    copy = passes.copy_that_passed()
    copy.repairs += [*list(outcome.repairs)[:MAX_REPAIRS_NAMED], *_faults_of_the_file(data, notebook, assignment)]
    return MarkedNotebook(copy, outcome, release)


def _faults_of_the_file(data: bytes, notebook: Notebook, assignment: Assignment) -> list[str]:
    faults = ["removed a byte order mark"] if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")) else []
    theirs, ours = (each["metadata"].get("kernelspec") for each in (notebook, assignment.release))
    if isinstance(theirs, dict) and ours and theirs.get("name") != ours["name"]:
        faults.append(f"replaced the unknown kernel {clean(theirs.get('name'))[:40]!r}")
    return faults

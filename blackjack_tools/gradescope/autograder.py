"""What `run_autograder` runs, in Gradescope's /autograder: it reads submission/ and writes results/results.json."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.intake import read_collected
from blackjack_tools.marking.assignment import Assignment, Question
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import ComputerFault, Limits
from blackjack_tools.marking.mark import mark_notebook
from blackjack_tools.marking.mend.repair import answers_begun
from blackjack_tools.marking.result import Result


def results_for(root: Path) -> dict[str, Any]:
    """Raises ComputerFault, so that Gradescope reports a failed autograder and not a score."""
    assignment, limits = _lesson_in(root / "source")
    folder = root / "submission"
    [submission] = read_collected({"student": folder}, folder, assignment.name, partial(answers_begun, assignment))
    if not submission.attempts:
        return _not_graded(submission.problem)
    file = submission.attempts[-1].file
    try:
        marked = mark_notebook(file.read(), assignment, limits)
    except ComputerFault:
        raise
    except UserError as problem:
        return _not_graded(f"{file.name}: {problem}")
    lines = [f"Graded {file.name} as {assignment.name}, version {assignment.version}."]
    lines += [f"In a copy, the grader {repair}." for repair in marked.copy.repairs]
    lines += [f"Note: {note}." for note in (*submission.notes, *marked.clock_notes, *marked.refusals)]
    tests = [_test(each, marked.results[each.name]) for each in assignment.questions if not each.is_written]
    return {"output": "\n".join(lines), "output_format": "text", "test_output_format": "text", "tests": tests}


def _lesson_in(source: Path) -> tuple[Assignment, Limits]:
    [path] = source.glob("lessons/*.json")
    data, folder = json.loads(path.read_bytes()), path.with_suffix("")
    files = {each.relative_to(folder).as_posix(): each.read_bytes() for each in folder.rglob("*") if each.is_file()}
    return Assignment(path.stem, data["release"], files, data["hidden"]), Limits(**data["limits"] | {"fork": CAN_FORK})


def _not_graded(cause: str) -> dict[str, Any]:
    return {"score": 0, "output": f"Nothing could be graded. Please hand in again.\n{cause}", "output_format": "text"}


def _test(question: Question, result: Result) -> dict[str, Any]:
    """One test's entry in the results. A student can hand in again and again, so a hidden case stays hidden."""
    secret = "It passed the cases in your notebook, but not a further case of the same rules."
    return {
        "name": question.title + (" (extra credit)" if question.is_extra else ""),
        "score": result.score(question.points),
        "max_score": 0 if question.is_extra else question.points,
        "status": "passed" if result.passed else "failed",
        "output": secret if result.is_hidden else result.verdict.text(),
    }


if __name__ == "__main__":
    results = Path("results/results.json")
    results.parent.mkdir(exist_ok=True)
    results.unlink(missing_ok=True)
    try:
        results.write_text(json.dumps(results_for(Path()), indent=1), encoding="utf-8")
    except ComputerFault as fault:
        sys.exit(str(fault))

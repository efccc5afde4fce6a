"""What `run_autograder` runs, in Gradescope's /autograder: it reads submission/ and writes results/results.json."""

import json
from pathlib import Path
from typing import Any

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.marking.assignment import Assignment, Question
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.mark import mark_notebook
from blackjack_tools.marking.mend.repair import is_lesson
from blackjack_tools.marking.result import Result

FORMAT = 1


def results_for(root: Path) -> dict[str, Any]:
    assignments = [_assignment(path) for path in sorted(root.glob("source/lessons/*.json"))]
    paths = [path for path in sorted(root.glob("submission/**/*.ipynb")) if ".ipynb_checkpoints" not in path.parts]
    problems = []
    for path in sorted(paths, key=lambda path: path.stem not in [assignment.name for assignment in assignments]):
        try:
            notebook = read_notebook(path)
            assignment = next((each for each in assignments if is_lesson(notebook, each)), assignments[0])
            marked = mark_notebook(path.read_bytes(), assignment, Limits(fork=CAN_FORK))
        except UserError as problem:
            problems.append(f"{path.name}: {problem}")
            continue
        print(marked.outcome.protection)
        lines = [f"Graded {path.name} as {assignment.name}, version {assignment.version}."]
        lines += [f"In a copy, the grader {repair}." for repair in marked.copy.repairs]
        lines += [f"Note: {note}." for note in marked.clock_notes]
        tests = [_test(each, marked.results[each.name]) for each in assignment.questions if not each.is_written]
        return {"output": "\n".join(lines), "output_format": "text", "test_output_format": "text", "tests": tests}
    cause = "\n".join(problems) or "No .ipynb file was handed in."
    return {"score": 0, "output": f"Nothing could be graded. Please hand in again.\n{cause}", "output_format": "text"}


def _assignment(path: Path) -> Assignment:
    data, folder = json.loads(path.read_bytes()), path.with_suffix("")
    if data["format"] != FORMAT:
        raise UserError(f"{path} was packed by another version of the course.")
    files = {each.relative_to(folder).as_posix(): each.read_bytes() for each in folder.rglob("*") if each.is_file()}
    return Assignment(path.stem, data["release"], files, data["hidden"])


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
    Path("results").mkdir(exist_ok=True)
    Path("results/results.json").write_text(json.dumps(results_for(Path()), indent=1), encoding="utf-8")

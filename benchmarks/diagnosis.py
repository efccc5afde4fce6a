"""Runs `check` on answers that it was not built on, and times it. Run as `python -m benchmarks.diagnosis`.

The answers are model-written, and each wrong one is model-labelled with a judgement of the advice and the name of the
mistake that was reported. A judgement no longer counts once the check reports another mistake.
"""

import argparse
import io
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

from blackjack_helpers.checks.lesson import EXERCISES
from blackjack_helpers.checks.own.observe import observe
from blackjack_helpers.checks.own.rule import exercise_from
from tests.course import LESSON_OF, failure_of, run_cell, samples_in, with_examples_run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print each message, to judge it again")
    show = parser.parse_args().show
    for path in sorted((Path(__file__).parent / "fresh_answers").glob("*.txt")):
        counts: Counter[str] = Counter()
        slowest = {"right": 0.0, "wrong": 0.0}
        for sample in samples_in(path):
            judgement, _, mistake = sample.label.partition(" ")
            if judgement == "master":
                master = run_cell(sample.source, {"__name__": "__main__"})
                recording = observe(sample.exercise, master, "07_own", master["EXAMPLES"])
                EXERCISES[sample.exercise] = exercise_from(sample.exercise, recording)
                continue
            kind = "right" if judgement == "right" else "wrong"
            with redirect_stdout(io.StringIO()):
                lesson = LESSON_OF.get(sample.exercise)
                notebook = with_examples_run(lesson, sample.source) if lesson else run_cell(sample.source, {})
                started = time.process_time()
                failure = failure_of(sample.exercise, notebook)
            slowest[kind] = max(slowest[kind], time.process_time() - started)
            if kind == "right" or failure is None:
                counts[f"{kind}, {'refused' if failure else 'passed'}"] += 1
            else:
                counts[f"wrong, {judgement if str(failure.mistake) == mistake else 'to be judged again'}"] += 1
            if show and failure:
                print(f"--- {sample.where}\n{sample.source}\n{failure.text()}\n")
        print(path.stem, *(f"  {outcome}: {count}" for outcome, count in sorted(counts.items())), sep="\n")
        print(*(f"  slowest {kind} answer: {seconds:.2f} s of CPU" for kind, seconds in slowest.items()), sep="\n")


if __name__ == "__main__":
    main()

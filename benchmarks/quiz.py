"""Times `blackjack quiz` beside `blackjack grade` on a generated class, and tries copying from a neighbour."""

import argparse
import csv
import tempfile
from pathlib import Path

from benchmarks.grading import LESSONS, make_course, measure
from blackjack_tools.grading.quiz.page import QUESTIONS


def compare(lesson: str, size: int, folder: Path) -> str:
    course = make_course(folder, lesson, size)
    grading = measure(course, ["blackjack_tools", "grade", lesson])[0]
    asking = measure(course, ["blackjack_tools", "quiz", lesson, "--out", "quiz"])[0]
    key = csv.DictReader((course / "quiz" / "key.csv").read_text(encoding="utf-8-sig").splitlines())
    answers = [row["answer"] for row in key]
    copied = [mine == neighbours for mine, neighbours in zip(answers, answers[QUESTIONS:], strict=False)]
    with_code = (course / "quiz" / "sheets.html").read_text(encoding="utf-8").count("Here is your code.")
    times = f"{asking:.1f} s | {asking / grading:.1f}"
    return f"| {lesson} | {size} | {times} | {with_code} | {sum(copied) / len(copied):.0%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", nargs="+", choices=LESSONS, default=LESSONS, metavar="LESSON")
    parser.add_argument("--size", type=int, default=300, metavar="N")
    arguments = parser.parse_args()
    print("| lesson | pages | time | times grading | with own code | earned by copying |\n" + "|---" * 6 + "|")
    for lesson in arguments.lessons:
        with tempfile.TemporaryDirectory() as folder:
            print(compare(lesson, arguments.size, Path(folder)), flush=True)


if __name__ == "__main__":
    main()

"""Times `blackjack grade` beside `nbgrader autograde` plus `generate_feedback`, and checks that the marks agree.

Each size is a generated class in a fresh course folder. The work is model-written: right, wrong or not started.
"""

import argparse
import os
import platform
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import product
from pathlib import Path

import psutil
from nbgrader.api import Grade, Gradebook

from blackjack_helpers.ipynb import read_notebook, write_notebook
from blackjack_tools.marking.assignment import grade_id_of, is_answer

Marks = dict[tuple[str, str], float | None]

ROOT = Path(__file__).parent.parent
LESSONS = sorted(path.name for path in (ROOT / "solutions").glob("0*"))
SLIPS = {  # each is a piece of the master's answer, and what a student might write in its place
    "make_deck": [("'10', ", ""), ("rank + suit", "suit + rank"), ("return deck", "print(deck)")],
    "shuffled_deck": [("random.shuffle(deck)", "deck = random.shuffle(deck)"), ("random.shuffle(deck)", "pass")],
    "deal_card": [("deck.pop()", "deck[-1]"), ("deck.pop()", "deck.pop(0)"), ("hand.append", "hand = hand.append")],
    "hand_points": [("card[:-1]", "card[0]"), ("+ 11", "+ 1"), ("int(rank)", "rank")],
    "play_blackjack_hand": [("while answer", "if answer"), ("    hand = []", "    hand = ['2♣']")],
}  # fmt: skip
SLIPS_ANYWHERE = [(" == ", " != "), (" > ", " >= "), (" < ", " <= "), (" + ", " - "), ("return ", "result = ")]


def make_course(folder: Path, lesson: str, size: int) -> Path:
    shutil.copytree(ROOT / "solutions" / lesson, folder / "solutions" / lesson)
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    master = read_notebook(ROOT / "solutions" / lesson / f"{lesson}.ipynb")
    right = {grade_id_of(cell): re.sub(r".*### \w+ SOLUTION\n?", "", cell["source"]) for cell in master["cells"]}
    for number in range(size):
        chance, notebook = random.Random(number), read_notebook(ROOT / "notebooks" / lesson / f"{lesson}.ipynb")
        skill = chance.choice([1, 1, 0.8, 0.6, 0.2])
        for cell in filter(is_answer, notebook["cells"]):
            answer = right[grade_id_of(cell)]
            fitting = [slip for slip in SLIPS_ANYWHERE if slip[0] in answer and cell["cell_type"] == "code"]
            slips = SLIPS.get(grade_id_of(cell), fitting)
            if slips and chance.random() > skill:
                answer = answer.replace(*chance.choice(slips)) if chance.random() < 0.8 else cell["source"]
            cell["source"] = f"{answer}\n# student {number}"
        path = folder / "submitted" / f"student{number:04}" / lesson / f"{lesson}.ipynb"
        path.parent.mkdir(parents=True)
        write_notebook(notebook, path)
    return folder


def measure(course: Path, *commands: list[str]) -> tuple[float, float]:
    """Seconds, and the most megabytes that a command and all its processes held at once."""
    started, peak = time.perf_counter(), 0
    for command in commands:
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen([sys.executable, "-m", *command], cwd=course, stdout=log, stderr=log)
            while process.poll() is None:
                with suppress(psutil.Error):
                    top = psutil.Process(process.pid)
                    peak = max(peak, sum(each.memory_info().rss for each in [top, *top.children(recursive=True)]))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.25)
            if process.returncode:
                log.seek(0)
                sys.exit(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')[-3000:]}")
    return time.perf_counter() - started, peak / 2**20


def marks(course: Path) -> Marks:
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        return {(grade.student.id, grade.name): grade.auto_score for grade in gradebook.db.query(Grade)}


def nbgraders_run(lesson: str, size: int, sample: int, folder: Path) -> tuple[float, Marks]:
    """It grades the first `sample` notebooks one by one, so its time beyond an idle run is scaled to the class."""
    course = make_course(folder, lesson, sample)
    measure(course, ["nbgrader", "generate_assignment", lesson])
    commands = ["nbgrader", "autograde", lesson], ["nbgrader", "generate_feedback", lesson]
    busy, idle = (measure(course, *commands)[0] for _ in range(2))
    return idle + (busy - idle) * size / sample, marks(course)


def compare(lesson: str, size: int, sample: int, with_portable: bool, folder: Path) -> str:
    ours, grade = make_course(folder / "ours", lesson, size), ["blackjack_tools", "grade", lesson, "--out", "out"]
    seconds, memory = measure(ours, grade)
    row = f"| {lesson} | {size:,} | {seconds:.1f} s | {memory:.0f} MB | {measure(ours, grade)[0]:.1f} s |"
    if not sample:
        return row
    peer, expected = nbgraders_run(lesson, size, sample, folder / "stock")
    row += f" {peer:.0f} s | {peer / seconds:.1f} | all {len(expected):,} |"
    insist_on(expected, ours)
    if with_portable:
        portable = make_course(folder / "portable", lesson, size)
        seconds = measure(portable, [*grade, "--portable"])[0]
        insist_on(marks(ours), portable)
        row += f" {seconds:.1f} s | {peer / seconds:.1f} |"
    return row


def insist_on(expected: Marks, course: Path) -> None:
    if differences := expected.items() - marks(course).items():
        sys.exit(f"The marks differ: {sorted(differences, key=str)[:10]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", nargs="+", choices=LESSONS, default=LESSONS[:1], metavar="LESSON")
    parser.add_argument("--sizes", type=int, nargs="+", default=[300], metavar="N")
    parser.add_argument("--sample", type=int, default=300, metavar="N", help="the most notebooks for nbgrader, or 0")
    parser.add_argument("--portable", action="store_true", help="also time grading without fork")
    arguments = parser.parse_args()
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print(
        "| lesson | class | ours | memory | rerun | nbgrader | times faster | marks agree | portable | times faster |"
    )
    print("|---" * 10 + "|")
    for lesson, size in product(arguments.lessons, arguments.sizes):
        with tempfile.TemporaryDirectory() as folder:
            print(compare(lesson, size, min(size, arguments.sample), arguments.portable, Path(folder)), flush=True)


if __name__ == "__main__":
    main()

"""Counts the planted copies that are found in generated classes, and the honest pairs that are flagged.

Run it from the course's folder with `python -m benchmarks.copying`. benchmarks/README.md describes the classes.
"""

import argparse
import time

from tests.course import ROOT
from tests.grading.generated_class import GeneratedClass

LESSONS = sorted(path.name for path in (ROOT / "solutions").glob("0*"))


def measure(lesson: str, size: int, seeds: range) -> str:
    planted, found, honest, seconds = 0, 0, [], 0.0
    for seed in seeds:
        generated = GeneratedClass(lesson, size, seed, size // 15, (3, 5) if size >= 100 else (), size // 75)
        started = time.perf_counter()
        flagged = generated.flagged()
        seconds += (time.perf_counter() - started) / len(seeds)
        planted += len(generated.planted)
        found += len(flagged & generated.planted.keys())
        honest.append(str(len(flagged - generated.related)))
    return f"| {lesson} | {found} of {planted} ({found / planted:.0%}) | {', '.join(honest)} | {seconds:.1f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", nargs="+", choices=LESSONS, default=LESSONS, metavar="LESSON")
    parser.add_argument("--size", type=int, default=300, metavar="N")
    parser.add_argument("--classes", type=int, default=5, metavar="N")
    parser.add_argument("--first-seed", type=int, default=200, metavar="N", help="seeds below 200 were used for tuning")
    arguments = parser.parse_args()
    print("| lesson | copies found | honest pairs flagged, in each class | time |")
    print("|---" * 4 + "|")
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.classes)
    for lesson in arguments.lessons:
        print(measure(lesson, arguments.size, seeds), flush=True)


if __name__ == "__main__":
    main()

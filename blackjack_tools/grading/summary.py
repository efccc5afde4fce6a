"""What needs the instructor's eye after a run. It is printed, and the report repeats it in full."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from blackjack_helpers.pictures.values import counted
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.lms import Matching, Upload
from blackjack_tools.marking.result import clean

MOST_LISTED = 20


@dataclass(frozen=True)
class Concern:
    heading: str
    cases: Sequence[str] = ()


class Summary:
    def __init__(self) -> None:
        self.concerns: list[Concern] = []

    def warn(self, *warnings: str) -> None:
        self.concerns += map(Concern, warnings)

    def add(self, heading: str, cases: Sequence[str]) -> None:
        if cases:
            self.concerns.append(Concern(heading, cases))

    def add_class(self, scorecards: Sequence[Scorecard], totals_before: Mapping[str, float]) -> None:
        records = [scorecard.record for scorecard in scorecards]
        stale = [f"{scorecard.student}: {name}" for scorecard in scorecards for name in scorecard.outdated]
        overtaken = [
            f"{each.student}: {name} has {each.marks[name].score:g}, and its test gives {each.score_of_test(name):g}"
            for each in scorecards
            for name in each.overtaken
        ]
        self.add("Unreadable", [f"{each.student}: {each.unreadable}" for each in records if each.unreadable])
        self.add("Marks changed", _changed_totals(scorecards, totals_before))
        self.add("The answer or its points changed since the manual mark", stale)
        self.add("A test now gives more than the manual mark, which still counts", overtaken)
        self.add(
            "The clock stopped a test. A busy machine may be the cause, and --timeout raises the limit",
            [each.student for each in records if each.grading.clock_notes],
        )
        self.add(
            "The grader refused something, and a test failed. If that was the cause, give the mark by hand",
            [
                f"{each.student}: {', '.join(each.grading.hindered)} ({each.grading.refusals[0]})"
                for each in records
                if each.grading.hindered
            ],
        )
        self.add("Late", [each.student for each in records if each.lateness.late == "yes"])
        self.add(
            "The late penalty could not be applied. To apply it, grade the file on its own with --handed-in TIME",
            [f"{each.student}: {each.lateness.notes[-1]}" for each in records if each.lateness.escapes_penalty],
        )
        self.add(
            "Late penalties that come from nbgrader. --penalty takes their place",
            [f"{each.student}: {each.penalty:g} off" for each in scorecards if each.nbgraders_penalty],
        )
        self.add("Only a draft in Moodle, but graded all the same", [each.student for each in records if each.is_draft])
        self.add("Check which file was taken", [f"{each.student}: {note}" for each in records for note in each.notes])
        if unmarked := sum(len(scorecard.unmarked) for scorecard in scorecards):
            self.warn(
                f"{counted(unmarked, 'written answer')} still to mark, and counted as 0 until then. "
                "Mark them in Formgrader, or fill in marking.csv and add --marks FILE. Then run this again."
            )

    def add_upload(self, matching: Matching, upload: Upload) -> None:
        unmatched = [f"{student} {why}" for student, why in matching.unmatched.items()]
        self.add("Not matched to the roster, so not in upload.csv", unmatched)
        self.add("Missing: on the roster, but handed in nothing", [str(row) for row in matching.missing])
        self.add("Unreadable, so given no mark in upload.csv", upload.without_mark)
        self.add("Excused in the LMS, so left as they were", upload.excused)
        self.add("Locked in Moodle, so not in upload.csv. Unlock the grade and export again", upload.locked)
        self.add("Capped at the LMS's maximum", upload.capped)
        self.add("The LMS held another mark, which upload.csv replaces", upload.replaced)

    def print(self) -> None:
        for concern in self.concerns:
            count = f" ({len(concern.cases)}):" if concern.cases else ""
            print(clean(f"- {concern.heading}{count}"))
            for case in concern.cases[:MOST_LISTED]:
                print(f"    {clean(case)}")
            if len(concern.cases) > MOST_LISTED:
                print(f"    and {len(concern.cases) - MOST_LISTED} more, which the report lists")


def _changed_totals(scorecards: Sequence[Scorecard], totals_before: Mapping[str, float]) -> list[str]:
    changes = []
    for scorecard in scorecards:
        before, now = totals_before.get(scorecard.student), scorecard.total
        if before is not None and now is not None and before != now:
            changes.append(f"{scorecard.student}: {before:g} -> {now:g}")
    return changes


def headline(lesson: str, scorecards: Sequence[Scorecard], run_now: int) -> str:
    statuses = Counter(scorecard.record.status for scorecard in scorecards)
    counts = ", ".join(f"{statuses[status]} {status}" for status in ("graded", "repaired", "unreadable"))
    unchanged = sum(bool(scorecard.record.digest) for scorecard in scorecards) - run_now
    return f"{lesson}: {counted(len(scorecards), 'submission')} ({run_now} run now, {unchanged} unchanged): {counts}."

"""What needs the instructor's eye after a run. It is printed, and the report repeats it in full."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from blackjack_helpers.checks.diagnosis import other_exercise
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

    def add_class(self, scorecards: Sequence[Scorecard]) -> None:
        works = [scorecard.work for scorecard in scorecards]
        self.add(
            "Unreadable. To mark such work by hand, give --marks a CSV of student,question,mark",
            [
                f"{each.student}: {each.work.unreadable}"
                for each in scorecards
                if each.work.unreadable and not each.marks
            ],
        )
        self.add(
            "The answer or its points changed since the manual mark, so marking.csv lists it again",
            [f"{each.student}: {name}" for each in scorecards for name in each.to_look_at_again],
        )
        self.add(
            "The clock stopped a test. A busy machine may be the cause, and --timeout raises the limit",
            [each.student for each in works if each.grading.clock_notes],
        )
        self.add(
            "The grader refused something, and a test failed. If that was the cause, give the mark by hand",
            [
                f"{each.student}: {', '.join(each.grading.hindered)} ({each.grading.refusals[0]})"
                for each in works
                if each.grading.hindered
            ],
        )
        self.add(
            "An exercise failed while another that it calls was broken. If it is right in itself, mark it by hand",
            [
                f"{each.student}: {result.verdict.exercise}"
                for each in works
                for result in each.grading.results.values()
                if result.verdict.mistake == other_exercise.NAME
            ],
        )
        self.add("Late", [each.student for each in works if each.lateness.late == "yes"])
        self.add(
            "The late penalty could not be applied. To apply it, grade the file on its own with --handed-in TIME",
            [f"{each.student}: {each.lateness.notes[-1]}" for each in works if each.lateness.escapes_penalty],
        )
        self.add(
            "Late penalties that come from nbgrader. --penalty takes their place",
            [f"{each.student}: {each.penalty:g} off" for each in scorecards if each.nbgraders_penalty],
        )
        self.add(
            "Only a draft in Moodle, but graded all the same", [each.student for each in works if each.file.is_draft]
        )
        self.add(
            "Check which file was taken", [f"{each.student}: {note}" for each in works for note in each.delivery.notes]
        )
        if unmarked := sum(len(scorecard.unmarked) for scorecard in scorecards):
            self.warn(
                f"{counted(unmarked, 'written answer')} still to mark. "
                "Mark them in Formgrader, or fill in marking.csv and add --marks FILE. Then run this again."
            )

    def add_upload(
        self, matching: Matching, upload: Upload, scorecards: Sequence[Scorecard], excused: Collection[str]
    ) -> None:
        unmatched = [f"{student} {why}" for student, why in matching.unmatched.items()]
        missing, waiting = list(map(str, matching.missing)), {each.student for each in scorecards if each.unmarked}
        self.add("Not matched to the roster, so not in upload.csv", unmatched)
        self.add("Missing: on the roster, but handed in nothing", [row for row in missing if row not in excused])
        self.add(
            "Unreadable, so given no mark in upload.csv", [each for each in upload.without_mark if each not in waiting]
        )
        if held := len(waiting.intersection(upload.without_mark)):
            self.warn(f"Held back from upload.csv: {counted(held, 'student')}, whose answers wait for a marker.")
        self.add(
            "Excused in the LMS, so left as they were", upload.excused + [row for row in missing if row in excused]
        )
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


def changed_totals(before: Mapping[str, float | None], scorecards: Sequence[Scorecard]) -> list[str]:
    now = {scorecard.student: scorecard.total for scorecard in scorecards}
    changes = {student: (total, now.get(student)) for student, total in before.items() if total != now.get(student)}
    return [f"{student}: {_in_words(old)} -> {_in_words(new)}" for student, (old, new) in changes.items()]


def _in_words(total: float | None) -> str:
    return "no mark" if total is None else f"{total:g}"


def headline(lesson: str, scorecards: Sequence[Scorecard], run_now: int) -> str:
    statuses = Counter(scorecard.work.status for scorecard in scorecards)
    counts = ", ".join(f"{statuses[status]} {status}" for status in ("graded", "repaired", "unreadable"))
    unchanged = sum(bool(scorecard.work.file.digest) for scorecard in scorecards) - run_now
    return f"{lesson}: {counted(len(scorecards), 'submission')} ({run_now} run now, {unchanged} unchanged): {counts}."

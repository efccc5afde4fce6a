"""Reads the records of formats 1 and 2, which had a file for each student, with the lateness already worked out.

The words looked for here are those that the releases wrote.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from blackjack_tools.grading.decisions.kept import THE_CLASS, About, Decisions
from blackjack_tools.grading.gradebook.entries import Entries
from blackjack_tools.grading.records import Delivery, Grading, Gradings, KeptFile, LessonRecord, read
from blackjack_tools.grading.rules import Rules
from blackjack_tools.grading.work import Work
from blackjack_tools.lms import Person, Roll
from blackjack_tools.lms.deadlines import Lateness

SOURCE = "an earlier release"
Stored = dict[str, Any]


@dataclass
class Migrated:
    record: LessonRecord
    gradings: dict[str, Gradings] = field(default_factory=dict)
    lateness: dict[str, Lateness] = field(default_factory=dict)
    extensions: dict[str, str] = field(default_factory=dict)
    exceptions: set[str] = field(default_factory=set)
    penalties: dict[str, float | None] = field(default_factory=dict)
    """Those in the gradebook that were the grader's. Format 1 kept no amounts."""

    def carry_flags_over(self, rules: Rules) -> None:
        keys = [grading.key for gradings in self.gradings.values() for grading in gradings.values() if grading.key]
        if keys and (timeout := max(float(key.partition("/")[2]) for key in keys)) != rules.timeout(THE_CLASS):
            rules.decisions.make(
                About.TIMEOUT, [THE_CLASS], timeout, SOURCE, in_settings=rules.in_settings(About.TIMEOUT)
            )
        for student, until in self.extensions.items():
            if not rules.deadline(student).extension:  # It came from a flag.
                rules.decisions.make(About.EXTENSION, [student], {"due": until}, SOURCE)

    def carry_lateness_over(self, works: list[Work], rules: Rules) -> None:
        """Keeps what the flags of the time had settled, where today's rules alone would say something else."""
        groups: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
        for work in works:
            then, now = self.lateness[work.student], work.lateness
            has_other_say = then.late == "yes" and then.has_own_penalty != now.has_own_penalty
            if work.file.digest and ((then.late, then.penalty) != (now.late, now.penalty) or has_other_say):
                groups[json.dumps(vars(then)), work.student in self.exceptions][work.student] = work.file.digest
        for (lateness, is_own), files in groups.items():
            value, in_settings = {"lateness": json.loads(lateness), "files": files}, rules.in_settings(About.LATENESS)
            rules.decisions.make(About.LATENESS, list(files), value, SOURCE, is_own=is_own, in_settings=in_settings)

    def own_penalty(self, student: str, now: Entries) -> float:
        stored = self.penalties.get(student, 0)
        return now.penalty if stored is None else stored


def migrate(folder: Path, numbers: Iterator[int]) -> Migrated:
    """Changes nothing on disk. A folder with no records gives an empty lesson."""
    last_run, roll = read(folder / "last_run.json"), read(folder / "roll.json")
    record = LessonRecord(Decisions([], numbers), excused=last_run.get("excused", []), out=last_run.get("out", ""))
    record.roll = Roll.from_data(roll) if roll else Roll()
    for student, known_as in roll.get("pairs", {}).items():
        record.decisions.make(About.MATCH, [student], known_as, SOURCE)
    found = Migrated(record, exceptions=set(last_run.get("exceptions", [])))
    for path in sorted(folder.glob("students/*.json")):
        _add_student(found, _in_format_2(read(path)))
    penalised = dict.fromkeys(student for student, lateness in found.lateness.items() if lateness.penalty)
    found.penalties = read(folder / "entered.json").get("penalties", penalised)
    return found


def remove_old_records(folder: Path) -> None:
    shutil.rmtree(folder / "students", ignore_errors=True)
    for name in ("entered.json", "last_run.json", "roll.json"):
        (folder / name).unlink(missing_ok=True)


def _in_format_2(old: Stored) -> Stored:
    if "came_from" not in old:
        lms, time = old["person"]["lms"], old["time"]
        old["came_from"] = "" if old["replaces"] else lms
        old["is_timed_by_hand"] = bool(lms and time and datetime.fromisoformat(time).tzinfo)  # No LMS gives a zone.
        old["lateness"]["settled_by"] = "penalty" if old["lateness"]["penalty"] else ""
    return old


def _add_student(found: Migrated, old: Stored) -> None:
    person, digest, record = Person(**old["person"]), old["digest"], found.record
    student, notes = person.student, old["lateness"]["notes"]
    for earlier in old["replaces"]:
        attempts = [KeptFile("an earlier file", earlier)] if earlier else []
        record.deliveries.append(Delivery(person, student, attempts=attempts, problem="" if earlier else "no notebook"))
    facts = {
        name: old[name] for name in ("is_renamed", "time", "marked_late", "seconds_late", "is_draft") if name in old
    }
    attempts = [KeptFile(old["file"], digest, **facts)] if digest else []
    delivery = Delivery(person, student, old["came_from"], old["named_by"] or SOURCE, attempts, old["problem"])
    delivery.notes = old["notes"] + [note for note in notes if note.startswith("attempt ")]
    delivery.is_known_by_name = bool(old["named_by"])
    record.deliveries.append(delivery)
    if old["came_alone"] and (old["replaces"] or not old["came_from"]):
        delivery.decision = record.decisions.make(About.FILE, [student], old["file"], SOURCE, digest=digest).number
    if old["is_timed_by_hand"] and old["time"]:
        record.decisions.make(About.HANDED_IN, [student], old["time"], SOURCE, digest=digest)
        found.exceptions.add(student)
    for until in (note.removeprefix("extension to ") for note in notes if note.startswith("extension to ")):
        found.extensions[student] = until

    notes = [note for note in notes if not note.startswith("attempt ")]
    escapes = any(note.endswith("so no penalty is taken") for note in notes)
    has_own = old["lateness"]["settled_by"] == "penalty" and not escapes
    found.lateness[student] = Lateness(old["lateness"]["late"], old["lateness"]["penalty"], notes, escapes, has_own)
    grading = old["grading"]
    for name, result in grading["results"].items():
        result["by_clock"] = f"the clock stopped {name}" in grading["repairs"]
    grading["repairs"] = [note for note in grading["repairs"] if not note.startswith("the clock stopped ")]
    found.gradings[student] = {digest: Grading.from_data(grading)} if digest else {}

"""Brings a student's stored record up to today's format. The words looked for here are those that releases wrote."""

from datetime import datetime
from typing import Any

Stored = dict[str, Any]


def migrated(record: Stored) -> Stored:
    if "came_from" not in record:
        _to_format_2(record)
    if "which_attempt" not in record:
        _to_format_3(record)
    return record


def _to_format_2(record: Stored) -> None:
    lms, time, lateness = record["person"]["lms"], record["time"], record["lateness"]
    record["came_from"] = "" if record["replaces"] else lms
    record["is_timed_by_hand"] = bool(lms and time and datetime.fromisoformat(time).tzinfo)  # No LMS gives a zone.
    if lateness["penalty"]:
        lateness["settled_by"] = "penalty"
    elif lateness["late"] in ("yes", "no") or any(note.startswith("extension") for note in lateness["notes"]):
        lateness["settled_by"] = "deadline"


def _to_format_3(record: Stored) -> None:
    lateness, grading = record["lateness"], record["grading"]
    record["which_attempt"] = next((note for note in lateness["notes"] if note.startswith("attempt ")), "")
    lateness["notes"] = [note for note in lateness["notes"] if note != record["which_attempt"]]
    lateness["escapes_penalty"] = any(note.endswith("so no penalty is taken") for note in lateness["notes"])
    for name, result in grading["results"].items():
        result["by_clock"] = f"the clock stopped {name}" in grading["repairs"]
    grading["repairs"] = [note for note in grading["repairs"] if not note.startswith("the clock stopped ")]

"""Which attempt counts, whether it was late, and what that costs."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any, NamedTuple, Self

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.sheets import parse_number, read_records
from blackjack_tools.lms.times import in_zone, parse_time, parse_zone

ATTEMPT_RULES = ("latest", "latest-on-time", "first")
NOTHING, DAY = timedelta(), timedelta(days=1)


@dataclass(frozen=True)
class Arrival:
    """All that is known of when a file came."""

    time: datetime | None
    marked_late: bool | None  # the verdict of the LMS
    late_by: timedelta | None = None  # by the due date set there
    lms: str = "Canvas"


@dataclass
class Lateness:
    """Whether work was late, and what that costs."""

    late: str = ""  # yes, no, unknown, or empty where there is no deadline
    penalty: float = 0.0  # the share of the mark that is taken off, from 0 to 1
    notes: list[str] = field(default_factory=list)
    escapes_penalty: bool = False  # a penalty was set, but too little is known to take it
    has_own_penalty: bool = False  # the instructor set one, if only of 0%, so nbgrader's gives way


class Extension(NamedTuple):
    where: str
    student: str  # as it was typed
    until: dict[str, Any]  # one of due, days and hours


@dataclass(frozen=True)
class Deadline:
    """One student's rules on time. With no due date, it still picks an attempt and passes on the LMS's verdict."""

    due: datetime | None = None
    zone: tzinfo | None = None
    rule: str = "latest"
    penalty: float | None = None
    per_day: bool = False
    extension: datetime | None = None

    @classmethod
    def parse(
        cls, due: str | None = None, timezone: str | None = None, attempt: str | None = None, penalty: str | None = None
    ) -> Self:
        zone = parse_zone(timezone) if timezone else None
        time = parse_time(due, zone) if due else None
        share, per_day = parse_penalty(penalty) if penalty else (None, False)
        return cls(time, zone or (time.tzinfo if time else None), parse_rule(attempt or "latest"), share, per_day)

    def end_of(self, extension: Mapping[str, Any]) -> datetime | None:
        if "due" in extension:
            return parse_time(extension["due"], self.zone)
        return self.due and self.due + timedelta(**extension)

    def counted_attempt(self, times: Sequence[datetime | None]) -> int:
        """The place of the attempt that counts. There must be at least one."""
        due = self.extension or self.due
        if self.rule == "latest-on-time" and due:
            return max((at for at, time in enumerate(times) if time and self._overdue(time, due) <= NOTHING), default=0)
        return 0 if self.rule == "first" else len(times) - 1

    def lateness(self, arrival: Arrival) -> Lateness:
        lateness = self._lateness(arrival, self.extension)
        if self.extension:
            lateness.notes.insert(0, f"extension to {self.extension:%Y-%m-%d %H:%M}")
        lateness.has_own_penalty = self.penalty is not None and not lateness.escapes_penalty
        return lateness

    def _lateness(self, arrival: Arrival, extension: datetime | None) -> Lateness:
        due, verdict = extension or self.due, f"{arrival.lms} marks it late"
        if arrival.time and due:
            return self._late_by(self._overdue(arrival.time, due))
        if arrival.late_by:
            return self._late_by(arrival.late_by - (due - self.due if due and self.due else NOTHING))
        if arrival.marked_late and extension:
            return self._untaken("unknown", f"{verdict}, but gives no time to compare with the extension")
        if arrival.marked_late and self.per_day:
            return self._untaken("yes", f"{verdict}, but not by how many days")
        if arrival.marked_late:
            return _late(self.penalty or 0, verdict)
        if arrival.marked_late is False:
            return Lateness("no")
        if self.penalty and due:
            return self._untaken("unknown", "it is not known when it came")
        return Lateness("unknown" if due else "")

    def _late_by(self, overdue: timedelta) -> Lateness:
        if overdue <= NOTHING:
            return Lateness("no")
        days = math.ceil(overdue / DAY) if self.per_day else 1
        return _late(min(1.0, (self.penalty or 0) * days), f"late by {_span(overdue)}")

    def _untaken(self, late: str, why: str) -> Lateness:
        note = f"{why}, so no penalty is taken" if self.penalty else why
        return Lateness(late, notes=[note], escapes_penalty=bool(self.penalty))

    def _overdue(self, time: datetime, due: datetime) -> timedelta:
        # Python subtracts two times in one zone by the wall clock, which is an hour out across a clock change.
        return in_zone(time, self.zone).astimezone(UTC).replace(microsecond=0) - due.astimezone(UTC)


def _late(penalty: float, why: str) -> Lateness:
    return Lateness("yes", penalty, [f"{why}: {penalty * 100:g}% off" if penalty else why])


def parse_rule(text: str) -> str:
    if text not in ATTEMPT_RULES:
        raise UserError(f"{text!r} is not a rule for attempts. Choose from: {', '.join(ATTEMPT_RULES)}.")
    return text


def parse_penalty(text: str) -> tuple[float, bool]:
    found = re.fullmatch(r"([\d.,]+) *% *(/ *day|per day)?", text.strip(), re.IGNORECASE)
    percent = parse_number(found[1]) if found else None
    if not found or percent is None or percent > 100:
        raise UserError(f"{text!r} is not a penalty. Write 10% to take it once, or 10%/day, up to 100%.")
    return percent / 100, bool(found[2])


def read_extensions(path: Path) -> list[Extension]:
    extensions = []
    for number, row in read_records(path, ["student"]):
        try:
            extensions.append(Extension(f"{path}, row {number}", row["student"], _until(row)))
        except UserError as error:
            raise UserError(f"{path}, row {number}: {error}") from None
    return extensions


def _until(row: dict[str, str]) -> dict[str, Any]:
    given = [column for column in ("due", "days", "hours") if row.get(column)]
    if len(given) != 1 or not row["student"]:
        raise UserError("an extension needs a student, and exactly one of the columns due, days and hours.")
    [column] = given
    if column == "due":
        parse_time(row["due"])
        return {"due": row["due"]}
    amount = parse_number(row[column])
    if amount is None or not 0 <= amount < 10_000:
        raise UserError(f"{row[column]!r} is not a number of {column}.")
    return {column: amount}


def _span(overdue: timedelta) -> str:
    hours, minutes = divmod(math.ceil(overdue / timedelta(minutes=1)), 60)
    amounts = zip((*divmod(hours, 24), minutes), ("d", "h", "min"), strict=True)
    return " ".join(f"{amount} {unit}" for amount, unit in amounts if amount)

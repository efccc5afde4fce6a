"""Which attempt counts, whether it was late, and what that costs."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Self

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.intake import Attempt, Submission
from blackjack_tools.lms.people import Person
from blackjack_tools.lms.register import Register
from blackjack_tools.lms.roll import Roll
from blackjack_tools.lms.sheets import parse_number, read_records
from blackjack_tools.lms.times import in_zone, parse_time, parse_zone

ATTEMPT_RULES = ("latest", "latest-on-time", "first")
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Arrival:
    """All that is known of when a file came."""

    time: datetime | None
    marked_late: bool | None  # the verdict of the LMS
    late_by: timedelta | None = None  # by the due date set there
    lms: str = "Canvas"

    @classmethod
    def of(cls, attempt: Attempt) -> Self:
        return cls(attempt.time, attempt.marked_late)


@dataclass
class Lateness:
    """Whether work was late, and what that costs. The grader's records store these fields by name."""

    late: str = ""  # yes, no, unknown, or empty where there is no deadline
    penalty: float = 0.0  # the share of the mark that is taken off, from 0 to 1
    notes: list[str] = field(default_factory=list)
    settled_by: str = ""  # penalty or deadline, where the instructor's options decided it
    escapes_penalty: bool = False  # a penalty was set, but too little is known to take it


@dataclass(frozen=True)
class StoredDeadline:
    """A lesson's due date in nbgrader's gradebook, and that of each student with an extension there."""

    due: datetime | None = None
    extensions: Mapping[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True)
class Deadline:
    """A lesson's rules on time. With no due date, it still picks an attempt and passes on the LMS's verdict."""

    due: datetime | None = None
    zone: tzinfo | None = None
    rule: str = "latest"
    penalty: float = 0.0
    per_day: bool = False
    extensions: dict[str, datetime] = field(default_factory=dict)  # by student id
    warnings: tuple[str, ...] = ()
    in_extensions_file: frozenset[str] = frozenset()
    last_in_extensions_file: datetime | None = None
    """Anyone's, whether or not they have handed in."""

    def counted_attempt(self, submission: Submission) -> Attempt:
        """Picks the attempt that counts. The submission must have at least one."""
        student, attempts = submission.person.student, submission.attempts
        due = self.extensions.get(student, self.due)
        attempt = attempts[0] if self.rule == "first" else attempts[-1]
        if self.rule == "latest-on-time" and due:
            on_time = [each for each in attempts if each.time and self._overdue(each.time, due) <= timedelta()]
            attempt = on_time[-1] if on_time else attempts[0]
        return attempt

    def lateness(self, student: str, arrival: Arrival) -> Lateness:
        extension = self.extensions.get(student)
        lateness = self._lateness(arrival, extension)
        if extension:
            lateness.notes.insert(0, f"extension to {extension:%Y-%m-%d %H:%M}")
        return lateness

    def _lateness(self, arrival: Arrival, extension: datetime | None) -> Lateness:
        due, verdict = extension or self.due, f"{arrival.lms} marks it late"
        if arrival.time and due:
            return self._late_by(self._overdue(arrival.time, due))
        if arrival.late_by:
            return self._late_by(arrival.late_by - (due - self.due if due and self.due else timedelta()))
        if arrival.marked_late and extension:
            return self._untaken("unknown", f"{verdict}, but gives no time to compare with the extension")
        if arrival.marked_late and self.per_day:
            return self._untaken("yes", f"{verdict}, but not by how many days")
        if arrival.marked_late:
            return _late(self.penalty, verdict)
        if arrival.marked_late is False:
            return Lateness("no")
        if self.penalty:
            return self._untaken("unknown", "it is not known when it came")
        return Lateness("unknown" if due else "")

    def _late_by(self, overdue: timedelta) -> Lateness:
        if overdue <= timedelta():
            return Lateness("no")
        days = math.ceil(overdue / DAY) if self.per_day else 1
        return _late(min(1.0, self.penalty * days), f"late by {_span(overdue)}")

    def _untaken(self, late: str, why: str) -> Lateness:
        note = f"{why}, so no penalty is taken" if self.penalty else why
        return Lateness(late, notes=[note], escapes_penalty=bool(self.penalty))

    def _overdue(self, time: datetime, due: datetime) -> timedelta:
        # Python subtracts two times in one zone by the wall clock, which is an hour out across a clock change.
        return in_zone(time, self.zone).astimezone(UTC).replace(microsecond=0) - due.astimezone(UTC)


def _late(penalty: float, why: str) -> Lateness:
    return Lateness("yes", penalty, [f"{why}: {penalty * 100:g}% off" if penalty else why])


def read_deadline(
    people: Iterable[Person],
    arrivals: Sequence[Arrival],
    due: str | None = None,
    extensions: Path | None = None,
    timezone: str | None = None,
    rule: str = "latest",
    penalty: str | None = None,
    roll: Roll | None = None,
    stored: StoredDeadline | None = None,
) -> Deadline:
    """The deadline that the command line's options describe, or else the stored one, with what it cannot tell."""
    rule, stored = parse_rule(rule), stored or StoredDeadline()
    zone = parse_zone(timezone) if timezone else None
    time = parse_time(due, zone) if due else stored.due
    flagged = [arrival.lms for arrival in arrivals if arrival.marked_late is not None]
    if not time and (extensions or rule == "latest-on-time" or (penalty and not flagged)):
        raise UserError("Extensions, a penalty and the rule latest-on-time need a deadline. Give one with --due TIME.")
    share, per_day = parse_penalty(penalty) if penalty else (0.0, False)
    if not time:
        return Deadline(rule=rule, penalty=share, per_day=per_day)
    zone = zone or (time.tzinfo if due else None)
    register = Register(people, roll)
    from_file, last, warnings = _read_extensions(extensions, register, time, zone) if extensions else ({}, None, [])
    extended = {student: until for student, until in stored.extensions.items() if until > time} | from_file
    if timeless := sum(arrival.time is None for arrival in arrivals):
        instead = f"follows the due date set in {flagged[0]}" if flagged else "is 'unknown'"
        warnings.append(f"No time comes with {timeless} of the submissions. For those, the late column {instead}.")
    if any(arrival.time and not arrival.time.tzinfo for arrival in arrivals) and not timezone:
        read_as = in_zone(time.replace(tzinfo=None), zone)
        warnings.append(f"The download's times have no zone, and are read as {read_as:%Z}. --timezone changes that.")
    return Deadline(time, zone, rule, share, per_day, extended, tuple(warnings), frozenset(from_file), last)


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


def _read_extensions(
    path: Path, register: Register, due: datetime, zone: tzinfo | None
) -> tuple[dict[str, datetime], datetime | None, list[str]]:
    """Returns those of students who have handed in, the last of anyone's, and warnings."""
    extensions: dict[str, datetime] = {}
    times, warnings = [], []
    for number, record in read_records(path, ["student"]):
        who, where = record["student"], f"{path}, row {number}"
        try:
            time, person = _extended_to(record, due, zone), register.find(who)
        except UserError as error:
            raise UserError(f"{where}: {error}") from error
        times.append(time)
        if person is None:
            warnings.append(f"{where}: {who!r} has an extension, but no submission here is under that name.")
        elif person.student not in register.people:
            warnings.append(f"{where}: {who!r} has an extension, and has handed in nothing yet.")
        elif extensions.setdefault(person.student, time) != time:
            raise UserError(f"{where}: {who!r} already has a different extension. Keep one.")
    return extensions, max(times, default=None), warnings


def _extended_to(record: dict[str, str], due: datetime, zone: tzinfo | None) -> datetime:
    given = [column for column in ("due", "days", "hours") if record.get(column)]
    if len(given) != 1 or not record["student"]:
        raise UserError("an extension needs a student, and exactly one of the columns due, days and hours.")
    [column] = given
    if column == "due":
        return parse_time(record["due"], zone)
    amount = parse_number(record[column])
    if amount is None or not 0 <= amount < 10_000:
        raise UserError(f"{record[column]!r} is not a number of {column}.")
    return due + timedelta(**{column: amount})


def _span(overdue: timedelta) -> str:
    hours, minutes = divmod(math.ceil(overdue / timedelta(minutes=1)), 60)
    amounts = zip((*divmod(hours, 24), minutes), ("d", "h", "min"), strict=True)
    return " ".join(f"{amount} {unit}" for amount, unit in amounts if amount)

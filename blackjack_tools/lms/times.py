"""Reads dates, times and time zones, and refuses those that could mean two things."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser, tz

from blackjack_helpers.errors import UserError

EXAMPLE = "Write it like 2026-03-01 23:59, with a zone such as Europe/Berlin or +01:00 after it if you wish."


def parse_zone(name: str) -> tzinfo:
    """A time zone from its name, such as Europe/Berlin or UTC."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        raise UserError(f"{name!r} is not a known time zone. Name one like Europe/Berlin or UTC.") from error


def parse_time(text: str, zone: tzinfo | None = None) -> datetime:
    """The last moment that the text covers: a bare date is the end of that day. The default zone is this computer's."""
    rest = text.strip()
    if named := re.search(r"\s(UTC|[A-Za-z]{3,}/[A-Za-z][\w/+-]+)$", rest):
        rest, zone = rest[: named.start()], parse_zone(named[1])
    rest = re.sub(r"(UTC|GMT)(?=[+-])", "", rest)  # dateutil would read UTC+2 as two hours behind
    year_first, dotted = re.match(r"\d{4}", rest), re.match(r"\d\d?\.\d\d?\.", rest)
    if year_first:
        day_first_choices = [False]
    elif dotted:
        day_first_choices = [True]
    else:
        day_first_choices = [False, True]
    try:
        # Two defaults give two readings when the text leaves out part of the date.
        readings = {
            parser.parse(rest, default=default, dayfirst=day_first, tzinfos=_offset)
            for default in (datetime(2000, 1, 1, 23, 59, 59), datetime(2004, 3, 3, 23, 59, 59))
            for day_first in day_first_choices
        }
    except (ValueError, OverflowError) as error:
        raise UserError(f"{text!r} is not a date and time. {EXAMPLE}") from error
    if len(readings) > 1:
        raise UserError(f"{text!r} could be more than one date. {EXAMPLE}")
    time = readings.pop()
    if ":" not in rest and re.search(r"\d\s*[ap]\.?m\b", rest, re.IGNORECASE):
        time = time.replace(minute=0)
    return in_zone(time, zone)


def in_zone(time: datetime, zone: tzinfo | None) -> datetime:
    """A time with its zone: its own, or else the one given, or else this computer's."""
    return time if time.tzinfo else time.replace(tzinfo=zone or tz.tzlocal())


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if seconds is not None:
        return timezone(timedelta(seconds=seconds)) if seconds else UTC
    if name:
        raise UserError(f"The time zone {name!r} could mean more than one thing. {EXAMPLE}")
    return None

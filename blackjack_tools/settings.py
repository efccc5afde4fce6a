"""Reads course.toml, which holds the options that would otherwise be typed for each run. See docs/grading.md."""

import difflib
import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path, PureWindowsPath
from typing import Any

from blackjack_helpers.errors import UserError
from blackjack_tools.course import Course
from blackjack_tools.lms.deadlines import parse_penalty, parse_rule
from blackjack_tools.lms.times import parse_time, parse_zone
from blackjack_tools.text import decode, say_how_it_was_read

FILE = "course.toml"
MOST_MB = 5
BACKSLASHES = 'Between double quotes, a backslash changes the next letter. Write a path with /, as in "lms/roster.csv".'
HINTS = {  # by a pattern in the line that is not TOML
    r"\\": BACKSLASHES,
    r"=\s*\d{4}-": 'Put the date in quotes, as in due = "2026-03-01 23:59".',
    r"[“”„‘’]": 'Use straight quotes: ".',
    r"=\s*[^\s\"']": 'Text needs quotes, as in penalty = "10%/day", and a number has a decimal point.',
    r"^[^\"'=]*([^\w\s=.\[\]-]|[^\x00-\x7f]|\w \w)": 'Put a name in quotes, as in "Sam Lee" = "slee".',
}


@dataclass(frozen=True)
class Setting:
    value: Any
    key: str
    """In full, such as lessons.01_lists.due."""

    @property
    def is_course_wide(self) -> bool:
        return "." not in self.key


@dataclass(frozen=True)
class Settings:
    root: Path
    course_wide: Mapping[str, Setting] = field(default_factory=dict)
    lessons: Mapping[str, Mapping[str, Setting]] = field(default_factory=dict)

    def of(self, lesson: str) -> dict[str, Setting]:
        """A lesson's settings, by key. Its empty text cancels the course's value."""
        settings = {**self.course_wide, **self.lessons.get(lesson, {})}
        return {key: setting for key, setting in settings.items() if setting.value != ""}

    def matches(self, lesson: str) -> dict[str, str]:
        tables = [each["match"].value for each in (self.course_wide, self.lessons.get(lesson, {})) if "match" in each]
        return {student: known_as for table in tables for student, known_as in table.items() if known_as}

    def weight(self, lesson: str) -> float:
        setting = self.of(lesson).get("weight")
        return float(setting.value) if setting else 1.0

    def out(self, lesson: str = "") -> Path:
        """The output folder. The course's holds one for each lesson, unless the lesson names its own."""
        setting = self.of(lesson).get("out", Setting(self.root / "marks", "out"))
        return Path(setting.value, lesson if setting.is_course_wide else "")


def read_settings(course: Course) -> Settings:
    """Reads and checks the whole of course.toml, so that next week's mistake shows today."""
    path = course.root / FILE
    if not path.exists():
        return Settings(course.root)
    try:
        table = _parse(path)
        lessons, known = _table(table.pop("lessons", {}), "lessons"), course.lessons()
        for lesson in lessons:
            if lesson not in known:
                raise _unknown("lesson", f"lessons.{lesson}", known)
        if misplaced := sorted(table.keys() & known):
            raise UserError(f"[{misplaced[0]}] is not a key. Did you mean [lessons.{misplaced[0]}]?")
        own = {name: _settings(each, f"lessons.{name}.", course.root) for name, each in lessons.items()}
        return Settings(course.root, _settings(table, "", course.root), own)
    except UserError as problem:
        raise UserError(f"{FILE}: {problem}") from None


def _parse(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MOST_MB * 2**20:
        raise UserError(f"it is larger than {MOST_MB} MB.")
    say_how_it_was_read(FILE, decoded := decode(path.read_bytes()))
    lines = re.split(r"\r\n?|\n", decoded.text)
    try:
        return tomllib.loads("\n".join([*lines, ""]))
    except RecursionError:
        raise UserError("its brackets are nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = lines[int(place[1]) - 1].strip() if place else ""
        if re.match("Cannot (overwrite|declare)", str(error)):
            hint = "It is given twice. Keep one."
        else:
            hint = next((hint for pattern, hint in HINTS.items() if re.search(pattern, line)), "")
        raise UserError(f"{error}\n  {line}\n{hint}".strip()) from None


def _settings(table: object, prefix: str, root: Path) -> dict[str, Setting]:
    settings = {}
    for key, written in _table(table, prefix.rstrip(".")).items():
        if key not in READERS:
            raise _unknown("key", prefix + key, READERS if prefix else [*READERS, "lessons"])
        try:
            value = "" if written == "" and key != "match" else READERS[key](written)
        except UserError as problem:
            raise UserError(f"{prefix}{key}: {problem}") from None
        settings[key] = Setting(root / value if isinstance(value, Path) else value, prefix + key)
    return settings


def _unknown(kind: str, key: str, known: Collection[str]) -> UserError:
    name = key.rpartition(".")[2].casefold()
    alike = [each for each in known if name in each.casefold() or name.startswith(each.casefold())]
    likely = difflib.get_close_matches(name, known, n=1) or alike
    advice = f"Did you mean {likely[0]}?" if likely else f"The {kind}s are: {', '.join(known)}."
    return UserError(f"{key} is not a {kind}. {advice}")


def _table(value: object, key: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UserError(f"{key} must be a table. Head each lesson's keys with a line such as [lessons.01_lists].")
    return value


def _text(value: object, example: str, check: Callable[[str], object] = str) -> str:
    if not isinstance(value, str):
        raise UserError(f'{value} is not text in quotes. Did you mean something like "{example}"?')
    check(value)
    return value


def _path(value: object, example: str) -> Path:
    text = _text(value, example)
    if re.search(r"[\x00-\x1f]", text):
        raise UserError(f"{text!r} is not a path. {BACKSLASHES}")
    path = Path(text.replace("\\", "/"))
    if PureWindowsPath(text).drive and not path.is_absolute():
        raise UserError(f'{text} is not a path on this computer. Start from the course\'s folder, as in "{example}".')
    return path.expanduser() if path.parts[:1] == ("~",) else path


def _due(value: object) -> str:
    if isinstance(value, datetime):  # TOML demands seconds, so 23:59:00 stands for that whole minute.
        return value.isoformat(" ", "seconds" if value.second else "minutes")
    return value.isoformat() if isinstance(value, date) else _text(value, "2026-03-01 23:59", parse_time)


def _number(value: object, allowed: str, is_allowed: Callable[[float], bool]) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise UserError(f"{value!r} is not a number. Did you mean one like 2 or 1.5, without quotes?")
    if not (abs(value) < 1e15 and is_allowed(value)):
        raise UserError(f"{value} is not {allowed}.")
    return float(value)


def _name(value: object, example: str) -> str:
    """A name as text. An LMS's id is often a number."""
    return str(value) if type(value) is int else _text(value, example).strip()


def _matches(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise UserError('write a line [match], and below it one like "Sam Lee" = "slee" for each student.')
    for student, known_as in value.items():
        if student in READERS:
            raise UserError(f"{student} is taken for a student here. Move it above the line that ends in match].")
        if type(known_as) not in (str, int):
            raise UserError(f'{student} needs one id. Put both sides in quotes, as in "sam.lee" = "slee".')
    return {student: _name(known_as, "slee") for student, known_as in value.items()}


READERS: dict[str, Callable[[object], object]] = {
    "roster": lambda value: _path(value, "gradebook.csv"),
    "column": lambda value: _name(value, "Lab 1"),
    "out-of": lambda value: _number(value, "above 0", lambda number: number > 0),
    "match": _matches,
    "due": _due,
    "timezone": lambda value: _text(value, "Europe/Berlin", parse_zone),
    "extensions": lambda value: _path(value, "extensions.csv"),
    "attempt": lambda value: _text(value, "latest", parse_rule),
    "penalty": lambda value: _text(value, "10%/day", parse_penalty),
    "out": lambda value: _path(value, "marks"),
    "timeout": lambda value: _number(value, "from 0.5 to 600 seconds", lambda number: 0.5 <= number <= 600),
    "weight": lambda value: _number(value, "0 or more", lambda number: number >= 0),
}

"""course.toml, as it is read."""

import shutil

import pytest

from blackjack_helpers.errors import UserError
from blackjack_tools.course import Course
from blackjack_tools.lms.times import parse_time, parse_zone
from blackjack_tools.settings import read_settings
from tests.marking.students import ROOT


@pytest.fixture
def read(tmp_path):
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    for lesson in ("01_lists", "02_dictionaries"):
        (tmp_path / "solutions" / lesson).mkdir(parents=True)
        (tmp_path / "solutions" / lesson / f"{lesson}.ipynb").touch()

    def read(text, encoding="utf-8"):
        (tmp_path / "course.toml").write_bytes(text.encode(encoding))
        return read_settings(Course.at(tmp_path))

    return read


def test_a_lesson_overrides_cancels_or_adds_to_the_course(read):
    settings = read(
        "penalty = '10%'\nout = 'term'\nroster = 'lms\\all.csv'\nmatch = {a = 'slee', b = 12}\n"
        "[lessons.01_lists]\npenalty = '5%'\nout = 'one'\nroster = ''\nweight = 0\nmatch = {a = 'jn', c = 'x'}"
    )
    first, second, root = settings.of("01_lists"), settings.of("02_dictionaries"), settings.root
    assert (first["penalty"].value, second["penalty"].value) == ("5%", "10%")
    assert "roster" not in first and second["roster"].value == root / "lms" / "all.csv"
    assert (settings.out("01_lists"), settings.out("02_dictionaries")) == (root / "one", root / "term/02_dictionaries")
    assert (settings.weight("01_lists"), settings.weight("02_dictionaries")) == (0, 1)
    assert settings.matches("01_lists") == {"a": "jn", "b": "12", "c": "x"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(read, encoding):
    assert read('[match]\r\n"José" = "jnunez"\r\n', encoding).matches("01_lists") == {"José": "jnunez"}


@pytest.mark.parametrize(
    "written, meant",
    [
        ("2026-03-01", "2026-03-01T23:59:59+01:00"),
        ("2026-03-01 17:00:00", "2026-03-01T17:00:59+01:00"),
        ("2026-03-01T17:00:30", "2026-03-01T17:00:30+01:00"),
        ("2026-03-01T17:00:00-05:00", "2026-03-01T17:00:59-05:00"),
        ('"2026-03-01 17:00"', "2026-03-01T17:00:59+01:00"),
    ],
)
def test_dates_with_and_without_quotes(read, written, meant):
    due = read(f"[lessons.01_lists]\ndue = {written}").of("01_lists")["due"].value
    assert parse_time(due, parse_zone("Europe/Berlin")).isoformat() == meant


@pytest.mark.parametrize(
    "text, words",
    [
        ('rooster = "a.csv"', "rooster is not a key. Did you mean roster?"),
        ("out_of = 20", "Did you mean out-of?"),
        ("[matches]", "Did you mean match?"),
        ("colour = 1\n", "colour is not a key."),
        ("[lesson.01_lists]", "Did you mean lessons?"),
        ("[01_lists]", "Did you mean [lessons.01_lists]?"),
        ("[lessons.02_dicts]", "lessons.02_dicts is not a lesson. Did you mean 02_dictionaries?"),
        ("[lessons.02]", "Did you mean 02_dictionaries?"),
        ("[[lessons]]", "lessons must be a table"),
        ("[lessons.02_dictionaries]\ndue_date = 2026-03-01", "due_date is not a key. Did you mean due?"),
        ('[lessons.01_lists]\nweight = "2"', "lessons.01_lists.weight: '2' is not a number"),
        ("weight = true", "not a number"),
        ("weight = -1", "not 0 or more"),
        ("weight = nan", "not 0 or more"),
        ("out-of = 0", "not above 0"),
        ("penalty = 0.1", 'penalty: 0.1 is not text in quotes. Did you mean something like "10%/day"?'),
        ('penalty = "a lot"', "penalty: 'a lot' is not a penalty"),
        ("penalty = 10%", "Text needs quotes"),
        ('timezone = "Berlin"', "timezone: 'Berlin' is not a known time zone"),
        ('attempt = "last"', "attempt: 'last' is not a rule"),
        ('due = "3/1/2026"', "could be more than one date"),
        ("due = 2026-03-01 23:59 UTC", "Put the date in quotes"),
        ('roster = "C:\\Users\\me\\a.csv"', "Write a path with /"),
        ('roster = "lms\\roster.csv"', "Write a path with /"),
        ("roster = “a.csv”", "straight quotes"),
        ("weight = 1\nweight = 2\n", "given twice"),
        ('match = ["a=b"]', "write a line [match]"),
        ('[match]\nSam Lee = "slee"', "Put a name in quotes"),
        ('[match]\nsam.lee = "slee"', "Put both sides in quotes"),
        ('[match]\na = "b"\npenalty = "10%"', "penalty is taken for a student"),
    ],
)
def test_a_mistake_is_refused_by_name(read, text, words):
    with pytest.raises(UserError, match="^course.toml: ") as refusal:
        read(text)
    assert words in str(refusal.value)

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from blackjack_helpers.errors import UserError
from blackjack_tools.grading.decisions.kept import Decisions
from blackjack_tools.grading.rules import Rules, by_student
from blackjack_tools.lms import Deadline, Register
from blackjack_tools.lms.deadlines import Arrival, Lateness, read_extensions
from blackjack_tools.lms.times import parse_time
from tests.lms.samples import make_zip, save, take_in

DUE = "2026-03-01 23:59 UTC"
TIMED = {
    "Lab_ada_attempt_2026-02-27-10-00-00_x.ipynb": "first",
    "Lab_ada_attempt_2026-03-01-23-59-59_x.ipynb": "latest-on-time",
    "Lab_ada_attempt_2026-03-03-01-00-00_x.ipynb": "latest",
}
TIMELESS = {"a_LATE_1_5_x.ipynb": "x", "b_2_6_x.ipynb": "x", "c.ipynb": "x"}


def counted_attempts(folder, files, extensions=None, rule=None, **options):
    submissions = take_in(make_zip(folder, files))
    register = Register(each.person for each in submissions.values())
    extended = by_student(read_extensions(extensions) if extensions else [], register)
    rules, counted = Rules(Decisions(), options | {"attempt": rule}, extended), []
    for student, submission in submissions.items():
        deadline = rules.deadline(student)
        attempt = submission.attempts[deadline.counted_attempt([each.time for each in submission.attempts])]
        lateness = deadline.lateness(Arrival(attempt.time, attempt.marked_late))
        counted.append(SimpleNamespace(attempt=attempt, lateness=lateness))
    return counted


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01",
        "2026-03-01 UTC",
        "2026-03-01T23:59Z",
        "2026-03-02 00:59 Europe/Berlin",
        "2026-03-02 01:59 UTC+2",
        "2026-03-01 18:59-05:00",
        "1.3.2026 23:59",
        "March 1, 2026 11:59 PM",
    ],
)
def test_ways_to_write_one_moment(text):
    assert parse_time(text, UTC) == datetime(2026, 3, 1, 23, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize("text", ["3/1/2026", "March 1", "Friday", "", "2026-13-01", "2026-03-01 10:00 CST", "46082"])
def test_an_unclear_time_is_refused(text):
    with pytest.raises(UserError, match="Write it like"):
        parse_time(text, UTC)


@pytest.mark.parametrize(("rule", "late"), [("first", "no"), ("latest-on-time", "no"), ("latest", "yes")])
def test_the_rule_picks_the_attempt(tmp_path, rule, late):
    [each] = counted_attempts(tmp_path, TIMED, due=DUE, rule=rule)
    assert (each.attempt.file.read().decode(), each.lateness.late) == (rule, late)


@pytest.mark.parametrize(("penalty", "share"), [("10%", 0.1), ("12,5%/day", 0.25), ("60% per day", 1)])
def test_penalties(tmp_path, penalty, share):
    [each] = counted_attempts(tmp_path, TIMED, due=DUE, penalty=penalty)
    assert each.lateness.penalty == share
    assert each.lateness.notes == [f"late by 1 d 1 h 1 min: {share * 100:g}% off"]


@pytest.mark.parametrize("text", ["student,due\nADA,2026-03-03", "Student;Days\nada;1,5", "student,hours\nada,26"])
def test_an_extension_moves_the_deadline(tmp_path, text):
    [each] = counted_attempts(tmp_path, TIMED, due=DUE, penalty="10%", extensions=save(tmp_path, text))
    assert (each.lateness.late, each.lateness.penalty) == ("no", 0)


def test_lateness_needs_only_the_time_of_arrival():
    arrival = Arrival(datetime(2026, 3, 2, 12, tzinfo=UTC), None)
    deadline = Deadline.parse(DUE, penalty="10%/day")
    assert deadline.lateness(arrival) == Lateness("yes", 0.1, ["late by 12 h 1 min: 10% off"], has_own_penalty=True)


def test_without_a_time_nothing_is_guessed(tmp_path):
    counted = counted_attempts(tmp_path, TIMELESS, due=DUE, penalty="10%")
    assert [(each.lateness.late, each.lateness.penalty) for each in counted] == [
        ("yes", 0.1),
        ("no", 0),
        ("unknown", 0),
    ]
    assert counted_attempts(tmp_path, TIMELESS, due=DUE, penalty="10%/day")[0].lateness.penalty == 0
    extensions = save(tmp_path, "student,days\n1,2\nzed,1")
    counted = counted_attempts(tmp_path, TIMELESS, due=DUE, penalty="10%", extensions=extensions)
    assert (counted[0].lateness.late, counted[0].lateness.penalty) == ("unknown", 0)


@pytest.mark.parametrize("who", ['"Lee, Sam"', "Sam Lee", "12.0", "LEESAM_12"])
def test_an_extension_finds_a_canvas_student_without_a_roster(tmp_path, who):
    extensions = save(tmp_path, f"student,days\n{who},1")
    [each] = counted_attempts(tmp_path, {"leesam_LATE_12_5_x.ipynb": "x"}, due=DUE, extensions=extensions)
    assert each.lateness.notes[0] == "extension to 2026-03-02 23:59"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("lee,1", "could be lee_1 or lee_2"), ("1,soon", "row 2: 'soon'"), ("1,", "exactly one"), ("1,1\n1,2", "already")],
)
def test_a_bad_extension_is_refused(tmp_path, rows, cause):
    files = {"lee_1_5_x.ipynb": "x", "lee_2_6_x.ipynb": "x"}
    with pytest.raises(UserError, match=cause):
        counted_attempts(tmp_path, files, due=DUE, extensions=save(tmp_path, f"student,days\n{rows}"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"due": DUE, "penalty": "0.1"}, "not a penalty"),
        ({"due": DUE, "timezone": "Berlin"}, "not a known time zone"),
        ({"rule": "best"}, "Choose from"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, cause):
    with pytest.raises(UserError, match=cause):
        counted_attempts(tmp_path, TIMED, **options)

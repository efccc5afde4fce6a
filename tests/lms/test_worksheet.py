from datetime import datetime, timedelta

import pytest

from blackjack_tools.lms import read_roster
from blackjack_tools.lms.worksheet import Status
from tests.lms.samples import LESSON, save

EXTENDED = "Submitted for grading - Extension granted until: Tuesday, 3 March 2026, 11:59 PM"


@pytest.mark.parametrize(
    ("text", "is_draft", "is_late", "late_by"),
    [
        ("Submitted for grading -  - ", False, False, None),
        ("Submitted for grading - 1 day 2 hours late - Graded", False, True, timedelta(hours=26)),
        ("Draft (not submitted) - 3 mins 1 sec late", True, True, timedelta(seconds=181)),
        (EXTENDED, False, False, None),
        ("Zur Bewertung abgegeben - 2 Tage 1 Stunde später", False, True, timedelta(hours=49)),
        ("Brouillon (non remis)", True, False, None),
        ("已经提交等待评分 - 2 天之后", False, True, None),
    ],
)
def test_what_a_status_says(text, is_draft, is_late, late_by):
    status = Status(text)
    assert (status.is_draft, status.is_late, status.late_by) == (is_draft, is_late, late_by)


def test_moodles_own_extension_sets_the_time_aside():
    modified = "Monday, 2 March 2026, 9:15 PM"
    assert Status("Submitted for grading", modified).time == datetime(2026, 3, 2, 21, 15)
    assert Status(EXTENDED, modified).time is Status("Submitted for grading", "-").time is None


def test_a_translated_worksheet_under_blind_marking(tmp_path):
    text = (
        "ID,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in11,Entwurf (nicht abgegeben),,20,Nein,Montag,-\n"
    )
    [entry] = read_roster(save(tmp_path, text), [LESSON]).export.entries
    assert (entry.name, entry.status) == ("", Status("Entwurf (nicht abgegeben)", "Montag", "Nein"))
    assert entry.status.is_locked


def test_an_english_worksheet_whose_columns_were_moved(tmp_path):
    text = (
        "Maximum Grade,Last modified (grade),Grade,Status,Grade can be changed,Full name,Identifier,"
        "Last modified (submission)\n"
        "20.00,-,,Draft (not submitted),No,Sam Lee,Participant 12,Monday\n"
    )
    roster = read_roster(save(tmp_path, text), [LESSON])
    [entry] = roster.export.entries
    assert (entry.name, entry.lms_id, roster.maximum) == ("Sam Lee", "12", 20)
    assert entry.status == Status("Draft (not submitted)", "Monday", "No")

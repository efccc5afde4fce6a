import subprocess
import sys
from dataclasses import replace

import pytest

from blackjack_helpers.checks.lesson import exercises_of
from blackjack_helpers.storage import replace_file
from blackjack_tools.packages import IN_A_KIT
from blackjack_tools.release.handout import Handout
from blackjack_tools.release.later_notes import code_for
from tests.course import LESSONS
from tests.marking.students import Work, assignment_of

pytestmark = pytest.mark.slow


def notes_in(files):
    return {path.parts[3].removesuffix(".py") for path in files if path.parts[2:3] in [("lessons",), ("shared_rules",)]}


@pytest.mark.share(2)
@pytest.mark.parametrize("count", range(1, len(LESSONS)))
def test_a_kit_has_no_later_hint_and_checks_its_last_lesson(count, tmp_path):
    out, later = LESSONS[:count], LESSONS[count:]
    handout = Handout({lesson: assignment_of(lesson) for lesson in out}, later)
    files = code_for(handout, IN_A_KIT)
    text = b"".join(files.values()).decode("utf-8")
    shared = [each for lesson in out for each in exercises_of(lesson)]
    hints = {each.hints[0][:60] for lesson in later for each in exercises_of(lesson)} - {
        e.hints[0][:60] for e in shared
    }
    assert [hint for hint in hints if hint in text] == []

    for path, data in (files | {"notebooks" / path: data for path, data in handout.files().items()}).items():
        replace_file(tmp_path / path, data)
    command = [sys.executable, "-m", "blackjack_tools", "check", Work(out[-1]).save(tmp_path / "mine.ipynb")]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)


def test_rules_stay_behind_unless_a_lesson_that_is_out_uses_them():
    first = assignment_of(LESSONS[0])
    assert notes_in(code_for(Handout({first.name: first}, LESSONS[1:]), IN_A_KIT)).isdisjoint(
        {"dealer", "terminal", "casino", "against_dealer", "endings"}
    )
    own = replace(
        first,
        release=Work().add("check('split_hand')", after="setup").notebook,
        files={"mine.py": b"from blackjack_helpers.checks.shared_rules import endings"},
    )
    assert {"casino", "endings"} <= notes_in(code_for(Handout({own.name: own}, LESSONS[1:]), IN_A_KIT))

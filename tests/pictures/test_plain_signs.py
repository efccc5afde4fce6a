"""What goes down a pipe whose encoding is one of Windows's."""

import os
import subprocess
import sys

import pytest

from tests.marking.students import WRONG_TEN, Work


def piped(encoding, *arguments):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run(
        [sys.executable, *arguments], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    return done.stdout.decode(encoding)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("encoding", "passed", "failing"), [("cp1252", "+", "x"), ("cp437", "+", "x"), ("utf-8", "✓", "✗")]
)
def test_a_check_is_readable(encoding, passed, failing, tmp_path):
    path = Work().write("hand_points", WRONG_TEN).save(tmp_path / "mine.ipynb")
    said = piped(encoding, "-m", "blackjack_tools", "check", path)
    assert f"{passed} passed: deal_card" in said and f"{failing} failing: hand_points" in said
    assert "hand_points(['10" in said and r"\u2" not in said


def test_a_students_tool_is_readable():
    said = piped("cp1252", "-c", r"from blackjack_helpers import show; show(hand=['A\u2660'])")
    assert "hand -> list #1 ['AS']" in said


def test_an_error_keeps_the_letters_that_it_can_and_escapes_the_rest():
    assert r"Zoë\u0141+.ipynb" in piped("cp1252", "-m", "blackjack_tools", "check", "ZoëŁ✓.ipynb")

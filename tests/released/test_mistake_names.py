"""A report shows the names that old records hold, though today's checks no longer give them all."""

import json
from types import SimpleNamespace

from blackjack_tools.grading.mistakes import common_mistakes
from blackjack_tools.marking.result import Result
from tests.course import ROOT


def test_every_released_name_is_read_back_and_counted():
    released = json.loads((ROOT / "tests" / "released" / "mistake_names.json").read_text(encoding="utf-8"))
    names = {(exercise, name) for exercise in released for name in released[exercise]}
    scorecards = []
    for exercise, name in names:
        stored = Result.failure(exercise, name, "Facts.", "Advice.").as_data()
        grading = SimpleNamespace(results={f"test_{exercise}": Result.from_data(stored)})
        scorecards.append(SimpleNamespace(student=name, work=SimpleNamespace(grading=grading)))
    assert {(each.exercise, each.example.mistake) for each in common_mistakes(scorecards)} == names

"""practice: questions that never run out."""

import sys
from random import Random

from blackjack_helpers.checks.catalogue import lessons_by_exercise
from blackjack_helpers.checks.verbs import lesson_in, unknown
from blackjack_helpers.display import for_nobody, present
from blackjack_helpers.pictures.panel import panel

NO_BUTTONS = "Practice needs buttons. If none show here, run this cell again in JupyterLab."


def practice(lesson: str | None = None) -> None:
    """Ask what small programs print, until this lesson's ideas are firm. It earns no marks."""
    lessons = sorted(set(lessons_by_exercise().values()))
    if lesson is not None and lesson not in lessons:
        raise unknown(str(lesson), lessons, "lesson")
    if for_nobody():
        return
    from blackjack_helpers.checks.questions.drill import Drill
    from blackjack_helpers.widgets.practice_box import PracticeBox

    drill = Drill(lesson or lesson_in(sys._getframe(1).f_globals), Random())
    present(NO_BUTTONS, panel(f"<p>{NO_BUTTONS}</p>"), PracticeBox(drill))

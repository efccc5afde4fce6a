"""check, hint, predict and progress."""

import difflib
import linecache
import os
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from types import FrameType
from typing import Any, TypeVar

from blackjack_helpers.checks.catalogue import EXERCISES, PREDICTIONS, exercises_of, lessons_by_exercise
from blackjack_helpers.checks.diagnosis import other_exercise
from blackjack_helpers.checks.exercise import Exercise, Function
from blackjack_helpers.checks.judge import judge, status_of
from blackjack_helpers.checks.own.preview import is_being_written, preview
from blackjack_helpers.checks.own.recording import Recording
from blackjack_helpers.checks.own.rule import exercise_from
from blackjack_helpers.checks.own.saved import declare_saved_exercises, notebook_name, saved_notebook
from blackjack_helpers.checks.saved_progress import exercise_label, written_rows
from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.display import Misuse, for_nobody, in_notebook, present
from blackjack_helpers.pictures.feedback import hint_views, prediction_views, progress_views
from blackjack_helpers.pictures.values import brief
from blackjack_helpers.runner import run
from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.state import Namespace, Snapshot
from blackjack_helpers.runner.watchdog import uncounted

T = TypeVar("T")
GIVEN_A_CALL = re.compile(r"(check|hint)\(\s*(\w+)\s*\(")

_hints_given: Counter[str] = Counter()


class CheckFailed(AssertionError):
    def __init__(self, verdict: Verdict, hidden: bool = False) -> None:
        super().__init__(verdict.text())
        self.verdict, self.hidden = verdict, hidden
        self._drawn = False

    def __reduce__(self) -> tuple[Any, ...]:
        return CheckFailed, (self.verdict, self.hidden)

    def _render_traceback_(self) -> list[str]:
        """What IPython shows, and nbgrader's feedback repeats, in place of a traceback that quotes hidden tests."""
        verdict = self.verdict
        if self.hidden:
            facts = f"{verdict.exercise} passed the visible cases, but not further cases of the same rules."
            advice = (
                verdict.advice
                if verdict.mistake == other_exercise.NAME
                else "Would it work on inputs that you did not try?"
            )
            verdict = Verdict(verdict.exercise, Status.FAILING, facts, advice)
        if in_notebook() and not self._drawn:  # IPython asks more than once.
            self._drawn = True
            present(verdict.status.value, verdict.html())
        return verdict.text().splitlines()


def check(
    name: str | Function,
    cases: Sequence[Any] | None = None,
    *,
    examples: Sequence[Any] | None = None,
    hints: Sequence[str] = (),
    arguments: str | None = None,
    recorded: Recording | None = None,
) -> None:
    """Test your function of that name, for example `check("hand_points")`. The other arguments are for instructors."""
    __tracebackhide__ = True
    namespace, key = sys._getframe(1).f_globals, _key(name)
    grading = os.environ.get("NBGRADER_EXECUTION") == "autograde"
    if examples is not None or (cases is not None and is_being_written(key)):
        if grading:
            raise Misuse(f"The examples of {key} were never recorded, so they test nothing. Release the lesson again.")
        with uncounted():
            preview(key, namespace, lesson_in(namespace), examples, cases, hints, arguments)
        return
    if arguments is not None:
        raise Misuse("`arguments` belongs beside `examples`, in an exercise of your own.")
    exercise = exercise_from(key, recorded) if recorded else _exercise(name, sys._getframe(1))
    hidden = "cases" in recorded if recorded else cases is not None
    if recorded and not hidden:
        EXERCISES[key] = exercise
        declare_saved_exercises(namespace)
    if cases is not None and not (cases := list(cases)):
        raise Misuse("`cases` is empty, so nothing would be tested.")
    with uncounted():
        verdict = judge(exercise, namespace, cases, find_line=not grading)  # That search is too slow for a class.
    if hidden and key in EXERCISES:
        EXERCISES[key].failed_hidden_with = namespace.get(key) if verdict.status is Status.FAILING else None
    if verdict.status is not Status.PASSED:
        raise CheckFailed(verdict, hidden)
    if not hidden and not for_nobody():
        present(verdict.text(), verdict.html())


def hint(name: str | Function) -> None:
    """Give one more hint each time, for example `hint("hand_points")`."""
    declare_saved_exercises(sys._getframe(1).f_globals)
    exercise = _exercise(name, sys._getframe(1))
    if for_nobody():
        return
    _hints_given[exercise.name] += 1
    present(*hint_views(exercise.name, exercise.hints[: _hints_given[exercise.name]], len(exercise.hints)))


def predict(name: str) -> None:
    """Ask what a snippet will print, then show why."""
    prediction = _find(name, PREDICTIONS, "prediction")
    if for_nobody():
        return
    with Snapshot({}):
        outcome = run(exec, (prediction.code, {}))
    printed = type(outcome.error).__name__ if outcome.error else outcome.dialogue.strip()
    if printed not in prediction.choices:
        raise Misuse(f"The prediction {name!r} prints {printed!r}, which is not one of its choices.")
    present(*prediction_views(prediction.code, prediction.choices, printed))


def progress(lesson: str | None = None) -> None:
    """List this lesson's exercises as passed, failing or not started, and its written questions."""
    namespace = sys._getframe(1).f_globals
    declare_saved_exercises(namespace)
    lesson = str(lesson or lesson_in(namespace))
    exercises = list(exercises_of(lesson))
    if not exercises:
        raise unknown(lesson, sorted(set(lessons_by_exercise().values())), "lesson")
    if for_nobody():
        return
    notebook = saved_notebook(namespace)
    statuses = {exercise_label(exercise.name, notebook): status_of(exercise, namespace) for exercise in exercises}
    written = list(written_rows(notebook)) if lesson == lesson_in(namespace) else []
    done = list(statuses.values()).count(Status.PASSED)
    present(*progress_views(lesson, {name: status.value for name, status in statuses.items()}, done, written))


def lesson_in(namespace: Namespace) -> str:
    """The lesson that the notebook is named after, or else the last that has an exercise defined here."""
    lessons = lessons_by_exercise()
    path = str(namespace.get("__session__") or notebook_name(namespace))
    named = [lesson for lesson in lessons.values() if lesson in path]
    begun = [lesson for exercise, lesson in lessons.items() if is_students(namespace.get(exercise))]
    return max(named or begun, default=min(lessons.values()))


def _key(name: object) -> str:
    return str(getattr(name, "__name__", name))


def _find(name: object, known: Mapping[str, T], kind: str) -> T:
    key = _key(name)
    try:
        return known[key]
    except KeyError:
        raise unknown(key, list(known), kind) from None


def _exercise(name: object, caller: FrameType) -> Exercise:
    line = linecache.getline(caller.f_code.co_filename, caller.f_lineno)
    called = GIVEN_A_CALL.search(line)
    if (called and called[2] in EXERCISES) or not (callable(name) or isinstance(name, str)):
        tool, meant = called.groups() if called else ("check", "its_name")
        raise Misuse(
            f"{tool} needs an exercise's name, but was given {brief(name)}. Brackets after a function's name call it, "
            f'and pass on what it returns. Write the name in quotes: {tool}("{meant}")'
        )
    if _key(name) not in EXERCISES:
        declare_saved_exercises(caller.f_globals)
    return _find(name, EXERCISES, "exercise")


def unknown(name: str, known: Sequence[str], kind: str) -> Misuse:
    close = difflib.get_close_matches(name, known, n=1)
    advice = f'Did you mean "{close[0]}"?' if close else f"The names are: {', '.join(known)}."
    return Misuse(f"There is no {kind} called {name[:60]!r}. {advice}")

"""step: a call, one line at a time."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cache, partial
from typing import Any

from blackjack_helpers import lent
from blackjack_helpers.checks.diagnosis.outside import advice_on
from blackjack_helpers.checks.diagnosis.source import source_of
from blackjack_helpers.display import Misuse, for_nobody, present
from blackjack_helpers.pictures.memory import Memory, Scope
from blackjack_helpers.pictures.values import brief, counted
from blackjack_helpers.pictures.walkthrough import Moment
from blackjack_helpers.runner import Run, Stop, ending, run
from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.scene import Scene
from blackjack_helpers.runner.state import Namespace, Snapshot, namespace_of
from blackjack_helpers.widgets.show import callers_names

MAX_STEPS = 400
MAX_STEPS_AS_TEXT = 12
MOST_CALLS_DRAWN = 4


def step(function: Callable[..., Any], /, *arguments: Any, answers: Iterable[str] = (), **keywords: Any) -> None:
    """Walk through a call on copies of its arguments, for example `step(deal_card, deck, hand)`.

    `answers="yn"` types y and then n at its `input()` calls.
    """
    if getattr(function, "__module__", None) == lent.__name__:
        raise Misuse(f"{function.__name__} is lent to you, and its lines are hidden. step needs your own function.")
    if not is_students(function):
        raise Misuse("step needs a function of your own, without brackets, then its arguments: step(f, 1, 2)")
    if for_nobody():
        return
    from blackjack_helpers.widgets.stepper import Stepper

    callers = callers_names([*arguments, *keywords.values()], sys._getframe(1), "argument")
    moments = moments_of(function, arguments, keywords, callers, list(answers))
    shown = moments if len(moments) <= MAX_STEPS_AS_TEXT else [*moments[: MAX_STEPS_AS_TEXT - 1], moments[-1]]
    ends = moments[0].html(1, len(moments)) + moments[-1].html(len(moments), len(moments))
    present("\n\n".join(moment.text() for moment in shown), ends, Stepper(moments))


def moments_of(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    callers: Namespace,
    answers: Sequence[str],
) -> list[Moment]:
    notebook = namespace_of(function)
    passed = [name for name in callers if notebook.get(name) is callers[name]]
    arguments, keywords, callers = deepcopy((arguments, keywords, callers))
    with Snapshot(notebook):
        notebook.update({name: callers[name] for name in passed})  # So that both names still lead to one list.
        outcome = run(partial(function, **keywords) if keywords else function, arguments, answers, recorded=True)
        caption = _last_words(function.__name__, outcome, notebook)
    numbered_lines = cache(lambda code: source_of(code).numbered())

    def memory_of(scene: Scene) -> Memory:
        (_, outside), *calls = scene.scopes
        scopes: list[Scope] = [("the caller", {name: scene.then(value) for name, value in callers.items()})]
        if elsewhere := {name: value for name, value in outside.items() if name not in passed}:
            scopes.append(("elsewhere in the notebook", elsewhere))
        return Memory(scopes + [(f"inside {name}", variables) for name, variables in calls[-MOST_CALLS_DRAWN:]])

    record = outcome.record
    moments = [
        Moment(
            numbered_lines(each.code),
            each.number,
            f"Line {each.number} runs next.",
            memory_of(each.before),
            outcome.dialogue_until(each.start),
        )
        for each in record.steps[:MAX_STEPS]
    ]
    if len(record.steps) > MAX_STEPS or not record.is_whole:
        caption = f"Only the first {len(moments)} lines are shown. {caption}"
    failed = None if outcome.returned else record.last
    source = numbered_lines(failed.code if failed else function.__code__)
    return [*moments, Moment(source, failed.number if failed else 0, caption, memory_of(record.end), outcome.dialogue)]


def _last_words(name: str, outcome: Run, namespace: Namespace) -> str:
    if outcome.stopped is Stop.INPUT and len(outcome.turns) > 1:
        used = counted(len(outcome.turns) - 1, "answer")
        return f"{name} has used the {used} that you gave, and asks again. Add another to the end of your `answers`."
    if outcome.stopped is Stop.INPUT:
        return f'{name} is waiting for input(). To type y and then n, your call of `step` needs `answers="yn"`.'
    if isinstance(outcome.error, NotImplementedError):
        return f"{name} is not finished yet. Write it, run its cell, then run this one again."
    if not outcome.returned:
        return " ".join([name, ending(outcome), *advice_on(outcome, namespace).text.splitlines()])
    return f"{name} has ended, and returned `{brief(outcome.result)}`."

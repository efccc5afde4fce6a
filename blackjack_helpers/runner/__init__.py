"""Runs a student's function on scripted answers, under limits, and returns what happened."""

import builtins
import io
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import compress
from types import CodeType
from typing import Any, NoReturn

from blackjack_helpers.runner.origin import Place, is_students, last_place
from blackjack_helpers.runner.probes import probing
from blackjack_helpers.runner.record import Mark, Record, Recorder
from blackjack_helpers.runner.scene import Scene
from blackjack_helpers.runner.state import ONE_AT_A_TIME, Namespace, namespace_of, swapped
from blackjack_helpers.runner.watchdog import MAX_LINES, Stop, Watchdog, running_frames

__all__ = ["Console", "Run", "Stop", "Turn", "ending", "run"]

MAX_PRINTED = 100_000
MAX_SECONDS_ASLEEP = 60
SECONDS_TO_RECORD = 2  # Well above what a full record takes, so that the clock does not decide what it holds.
NOT_RECORDED = Record()
Swaps = list[tuple[Namespace, str, Any]]


@dataclass
class Turn:
    """What was printed, then the question that followed and its answer, if there was one."""

    printed: str = ""
    prompt: str | None = None
    answer: str | None = None
    scene: Scene | None = None
    """The variables at the question."""

    @property
    def shown(self) -> str:
        return self.printed + (self.prompt or "")


@dataclass
class Run:
    turns: list[Turn] = field(default_factory=lambda: [Turn()])
    result: Any = None
    error: BaseException | None = None
    stopped: Stop | None = None
    by_clock: bool = False
    """Whether it ran out of time before it ran out of work. Another computer may then give another outcome."""
    place: Place | None = None
    """The student's line that raised the error or was stopped."""
    failed_inside: list[str] = field(default_factory=list)
    """The functions that were running when the error was raised."""
    variables: Namespace = field(default_factory=dict)
    """The function's own variables, as it left them."""
    borrowed: set[CodeType] = field(default_factory=set)
    """This package's functions that the student's code called."""
    work: int = 0
    """How many of the student's lines were run."""
    record: Record = NOT_RECORDED

    @property
    def returned(self) -> bool:
        return self.stopped is None and self.error is None

    @property
    def missing_name(self) -> str:
        """The name that Python could not find, if that was the error."""
        return (self.error.name or "") if type(self.error) is NameError else ""

    @property
    def answers(self) -> list[str]:
        """The replies that its `input()` calls read."""
        return [turn.answer for turn in self.turns if turn.answer is not None]

    @property
    def dialogue(self) -> str:
        return "".join(turn.shown + ("" if turn.answer is None else turn.answer + "\n") for turn in self.turns)

    @property
    def mark(self) -> Mark:
        return Mark(len(self.turns) - 1, len(self.turns[-1].printed))

    def dialogue_until(self, mark: Mark) -> str:
        return Run(self.turns[: mark.turn]).dialogue + self.turns[mark.turn].printed[: mark.characters]


def ending(outcome: Run) -> str:
    """How a run ended badly, in words that follow the function's name."""
    if outcome.stopped:
        return f"{outcome.stopped.value}."
    error = outcome.error
    return f"stopped with an error ({type(error).__name__}: {str(error)[:200]}).".replace(": )", ")")


class Console(io.TextIOBase):
    """Stands in for the screen, the keyboard, the clock and the way out."""

    encoding = "utf-8"

    def __init__(self, namespace: Namespace) -> None:
        """One console serves many runs of a notebook's functions, since to find what it replaces is slow."""
        with ONE_AT_A_TIME:  # Or it could take another run's stand-ins for the real thing.
            self.swaps = _swaps(self, namespace)

    def begin(self, turns: list[Turn], answers: Iterable[str], watchdog: Watchdog) -> Swaps:
        self.turns, self.answers, self.watchdog = turns, iter(answers), watchdog
        self.printed = 0
        self.slept = 0.0
        self.thread = threading.get_ident()
        self.screen, self.keyboard = sys.stdout, builtins.input  # Other threads go on using these.
        return self.swaps

    @property
    def is_for_this_thread(self) -> bool:
        return threading.get_ident() == self.thread

    def write(self, text: str) -> int:
        if threading.get_ident() != self.thread:  # Every call of ours is traced, and this one is the commonest.
            return self.screen.write(text)
        self.printed += len(text)
        if self.printed > MAX_PRINTED:
            self.watchdog.stop(Stop.PRINTING)
        self.turns[-1].printed += text
        return len(text)

    def input(self, prompt: object = "") -> str:
        if not self.is_for_this_thread:
            return self.keyboard(prompt)
        turn = self.turns[-1]
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            turn.scene = Scene(running_frames())
        finally:
            sys.settrace(tracer)
        turn.prompt, turn.answer = str(prompt), next(self.answers, None)
        if turn.answer is None:
            self.watchdog.stop(Stop.INPUT)
        self.turns.append(Turn())
        return turn.answer

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return self.input() + "\n"

    def sleep(self, seconds: float) -> None:
        if not self.is_for_this_thread:  # Jupyter's kernel has a thread that sleeps a second at a time.
            threading.Event().wait(seconds)
            return
        self.slept += seconds
        if self.slept > MAX_SECONDS_ASLEEP:
            self.watchdog.stop(Stop.SLEEP)

    def exit(self, *_: object, **__: object) -> NoReturn:
        self.watchdog.stop(Stop.EXIT)


def run(
    function: Callable[..., Any],
    arguments: Sequence[Any] = (),
    answers: Iterable[str] = (),
    *,
    max_lines: int = MAX_LINES,
    recorded: bool = False,
    console: Console | None = None,
) -> Run:
    """Call the function. It is stopped at the first `input()` for which no answer is left."""
    outcome = Run(record=Record()) if recorded else Run()
    recorder = Recorder(outcome.record, lambda: outcome.mark) if recorded else None
    watchdog = Watchdog(max_lines, recorder.on_event if recorder else None)
    watchdog.seconds += SECONDS_TO_RECORD * recorded
    allowed = watchdog.lines_left
    probes = probing([function, *namespace_of(function).values()], recorder.on_value) if recorder else nullcontext()
    console = console or Console(namespace_of(function))
    with ONE_AT_A_TIME, swapped(console.begin(outcome.turns, answers, watchdog)), probes:
        try:
            outcome.result = watchdog.call(function, arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if watchdog.stopped is None:
                frames = list(traceback.walk_tb(error.__traceback__))
                outcome.place, outcome.failed_inside = last_place(frames), [frame.f_code.co_name for frame, _ in frames]
                if isinstance(error, SystemExit):
                    outcome.stopped = Stop.EXIT
                else:
                    outcome.error = error.with_traceback(None)
    if recorder:
        recorder.finish(outcome.error)
    if watchdog.stopped:
        outcome.stopped, outcome.by_clock, outcome.place = watchdog.stopped, watchdog.by_clock, watchdog.place
    outcome.variables, outcome.borrowed = watchdog.variables, watchdog.borrowed
    outcome.work = allowed - watchdog.lines_left
    return outcome


def _swaps(console: Console, namespace: Namespace) -> Swaps:
    swaps: Swaps = [
        (vars(builtins), "input", console.input),
        (vars(time), "sleep", console.sleep),
        (vars(sys), "exit", console.exit),
        (vars(os), "_exit", console.exit),
    ]
    swaps += _displays()
    # `from time import sleep` gives the same function a second name, and IPython has an `exit` of its own.
    stand_ins = {id(home[name]): new for home, name, new in swaps}
    functions = compress(namespace.items(), map(callable, namespace.values()))
    swaps += [(namespace, name, stand_ins[id(old)]) for name, old in functions if id(old) in stand_ins]
    swaps += [
        (home, name, console.exit)
        for home in (vars(builtins), namespace)
        for name in ("exit", "quit")
        if callable(home.get(name)) and not is_students(home[name])
    ]
    swaps += [(vars(sys), stream, console) for stream in ("stdin", "stdout", "stderr")]
    return swaps


def _displays() -> Swaps:
    """What Jupyter's `display` would show counts as printed. `clear_output` would wipe a check's own message."""

    def display(*values: Any, **_: Any) -> None:
        for value in values:
            print(getattr(value, "data", value))

    homes = [vars(builtins), vars(sys.modules.get("IPython.display", builtins))]
    stand_ins = {"display": display, "clear_output": lambda *_, **__: None}
    return [(home, name, new) for home in homes for name, new in stand_ins.items() if name in home]

"""Counts the work and the output of one statement or test, and stops it past a limit."""

import io
import math
from collections.abc import Callable
from types import FrameType
from typing import Any

from blackjack_helpers.runner import Run
from blackjack_helpers.runner.watchdog import ALLOWANCE, CALLS_PER_LINE, MAX_LINES, Stop, Watchdog
from blackjack_tools.marking.limits import PATIENT_CLOCK

MAX_PRINTED = 1_000_000


class Meter(Watchdog):
    """A watchdog for work alone. Python limits the depth of calls, and the process its memory."""

    max_depth = max_variable_bytes = math.inf
    counts_the_course = False

    def __init__(self, work: float, on_enter: Callable[[FrameType], None] | None = None) -> None:
        """Allows `work` times the limit on one checked call."""
        super().__init__(round(work * MAX_LINES), None)
        self.seconds = ALLOWANCE.get().seconds * min(work, PATIENT_CLOCK)
        self.work, self.lines, self.on_enter = work, self.lines_left, on_enter
        self.printed = 0

    def run(self, function: Callable[..., Any], *arguments: Any) -> Run:
        outcome = Run()
        try:
            outcome.result = self.call(function, arguments)
        except BaseException as error:
            outcome.error = error
        outcome.stopped, outcome.by_clock, outcome.place = self.stopped, self.by_clock, self.place
        return outcome

    def on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        tracer = super().on_call(frame, event, value)
        if tracer and self.on_enter:
            self.on_enter(frame)
        return tracer

    @property
    def work_done(self) -> float:
        return self.work * (1 - min(self.lines_left, self.calls_left / CALLS_PER_LINE) / self.lines)


class Screen(io.TextIOBase):
    """Takes the place of stdout or stderr. It keeps nothing, and ends a flood."""

    encoding = "utf-8"
    meter: Meter | None = None
    was_written_to = False

    def write(self, text: str) -> int:
        self.was_written_to = self.was_written_to or bool(text)
        if self.meter:
            self.meter.printed += len(text)
            if self.meter.printed > MAX_PRINTED:
                self.meter.stop(Stop.PRINTING)
        return len(text)

    def close(self) -> None:
        """Does nothing, as the next statement needs the screen too."""

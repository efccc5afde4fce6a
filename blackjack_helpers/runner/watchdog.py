"""Counts the work that a student's code does, and stops it past a limit. The clock is only a backstop."""

import dis
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from time import perf_counter
from types import CodeType, FrameType
from typing import Any, NamedTuple, NoReturn

from blackjack_helpers.runner.origin import Origin, Place, last_place, origin_of, origin_of_frame

MAX_LINES = 100_000
CALLS_PER_LINE = 10  # of Python's library and of this package, whose lines are not counted
MAX_DEPTH = 200
MAX_CPU_SECONDS = 3
MAX_VARIABLE_BYTES = 20_000_000
SECONDS_BETWEEN_INSPECTIONS = 0.005
# Python 3.11 reports no new line for `while True: pass`, whose one instruction jumps to itself.
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])

Observer = Callable[[FrameType, str, Any], None]
# A browser has only the wall's clock, and its Python is slower. It gets this many seconds for each one.
BROWSERS_SECOND = 3
processor_time: Callable[[], float] = getattr(time, "thread_time", lambda: perf_counter() / BROWSERS_SECOND)


class Allowance(NamedTuple):
    """What a check allows an answer. Only `grade --timeout` and the test of a master change it."""

    work: float = 1
    seconds: float = MAX_CPU_SECONDS
    stand_ins: bool = True


ALLOWANCE = ContextVar("allowance", default=Allowance())  # noqa: B039


class Stop(Enum):
    """Why a run was stopped, in words that follow the function's name."""

    LOOP = "was still running long after it should have finished, so it was stopped"
    PRINTING = "kept printing without end, so it was stopped"
    RECURSION = "kept calling itself without end, so it was stopped"
    SLEEP = "slept for more than a minute, so it was stopped"
    EXIT = "called exit(), which would shut Python down"
    INPUT = "asked for input() when no question was expected"


class Stopped(BaseException):
    pass


class Watchdog:
    max_depth: float = MAX_DEPTH
    max_variable_bytes: float = MAX_VARIABLE_BYTES
    counts_the_course = True

    def __init__(self, max_lines: int, observer: Observer | None) -> None:
        allowance = ALLOWANCE.get()
        self.lines_left, self.observer = round(max_lines * allowance.work), observer
        self.calls_left = CALLS_PER_LINE * self.lines_left
        self.seconds = max(0.1, allowance.seconds * max_lines / MAX_LINES)
        self.clock_started: float | None = None  # at the first inspection, which most calls never reach
        self.by_clock = False
        self.next_inspection = perf_counter() + SECONDS_BETWEEN_INSPECTIONS
        self.depth = 0
        self.stopped: Stop | None = None
        self.place: Place | None = None
        self.variables: dict[str, Any] = {}
        self.borrowed: set[CodeType] = set()
        self.tracer = self.on_line

    def call(self, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        previous = sys.gettrace()
        try:
            raise Stopped
        except Stopped:
            # A stop on an `except:` line stays the exception being handled, until a handler around it ends.
            sys.settrace(self.on_call)
            return function(*arguments)
        finally:
            sys.settrace(previous)

    def stop(self, reason: Stop) -> NoReturn:
        if self.stopped is None:
            self.stopped, self.place = reason, last_place((frame, frame.f_lineno) for frame in running_frames())
            if self.observer:
                self.observer(sys._getframe(), "stop", None)
        raise Stopped

    def on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        code = frame.f_code  # Asked for once, as an audit hook hears of it each time.
        origin = origin_of(code.co_filename)
        if origin is Origin.STUDENT and (code.co_filename != "<string>" or origin_of_frame(frame) is Origin.STUDENT):
            self.depth += 1
            if sys.version_info < (3, 12) and JUMP_TO_ITSELF in code.co_code:
                frame.f_trace_opcodes = True
            return self.tracer
        self.calls_left -= 1
        if origin is Origin.COURSE and self.counts_the_course and _called_by_student(frame):
            self.borrowed.add(code)
        return None

    def on_line(self, frame: FrameType, event: str, value: Any) -> None:
        """Counts a line. It runs for every one, so all that can wait is left to `limit_reached`."""
        if event == "return":
            self.depth -= 1
            if self.depth == 0:
                self.variables = dict(frame.f_locals)
        elif event != "exception":
            self.lines_left -= 1
            is_due = self.stopped or self.lines_left < 0 or self.calls_left < 0 or self.depth > self.max_depth
            if (is_due or perf_counter() > self.next_inspection) and (reason := self.limit_reached(frame)):
                # Every later line raises too, so not even a bare `except:` can carry on.
                frame.f_trace = _ResumeTracing(self, frame)  # type: ignore[assignment]
                self.stop(reason)
        if self.observer and not self.stopped:
            self.observer(frame, event, value)

    def limit_reached(self, frame: FrameType) -> Stop | None:
        if self.stopped:
            return self.stopped
        if self.depth > self.max_depth:
            return Stop.RECURSION
        # A list that doubles on each pass fills the memory within a few dozen lines.
        largest = max(map(sys.getsizeof, frame.f_locals.values()), default=0)
        if self.lines_left < 0 or self.calls_left < 0 or largest > self.max_variable_bytes:
            return Stop.LOOP
        self.next_inspection = perf_counter() + SECONDS_BETWEEN_INSPECTIONS
        self.clock_started = self.clock_started or processor_time()
        self.by_clock = processor_time() - self.clock_started > self.seconds
        return Stop.LOOP if self.by_clock else None


@contextmanager
def uncounted() -> Iterator[None]:
    """Stops counting a cell's work. A check or a simulation is not the cell's, and is much faster untraced."""
    tracer = sys.gettrace()
    watchdog = getattr(tracer, "__self__", None)
    if not isinstance(watchdog, Watchdog) or watchdog.counts_the_course:
        yield
        return
    sys.settrace(None)
    try:
        yield
    finally:
        sys.settrace(tracer)


class _ResumeTracing:
    """Turns tracing on again. When a tracer raises, Python turns it off and drops this, its `frame.f_trace`."""

    def __init__(self, watchdog: Watchdog, frame: FrameType) -> None:
        self.watchdog, self.frame = watchdog, frame

    def __del__(self) -> None:
        sys.settrace(self.watchdog.on_call)
        self.frame.f_trace = self.watchdog.tracer


ENTRY = Watchdog.call.__code__


def running_frames() -> list[FrameType]:
    """The student's frames in the call that is being watched, from the outermost in."""
    found, frame = [], sys._getframe().f_back
    while frame and frame.f_code is not ENTRY:
        if origin_of_frame(frame) is Origin.STUDENT:
            found.append(frame)
        frame = frame.f_back
    return found[::-1]


def _called_by_student(frame: FrameType) -> bool:
    caller = frame.f_back
    while caller and (origin := origin_of_frame(caller)) is Origin.LIBRARY and caller.f_code is not ENTRY:
        caller = caller.f_back
    return caller is not None and origin is not Origin.COURSE

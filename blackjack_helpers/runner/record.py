"""The record of a run: each line, the values of its parts, the variables around it, and what had been printed."""

import ast
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from types import CodeType, FrameType
from typing import Any, NamedTuple

from blackjack_helpers.runner.origin import Place
from blackjack_helpers.runner.probes import Program, program_of
from blackjack_helpers.runner.scene import Scene, globals_in
from blackjack_helpers.runner.state import Namespace
from blackjack_helpers.runner.watchdog import running_frames

MOST_STEPS = 2_000
MOST_ITEMS = 500_000  # that are copied, so that recording never uses up the run's time
ITEMS_PER_VALUE = 10


class Mark(NamedTuple):
    """A point in a dialogue."""

    turn: int
    characters: int


class Seen(NamedTuple):
    real: Any
    value: Any
    """A copy, from when the line worked it out."""


@dataclass(eq=False)
class Step:
    """One run of one statement. For an `if` or a loop, that is its first line alone."""

    code: CodeType
    number: int
    program: Program | None
    statement: ast.stmt | None
    caller: "Step | None"
    before: Scene
    after: Scene
    start: Mark
    end: Mark
    values: dict[ast.AST, Seen] = field(default_factory=dict)
    failed: ast.AST | None = None
    """The part that raised an error."""

    @property
    def place(self) -> Place:
        return Place(self.code.co_name, self.code.co_filename, self.number)

    @property
    def stack(self) -> Iterator["Step"]:
        """This step, then each that is waiting for it."""
        step: Step | None = self
        while step:
            yield step
            step = step.caller


@dataclass(eq=False)
class Record:
    steps: list[Step] = field(default_factory=list)
    is_whole: bool = True
    given: Namespace = field(default_factory=dict)
    """The real arguments, by parameter."""
    last: Step | None = None
    """The step that raised the error, was stopped or returned, if the record reaches it."""
    end: Scene = field(default_factory=Scene)
    """The variables at that moment, even in a run too long to record."""


class Recorder:
    """Hears of lines from the watchdog, and of values from the probes."""

    def __init__(self, record: Record, mark: Callable[[], Mark]) -> None:
        self.record, self.mark = record, mark
        self.running: dict[FrameType, Step] = {}
        self.used: dict[str, None] = {}
        self.items_left, self.errors_left = MOST_ITEMS, MOST_STEPS
        self.raised: tuple[BaseException, Step | None, Scene] | None = None

    def on_event(self, frame: FrameType, event: str, value: Any) -> None:
        if event == "line" and self.record.is_whole and not _is_part_of_a_line(frame):
            self._on_line(frame)
        elif event == "exception" and not isinstance(value[1], StopIteration | GeneratorExit):
            self._on_error(frame, value[1])
        elif event == "return" and frame in self.running:
            self._on_return(frame)
        elif event == "stop":
            self.record.last, self.record.end = self._current(), self._scene()
            for step in self.running.values() if self.record.is_whole else ():
                step.after, step.end = self.record.end, self.mark()

    def on_value(self, number: int, value: Any) -> None:
        step = self._current()
        if step is None or step.program is None:
            return
        frame = sys._getframe(2)
        if frame.f_code.co_filename != step.code.co_filename:  # A lambda or generator from another cell.
            return
        node = step.program.nodes[number]
        if isinstance(node, ast.stmt):
            self._begin(frame, step.program, node)
        else:
            scene = Scene()
            step.values[node] = Seen(value, scene.take(value))
            self._spend(ITEMS_PER_VALUE + scene.size)

    def finish(self, error: BaseException | None) -> None:
        if self.raised and self.raised[0] is error:
            _, self.record.last, self.record.end = self.raised

    def _on_line(self, frame: FrameType) -> None:
        step = self.running.get(frame)
        program = step.program if step else program_of(frame.f_code.co_filename)
        statement = program.statements.get(frame.f_lineno) if program else None
        is_one_line_loop = isinstance(statement, ast.For | ast.While) and statement.lineno == statement.body[0].lineno
        if not (step and statement and statement is step.statement) or is_one_line_loop:
            self._begin(frame, program, statement)

    def _begin(self, frame: FrameType, program: Program | None, statement: ast.stmt | None) -> None:
        if len(self.record.steps) >= MOST_STEPS:
            self.record.is_whole = False
            return
        if not self.record.steps:
            self.record.given = dict(frame.f_locals)
        earlier = self.running.get(frame)
        if earlier is None:
            self.used.update(dict.fromkeys(globals_in(frame.f_code)))
        scene, mark = self._scene(), self.mark()
        if earlier:
            earlier.after, earlier.end = scene, mark
        caller = earlier.caller if earlier else self._current()
        number = statement.lineno if statement else frame.f_lineno
        self.running[frame] = Step(frame.f_code, number, program, statement, caller, scene, scene, mark, mark)
        self.record.steps.append(self.running[frame])

    def _on_return(self, frame: FrameType) -> None:
        is_outermost = len(self.running) == 1
        if self.record.is_whole or is_outermost:
            scene = self._scene()
            if step := self._current():
                step.after, step.end = scene, self.mark()
            if is_outermost:
                self.record.last, self.record.end = step, scene
        del self.running[frame]

    def _on_error(self, frame: FrameType, error: BaseException) -> None:
        step = self._current()
        if step and step.statement and step.failed is None:
            span = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
            step.failed = [step.statement, *(part for part in ast.walk(step.statement) if _span(part) == span)][-1]
        is_new = self.raised is None or self.raised[0] is not error
        if is_new and self.errors_left:
            self.errors_left -= 1
            self.raised = error, step, self._scene()

    def _spend(self, items: int) -> None:
        self.items_left -= items
        if self.items_left < 0:
            self.record.is_whole = False

    def _current(self) -> Step | None:
        return next(reversed(self.running.values()), None) if self.record.is_whole else None

    def _scene(self) -> Scene:
        frames = [frame for frame in running_frames() if not _is_part_of_a_line(frame)]
        scene = Scene(frames, list(self.used), list(self.record.given.values()))
        self._spend(scene.size)
        return scene


def _is_part_of_a_line(frame: FrameType) -> bool:
    """Whether it is a comprehension or a lambda, other than the function that was called."""
    return frame.f_code.co_name.startswith("<") and running_frames()[0] is not frame


def _span(node: Any) -> tuple[Any, ...]:
    return tuple(getattr(node, edge, None) for edge in ("lineno", "end_lineno", "col_offset", "end_col_offset"))

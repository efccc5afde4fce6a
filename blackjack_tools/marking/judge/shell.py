"""Runs cells in IPython, with a meter on each statement."""

import asyncio
import builtins
import io
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import cache
from tempfile import TemporaryDirectory
from types import CodeType
from typing import Any, NoReturn, Self

from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from blackjack_helpers.runner import Run, Stop
from blackjack_helpers.runner.watchdog import uncounted
from blackjack_tools.marking.judge.meter import Meter, Screen


@dataclass
class CellRun:
    """How to run a cell, and then what happened in it."""

    work: float = 1
    is_counted: bool = True
    """If not, it runs at full speed, and only the clock can stop it."""
    carry_on: bool = False
    """Whether the statements after one that fails are run. In Jupyter they are not."""
    left_out: Collection[int] = ()
    """The statements, counted from 1, that crashed an earlier process. Each fails without being run."""
    is_example: bool = False
    """A cell of the lesson's as it was handed out. It keeps no history, and its statements are not announced."""
    after_each: Callable[[], None] = lambda: None

    statements: int = 0
    troubles: list[tuple[int, Run]] = field(default_factory=list)
    """Each statement that did not end well, by its line."""
    has_more_after_trouble: bool = False
    is_unreadable: bool = False
    is_out_of_memory: bool = False
    work_done: float = 0
    slept: float = 0


class MeteredShell(InteractiveShell):
    cell = CellRun()
    screen, error_screen = Screen(), Screen()

    @classmethod
    def made(cls) -> Self:
        """Makes a shell like Jupyter's, but with no profile, no history and no display."""
        config = Config(HistoryManager={"enabled": False}, DisplayFormatter={"active_types": []})
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            shell: Self = cls.instance(config=config, ipython_dir=folder)
        shell.db = {}  # `%cd` keeps its history there.
        shell.announce, shell.note_refusal = lambda number, line: None, lambda act: None
        vars(builtins)["input"] = _no_keyboard
        vars(time)["sleep"] = shell.sleep
        return shell

    def attach(self, announce: Callable[[int, int], None], note_refusal: Callable[[str], None]) -> None:
        """Takes the screen, and from now on tells `announce` each statement's number and line before it runs."""
        self.announce, self.note_refusal = announce, note_refusal
        self.take_the_screen()

    def take_the_screen(self) -> None:
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self.screen, self.error_screen

    @contextmanager
    def metered_by(self, meter: Meter) -> Iterator[Meter]:
        outer, self.screen.meter, self.error_screen.meter = self.screen.meter, meter, meter
        try:
            yield meter
        finally:
            self.screen.meter = self.error_screen.meter = outer

    def read_ahead(self, sources: Iterable[str]) -> None:
        """Turns the lesson's cells into plain Python once, for all notebooks. That is much of the time to run them."""
        manager = self.input_transformer_manager
        manager.transform_cell = cache(manager.transform_cell)
        for source in sources:
            with suppress(Exception):
                manager.transform_cell(source)

    def run(self, source: str, cell: CellRun) -> CellRun:
        self.cell = cell
        result = self.run_cell(source, store_history=True, silent=cell.is_example)
        cell.is_unreadable = result.error_before_exec is not None
        return cell

    async def run_code(self, code_obj: CodeType, result: Any = None, *, async_: bool = False) -> bool:
        """Runs one statement for IPython. True ends the cell, which after a failure is put off until the next one."""
        cell, line = self.cell, max(1, min((line for *_, line in code_obj.co_lines() if line), default=1))
        cell.statements += 1
        if cell.troubles:
            cell.has_more_after_trouble = True
            if not cell.carry_on:
                return True
        if cell.statements in cell.left_out:
            cell.troubles.append((line, Run()))
            return False
        if not cell.is_example:
            self.announce(cell.statements, line)
        with self.metered_by(Meter(cell.work)) as meter:
            outcome = meter.run(self._evaluate, code_obj, async_)
        cell.work_done = max(cell.work_done, meter.work_done)
        if not outcome.returned:
            cell.troubles.append((line, outcome))
        cell.after_each()
        cell.is_out_of_memory |= isinstance(outcome.error, MemoryError)
        return cell.is_out_of_memory

    def _evaluate(self, code: CodeType, awaits: bool) -> None:
        with nullcontext() if self.cell.is_counted else uncounted():
            value = eval(code, self.user_global_ns, self.user_ns)
        if awaits:
            asyncio.get_event_loop().run_until_complete(value)

    def should_run_async(self, *_: Any, **__: Any) -> bool:
        """Tells IPython not to await a cell. `_evaluate` does that, under the meter."""
        return False

    def sleep(self, seconds: float) -> None:
        if threading.current_thread() is threading.main_thread():
            self.cell.slept += seconds
        else:  # A thread that ticks in the background would take the whole processor.
            threading.Event().wait(seconds)

    def ask_exit(self) -> None:
        if self.screen.meter:
            self.screen.meter.stop(Stop.EXIT)

    def system(self, cmd: str, *_: Any, **__: Any) -> None:
        """Starts no program for `!pip install` and the like."""
        if not self.cell.is_example:
            self.note_refusal(f"start the program {cmd!r}")

    def getoutput(self, cmd: str, *_: Any, **__: Any) -> SList:
        self.system(cmd)
        return SList()

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str | None, str]:
        return gui, "inline"

    def _show_nothing(self, *_: Any, **__: Any) -> None:
        pass

    showtraceback = showsyntaxerror = showindentationerror = enable_gui = _show_nothing


def _no_keyboard(prompt: object = "") -> NoReturn:
    raise StdinNotImplementedError("nobody is there to answer input()")

"""Starts a process for one notebook, talks to it, and stops it when it goes past a limit."""

import json
import math
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, Self

import psutil

from blackjack_helpers.pictures.values import counted
from blackjack_tools.marking.confine.folder import size_of
from blackjack_tools.marking.limits import (
    BEING_MARKED,
    MAX_FOLDER_MB,
    MAX_MEMORY_MB,
    PATIENT_CLOCK,
    ComputerFault,
    Crash,
    Limits,
)
from blackjack_tools.packages import code_to_start

CAN_FORK = sys.platform == "linux"  # macOS's system libraries do not survive a fork, and Windows has none.
MAX_REPLY_BYTES = 1_000_000
MOST_REFUSALS = 3  # named for one cell
WATCH_EVERY = 0.1
BUSY_CELL, SLOW_CELL = 20, 40  # how many times `Limits.seconds` a cell may take, on the processor and by the wall
KEPT_VARIABLES = {"PATH", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "LANG", "LD_LIBRARY_PATH"}
SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # Each thread would set aside a part of the memory that is allowed.
    **BEING_MARKED,
}

_forkers = threading.local()


class Process:
    def __init__(
        self,
        folder: Path,
        limits: Limits,
        lesson: Sequence[str] = (),
        patient: bool = False,
        deadline: float = math.inf,
    ) -> None:
        """Starts Python, prepared for `lesson`, the student copy's code. `deadline` is a `time.monotonic()`."""
        self.lesson = json.dumps(lesson).encode("ascii") + b"\n"
        self.limits, self.longest_silence = limits, limits.seconds * (PATIENT_CLOCK if patient else 1)
        self.deadline, self.folder, self.size_at_start = deadline, folder, size_of(folder)
        self.crash: Crash | None = None
        self.asked = self.heard = 0
        self.statement = (0, 0)
        """The number and the line of the last statement that the running cell began."""
        self.refusals: list[str] = []
        """What the guard kept the running cell from doing."""
        self.cleanup, self.finished = ExitStack(), threading.Event()
        try:
            self.requests, self.replies = self._forked() if limits.fork else self._started()
            pid, self.protection, fault = self.ask([str(folder), limits.work, limits.seconds, limits.stand_ins])
            if fault:
                raise RuntimeError(fault)
            self.process = psutil.Process(pid)
            self.watcher = threading.Thread(target=self._watch, args=[self.process.memory_info().rss], daemon=True)
            self.watcher.start()
        except (Crash, OSError, RuntimeError, psutil.Error) as error:
            with suppress(OSError):
                self.cleanup.close()
            cause = _why_it_ends(limits.modules) if isinstance(error, Crash | ConnectionError) else error
            raise ComputerFault(f"cannot start {sys.executable} to run a notebook: {cause}") from None

    def ask(self, request: object) -> Any:
        self.asked, self.statement, self.refusals = self.asked + 1, (0, 0), []
        try:
            self.requests.write(json.dumps(request).encode("ascii") + b"\n")
            self.requests.flush()
            while True:
                self.heard += 1
                match json.loads(self.replies.readline(MAX_REPLY_BYTES)):
                    case ["reply", reply]:
                        return reply
                    case ["statement", int(number), int(line)]:
                        self.statement = number, line
                    case ["refused", str(act)] if len(self.refusals) < MOST_REFUSALS and act not in self.refusals:
                        self.refusals.append(act)
        except (OSError, ValueError, RecursionError):
            raise self.crash or Crash("made Python crash or shut down", is_unexplained=True) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finished.set()
        self.watcher.join()
        self._kill()
        with suppress(OSError):  # What is left in the buffer has nowhere to go.
            self.cleanup.close()

    def _started(self) -> tuple[IO[bytes], IO[bytes]]:
        worker = self.cleanup.enter_context(_python("once", self.limits.modules, subprocess.PIPE, subprocess.PIPE))
        assert worker.stdin and worker.stdout
        worker.stdin.write(self.lesson)
        return worker.stdin, worker.stdout

    def _forked(self) -> tuple[IO[bytes], IO[bytes]]:
        """Connects to a newly forked process. Each thread keeps one forker, which ends when its connection closes."""
        prepared = self.limits.modules, self.lesson
        if getattr(_forkers, "prepared", None) != prepared or _forkers.process.poll() is not None:
            _forkers.control, far_end = socket.socketpair()
            with far_end:
                _forkers.process = _python("fork", self.limits.modules, far_end.fileno(), subprocess.DEVNULL)
            _forkers.control.sendall(self.lesson)
            _forkers.control.recv(1)
            _forkers.prepared = prepared
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(_forkers.control, [b"."], [theirs.fileno()])
            return self.cleanup.enter_context(ours.makefile("wb")), self.cleanup.enter_context(ours.makefile("rb"))

    def _watch(self, memory_at_start: int) -> None:
        asked, heard, seconds = -1, -1, self.limits.seconds
        cell_seconds = self.limits.cell_seconds or BUSY_CELL * seconds
        used = used_when_asked = used_when_heard = idle = begun = 0.0
        with suppress(psutil.Error):
            while not self.crash and not self.finished.wait(WATCH_EVERY):
                before, used = used, sum(self.process.cpu_times()[:2])
                if asked != self.asked:
                    asked, used_when_asked, idle, begun = self.asked, used, 0.0, time.monotonic()
                if heard != self.heard:
                    heard, used_when_heard = self.heard, used
                idle = idle + WATCH_EVERY if used == before else 0.0
                if time.monotonic() > self.deadline:
                    self.crash = Crash("was running when the notebook as a whole ran out of time", by_clock=True)
                elif max(used - used_when_heard, idle) > self.longest_silence:
                    self.crash = _out_of_time(self.longest_silence)
                elif used - used_when_asked > cell_seconds or time.monotonic() - begun > SLOW_CELL * seconds:
                    self.crash = _out_of_time(cell_seconds)
                elif self.process.memory_info().rss - memory_at_start > MAX_MEMORY_MB << 20:
                    self.crash = Crash(f"used more than {MAX_MEMORY_MB} MB of memory, so it was stopped")
                elif self.has_written() > MAX_FOLDER_MB << 20:
                    self.crash = Crash(f"wrote more than {MAX_FOLDER_MB} MB of files, so it was stopped")
        self._kill()

    def has_written(self) -> int:
        return size_of(self.folder) - self.size_at_start

    def _kill(self) -> None:
        with suppress(psutil.Error):
            self.process.kill()


def _out_of_time(seconds: float) -> Crash:
    return Crash(f"was still running after {counted(round(seconds, 1), 'second')}, so it was stopped", by_clock=True)


def _why_it_ends(modules: Sequence[str]) -> str:
    """Starts Python once more, to read the last line of its error."""
    with _python("try", modules, subprocess.PIPE, subprocess.DEVNULL, subprocess.PIPE) as worker:
        said = worker.communicate(b"[]\n")[1].decode("utf-8", "replace")
    return said.strip().rpartition("\n")[2] or "the system ended it, perhaps for want of memory"


def _python(
    mode: str, modules: Sequence[str], stdin: int, stdout: int, stderr: int = subprocess.DEVNULL
) -> "subprocess.Popen[bytes]":
    """Starts a Python that knows none of the instructor's variables, which may hold passwords."""
    kept = {name: value for name, value in os.environ.items() if name in KEPT_VARIABLES or name == "PYTHONPATH"}
    command = [sys.executable, "-P", "-c", code_to_start(f"{__package__}.worker"), mode, *modules]
    return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, env=kept | SETTINGS)

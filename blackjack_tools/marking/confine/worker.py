"""Starts and confines a notebook's process, and passes requests to its examiner, as lines of JSON."""

import asyncio
import gc
import json
import os
import pkgutil
import random
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NoReturn

from blackjack_helpers.runner.watchdog import ALLOWANCE, Allowance
from blackjack_tools.marking.confine.guard import Guard
from blackjack_tools.marking.confine.harmless import make_at_home_in, start_no_programs
from blackjack_tools.marking.confine.sandbox import enter_sandbox
from blackjack_tools.marking.judge.examiner import Examiner

SECONDS_BETWEEN_BEATS = 0.2
OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    """Serves one notebook (`once`), forks for each (`fork`) or only starts (`try`). The rest are modules to load."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    mode, *modules = sys.argv[1:]
    for module in modules:
        with suppress(Exception):
            pkgutil.resolve_name(module)
    requests = open(os.dup(0), "rb")  # noqa: SIM115
    examiner = Examiner(json.loads(requests.readline()))
    if mode == "fork":
        examiner.warm_up()
    gc.freeze()
    if mode == "once":
        serve(examiner, requests, open(os.dup(1), "wb"))  # noqa: SIM115
    requests.close()
    if mode == "fork":
        fork_on_request(examiner, socket.socket(fileno=os.dup(0)))
    os._exit(0)  # IPython would tidy up a folder that is gone.


def fork_on_request(examiner: Examiner, control: socket.socket) -> None:
    """Forks once for each request. That brings its own connection, so no notebook passes through this process."""
    if sys.platform == "linux":
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        control.send(b".")  # Ready.
        while handles := socket.recv_fds(control, 1, 1)[1]:
            if os.fork() == 0:
                control.close()
                serve(examiner, open(handles[0], "rb"), open(os.dup(handles[0]), "wb"))  # noqa: SIM115
            os.close(handles[0])


def serve(examiner: Examiner, requests: BinaryIO, replies: BinaryIO) -> NoReturn:
    encode, decode, sending = json.JSONEncoder().encode, json.JSONDecoder().decode, threading.Lock()

    def send(*message: object) -> None:
        with sending:
            replies.write(encode(message).encode("ascii") + b"\n")
            replies.flush()

    def note(act: str) -> None:
        send("refused", act[:200])

    def beat() -> None:
        """Shows that Python is alive. It falls silent in one long operation, where no work is counted."""
        while not threading.Event().wait(SECONDS_BETWEEN_BEATS):
            send("beat")

    try:
        folder, *allowance = decode(requests.readline().decode("ascii"))
        ALLOWANCE.set(Allowance(*allowance))
        examiner.shell.attach(announce=lambda number, line: send("statement", number, line), note_refusal=note)
        try:
            protection = confine(Path(folder), note)
            threading.Thread(target=beat, daemon=True).start()  # Only a thread that starts now is confined too.
            send("reply", [os.getpid(), protection, ""])
        except Exception as error:
            send("reply", [0, [], f"{type(error).__name__}: {error}"])
            raise
        for line in requests:
            kind, arguments = decode(line.decode("ascii"))
            send("reply", getattr(examiner, kind)(**arguments))
    finally:
        os._exit(0)


def confine(folder: Path, note: Callable[[str], None]) -> list[str]:
    """Readies this process for a student's code. Returns the names of the protections that hold."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    if sys.platform != "win32":
        os.setsid()
    random.seed(0)
    asyncio.set_event_loop(asyncio.new_event_loop())  # For `await`. It needs sockets, which are about to be refused.
    make_at_home_in(folder)
    start_no_programs(note)
    in_the_kernel = enter_sandbox(folder)
    Guard(folder, note).start()
    return ["a guard in Python", *in_the_kernel]

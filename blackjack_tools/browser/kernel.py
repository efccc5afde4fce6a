"""Fits JupyterLite's kernel to the lessons, before their first cell."""

import builtins
import shlex
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any

from blackjack_helpers import web_page
from blackjack_helpers.errors import UserError

MOST_WRITES = 100_000  # `print('Hello')` is two
MOST_CHARACTERS = 1_000_000
WRITES_PER_PICTURE, WRITES_PER_FLUSH = 500, 20
WRITES_SENT_AT_ONCE, SECONDS_HELD = 400, 0.2
SECONDS_TO_REFUSE = 2
NO_TERMINAL = (
    "A browser has no terminal, so a line that starts with ! cannot run here. "
    "Two of them do work: !blackjack script FILE and !blackjack check FILE."
)
NO_EXIT = "exit() does not stop Python here. To start afresh, choose Kernel ▸ Restart Kernel."
NO_KEYBOARD = "input() cannot reach the keyboard in this window. The buttons of play() still work."


class Flooded(BaseException):
    def _render_traceback_(self) -> list[str]:
        return ["This cell printed more than a browser can show, so it was stopped. Look for a loop that never ends."]


class Outlet:
    """Limits a cell's output. The page draws far slower than Python prints, and would freeze."""

    def __init__(self) -> None:
        self.writes = self.characters = 0
        self.held: list[tuple[Callable[[str], object], str]] = []
        self.last_sent = 0.0

    def start_afresh(self) -> None:
        self.send()
        self.writes = self.characters = 0

    def send(self) -> None:
        for write, pieces in groupby(self.held, key=itemgetter(0)):
            write("".join(text for _, text in pieces))
        self.held, self.last_sent = [], time.monotonic()

    def flush(self) -> None:
        self.writes += WRITES_PER_FLUSH if self.held else 0
        self.send()

    def count(self, writes: int, characters: int) -> None:
        self.writes, self.characters = self.writes + writes, self.characters + characters
        if self.writes > MOST_WRITES or self.characters > MOST_CHARACTERS:
            raise Flooded

    def limit_stream(self, write: Callable[[str], object]) -> Callable[[str], int]:
        def limited(text: str) -> int:
            self.count(1, len(text))
            self.held.append((write, text))
            if self.writes <= WRITES_SENT_AT_ONCE or time.monotonic() > self.last_sent + SECONDS_HELD:
                self.send()
            return len(text)

        return limited

    def limit_display(self, publish: Callable[..., None]) -> Callable[..., None]:
        def limited(*arguments: Any, update: bool = False, **named: Any) -> None:
            self.count(1 if update else WRITES_PER_PICTURE, 0)
            self.send()
            publish(*arguments, update=update, **named)

        return limited


def adapt(shell: Any) -> None:
    kernel, run_cell, outlet = shell.kernel, shell.kernel.run, Outlet()

    def typed(prompt: object = "") -> str:
        outlet.start_afresh()
        while True:  # A browser gives up on a question after some minutes.
            asked_at = time.monotonic()
            if isinstance(answer := shell.input(str(prompt)), str):
                return answer
            if time.monotonic() - asked_at < SECONDS_TO_REFUSE:
                raise EOFError(NO_KEYBOARD)

    async def run(code: str) -> Any:
        shell.user_ns["__session__"] = kernel.get_parent()["metadata"]["notebook"]
        vars(builtins)["input"] = typed  # JupyterLite puts its own back before each cell.
        outlet.start_afresh()
        reply = await run_cell(code)
        outlet.start_afresh()
        while web_page.unfinished:
            await web_page.unfinished.pop(0)
        return reply

    def system(line: str) -> None:
        web_page.unfinished.append(_in_place_of_a_terminal(line, shell.user_ns["__session__"]))

    kernel.run, shell.system, shell.ask_exit = run, system, lambda: print(NO_EXIT)
    shell.Completer.use_jedi = False  # The site leaves it out, as it is as large as all the other libraries together.
    shell.display_pub.publish = outlet.limit_display(shell.display_pub.publish)
    for stream in (sys.stdout, sys.stderr):
        vars(stream).update(write=outlet.limit_stream(stream.write), flush=outlet.flush)


async def _in_place_of_a_terminal(line: str, notebook: str) -> None:
    words = []
    with suppress(ValueError):
        words = shlex.split(line)
    if words[:2] not in (["blackjack", "script"], ["blackjack", "check"]):
        print(NO_TERMINAL)
        return
    try:
        print(await web_page.ask("command", notebook, words[1:]))
    except UserError as problem:
        print(problem)

"""Keeps a function from files, programs and the network. It is for runs that the student did not ask for."""

import io
import sys
import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from blackjack_helpers.runner.state import namespace_of

# Python announces these before it acts, whichever helper, alias or library asked.
EVENTS = ("os.", "shutil.", "subprocess.", "socket.", "sqlite3.connect")
FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom, io.FileIO)


class _Inside(threading.local):
    events: tuple[str, ...] = ()


_inside = _Inside()


class Fenced(BaseException):
    pass


def fenced(function: Callable[..., Any], may_open: bool) -> Callable[..., Any]:
    """The function, which now raises before it reaches outside Python. `may_open` is for use in a scratch folder."""
    _listen()
    # Writing to a file that is already open is not announced.
    has_open_file = any(isinstance(value, FILES) and not value.closed for value in namespace_of(function).values())

    @wraps(function)
    def inside_the_fence(*arguments: Any) -> Any:
        if has_open_file:
            raise Fenced
        _inside.events = EVENTS if may_open else (*EVENTS, "open")
        try:
            return function(*arguments)
        finally:
            _inside.events = ()

    return inside_the_fence


@cache
def _listen() -> None:
    """Adds the audit hook. Only once, because a hook cannot be taken away again."""

    def refuse(event: str, _: object) -> None:
        if _inside.events and event.startswith(_inside.events):
            raise Fenced

    sys.addaudithook(refuse)

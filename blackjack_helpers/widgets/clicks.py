"""Gives a click its turn between two cells.

With subshells, a kernel hears a click in a second thread while a cell runs in the first. But the two share one
screen, one keyboard, one working folder and one set of variables.
"""

import signal
import threading
from collections.abc import Callable
from contextlib import suppress

from IPython import get_ipython

from blackjack_helpers.runner.state import ONE_AT_A_TIME


def handle(action: Callable[[], None]) -> None:
    """Do it in the thread that runs the cells, as soon as that is free."""
    cells_loop = getattr(getattr(get_ipython(), "kernel", None), "io_loop", None)
    if cells_loop and threading.current_thread() is not threading.main_thread():
        cells_loop.add_callback(_until_interrupted, action)
    else:
        with ONE_AT_A_TIME:
            action()


def _until_interrupted(action: Callable[[], None]) -> None:
    """Lets Jupyter's stop button work, which a kernel ignores between cells."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        try:
            handle(action)
        finally:
            signal.signal(signal.SIGINT, previous)

"""An empty folder to run a student's code in, where files open as they do on Windows."""

import builtins
import io
import os
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.state import ONE_AT_A_TIME, Namespace, swapped

UNNAMED_ENCODING = "cp1252"
REAL_OPEN = io.open


@contextmanager
def scratch_folder(namespace: Namespace) -> Iterator[None]:
    """Keeps `open` to a new folder, where an unnamed encoding fails as it would on a classmate's laptop."""
    thread = threading.get_ident()
    with ONE_AT_A_TIME, TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):

        def open_inside(
            file: Any, mode: str = "r", buffering: int = -1, encoding: str | None = None, *more: Any, **named: Any
        ) -> Any:
            if threading.get_ident() != thread:
                return REAL_OPEN(file, mode, buffering, encoding, *more, **named)
            if isinstance(file, str | os.PathLike) and os.path.dirname(file) and "opener" not in named:
                file = file if Path(file).resolve().is_relative_to(Path(folder).resolve()) else Path(file).name
            if "b" not in mode:
                encoding = encoding or UNNAMED_ENCODING
            return REAL_OPEN(file, mode, buffering, encoding, *more, **named)

        homes = [vars(builtins), vars(io)]
        if callable(namespace.get("open")) and not is_students(namespace["open"]):
            homes.append(namespace)  # IPython has an `open` of its own.
        left_unnamed = (vars(io), "text_encoding", lambda encoding, *_: encoding)  # pathlib asks this before it opens.
        with swapped([left_unnamed, *((home, "open", open_inside) for home in homes)]):
            yield

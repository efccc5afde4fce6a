"""Makes the temporary folder that a notebook runs in, and tells a full disk from a notebook's own fault."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.limits import ComputerFault

ROOM_NEEDED = 256 * 1024
LEAST_FOR_A_FILE = 4096  # An empty one takes room too.


@contextmanager
def folder_for(assignment: Assignment) -> Iterator[Path]:
    with _blaming_the_disk():
        scratch = tempfile.TemporaryDirectory(prefix="blackjack-", ignore_cleanup_errors=True)
    with scratch as folder:
        with _blaming_the_disk():
            for name, data in (assignment.files | assignment.hidden_files).items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(data)
        yield Path(folder)


def insist_on_room() -> None:
    """Raises ComputerFault if a notebook could not write a file now."""
    with _blaming_the_disk(), tempfile.TemporaryFile() as file:
        file.write(bytes(ROOM_NEEDED))


def size_of(folder: Path) -> int:
    size = 0
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with suppress(OSError):  # The notebook is running, and may have removed it.
                size += max(os.lstat(os.path.join(parent, name)).st_size, LEAST_FOR_A_FILE)
    return size


@contextmanager
def _blaming_the_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = tempfile.tempdir or "the temporary folder"
        raise ComputerFault(f"cannot write in {place}: {error.strerror}. Make room there, or set TMPDIR") from None

"""Lets ordinary code work, or do nothing, where the guard or the sandbox would make it fail."""

import errno
import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

USER = "student"
OWN_FOLDERS = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP", "BLACKJACK_HOME")


def make_at_home_in(folder: Path) -> None:
    os.chdir(folder)
    tempfile.tempdir = str(folder)
    os.environ.update(dict.fromkeys(OWN_FOLDERS, str(folder)), USER=USER, LOGNAME=USER, USERNAME=USER)
    vars(os).update(getlogin=lambda: USER, truncate=_truncate)
    vars(os).update(rename=_across_folders(os.rename), replace=_across_folders(os.replace))


def start_no_programs(note: Callable[[str], None]) -> None:
    """From now on a program, such as `clear`, seems to end at once, having printed nothing."""

    class IdleProgram(subprocess.Popen[Any]):
        pid = returncode = 0

        def __init__(self, args: Any, *_: object, **how: Any) -> None:
            note(f"start the program {args!r}")
            is_text = any(map(how.get, ("text", "universal_newlines", "encoding", "errors")))
            self.args, stream = args, io.StringIO if is_text else io.BytesIO
            for name in ("stdin", "stdout", "stderr"):
                setattr(self, name, stream() if how.get(name) == subprocess.PIPE else None)

        def communicate(self, *_: object, **__: object) -> tuple[Any, Any]:
            return self.stdout and self.stdout.read(), self.stderr and self.stderr.read()

    vars(subprocess)["Popen"] = IdleProgram
    vars(os)["system"] = lambda command: IdleProgram(command).returncode


def _truncate(path: Any, length: int) -> None:
    """Goes through an open file. By its name, an older Landlock would let any file be cut."""
    with open(path, "r+b", closefd=not isinstance(path, int)) as file:
        file.truncate(length)


def _across_folders(rename: Callable[..., None]) -> Callable[..., None]:
    """The first Landlock, as on Ubuntu 22.04, takes every folder for a disk of its own."""

    def move(src: Any, dst: Any, **how: Any) -> None:
        try:
            rename(src, dst, **how)
        except OSError as error:
            if error.errno != errno.EXDEV or os.path.isdir(src):
                raise
            shutil.copyfile(src, dst)
            os.remove(src)

    return move

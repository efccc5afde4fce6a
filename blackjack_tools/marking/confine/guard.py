"""Keeps this process to its folder, and from the network and other programs, on any system. There is no way back.

Python announces each such act to an audit hook beforehand, whichever helper, alias or library asked for it.
"""

import errno
import mimetypes
import os
import sys
import sysconfig
import zoneinfo
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from blackjack_tools.packages import HELPERS, TOOLS

STANDARD_LIBRARY = sysconfig.get_path("stdlib")
WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC | getattr(os, "O_TEMPORARY", 0)
CHANGES = "os.chflags os.chmod os.chown os.mkdir os.removexattr os.setxattr os.utime _winapi.CreateFile"
FORBIDDEN = {
    "use the network": "socket.__new__ socket.bind socket.connect socket.getaddrinfo socket.gethostbyaddr "
    "socket.gethostbyname socket.getnameinfo socket.sendmsg socket.sendto socket.sethostname",
    "start a program": "os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.system subprocess.Popen "
    "_winapi.CreateProcess",
    "reach another program": "os.kill os.killpg fcntl.fcntl resource.prlimit _winapi.OpenProcess",
    "use ctypes": "ctypes.call_function ctypes.cdata ctypes.dlopen ctypes.dlsym ctypes.dlsym/handle",
    "change the registry": "winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.LoadKey winreg.SaveKey "
    "winreg.SetValue",
}


def readable_places() -> list[Path]:
    """Python, its libraries and our two packages. Never the folder around those, which may be the course."""
    python = [STANDARD_LIBRARY, *(folder for folder in sys.path if folder.endswith(("-packages", "dynload", "DLLs")))]
    system = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom"]
    facts = ["/usr/share/fonts", "/sys/fs/cgroup", "/etc/localtime", *zoneinfo.TZPATH, *mimetypes.knownfiles]
    return [HELPERS, TOOLS, *map(Path, (*python, f"{sys.base_prefix}/lib", *system, *facts))]


class Guard:
    def __init__(self, folder: Path, note: Callable[[str], None]) -> None:
        """`note` is told of each act that is refused, in words that follow "tried to"."""
        self.folder, self.note = folder, note
        self.writable, self.readable = (_root(folder),), tuple(map(_root, [folder, *readable_places()]))
        self.nowhere = _root(os.devnull)

    def start(self) -> None:
        sys.path[:] = [str(self.folder), *(place for place in sys.path if _root(place).startswith(self.readable))]
        sys.dont_write_bytecode = True
        rules = self._rules()

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in rules:
                rules[event](*arguments)

        sys.addaudithook(hook)
        self._close_unannounced_ways()

    def refuse(self, act: str, *_: object, **__: object) -> NoReturn:
        self.note(act)
        raise PermissionError(errno.EACCES, f"The grader does not let a notebook {act}")

    def _rules(self) -> dict[str, Callable[..., None]]:
        rules: dict[str, Callable[..., None]] = {
            "open": self._open,
            "sqlite3.connect": self._connect,
            "_winapi.CopyFile2": self._copy,
            "os.truncate": lambda file, _: None if isinstance(file, int) else self._change(file),
        }
        rules |= dict.fromkeys(["os.listdir", "os.scandir", "os.getxattr", "os.listxattr"], self._read)
        rules |= dict.fromkeys(["os.remove", "os.rmdir", "shutil.rmtree"], self._delete)
        rules |= dict.fromkeys(["os.rename", "os.link", "os.symlink", "_winapi.CreateJunction"], self._change_both)
        rules |= dict.fromkeys(CHANGES.split(), self._change)
        return rules | {event: partial(self.refuse, act) for act in FORBIDDEN for event in FORBIDDEN[act].split()}

    def _open(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int):
            return
        if flags & WRITING or not set(mode or "").isdisjoint("wax+"):
            self._require("write", path, (*self.writable, self.nowhere))
        elif mode is None and os.path.isdir(path):
            self._require("open", path, self.writable)
        else:
            self._require("read", path, (*self.readable, self.nowhere))

    def _read(self, path: Any, *_: object) -> None:
        if not isinstance(path, int):
            self._require("read", path or os.curdir, self.readable)

    def _delete(self, path: Any, *_: object) -> None:
        self._require("delete", path, self.writable)

    def _change(self, path: Any, *_: object) -> None:
        if isinstance(path, int):  # It may be a library's, open for reading.
            self.refuse("change an open file's details")
        self._require("write", path, self.writable)

    def _change_both(self, source: Any, target: Any, *_: object) -> None:
        self._change(source)
        self._change(target)

    def _copy(self, source: str, target: str, *_: object) -> None:
        self._read(source)
        self._change(target)

    def _connect(self, database: Any) -> None:
        if database not in (":memory:", ""):
            self._change(os.fsdecode(database).removeprefix("file:"))

    def _require(self, act: str, path: Any, roots: tuple[str, ...]) -> None:
        """Refuses a path outside the roots. One that leads nowhere is left to fail as it would in Jupyter."""
        path = os.fsdecode(path)
        # To delete or replace a link changes the folder that holds it, wherever it leads.
        places = [path, os.path.dirname(path)] if act != "read" and os.path.islink(path) else [path]
        # A path may start from an open folder, unannounced. That is the notebook's own, if the path does not climb.
        climbs = not os.path.isabs(path) and os.pardir in Path(path).parts
        if not climbs and all(_root(place).startswith(roots) for place in places):
            return
        if os.path.lexists(path) or (act == "write" and os.path.isdir(os.path.dirname(os.path.realpath(path)))):
            self.refuse(f"{act} {path}")
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)

    def _close_unannounced_ways(self) -> None:
        for name in ("_dbm", "_gdbm"):  # `shelve` then uses a database that is written in Python.
            sys.modules[name] = None  # type: ignore[assignment]
        if sys.platform != "win32":
            import _posixsubprocess

            vars(_posixsubprocess)["fork_exec"] = partial(self.refuse, "start a program")
            vars(os)["mkfifo"] = vars(os)["mknod"] = partial(self.refuse, "make a device or a pipe")


def _root(place: str | Path) -> str:
    """The place's one true name, ending in a separator, with which the name of everything in it starts."""
    return os.path.join(os.path.normcase(os.path.realpath(place)), "")

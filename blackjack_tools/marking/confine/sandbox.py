"""Confines this process, as far as the system allows, before it runs a student's code. There is no way back."""

import ctypes
import errno
import os
import platform
import struct
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from blackjack_tools.packages import HELPERS, TOOLS

MAX_MEMORY_MB = 400
MAX_FILE_MB = 10
MAX_CPU_SECONDS = 3600  # ends a process whose supervisor has died
STANDARD_LIBRARY = sysconfig.get_path("stdlib")

# From the kernel's linux/landlock.h, seccomp.h, filter.h, prctl.h and audit.h.
LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR = 1 << 1, 1 << 2, 1 << 3
RIGHTS_BY_VERSION = {1: (1 << 13) - 1, 2: (1 << 14) - 1, 3: (1 << 15) - 1}
SET_PDEATHSIG, SET_SECCOMP, SET_NO_NEW_PRIVS = 1, 22, 38
LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
ALLOW, REFUSE, CLONE_THREAD, CLONE3, X32_CALLS = 0x7FFF0000, 0x50000, 0x10000, 435, 0x40000000
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
CLONE = (56, 220)
REFUSED_CALLS = {  # numbers on x86_64 and on aarch64
    "socket": (41, 198), "socketpair": (53, 199), "io_uring_setup": (425, 425),
    "fork": (57, None), "vfork": (58, None), "execve": (59, 221), "execveat": (322, 281),
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "pidfd_send_signal": (424, 424),
    "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240), "prlimit64": (302, 261),
    "chmod": (90, None), "fchmodat": (268, 53), "fchmodat2": (452, 452), "truncate": (76, 45),
}  # fmt: skip


def readable_places() -> list[Path]:
    """Python, its libraries and our two packages. Never the folder around those, which may be the course."""
    python = [STANDARD_LIBRARY, *(folder for folder in sys.path if folder.endswith(("-packages", "dynload")))]
    system = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/usr/share/zoneinfo", "/etc/ld.so.cache"]
    plots = [os.path.expanduser(f"~/{folder}/matplotlib") for folder in (".cache", ".config")]
    return [HELPERS, TOOLS, *map(Path, (*python, f"{sys.base_prefix}/lib", *system, *plots, "/dev/urandom"))]


def confine(folder: Path) -> str:
    """Keeps this process to its folder, and returns a description of the protection that now holds."""
    _set_limits()
    files = calls = False
    if sys.platform == "linux":
        libc = ctypes.CDLL(None, use_errno=True)
        _call(libc.prctl, SET_PDEATHSIG, 9, 0, 0, 0)
        if _call(libc.prctl, SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0:
            files = _limit_files(libc, folder)
            libc.capset(struct.pack("Ii", 0x20080522, 0), bytes(24))  # Root gives up its powers.
            calls = _limit_calls(libc)
    return "Students' code has limits on time, memory and output. " + " ".join(
        [
            "It reads only Python's files and its own folder (Landlock)."
            if files
            else "It is NOT kept from your files, the solutions or the gradebook.",
            "It cannot use the network or start programs (seccomp)."
            if calls
            else "It is NOT kept from the network, and programs that it starts are only stopped afterwards.",
        ]
    )


def _set_limits() -> None:
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_FSIZE: MAX_FILE_MB << 20,
            resource.RLIMIT_CPU: MAX_CPU_SECONDS,
        }
        with suppress(OSError):
            pages = int(Path("/proc/self/statm").read_bytes().split()[0])
            limits[resource.RLIMIT_AS] = pages * resource.getpagesize() + (MAX_MEMORY_MB << 20)
        for kind, most in limits.items():
            with suppress(ValueError, OSError):  # A lower limit already holds.
                resource.setrlimit(kind, (most, most))


def _call(function: "ctypes._NamedFuncPointer", *arguments: int | bytes) -> int:
    return int(function(*(ctypes.c_long(value) if isinstance(value, int) else value for value in arguments)))


def _limit_files(libc: ctypes.CDLL, folder: Path) -> bool:
    version = _call(libc.syscall, LANDLOCK_CREATE_RULESET, 0, 0, 1)
    if sys.platform != "linux" or version < 1:
        return False
    everything = RIGHTS_BY_VERSION[min(version, 3)]
    rules = _call(libc.syscall, LANDLOCK_CREATE_RULESET, struct.pack("Q", everything), 8, 0)
    if rules < 0:
        return False
    allowed = {place: READ_FILE | (READ_DIR if os.path.isdir(place) else 0) for place in readable_places()}
    for place, rights in (allowed | {folder: everything, Path(os.devnull): READ_FILE | WRITE_FILE}).items():
        with suppress(OSError):
            handle = os.open(place, os.O_PATH)
            _call(libc.syscall, LANDLOCK_ADD_RULE, rules, 1, struct.pack("=Qi", rights, handle), 0)
            os.close(handle)
    holds = _call(libc.syscall, LANDLOCK_RESTRICT_SELF, rules, 0) == 0
    os.close(rules)
    return holds


def _limit_calls(libc: ctypes.CDLL) -> bool:
    if platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        return False
    column, architecture = ARCHITECTURES[platform.machine()]
    refuse, allow = (RETURN, 0, 0, REFUSE | errno.EPERM), (RETURN, 0, 0, ALLOW)
    # Each instruction is: what to do, how many to skip if true, how many if false, and a value.
    program = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, architecture), refuse]
    program += [(LOAD, 0, 0, 0), (IF_AT_LEAST, 0, 1, X32_CALLS), refuse]
    for numbers in REFUSED_CALLS.values():
        if number := numbers[column]:
            program += [(IF_EQUAL, 0, 1, number), refuse]
    # A filter cannot see clone3's flags. Told that there is no such call, libc uses clone, which may start threads.
    program += [(IF_EQUAL, 0, 1, CLONE3), (RETURN, 0, 0, REFUSE | errno.ENOSYS)]
    program += [(IF_EQUAL, 0, 3, CLONE[column]), (LOAD, 0, 0, 16), (IF_ANY_BIT, 1, 0, CLONE_THREAD), refuse, allow]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *instruction) for instruction in program))
    return _call(libc.prctl, SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0) == 0

"""Has the system itself confine this process, on top of the guard, as far as it can. There is no way back."""

import ctypes
import errno
import os
import platform
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from blackjack_tools.marking.confine.guard import readable_places
from blackjack_tools.marking.limits import MAX_FILE_MB, MAX_MEMORY_MB

Instruction = tuple[int, int, int, int]  # what to do, how many to skip if true, how many if false, and a value
Numbers = tuple[int, int | None]

MAX_CPU_SECONDS = 3600  # ends a process whose supervisor has died

# From the kernel's linux/landlock.h, seccomp.h, filter.h, prctl.h, audit.h, fcntl.h and ioctls.h.
LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR = 1 << 1, 1 << 2, 1 << 3
RIGHTS_BY_VERSION = {1: (1 << 13) - 1, 2: (1 << 14) - 1, 3: (1 << 15) - 1}
SET_PDEATHSIG, SET_SECCOMP, SET_NO_NEW_PRIVS = 1, 22, 38
LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
ALLOW, FAIL, CLONE_THREAD, X32_CALLS, EVERY_BIT = 0x7FFF0000, 0x50000, 0x10000, 0x40000000, 0xFFFFFFFF
REFUSE, DO_NOTHING, UNKNOWN = FAIL | errno.EPERM, FAIL, FAIL | errno.ENOSYS
F_SETOWN, F_SETOWN_EX, F_SETLEASE, O_ACCMODE = 8, 15, 1024, 3
FIONREAD, FIONBIO, FIONCLEX, FIOCLEX = 0x541B, 0x5421, 0x5450, 0x5451
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
CALLS: dict[int, dict[str, Numbers]] = {  # by their answer, with their numbers on x86_64 and on aarch64
    REFUSE: {
        "socket": (41, 198), "socketpair": (53, 199), "io_uring_setup": (425, 425),
        "fork": (57, None), "vfork": (58, None), "execve": (59, 221), "execveat": (322, 281),
        "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "pidfd_send_signal": (424, 424),
        "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240), "setpriority": (141, 140),
        "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271), "truncate": (76, 45),
    },
    DO_NOTHING: {  # Landlock cannot keep these to one folder, and copying a file calls them.
        "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
        "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
        "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
        "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16), "removexattrat": (466, 466),
        "file_setattr": (469, 469),
    },
    UNKNOWN: {"clone3": (435, 435), "openat2": (437, 437)},  # A filter cannot see their flags, so libc must do without.
}  # fmt: skip
CLONE, OPEN, OPENAT, FCNTL, IOCTL, PRLIMIT = (56, 220), (2, None), (257, 56), (72, 25), (16, 29), (302, 261)


def enter_sandbox(folder: Path) -> list[str]:
    """Returns the names of the kernel's protections that now hold."""
    _set_limits()
    if sys.platform != "linux":
        return []
    libc = ctypes.CDLL(None, use_errno=True)
    _call(libc.prctl, SET_PDEATHSIG, 9, 0, 0, 0)
    if _call(libc.prctl, SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0:
        return []
    holding = ["Landlock"] if _limit_files(libc, folder) else []
    libc.capset(struct.pack("Ii", 0x20080522, 0), bytes(24))  # Root gives up its powers.
    return holding + (["seccomp"] if _limit_calls(libc) else [])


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


def _landlock_version(libc: ctypes.CDLL) -> int:
    return _call(libc.syscall, LANDLOCK_CREATE_RULESET, 0, 0, 1)


def _limit_files(libc: ctypes.CDLL, folder: Path) -> bool:
    if (version := _landlock_version(libc)) < 1:
        return False
    everything = RIGHTS_BY_VERSION[min(version, 3)]
    rules = _call(libc.syscall, LANDLOCK_CREATE_RULESET, struct.pack("Q", everything), 8, 0)
    if rules < 0:
        return False
    allowed = {place: READ_FILE | (READ_DIR if os.path.isdir(place) else 0) for place in readable_places()}
    for place, rights in (allowed | {folder: everything, Path(os.devnull): READ_FILE | WRITE_FILE}).items():
        with suppress(OSError):
            handle = os.open(place, os.O_RDONLY)
            _call(libc.syscall, LANDLOCK_ADD_RULE, rules, 1, struct.pack("=Qi", rights, handle), 0)
            os.close(handle)
    holds = _call(libc.syscall, LANDLOCK_RESTRICT_SELF, rules, 0) == 0
    os.close(rules)
    return holds


def _limit_calls(libc: ctypes.CDLL) -> bool:
    if platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        return False
    program = _filter(*ARCHITECTURES[platform.machine()])
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *instruction) for instruction in program))
    return _call(libc.prctl, SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0) == 0


def _filter(column: int, architecture: int) -> list[Instruction]:
    def on(numbers: Numbers, steps: list[Instruction]) -> list[Instruction]:
        number = numbers[column]
        return [(IF_EQUAL, 0, len(steps), number), *steps] if number else []

    program = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, architecture), _answer(REFUSE)]
    program += [(LOAD, 0, 0, 0), (IF_AT_LEAST, 0, 1, X32_CALLS), _answer(REFUSE)]
    for answer, calls in CALLS.items():
        for numbers in calls.values():
            program += on(numbers, [_answer(answer)])
    program += on(CLONE, _by_argument(0, [CLONE_THREAD], ALLOW, REFUSE, mask=CLONE_THREAD))
    program += on(PRLIMIT, _by_argument(0, [0], ALLOW, REFUSE))
    program += on(FCNTL, _by_argument(1, [F_SETOWN, F_SETOWN_EX, F_SETLEASE], REFUSE, ALLOW))
    program += on(IOCTL, _by_argument(1, [FIONREAD, FIONBIO, FIONCLEX, FIOCLEX], ALLOW, FAIL | errno.EOPNOTSUPP))
    # Before its version 3, Landlock lets a file be emptied by opening it with O_TRUNC, but not for writing.
    emptying = [os.O_TRUNC, os.O_TRUNC | O_ACCMODE]
    for numbers, flags in ((OPEN, 1), (OPENAT, 2)):
        program += on(numbers, _by_argument(flags, emptying, REFUSE, ALLOW, mask=os.O_TRUNC | O_ACCMODE))
    return [*program, _answer(ALLOW)]


def _by_argument(at: int, values: Iterable[int], then: int, otherwise: int, mask: int = EVERY_BIT) -> list[Instruction]:
    steps = [(LOAD, 0, 0, 16 + 8 * at), (AND, 0, 0, mask)]
    for value in values:
        steps += [(IF_EQUAL, 0, 1, value), _answer(then)]
    return [*steps, _answer(otherwise)]


def _answer(answer: int) -> Instruction:
    return RETURN, 0, 0, answer

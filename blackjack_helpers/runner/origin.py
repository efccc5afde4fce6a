"""Tells a student's code from ours and from Python's."""

import linecache
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from types import FrameType

RUNNER = os.path.dirname(__file__)
PACKAGES = ("blackjack_helpers", "blackjack_tools")
HELPERS, TOOLS = (os.path.join(os.path.dirname(os.path.dirname(RUNNER)), name) for name in PACKAGES)
# These replace Python's and IPython's own functions, such as `input`, so to call them is to borrow nothing.
ACTING_AS_PYTHON = (RUNNER, os.path.join(TOOLS, "marking"))
LIBRARIES = [os.path.dirname(os.__file__), *(folder for folder in sys.path if folder.endswith("-packages"))]


class Origin(Enum):
    STUDENT = auto()
    COURSE = auto()
    LIBRARY = auto()


@dataclass(frozen=True)
class Place:
    """One line of a student's code."""

    function: str
    filename: str
    number: int
    caller: "Place | None" = None
    """The line of the student's other function that led here."""

    def text(self, offset: int = 0) -> str:
        return linecache.getline(self.filename, self.number + offset).strip()

    def __str__(self) -> str:
        return f"Line {self.number}, in {self.function}" + (f":  {self.text()}" if self.text() else "")


@cache
def origin_of(filename: str) -> Origin:
    def inside(folder: str) -> bool:
        return os.path.normcase(filename).startswith(os.path.normcase(folder) + os.sep)

    if inside(HELPERS) or inside(TOOLS):
        return Origin.LIBRARY if any(map(inside, ACTING_AS_PYTHON)) else Origin.COURSE
    if filename.startswith("<frozen") or any(map(inside, LIBRARIES)):
        return Origin.LIBRARY
    return Origin.STUDENT


def origin_of_frame(frame: FrameType) -> Origin:
    """Whose code a frame runs. A dataclass's generated methods have no file, so their module decides."""
    filename = frame.f_code.co_filename
    if filename == "<string>" and str(frame.f_globals.get("__name__")).startswith((*PACKAGES, "namedtuple_")):
        return Origin.LIBRARY
    return origin_of(filename)


def is_students(function: object) -> bool:
    code = getattr(function, "__code__", None)
    return code is not None and origin_of(code.co_filename) is Origin.STUDENT


def last_place(frames: Iterable[tuple[FrameType, int]]) -> Place | None:
    """The innermost of the student's lines, given frames from the outermost in."""
    theirs = [(frame.f_code, number) for frame, number in frames if origin_of_frame(frame) is Origin.STUDENT]
    place = None
    for code, number in theirs:
        function = code.co_qualname.partition(".<")[0]
        place = Place(
            function, code.co_filename, number, place.caller if place and place.function == function else place
        )
    return place

"""What a rule found wrong with one call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    """What sort of thing went wrong. It says what a failure's `came` and `expected` hold."""

    ERROR = "error"
    """It raised an error, or was stopped. `expected` is what it should have returned."""
    BORROWED = "borrowed"
    """It handed its work to this package."""
    RESULT = "result"
    """What it returned, and what it should have."""
    ARGUMENTS = "arguments"
    """All its arguments after the call, and as they should be."""
    PART = "part"
    """One part of the result or of an argument, and what belongs there."""
    PRINTED = "printed"
    """The cards, totals or results that were read in its output, and those that should be there. Both are lists."""
    TURNS = "turns"
    """A game went on, or ended, at the wrong moment. Where turns were counted: how many, and the right number."""
    SAVED = "saved"
    """The text of a file, and the right text."""
    REPEATED = "repeated"
    """The fault shows only over several calls. `came` is their different results, where they were gathered."""
    OTHER = "other"
    """Whatever the rule's author chose."""


@dataclass(frozen=True)
class Failure:
    kind: Kind
    facts: str
    """For the student: the call, what came and what was expected."""
    came: Any = None
    expected: Any = None
    about: str = ""
    """Which of the rule's demands was not met, where it makes several of this kind."""
    hand: Sequence[str] = ()
    """In a game, the cards that the failure concerns."""
    turn: int | None = None
    """Where in a game's dialogue the fault is."""
    quoted: str = ""
    """The printed words at fault, if any."""
    changes: Mapping[str, tuple[str, str, str]] = field(default_factory=dict)
    """For each argument, as the student is shown it: before, after and expected."""

"""A known mistake, as one row of a teacher's notes."""

import re
import sys
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.checks.diagnosis.source import code_behind
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.failure import Kind


@dataclass(frozen=True)
class Mistake:
    """A known mistake. It is recognised when all its conditions hold, and they are tried in the order below.

    Rows may share a name, where one mistake shows in several ways.
    """

    name: str
    _: KW_ONLY
    on: str | tuple[str, ...] = ()
    """The call's `problem` is this, or one of these."""
    raises: type[BaseException] | tuple[Any, ...] | None = None
    """It raised this error. In a tuple, the error is followed by phrases, and its message holds one of them."""
    wrote: str = ""
    """The student's code matches this regular expression. A row whose words speak of certain code needs that."""
    when: Callable[[FailedCall], object] | None = None
    """Anything else about the call."""
    acts_like: Function | None = None
    """Its result was wrong, and on every visible case it returns what this function would."""
    only_when: Function | None = None
    """Every visible case that it fails meets this condition."""
    say: str | Callable[[FailedCall], str]

    def __post_init__(self) -> None:
        """Like a function, a row knows the module that it was written in."""
        object.__setattr__(self, "__module__", sys._getframe(2).f_globals.get("__name__"))

    @property
    def __name__(self) -> str:
        return self.name

    def __call__(self, call: FailedCall) -> str | None:
        if not self._fits(call):
            return None
        return self.say if isinstance(self.say, str) else self.say(call)

    def _fits(self, call: FailedCall) -> bool:
        if self.on and call.problem not in _as_tuple(self.on):
            return False
        if self.raises:
            error, *phrases = _as_tuple(self.raises)
            if not any(call.raised(error, phrase) for phrase in phrases or [""]):
                return False
        if self.wrote and not re.search(self.wrote, code_behind(call)):
            return False
        if self.when and not self.when(call):
            return False
        if self.acts_like and not (call.problem == Kind.RESULT and call.student.fits(self.acts_like)):
            return False
        return not self.only_when or call.student.fails_only_when(self.only_when)


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)

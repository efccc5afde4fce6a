from typing import NamedTuple


class Cause(NamedTuple):
    name: str | None
    """What the class report counts. None if there is only what was seen."""
    advice: str
    """True of everyone who made this mistake."""
    seen: str = ""
    """This student's lines and values."""

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.advice, self.seen]))

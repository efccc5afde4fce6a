"""An exercise and a prediction, as plain data."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any

from blackjack_helpers.runner.watchdog import MAX_LINES

Function = Callable[..., Any]
GENERATED_CASES = 100


@dataclass
class Exercise:
    name: str
    lesson: str
    parameters: Sequence[str]
    rule: Function
    """Called with the student's function and one case. It says what should happen, through `Call.should...`."""
    cases: Sequence[Any]
    """From the simplest up. A case is a tuple of the rule's arguments, or a lone argument."""
    hints: Sequence[str]
    uses: Mapping[str, Function]
    """The earlier exercises that an answer may call, each with a working stand-in."""
    max_lines: int = MAX_LINES
    mistakes: list[Function] = field(default_factory=list)
    """Each looks at a failed call, and returns words for the student or None. The first with words wins."""
    opens_files: bool = False
    may_import: Sequence[Function] = ()
    """Lent functions that this lesson does not import. An answer may import them itself, but gets no stand-in."""
    may_call: Collection[str] = ()
    """The names of any more of this package's functions that an answer may call."""
    generate: Callable[[Random], Any] | None = None
    """Makes one more case, by chance."""
    generated: int = GENERATED_CASES
    tools: Collection[str] = ()
    """The names of working functions that the lesson hands out."""
    failed_hidden_with: Any = None
    """The answer, if it failed a hidden check in this notebook."""

    @property
    def every_case(self) -> list[Any]:
        """The fixed cases, then the generated ones, which are the same for everyone."""
        return [*self.cases, *(_generated(self.generate, self.generated) if self.generate else [])]

    @property
    def trusted(self) -> set[str]:
        """The functions that work when an answer is judged, since a broken one has a stand-in by then."""
        return {*self.uses, *self.tools}

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    def mistake(self, recognise: Function) -> Function:
        """Adds the decorated function as a mistake, for one with too many branches to be a `Mistake` row."""
        self.mistakes.append(recognise)
        return recognise


@cache
def _generated(generate: Callable[[Random], Any], count: int) -> list[Any]:
    """The shortest first, so that the failure which is reported is a small one."""
    chance = Random(21)
    different = {repr(case): case for case in (generate(chance) for _ in range(count))}
    return [different[text] for text in sorted(different, key=len)]


@dataclass
class Prediction:
    code: str
    choices: Mapping[str, str]
    """What the code might print, each with its explanation. Running the code decides which is right."""

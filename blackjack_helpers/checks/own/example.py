"""An input of an own exercise that is more than its arguments."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from blackjack_helpers.display import Misuse
from blackjack_helpers.pictures.values import brief
from blackjack_helpers.runner import Run


@dataclass(frozen=True)
class Example:
    given: tuple[Any, ...]
    answers: tuple[str, ...] = ()
    seed: int | None = None
    raises: str = ""
    """The name of the error's type."""


def example(
    *arguments: Any, answers: Iterable[str] = (), raises: type[Exception] | None = None, seed: int | None = None
) -> Example:
    """For instructors: an input with replies to `input()`, an error to expect, or a seed for `random`."""
    replies = tuple(answers) if isinstance(answers, Iterable) and not isinstance(answers, str) else None
    if replies is None or not all(isinstance(reply, str) for reply in replies):
        raise Misuse(f'`answers` should be a list of strings, such as ["12", "y"], but is {brief(answers)}.')
    if raises is not None and not (isinstance(raises, type) and issubclass(raises, Exception)):
        raise Misuse(f"`raises` should be a type of error, such as ValueError, but is {brief(raises)}.")
    if seed is not None and type(seed) is not int:
        raise Misuse(f"`seed` should be a whole number, but is {brief(seed)}.")
    return Example(arguments, replies, seed, raises.__name__ if raises else "")


def as_example(arguments: tuple[Any, ...]) -> Example:
    return arguments[0] if len(arguments) == 1 and isinstance(arguments[0], Example) else Example(arguments)


def has_raised(outcome: Run, name: str) -> bool:
    """Whether it raised that error or a kind of it. The stub's own error earns nothing."""
    kinds = [kind.__name__ for kind in type(outcome.error).__mro__]
    return name in kinds and not isinstance(outcome.error, NotImplementedError)

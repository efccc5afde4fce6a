"""Working versions of earlier exercises, which behave like the student's own wherever the exercise left a choice."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.diagnosis.source import names_reached
from blackjack_helpers.checks.exercise import Exercise, Function
from blackjack_helpers.game.cards import Card, high_total
from blackjack_helpers.runner import run
from blackjack_helpers.runner.reading import cards_in
from blackjack_helpers.runner.state import Namespace, Snapshot, namespace_of


def stand_ins_for(exercise: Exercise, function: Function, snapshot: Snapshot) -> dict[str, Function]:
    """One for each earlier exercise that the answer may reach, unless it already uses the lent version."""
    return {
        name: imitating(snapshot.names.get(name), exercise.uses[name], snapshot, name)
        for name in _helpers_reached(exercise, function, snapshot.names)
        if snapshot.names.get(name) is not exercise.uses[name]
    }


def imitating(theirs: Any, stand_in: Function, snapshot: Snapshot, name: str = "") -> Function:
    """The stand-in, which now takes keywords by the student's names for them, or else by the exercise's."""
    namings = [_parameters_of(theirs), EXERCISES[name].parameters if name in EXERCISES else _parameters_of(stand_in)]
    if _parameters_of(stand_in) == ["deck", "hand"]:
        stand_in = _dealing_like(theirs, stand_in, snapshot)

    def imitation(*arguments: Any, **named: Any) -> Any:
        """Calls the stand-in, which returns NotImplemented for a call that its exercise leaves open."""
        result = stand_in(*arguments, *_in_order(named, len(arguments), namings))
        if result is NotImplemented:
            return theirs(*arguments, **named) if callable(theirs) else None
        return result

    return imitation


def _parameters_of(function: Any) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # The student's may be missing, or no function.
        return []


def _in_order(named: Mapping[str, Any], positional: int, namings: Sequence[Sequence[str]]) -> list[Any]:
    """The keyword arguments' values, in the order of the first list of parameters that has their names."""
    for parameters in namings:
        following = parameters[positional : positional + len(named)]
        if set(following) == set(named):
            return [named[parameter] for parameter in following]
    raise TypeError(f"got an unexpected keyword argument among {', '.join(named)}")


def _dealing_like(theirs: Any, stand_in: Function, snapshot: Snapshot) -> Function:
    """The stand-in, made to return and print as the student's own does, since their game may rely on that."""
    snapshot.restore()
    sample_deck = ["2♦", "3♦", "4♦", "5♦", "6♦", "7♦"]
    sample = run(theirs, (sample_deck, ["8♣", "7♣"]))

    def imitation(deck: list[Card], hand: list[Card]) -> Any:
        stand_in(deck, hand)
        if "dealer" in stand_in.__name__ and (cards_in(sample.dialogue) or not sample.returned):
            print("Dealer's Hand:", *hand)
        if sample.result is sample_deck:
            return deck
        return {str: hand[-1], list: hand, tuple: (deck, hand), int: high_total(hand)}.get(type(sample.result))

    return imitation


def _helpers_reached(exercise: Exercise, function: Function, names: Namespace) -> list[str]:
    """The earlier exercises that the function mentions, itself or through other functions."""
    mentioned = names_reached(function, names)
    is_unclear = not namespace_of(function) or any(inspect.isclass(names.get(name)) for name in mentioned)
    return [name for name in exercise.uses if is_unclear or name in mentioned]

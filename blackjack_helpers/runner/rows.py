"""The lists of cards that a game holds, under its own names for them. Nobody guesses whose each one is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from blackjack_helpers.game.cards import Card, new_deck
from blackjack_helpers.runner import Run
from blackjack_helpers.runner.reading import cards_in
from blackjack_helpers.runner.scene import Scene

CARDS = frozenset(new_deck())
LONGEST_HAND = 26


@dataclass
class Row:
    names: list[str]
    value: Any
    """A list, or whatever a name that held cards has become."""


def is_card(value: object) -> bool:
    return isinstance(value, str) and value in CARDS


def holds_cards(value: Any) -> bool:
    """Whether it is a list with a card in it: whole, in single characters, wrapped in a list, or as `deck.pop`."""
    if not isinstance(value, list):
        return False
    items = value[: len(CARDS)]
    if any(map(is_card, items)):
        return True
    if all(isinstance(item, str) and len(item) == 1 for item in items):
        return bool(cards_in("".join(items)))
    inner = items[0] if len(items) == 1 and isinstance(items[0], list) else getattr(items[0], "__self__", None)
    return isinstance(inner, list) and any(map(is_card, inner[:1]))


def is_a_hand(value: Any) -> bool:
    return holds_cards(value) and len(value) <= LONGEST_HAND


def hands_in(scene: Scene) -> list[list[Any]]:
    return [value for _, _, value in _variables(scene) if is_a_hand(value)]


class Cards:
    """The cards of one recorded game: which lists were ever a deck, and which names ever held cards."""

    def __init__(self, outcome: Run, deck: Sequence[Card]) -> None:
        """`deck` is what the game's first argument held at the start."""
        self.outcome, record = outcome, outcome.record
        given = list(record.given.values())[:1] if deck else []
        self.decks = set(map(id, given))
        self.names: set[tuple[str, str]] = set()
        known: set[int] = set()
        for scene in [*(step.before for step in record.steps), record.end]:
            dealt = sum(len(deck) - len(scene.then(each)) for each in given)
            for function, name, value in _variables(scene, newest_only=scene is not record.end):
                if isinstance(value, list) and (holds_cards(value) or holds_cards(scene.real(value))):
                    identity = id(scene.real(value))
                    is_a_copy = identity not in known and len(value) == len(deck) and not dealt
                    if is_a_copy or len(value) > max(LONGEST_HAND, dealt):
                        self.decks.add(identity)
                    known.add(identity)
                    self.names.add((function, name))

    def rows(self) -> list[Row]:
        """At the last question, or at the end."""
        record = self.outcome.record
        rows = self._rows_in(record.end)
        if not self.outcome.returned:
            return rows
        # A game may have left its cards with a helper, or with a later call of the function that asks.
        asking = {step.code for step in record.steps if step.start.turn < step.end.turn}
        last_turn = [step for step in record.steps if step.caller and step.end.turn == self.outcome.mark.turn]
        returns = {step.caller: step.after for step in last_turn if step.code in asking or not rows}
        return max([rows, *map(self._rows_in, reversed(returns.values()))], key=_count_of_cards)

    def left(self) -> int | None:
        """The size of the deck, or of the copy that the game deals from. A deck may be a dictionary too."""
        end, given = self.outcome.record.end, self.outcome.record.given
        values = [*map(end.then, given.values()), *(value for _, _, value in _variables(end))]
        large = [each for each in values if isinstance(each, dict) and len(each) > LONGEST_HAND]
        decks = [each for each in values if id(end.real(each)) in self.decks]
        return min(map(len, decks + [each for each in large if cards_in(str(next(iter(each))))]), default=None)

    def _rows_in(self, scene: Scene) -> list[Row]:
        """In a function that calls itself, a name means what it does in the newest call."""
        newest = {(function, name): value for function, name, value in _variables(scene)}
        rows: list[Row] = []
        for (function, name), value in newest.items():
            if (function, name) not in self.names or id(scene.real(value)) in self.decks:
                continue
            if any(name.startswith(f"{other}[") for row in rows for other in row.names):
                continue
            same = next((row for row in rows if row.value is value and isinstance(value, list)), None)
            if same is None:
                rows.append(Row([name], value))
            elif name not in same.names:
                same.names.append(name)
        return rows


def _variables(scene: Scene, newest_only: bool = False) -> Iterator[tuple[str, str, Any]]:
    scopes = [scene.scopes[0], scene.scopes[-1]] if newest_only else scene.scopes
    return ((function, *named) for function, variables in scopes for named in scene.named(variables))


def _count_of_cards(rows: Sequence[Row]) -> int:
    return len({item for row in rows if isinstance(row.value, list) for item in row.value if is_card(item)})

"""The lists of cards that a game holds, under its own names for them. Nobody guesses whose each one is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from blackjack_helpers.game.cards import Card, new_deck
from blackjack_helpers.runner import Run
from blackjack_helpers.runner.reading import cards_in
from blackjack_helpers.runner.record import Record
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
    """Whether it is a list with a card in it: whole, in single characters, or wrapped in a list of its own."""
    if not isinstance(value, list):
        return False
    characters = "".join(item for item in value if isinstance(item, str) and len(item) == 1)
    is_wrapped = len(value) == 1 and isinstance(value[0], list) and any(map(is_card, value[0]))
    return any(map(is_card, value)) or is_wrapped or (len(characters) == len(value) and bool(cards_in(characters)))


def hands_in(scene: Scene) -> list[list[Any]]:
    return [value for _, _, value in _variables(scene) if holds_cards(value) and len(value) <= LONGEST_HAND]


def rows_of(outcome: Run, deck: Sequence[Card] = ()) -> list[Row]:
    """The rows at the last question, or at the end. `deck` is what the game's first argument held at the start."""
    record, history = outcome.record, History(outcome.record, deck)
    rows = history.rows_in(record.end)
    if not outcome.returned:
        return rows
    # A game may have left its cards with a helper, or with a later call of the function that asks.
    asking = {step.code for step in record.steps if step.start.turn < step.end.turn}
    last_turn = [step for step in record.steps if step.caller and step.end.turn == outcome.mark.turn]
    returns = {step.caller: step.after for step in last_turn if step.code in asking or not rows}
    return max([rows, *map(history.rows_in, reversed(returns.values()))], key=_count_of_cards)


def cards_left(record: Record, deck: Sequence[Card] = ()) -> int | None:
    """The size of the deck, or of the copy that the game deals from. A deck may be a dictionary too."""
    history, end = History(record, deck), record.end
    values = [*map(end.then, record.given.values()), *(value for _, _, value in _variables(end))]
    named_cards = [each for each in values if isinstance(each, dict) and each and cards_in(str(next(iter(each))))]
    decks = [each for each in values if id(end.real(each)) in history.decks]
    return min(map(len, decks + [each for each in named_cards if len(each) > LONGEST_HAND]), default=None)


class History:
    """Which lists were ever a deck, and which names ever held cards."""

    def __init__(self, record: Record, deck: Sequence[Card]) -> None:
        given = list(record.given.values())[:1] if deck else []
        self.decks = set(map(id, given))
        self.names: set[tuple[str, str]] = set()
        known: set[int] = set()
        for scene in [*(step.before for step in record.steps), record.end]:
            dealt = sum(len(deck) - len(scene.then(each)) for each in given)
            for function, name, value in _variables(scene):
                real = scene.real(value) if isinstance(value, list) else None
                if holds_cards(value) or holds_cards(real):
                    is_a_copy = id(real) not in known and len(value) == len(deck) and not dealt
                    if is_a_copy or len(value) > max(LONGEST_HAND, dealt):
                        self.decks.add(id(real))
                    known.add(id(real))
                    self.names.add((function, name))

    def rows_in(self, scene: Scene) -> list[Row]:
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


def _variables(scene: Scene) -> Iterator[tuple[str, str, Any]]:
    return ((function, *named) for function, variables in scene.scopes for named in scene.named(variables))


def _count_of_cards(rows: Sequence[Row]) -> int:
    return len({item for row in rows if isinstance(row.value, list) for item in row.value if is_card(item)})
